package usage

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/typescript"
)

type script struct {
	*file
	js.Tokens
	// declared marks the tokens of import clauses, which bind names and do not use them.
	declared map[int]bool
}

func readJavaScript(f *file, text string) {
	s := &script{f, js.Lex(text, nil), map[int]bool{}}
	for i, token := range s.Tokens {
		if token.Kind == js.Name && s.At(i-1).Text != "." {
			s.imports(i)
		}
	}
	globals := map[string]bool{}
	for i, token := range s.Tokens {
		s.members(i)
		if token.Kind != js.Name || s.At(i-1).Text == "." || s.declared[i] {
			continue
		}
		for _, base := range s.bound[token.Text] {
			s.chain(base, i, i+1)
		}
		if s.bound[token.Text] == nil && !globals[token.Text] {
			globals[token.Text] = true
			s.refer(surface.Reference{Module: typescript.GlobalModule}, token.Line, true, token.Text)
		}
	}
}

// readComponent reads a file that mixes markup and code. An import may be used by the markup, so it goes everywhere.
func readComponent(f *file, text string) {
	readJavaScript(f, strings.NewReplacer("</", "< ", "/>", " >").Replace(text))
	for i := range f.References {
		f.References[i].Escapes = true
	}
}

// modules gives both spellings of a deep import.
func (s *script) modules(specifier int) []surface.Reference {
	name := s.At(specifier).Value()
	if short := typescript.Subpath(name); short != name && strings.Contains(strings.TrimPrefix(name, "@"), "/") {
		return []surface.Reference{{Module: name}, {Module: short}}
	}
	return []surface.Reference{{Module: name}}
}

func (s *script) imports(i int) {
	switch word := s.Tokens[i].Text; {
	case (word == "require" || word == "import") && s.Match(i+1, "("):
		s.loadCall(i)
	case word == "import" || word == "export":
		end := i + 1
		for s.At(end).Kind == js.Name && end < i+6 && (s.At(end).Text != "from" || s.At(end+1).Kind != js.String) || s.Match(end, ",") || s.Match(end, "*") || s.Match(end, "{") {
			if s.Match(end, "{") {
				end = s.Close(end)
			}
			end++
		}
		if s.Match(end, "from") {
			end++
		} else if end > i+1 || word == "export" {
			return
		}
		if s.At(end).Kind == js.String {
			for _, module := range s.modules(end) {
				s.clause(s.refer(module, s.At(end).Line, false), i+1, end-1, word == "export")
			}
		}
	}
}

// clause reads the tokens [from, to) between `import` or `export` and `from`.
func (s *script) clause(module surface.Reference, from, to int, passesOn bool) {
	inBraces := false
	for i := from; i < to; i++ {
		token := s.Tokens[i]
		s.declared[i] = true
		reference := module
		switch {
		case token.Text == "{" || token.Text == "}":
			inBraces = token.Text == "{"
			continue
		case token.Text == "," || token.Text == "type" && !s.Match(i+1, ",") && !s.Match(i+1, "}") && !s.Match(i+1, "as") && i+1 < to:
			continue
		case token.Text == "*":
			s.refer(module, token.Line, passesOn)
		case inBraces:
			reference = s.refer(module, token.Line, passesOn, token.Value())
		default:
			reference = s.refer(module, token.Line, false, "default")
		}
		if s.Match(i+1, "as") {
			i += 2
			s.declared[i] = true
		}
		if !passesOn {
			s.bind(s.At(i).Text, reference)
		}
	}
}

// loadCall reads require(…) and import(…), with the variable or the pattern that takes the result.
func (s *script) loadCall(i int) {
	argument, end := s.At(i+2), s.Close(i+1)
	if argument.Kind != js.String || !s.Match(i+3, ")") && !s.Match(i+3, ",") {
		// A path that starts with a dot is the project's own file.
		if text := strings.TrimLeft(argument.Text, "\"'`"); !strings.HasPrefix(text, ".") && !s.Match(end+1, "{") {
			s.Dynamic = append(s.Dynamic, s.at(argument.Line))
		}
		return
	}
	start := i
	if s.Match(start-1, "await") {
		start--
	}
	awaited := s.Tokens[i].Text == "require" || start < i
	for _, module := range s.modules(i + 2) {
		switch {
		case s.Match(end+1, ".") && !slices.Contains([]string{"then", "catch"}, s.At(end+2).Text):
			s.chain(module, start, end+1)
		case s.At(start).OnNewLine && s.Match(end+1, ";"):
			s.refer(module, argument.Line, false)
		case awaited && s.Match(start-1, "=") && s.At(start-2).Kind == js.Name && !s.Match(start-3, ".") && !s.Match(start-4, "export") && !s.Match(end+1, "("):
			s.declared[start-2] = true
			s.bind(s.At(start-2).Text, s.refer(module, argument.Line, false))
		case awaited:
			s.chain(module, start, end+1)
		default:
			s.refer(module, argument.Line, true)
		}
	}
}

// chain follows `.a.b` after the expression [start, next). What it ends at escapes, unless it is called or taken apart.
func (s *script) chain(base surface.Reference, start, next int) {
	var names []string
	line := s.At(start).Line
	for {
		if s.Match(next, "?", ".", "[") {
			next += 2
		} else if s.Match(next, "?", ".") || s.Match(next, "!", ".") {
			next++
		}
		name, indexed := s.At(next+1), s.Match(next, "[") && s.At(next+1).Kind == js.String && s.Match(next+2, "]")
		if !indexed && (!s.Match(next, ".") || name.Kind != js.Name) {
			break
		}
		if names, line, next = append(names, name.Value()), name.Line, next+2; indexed {
			next++
		}
	}
	called := s.Match(next, "(")
	if !called && s.Match(start-2, "}", "=") && s.pattern(s.refer(base, line, false, names...), start-2) {
		return
	}
	if called && len(base.Path)+len(names) == 0 {
		names = []string{"default"}
	}
	s.refer(base, line, !called, names...)
}

// pattern reads `{a, b: c}` backwards from its closing brace. It gives up on anything less plain.
func (s *script) pattern(base surface.Reference, closing int) bool {
	open := closing - 1
	for s.At(open).Kind == js.Name || s.Match(open, ",") || s.Match(open, ":") {
		open--
	}
	if !s.Match(open, "{") {
		return false
	}
	for i := open + 1; i < closing; i += 2 {
		reference := s.refer(base, s.At(i).Line, s.Match(open-2, "export"), s.At(i).Text)
		if s.declared[i] = true; s.Match(i+1, ":") {
			i += 2
		}
		s.declared[i] = true
		s.bind(s.At(i).Text, reference)
	}
	return true
}

// members notes a word that is used as a member, a key or an attribute in markup.
func (s *script) members(i int) {
	token, before, after := s.Tokens[i], s.At(i-1), s.At(i+1).Text
	switch {
	case token.Kind == js.String && (before.Text == "[" || after == ":" || after == "in"),
		token.Kind == js.Name && (before.Text == "." || after == ":" || after == "=" && before.Text != "const" && before.Text != "let" ||
			(before.Text == "{" || before.Text == "," || token.OnNewLine) && (after == "," || after == "}" || after == "(")):
		s.mention(token.Value(), token.Line)
	case token.Text == "[" && (before.Kind == js.Name || before.Text == ")") && !token.OnNewLine && s.At(i+1).Kind == js.Name && s.Match(i+2, "]") && len(after) > 1:
		s.mention("*", token.Line)
	}
}
