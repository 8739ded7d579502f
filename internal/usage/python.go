package usage

import (
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

type module struct {
	*file
	// stars are the modules whose names are all in scope.
	stars []surface.Reference
}

// operators lists the special methods that each one calls.
var operators = map[string][]string{
	"+": {"__add__", "__radd__", "__iadd__"}, "-": {"__sub__", "__rsub__", "__isub__"}, "*": {"__mul__", "__rmul__", "__imul__"},
	"/": {"__truediv__", "__rtruediv__"}, "%": {"__mod__", "__rmod__"}, "@": {"__matmul__", "__rmatmul__"},
	"|": {"__or__", "__ror__", "__ior__"}, "&": {"__and__", "__rand__", "__iand__"}, "[": {"__getitem__", "__setitem__", "__delitem__"},
}

func readPython(f *file, text string) {
	lexed, fault := py.Lex(text)
	if fault != nil {
		// The rest of the file may use anything.
		f.Dynamic = append(f.Dynamic, f.at(fault.Line))
	}
	m := &module{file: f}
	for _, methods := range operators {
		for _, method := range methods {
			f.Members[method] = nil
		}
	}
	code := []py.Tokens{lexed.Embedded}
	for _, line := range lexed.Lines {
		for _, t := range line.Tokens.Split(";") {
			if at := t.Find("import"); at >= 0 {
				m.imports(t, at)
			} else {
				code = append(code, t)
			}
		}
	}
	for _, t := range code {
		m.uses(t)
	}
}

// path splits a dotted name at its top-level package. The surface decides which later parts are modules.
func path(t py.Tokens) (reference surface.Reference, length int) {
	reference.Module = t.At(0).Text
	for length = 1; t.Match(length, ".") && t.At(length+1).Kind == py.Name; length += 2 {
		reference.Path = append(reference.Path, t[length+1].Text)
	}
	return reference, length
}

func (m *module) imports(t py.Tokens, at int) {
	var from *surface.Reference
	if start := t[:at].Find("from"); start >= 0 {
		if t.At(start+1).Kind != py.Name {
			return
		}
		source, _ := path(t[start+1 : at])
		from = &source
	}
	if t = t[at+1:]; t.Match(0, "(") {
		t = t[1 : len(t)-1]
	}
	// Other files may import these names from a package's own file.
	passesOn := strings.HasSuffix(m.path, "__init__.py")
	for _, item := range t.Split(",") {
		reference, length := path(item)
		local := reference.Module
		switch {
		case from != nil && local == "*":
			m.stars = append(m.stars, m.refer(*from, item[0].Line, passesOn))
			continue
		case from != nil:
			reference = m.refer(*from, item[0].Line, passesOn, local)
		default:
			m.refer(reference, item[0].Line, false)
		}
		if item.Match(length, "as") {
			local = item.At(length + 1).Text
		} else if from == nil {
			reference.Path = nil
		}
		m.bind(local, reference)
	}
}

func (m *module) uses(t py.Tokens) {
	for i, token := range t {
		before := t.At(i - 1).Text
		switch {
		case token.Kind == py.String:
			m.quoted(t, i)
		case token.Kind != py.Name:
			if previous := t.At(i - 1); previous.Kind != py.End && (previous.Kind != py.Operator || previous.Nesting() < 0) {
				for _, method := range operators[strings.TrimSuffix(token.Text, "=")] {
					m.mention(method, token.Line)
				}
			}
		case token.Text == "getattr" && t.Match(i+1, "(") && t.At(i+4).Kind != py.String:
			m.mention("*", token.Line)
		case (token.Text == "import_module" || token.Text == "__import__") && t.Match(i+1, "("):
			m.loadCall(t[i+2:], token.Line)
		case before == "." || before == "def" || t.Match(i+1, "=") && (before == "(" || before == ","):
			m.mention(token.Text, token.Line)
		default:
			m.chain(t[i:], token.Line)
		}
	}
}

func (m *module) chain(t py.Tokens, line int32) {
	chain, length := path(t)
	escapes := !t.Match(length, "(")
	for _, base := range m.bound[chain.Module] {
		m.refer(base, line, escapes, chain.Path...)
	}
	for _, base := range m.stars {
		m.refer(base, line, escapes, append([]string{chain.Module}, chain.Path...)...)
	}
}

// quoted takes a short text for a key, an attribute's name or an annotation.
func (m *module) quoted(t py.Tokens, i int) {
	text := t[i].Value()
	if len(text) > 200 {
		return
	}
	m.mention(text, t[i].Line)
	if before := t.At(i - 1).Text; before == ":" || before == "->" || before == "[" {
		lexed, _ := py.Lex(text)
		for _, line := range lexed.Lines {
			for k, token := range line.Tokens {
				if token.Kind == py.Name && !line.Tokens.Match(k-1, ".") {
					m.chain(line.Tokens[k:], t[i].Line)
				}
			}
		}
	}
}

func (m *module) loadCall(args py.Tokens, line int32) {
	name := args.At(0)
	switch {
	case name.Kind == py.String && strings.HasPrefix(name.Value(), "."):
	case name.Kind == py.String && !strings.Contains(name.Value(), "{") && (args.Match(1, ")") || args.Match(1, ",")):
		parts := strings.Split(name.Value(), ".")
		m.refer(surface.Reference{Module: parts[0]}, line, true, parts[1:]...)
	default:
		m.Dynamic = append(m.Dynamic, m.at(line))
	}
}
