package node

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/load"
	"pkgdiff/internal/load/node/script"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/textfile"
)

// visit is a file as one loader meets it.
type visit struct {
	file string
	by   loader
}

func (v visit) node() string { return strconv.Itoa(int(v.by)) + v.file }

func (x *inspection) want(v visit) {
	if !x.visited[v] {
		x.visited[v], x.wave = true, append(x.wave, v)
	}
}

// addAt records a fault at a line of a visited file.
func (x *inspection) addAt(v visit, line int, fault load.Fault) {
	fault.Node, fault.File, fault.Line = v.node(), v.file, line
	x.add(fault)
}

// follow reads every file that the entries load, a wave at a time.
func (x *inspection) follow() {
	for len(x.wave) > 0 && x.err == nil {
		current, files := x.wave, make([]string, len(x.wave))
		x.wave = nil
		for i, v := range current {
			files[i] = v.file
		}
		x.read(files...)
		for _, v := range current {
			if s := x.scripts[v.file]; s != nil {
				x.check(v, s)
			} else if path.Ext(v.file) == ".json" {
				x.checkJSON(v)
			} else if isSource(v.file) && v.by != bundler {
				const message = "is TypeScript, which Node does not run from node_modules"
				fault := load.Fault{Rule: rule.WrongFormat, Missing: v.file, Key: "TypeScript", Pervasive: true, Message: message}
				if x.isHooked {
					fault.Caveats = rule.NotRead
				}
				x.addAt(v, 1, fault)
			}
		}
	}
}

// read parses the scripts among some files, side by side.
func (x *inspection) read(names ...string) {
	var files []parsedFile
	for _, name := range names {
		if _, known := x.scripts[name]; !known && isScript(name) {
			x.scripts[name] = nil
			files = append(files, parsedFile{file: x.Tree.Find(name), module: x.root.formatOf(name) == esModule})
		}
	}
	err := parallel.Each(len(files), func(i int) (err error) {
		files[i].script, err = x.parse(files[i].file, files[i].module)
		return err
	})
	if x.err = cmp.Or(x.err, err); err != nil {
		return
	}
	for _, parsed := range files {
		name := parsed.file.Path
		x.scripts[name], x.parsed[name] = parsed.script, append(x.parsed[name], parsed)
	}
}

func (n *inspector) parse(file *archive.File, module bool) (*script.Script, error) {
	for _, other := range n.parsed[file.Path] {
		if other.module != module {
			continue
		}
		if same, err := archive.Equal(other.file, file); same || err != nil {
			return other.script, err
		}
	}
	if file.Size > script.MaxSize {
		return &script.Script{Problem: &script.Problem{Message: fmt.Sprintf("it is over the limit of %d MiB", script.MaxSize>>20)}}, nil
	}
	data, err := file.Bytes()
	return script.Read(textfile.Decode(data), module), err
}

// script gives the facts of a file, or nil if it is no script or cannot be parsed.
func (x *inspection) script(file string) *script.Script {
	if x.read(file); x.scripts[file] == nil || x.scripts[file].Problem != nil {
		return nil
	}
	return x.scripts[file]
}

// isModule reports whether a file can only be loaded as an ES module.
func (x *inspection) isModule(file string) bool {
	s := x.script(file)
	return s != nil && (x.root.formatOf(file) == esModule || s.ModuleSyntax.Word != "")
}

func (x *inspection) check(v visit, s *script.Script) {
	if problem := s.Problem; problem != nil {
		fault := load.Fault{Rule: rule.LoadUnchecked, Missing: v.file, Unread: true, Message: "cannot be checked: " + problem.Message}
		// A bundler may be set up for JSX, or for types in scripts.
		if problem.Invalid && v.by != bundler {
			fault.Rule, fault.Message = rule.InvalidSyntax, "does not parse: "+problem.Message
		}
		x.addAt(v, problem.Line, fault)
		return
	}
	if v.by != bundler {
		x.checkFormat(v, s)
		for _, use := range s.Features {
			x.need(v, use.Line, use.Name, use.Since)
		}
	}
	x.isHooked = x.isHooked || s.Hooks
	for _, imported := range s.Imports {
		x.followImport(v, imported)
	}
	if len(s.CommandImports) > 0 && x.isOnlyCommand(v.file) {
		for _, imported := range s.CommandImports {
			x.followImport(v, imported)
		}
	}
	x.checkPaths(v, s)
	if x.previous != nil && len(s.Members) > 0 {
		x.readers = append(x.readers, v)
	}
}

func (x *inspection) checkJSON(v visit) {
	file := x.Tree.Find(v.file)
	if file.Size <= script.MaxSize && v.by != bundler && !json.Valid([]byte(x.text(file))) {
		x.addAt(v, 1, load.Fault{Rule: rule.InvalidSyntax, Missing: v.file, Message: "is not valid JSON"})
	}
}

// usesCommonJS is the key of the fault of an ES module that does.
const usesCommonJS = "CommonJS"

func (x *inspection) checkFormat(v visit, s *script.Script) {
	fault := load.Fault{Rule: rule.WrongFormat, Missing: v.file, Pervasive: true}
	switch kind, word := x.root.formatOf(v.file), s.ModuleSyntax.Word; {
	case word != "" && kind == commonJS:
		fault.Key, fault.Message = "module syntax", "uses "+word+", and Node takes the file for CommonJS"
		x.addAt(v, s.ModuleSyntax.Line, fault)
	case s.CommonJS.Word != "":
		fault.Key, fault.Message = usesCommonJS, "uses "+s.CommonJS.Word+", and Node takes the file for an ES module, which has none"
		x.addAt(v, s.CommonJS.Line, fault)
	case word != "" && kind == detected:
		level, isFault := x.floor.levelWithout(detectionSince)
		fault.Key, fault.Level = "no type", level
		fault.Message = "uses " + word + ` without "type": "module", so Node before 20.19 and 22.7 takes the file for CommonJS`
		if isFault {
			x.addAt(v, s.ModuleSyntax.Line, fault)
		}
	}
}

// checkPaths finds the files that are read on load and not shipped, and those that are still named and have gone.
func (x *inspection) checkPaths(v visit, s *script.Script) {
	// An import that fails has a finding of its own.
	imported := map[string]bool{}
	for _, i := range s.Imports {
		imported[path.Join(path.Dir(v.file), i.Specifier)] = true
	}
	for _, named := range s.Paths {
		name := path.Join(path.Dir(v.file), named.Name)
		isOutside := name == ".." || strings.HasPrefix(name, "../") || slices.Contains(strings.Split(name, "/"), "node_modules")
		if isOutside || x.root.holds(name) || !named.Read && x.root.find(name, likeRequire) != "" {
			continue
		}
		fault := load.Fault{Rule: rule.MissingData, Missing: name}
		switch hasGone := x.previous != nil && x.previous.root.holds(name); {
		case named.Read && (hasGone || !x.buildsOnInstall()):
			fault.Level, fault.Message = report.Breaking, "reads "+name+" on load, which is not in the package"
		case hasGone && !imported[name]:
			fault.Message = "still names " + name + ", which is no longer in the package"
		default:
			continue
		}
		x.addAt(v, named.Line, fault)
	}
}
