package signal

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/diff"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// The capabilities, as a finding's symbol.
const (
	spawning   = "process"
	evaluation = "eval"
	network    = "network"
)

// use is a line of code that has a capability.
type use struct {
	capability, evidence, file string
	line                       int
}

// language finds capabilities in tokens, so that comments and strings raise no alarm.
type language struct {
	// hints are words without which a file cannot have a capability, and need not be lexed.
	hints map[string][]string
	uses  func(source string) []use
}

func languageOf(file string) *language {
	switch path.Ext(file) {
	case ".js", ".cjs", ".mjs", ".jsx", ".tsx":
		return &javascript
	case ".ts", ".cts", ".mts":
		if !strings.Contains(path.Base(file), ".d.") {
			return &javascript
		}
	case ".py", ".pth":
		return &python
	}
	return nil
}

func (l *language) hinted(capability string, data []byte) bool {
	return slices.ContainsFunc(l.hints[capability], func(hint string) bool { return bytes.Contains(data, []byte(hint)) })
}

// addedUses names the capabilities that a file's added lines may have. Whether they do
// matters only if the old release lacks them, so the file is not lexed yet.
func addedUses(file string, text *diff.Text) []use {
	l := languageOf(file)
	var uses []use
	for _, capability := range []string{spawning, evaluation, network} {
		for _, edit := range text.Edits {
			if l != nil && l.hinted(capability, text.New.Span(edit.NewStart, edit.NewEnd)) {
				uses = append(uses, use{capability: capability, file: file})
				break
			}
		}
	}
	return uses
}

func isTest(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains([]string{"test", "tests", "__tests__", "docs", "examples"}, folder)
	})
}

// Capabilities reports the first use of each capability that the old release had nowhere.
// Tests and examples are judged apart, and only as info: they must neither alarm nor mask.
func Capabilities(scans []Scan, before, after *archive.Tree) []report.Finding {
	var findings []report.Finding
	lexed := lexedUses{}
	for _, capability := range []string{spawning, evaluation, network} {
		for _, inTests := range []bool{false, true} {
			var suspects []*archive.File
			for _, scan := range scans {
				for _, u := range scan.uses {
					if u.capability == capability && isTest(u.file) == inTests {
						suspects = append(suspects, after.Find(u.file))
					}
				}
			}
			first := lexed.first(suspects, capability)
			if first == nil {
				continue
			}
			old := slices.DeleteFunc(slices.Clone(before.Files), func(f *archive.File) bool { return isTest(f.Path) && !inTests })
			if lexed.first(old, capability) != nil {
				continue
			}
			does := map[string]string{spawning: "starts processes", evaluation: "evaluates text as code", network: "uses the network"}
			finding := rule.NewCapability.At(first.file, first.line, capability, "now "+does[capability]+", with "+first.evidence)
			if inTests {
				finding.Level = report.Info
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

type lexedUses map[*archive.File][]use

// first looks in the smallest files first, which usually spares lexing a large bundle.
func (lexed lexedUses) first(files []*archive.File, capability string) *use {
	slices.SortStableFunc(files, func(a, b *archive.File) int { return int(a.Size - b.Size) })
	for _, file := range files {
		l := languageOf(file.Path)
		if l == nil {
			continue
		}
		uses, known := lexed[file]
		if !known {
			// A file that cannot be read is reported by the diff.
			data, _ := file.Bytes()
			if !l.hinted(capability, data) {
				continue
			}
			uses = l.uses(string(data))
			lexed[file] = uses
		}
		for _, u := range uses {
			if u.capability == capability {
				u.file = file.Path
				return &u
			}
		}
	}
	return nil
}
