package typescript

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/textfile"
)

// scriptReader finds the names that plain JavaScript exports, by the patterns that Node's own lexer knows.
type scriptReader struct {
	*layout
	prefix string
	// foreign reads another package's module. It gives nil if it cannot.
	foreign func(specifier string) *surface.Symbol
	budget  *surface.Budget
	read    map[string]*surface.Symbol
	faults  map[string]*fault
}

// script is one file while it is being read.
type script struct {
	*scriptReader
	js.Tokens
	path  string
	root  *surface.Symbol
	taken map[string]bool
	// whole holds the variables that are exported whole, and whether each was seen to be made.
	whole map[string]bool
}

func (r *scriptReader) exports(name string) *surface.Symbol {
	if root := r.read[name]; root != nil {
		return root
	}
	root := &surface.Symbol{Name: name, Kind: surface.Namespace, Place: surface.Place{File: r.prefix + name, Line: 1}}
	r.read[name] = root
	if !isScript(name) && (name == "" || path.Ext(name) != "") {
		root.Flags = surface.Open
		return root
	}
	data, err := r.tree.Find(name).Bytes()
	s := &script{r, js.Lex(textfile.Decode(data), nil), name, root, map[string]bool{}, map[string]bool{}}
	depth := 0
	for i, token := range s.Tokens {
		if depth += token.Nesting(); token.Kind == js.Name && s.At(i-1).Text != "." {
			s.word(i, depth)
		}
	}
	s.properties()
	if last := s.At(len(s.Tokens) - 2); err != nil || depth != 0 && path.Ext(name) != ".jsx" || last.Kind == js.Invalid {
		if r.faults == nil {
			r.faults = map[string]*fault{}
		}
		r.faults[name], root.Flags = &fault{max(last.Line, 1), "its brackets, strings or comments do not close"}, surface.Open
	}
	return root
}

func (s *script) add(i int) { s.addNamed(s.At(i).Value(), i) }

func (s *script) addNamed(name string, i int) {
	if !s.taken[name] && name != "__esModule" {
		symbol := &surface.Symbol{Name: name, Kind: surface.Bare, Place: surface.Place{File: s.prefix + s.path, Line: s.At(i).Line, Offset: s.At(i).Offset}}
		s.taken[name], s.root.Exports = true, append(s.root.Exports, surface.Export{Name: name, Symbol: symbol})
	}
}

func (s *script) word(i, depth int) {
	switch text := s.Tokens[i].Text; {
	case text == "export" && depth == 0:
		s.moduleExport(i + 1)
	case text == "exports":
		s.commonExport(i, i+1)
	case s.Match(i, "module", ".", "exports", "="):
		s.assignment(i + 4)
	case s.Match(i, "module", ".", "exports"):
		s.commonExport(i, i+3)
	case text == "require" && (strings.HasPrefix(s.At(i-2).Text, "__export") || s.At(i-2).Text == "__reExport"):
		s.reexport(i + 2)
	case depth == 0 && s.copiesRequired(i):
		s.reexport(i - 3)
	}
}

// copiesRequired finds a star as Babel writes it: `m = require("x"); Object.keys(m).forEach(…)`.
func (s *script) copiesRequired(i int) bool {
	loops := s.Match(i, "Object", ".", "keys", "(") && s.Match(i+5, ")", ".", "forEach")
	return loops && s.Match(i-7, s.At(i+4).Text, "=", "require", "(")
}

// commonExport takes the tokens [start, after) that spell the exports object.
func (s *script) commonExport(start, after int) {
	switch {
	case s.Match(after, ".") && s.Match(after+2, "="), s.Match(after, "[") && s.At(after+1).Kind == js.String && s.Match(after+2, "]", "="):
		s.add(after + 1)
	case s.Match(start-2, "defineProperty", "(") && s.At(after+1).Kind == js.String:
		s.add(after + 1)
	case s.Match(start-2, "assign", "(") && s.Match(after, ",", "{"):
		s.objectLiteral(after + 1)
	case s.Match(after, "[") || s.Match(after, ",") && !s.Match(start-2, ")", ",") || s.Match(after, ")") && s.At(start-1).Text == "(":
		s.root.Flags |= surface.Open
	}
}

func (s *script) assignment(value int) {
	for s.Match(value, "exports", "=") {
		value += 2
	}
	switch {
	case s.Match(value, "{"):
		s.objectLiteral(value)
	case s.Match(value, "require", "(") && !s.Match(value+4, ".") && !s.Match(value+4, "("):
		s.reexport(value + 2)
	case s.At(value).Text == "__toCommonJS":
	case s.At(value).Kind == js.Name && (s.Match(value+1, ";") || s.At(value+1).OnNewLine || s.At(value+1).Kind == js.End):
		s.whole[s.At(value).Text] = false
	default:
		s.root.Flags |= surface.Open
	}
}

// properties finds what is assigned to the variables that are exported whole.
func (s *script) properties() {
	for i := 0; len(s.whole) > 0 && i < len(s.Tokens); i++ {
		switch _, exported := s.whole[s.Tokens[i].Text]; {
		case !exported || s.At(i-1).Text == ".":
		case s.Match(i+1, ".") && s.Match(i+3, "=") && s.At(i+2).Text != "prototype":
			s.add(i + 2)
		case s.Match(i+1, "=", "{"):
			s.objectLiteral(i + 2)
			fallthrough
		case s.At(i-1).Text == "function":
			s.whole[s.Tokens[i].Text] = true
		}
	}
	for _, made := range s.whole {
		if !made {
			s.root.Flags |= surface.Open
		}
	}
}

func (s *script) objectLiteral(open int) {
	for i, end := open+1, s.Close(open); i < end; i++ {
		for slices.Contains([]string{"async", "get", "set", "*"}, s.At(i).Text) && i+1 < end && startsName(&s.Tokens[i+1]) {
			i++
		}
		switch kind := s.At(i).Kind; {
		case s.Match(i, "...", "require", "("):
			s.reexport(i + 3)
		case kind == js.Name || kind == js.String:
			s.add(i)
		default:
			s.root.Flags |= surface.Open
		}
		i = s.nextComma(i, end)
	}
}

func (s *script) nextComma(i, end int) int {
	for ; i < end && s.At(i).Text != ","; i++ {
		if s.At(i).Nesting() > 0 {
			i = s.Close(i)
		}
	}
	return i
}

func (s *script) reexport(specifier int) {
	name := s.At(specifier).Value()
	inner := s.foreign(name)
	if target := s.codeFor(path.Join(path.Dir(s.path), name)); target != "" && strings.HasPrefix(name, ".") {
		if inner = s.exports(target); s.faults[target] != nil {
			s.faults[s.path] = s.faults[target]
		}
	}
	if inner == nil {
		s.root.Flags |= surface.Open
		s.addNamed("* from "+name, specifier)
		return
	}
	s.root.Flags |= inner.Flags
	if !s.budget.Spend(surface.NameSteps * len(inner.Exports)) {
		return
	}
	for _, export := range inner.Exports {
		if !s.taken[export.Name] && (export.Name != "default" || s.At(specifier-1).Text != "from") {
			s.taken[export.Name], s.root.Exports = true, append(s.root.Exports, export)
		}
	}
}

func (s *script) moduleExport(i int) {
	if s.Match(i, "async") {
		i++
	}
	switch s.At(i).Text {
	case "default":
		s.add(i)
	case "function", "class":
		if s.Match(i+1, "*") {
			i++
		}
		s.add(i + 1)
	case "*":
		if s.Match(i+1, "as") {
			s.add(i + 2)
		} else {
			s.reexport(i + 2)
		}
	case "{":
		for k, end := i+1, s.Close(i); k < end; k++ {
			if k+1 == end && !s.Match(k, ",") || s.Match(k+1, ",") {
				s.add(k)
			}
		}
	case "const", "let", "var":
		s.variables(i + 1)
	}
}

func (s *script) variables(i int) {
	for first := true; i < len(s.Tokens) && s.Tokens[i].Text != "export"; i++ {
		token, previous := s.At(i), s.At(i-1)
		starts := first || previous.Text == ","
		switch first = false; {
		case starts && token.Kind == js.Name:
			s.add(i)
		case token.Text == ";" || token.OnNewLine && token.Kind == js.Name && (previous.Kind != js.Punct || previous.Nesting() < 0):
			return
		case token.Nesting() > 0:
			if starts {
				for _, name := range patternNames(s.Tokens, i) {
					s.addNamed(name, i)
				}
			}
			i = s.Close(i)
		}
	}
}
