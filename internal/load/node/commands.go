package node

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/load"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// longestFirstLine is as much of a command as a system reads to start it.
const longestFirstLine = 256

func (x *inspection) addCommands() {
	for _, command := range x.Manifest.Entries {
		if command.Field != "bin" || command.Value == "." {
			continue
		}
		file := x.Tree.Find(path.Join(".", command.Value))
		if file == nil {
			fault := x.absent(place{path.Join(".", command.Value), exactly}, `"bin" names`)
			if fault.Rule == rule.MissingFile {
				fault.Rule = rule.CommandBroken
			}
			fault.Entry, fault.File, fault.Line = command.Key, manifestName, x.Manifest.Line(command.Field, command.Key, command.Value)
			x.add(fault)
			continue
		}
		head, err := file.Head(longestFirstLine)
		x.err = cmp.Or(x.err, err)
		first, _, _ := bytes.Cut(head, []byte("\n"))
		x.addCommand(command.Key, file.Path, string(first))
	}
}

func (x *inspection) addCommand(name, file, firstLine string) {
	fault := load.Fault{Rule: rule.CommandBroken, Entry: name, File: file, Line: 1, Source: firstLine}
	hasInterpreter, isNamedAsScript := strings.HasPrefix(firstLine, "#!"), isScript(file) && path.Ext(file) != ""
	switch {
	case hasInterpreter && strings.HasSuffix(firstLine, "\r"):
		fault.Key, fault.Level = "carriage return", report.Risky
		fault.Message = "its first line ends in a carriage return, so it starts on Linux and macOS only if the installer mends that, as npm does"
		x.add(fault)
	case !hasInterpreter && (isNamedAsScript || strings.HasPrefix(firstLine, "\ufeff#!")):
		fault.Key, fault.Message = "no interpreter", "it does not start with #!, so the shell runs it, and not Node"
		x.add(fault)
	}
	isNode := func(word string) bool { return path.Base(word) == "node" || path.Base(word) == "nodejs" }
	switch {
	case hasInterpreter && slices.ContainsFunc(strings.Fields(firstLine[2:]), isNode):
		x.enter(name, visit{file, x.nodeFor(file)}, 0)
	case isNamedAsScript && !strings.HasSuffix(strings.TrimSpace(firstLine), "sh"):
		// Another runtime resolves about as freely as a bundler.
		x.enter(name, visit{file, bundler}, 0)
	}
}

// isOnlyCommand is false of a command that programs import too, which its own branch cannot hurt.
func (x *inspection) isOnlyCommand(file string) bool {
	return x.root.isCommand(file) && !slices.ContainsFunc(x.entries, func(e entry) bool { return e.file == file })
}
