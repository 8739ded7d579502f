package signal

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/diff"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/textfile"
)

// The capabilities, as a finding's symbol.
const (
	spawning   = "process"
	evaluation = "eval"
	network    = "network"
)

var capabilities = []string{spawning, evaluation, network}

// use is a line of code that has a capability.
type use struct {
	capability, evidence, file string
	line                       int
}

// language finds capabilities in tokens, so that comments and strings raise no alarm.
type language struct {
	// hints are words without which a file cannot have a capability, and need not be lexed.
	hints *hintSet
	first func(source, capability string) *use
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
	return l.hints.find(data, l.hints.of[capability]) != 0
}

// addedUses names the capabilities that a file's added lines may have. Whether they do
// matters only if the old release lacks them, so the file is not lexed yet.
func addedUses(file string, text *diff.Text) []use {
	l := languageOf(file)
	if l == nil {
		return nil
	}
	var found uint64
	for _, edit := range text.Edits {
		found |= l.hints.find(text.New.Span(edit.NewStart, edit.NewEnd), ^found)
	}
	var uses []use
	for _, capability := range capabilities {
		if found&l.hints.of[capability] != 0 {
			uses = append(uses, use{capability: capability, file: file})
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
// Tests and examples are judged apart, and only as info. A use there is no alarm, and does not excuse one in the product.
func Capabilities(scans []Scan, before, after *archive.Tree) []report.Finding {
	found := make([][]report.Finding, 2*len(capabilities))
	parallel.Do(len(found), func(i int) {
		capability, inTests := capabilities[i/2], i%2 == 1
		var suspects []*archive.File
		for _, scan := range scans {
			for _, u := range scan.uses {
				if u.capability == capability && isTest(u.file) == inTests {
					suspects = append(suspects, after.Find(u.file))
				}
			}
		}
		if len(suspects) == 0 {
			return
		}
		irrelevant := func(f *archive.File) bool { return languageOf(f.Path) == nil || !inTests && isTest(f.Path) }
		old := slices.DeleteFunc(slices.Clone(before.Files), irrelevant)
		if first := firstUse(capability, newSearch(old), newSearch(suspects)); first != nil {
			found[i] = []report.Finding{first.finding(inTests)}
		}
	})
	return slices.Concat(found...)
}

func (u *use) finding(inTests bool) report.Finding {
	does := map[string]string{spawning: "starts processes", evaluation: "evaluates text as code", network: "uses the network"}
	finding := rule.NewCapability.At(u.file, u.line, u.capability, "now "+does[u.capability]+", with "+u.evidence)
	if inTests {
		finding.Level = report.Info
	}
	return finding
}

// search looks through files for a capability, the smallest first.
type search struct {
	files []*archive.File
	found *use
	// spent is the work so far, in bytes lexed. Looking for hints counts as a sixteenth of lexing.
	spent int64
}

func newSearch(files []*archive.File) *search {
	slices.SortStableFunc(files, func(a, b *archive.File) int { return cmp.Compare(a.Size, b.Size) })
	return &search{files: files}
}

func (s *search) done() bool { return s.found != nil || len(s.files) == 0 }

func (s *search) spentAfterStep() int64 { return s.spent + s.files[0].Size }

func (s *search) step(capability string) {
	file := s.files[0]
	s.files, s.spent = s.files[1:], s.spent+file.Size/16
	l := languageOf(file.Path)
	// A file that cannot be read is reported by the diff.
	if data, _ := file.Bytes(); l.hinted(capability, data) {
		s.spent += file.Size
		s.found = l.first(textfile.Decode(data), capability)
		if s.found != nil {
			s.found.file = file.Path
		}
	}
}

// firstUse finds a use in the new files, unless the old files have one too.
// It ends as soon as the old files have the capability, or the new ones turn out not to.
// It works on whichever side has cost less, which usually spares lexing a large bundle.
func firstUse(capability string, old, current *search) *use {
	for !old.done() && !current.done() {
		if old.spentAfterStep() <= current.spentAfterStep() {
			old.step(capability)
		} else {
			current.step(capability)
		}
	}
	for old.found == nil && !current.done() {
		current.step(capability)
	}
	for current.found != nil && !old.done() {
		old.step(capability)
	}
	if old.found != nil {
		return nil
	}
	return current.found
}
