package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
)

// noteMentions goes through every line of a module, at any depth, for what it imports and what it uses.
func (m *module) noteMentions(lines []py.Line) {
	for _, line := range lines {
		t := line.Tokens
		if t[0].Text == "from" || t[0].Text == "import" {
			m.noteImport(t)
			continue
		}
		// All that a generated module defines is offered, and such modules are the largest.
		if m.generated && !m.isPackage {
			continue
		}
		for i, token := range t {
			if token.Kind != py.Name || t.At(i-1).Text == "." {
				continue
			}
			if d := m.byName[token.Text]; d != nil && (d.kind == imported || d.place.Line != token.Line) {
				d.used = true
			}
			m.buildsClasses = m.buildsClasses || buildsAtRunTime(t[i:])
		}
	}
}

// noteImportsInText finds the imports of a module that could not be lexed to its end, a line at a time.
func (m *module) noteImportsInText() {
	for line := range strings.Lines(m.text) {
		if words := strings.Fields(line); len(words) > 1 && (words[0] == "from" || words[0] == "import") {
			line, _, _ = strings.Cut(line, "(")
			if lexed, fault := py.Lex(line); fault == nil && len(lexed.Lines) == 1 {
				m.noteImport(lexed.Lines[0].Tokens)
			}
		}
	}
}

func (m *module) noteImport(t py.Tokens) {
	at := t.Find("import")
	if at < 0 {
		return
	}
	prefix := ""
	if at > 0 {
		from := m.absolute(py.Spell(t[1:at]))
		prefix, m.importedPaths = from+".", append(m.importedPaths, from)
	}
	for _, item := range py.Unbracketed(t[at+1:]).Split(",") {
		name, _ := py.Dotted(item)
		m.importedPaths = append(m.importedPaths, prefix+name)
	}
}

// buildsAtRunTime is true of `type(name, bases, members)` and `setattr(owner, name, value)` with a computed name.
func buildsAtRunTime(t py.Tokens) bool {
	name := slices.Index([]string{"type", "setattr"}, t[0].Text)
	if name < 0 || !t.Match(1, "(") || t.Close(1) < 2 {
		return false
	}
	args := t[2:t.Close(1)].Split(",")
	return len(args) == 3 && args[name][0].Kind != py.String
}
