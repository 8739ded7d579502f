package typescript

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/safetext"
	"pkgdiff/internal/surface"
)

// parser reads declarations and skips bodies. A fault unwinds to the top-level statement.
type parser struct {
	*scratch
	at    int
	file  *file
	scope *scope
	depth int
	// origin is added to each place, where the text is a part of the file.
	origin surface.Place
	// ambient is true where a declaration is exported without saying so.
	ambient bool
	// exporting is true in a statement that starts with `export`, and asConst in an expression that ends with `as const`.
	exporting, asConst bool
	// inTest is true between a conditional type's `extends` and its `?`.
	inTest bool
	// inferred collects the variables of the conditional type being read.
	inferred []*surface.Symbol
	// properties collects the parameters of the constructor being read that are members too.
	properties []*surface.Symbol
	// code is set in a file of the user's own, whose bodies and initializers are read and not skipped.
	code *codeState
}

func (f *file) parse(source string) {
	storage := scratches.Get().(*scratch)
	defer scratches.Put(storage)
	tokens := &storage.tokens
	if f.source != nil && f.source.hasMarkup {
		tokens.ResetTo(js.LexMarkup(source, nil))
	} else {
		tokens.Reset(source)
	}
	path := f.path
	f.references = directives(source[:tokens.Peek(0).Offset])
	f.scope = newScope(nil, f, &surface.Symbol{Name: path, Kind: surface.Namespace, Place: surface.Place{File: path, Line: 1}})
	p := &parser{scratch: storage, file: f, scope: f.scope, ambient: isDeclarationFile(path)}
	if f.source != nil {
		p.code = &codeState{out: &f.source.Body}
	}
	var b block
	for p.peek().Kind != js.End {
		p.topLevel(&b)
	}
	p.finish(&b)
}

// directives finds the paths of /// <reference path="…" /> in the comments that open a file.
func directives(preamble string) (paths []string) {
	for line := range strings.Lines(preamble) {
		if _, rest, found := strings.Cut(line, "<reference "); found && strings.HasPrefix(strings.TrimSpace(line), "///") {
			parts := strings.FieldsFunc(rest, func(r rune) bool { return r == '"' || r == '\'' })
			if len(parts) > 1 && (strings.HasPrefix(strings.TrimSpace(parts[0]), "path") || strings.HasPrefix(parts[1], ".")) {
				paths = append(paths, "./"+parts[1])
			}
		}
	}
	return paths
}

// topLevel reads a statement. After a fault it goes on at the next line that opens a declaration.
func (p *parser) topLevel(b *block) {
	start, ambient := p.at, p.ambient
	defer func() {
		problem := recover()
		if problem == nil {
			return
		}
		f, isFault := problem.(fault)
		if !isFault {
			panic(problem)
		}
		p.file.faults = append(p.file.faults, f)
		p.scope, p.depth, p.ambient, p.inferred = p.file.scope, 0, ambient, nil
		if p.code != nil {
			*p.code = codeState{out: &p.file.source.Body}
		}
		opens := []string{"export", "declare", "import"}
		for p.at = max(start+1, p.at-1); p.peek().Kind != js.End && (!p.peek().OnNewLine || !slices.Contains(opens, p.peek().Text)); {
			p.at++
		}
	}()
	p.statement(b)
}

// peek and ahead give the End token past the end. They return pointers, since copying tokens costs as much as parsing them.
func (p *parser) peek() *js.Token { return p.tokens.Peek(p.at) }

func (p *parser) ahead(n int) *js.Token { return p.tokens.Peek(p.at + n) }

func (p *parser) is(text string) bool { return p.tokens.Peek(p.at).Text == text }

func (p *parser) next() *js.Token {
	token := p.peek()
	if token.Kind == js.End || token.Kind == js.Invalid {
		p.unexpected("more")
	}
	p.at++
	return token
}

func (p *parser) accept(text string) bool {
	if p.is(text) {
		p.at++
		return true
	}
	return false
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(fmt.Sprintf("%q", text))
	}
}

func (p *parser) expectKind(kind js.Kind, what string) string {
	if p.peek().Kind != kind {
		p.unexpected(what)
	}
	return p.next().Value()
}

func (p *parser) name() string { return p.expectKind(js.Name, "a name") }

func (p *parser) unexpected(wanted string) {
	token, found := p.peek(), "the end of the file"
	if token.Kind != js.End {
		found = fmt.Sprintf("%q", safetext.Clip(token.Text, 20))
	}
	panic(fault{token.Line, "expected " + wanted + ", and found " + found})
}

func (p *parser) enter() {
	if p.depth++; p.depth > surface.MaxNesting {
		panic(fault{p.peek().Line, fmt.Sprintf("it nests more deeply than the limit of %d", surface.MaxNesting)})
	}
}

func (p *parser) place() surface.Place {
	token := p.peek()
	return surface.Place{File: p.file.path, Line: p.origin.Line + token.Line, Offset: p.origin.Offset + token.Offset}
}

// end takes a semicolon, or the line break or brace that stands for one.
func (p *parser) end() {
	if token := p.peek(); !p.accept(";") && !token.OnNewLine && token.Text != "}" && token.Kind != js.End {
		p.unexpected(`";"`)
	}
}

// skipGroup passes a bracket and all that it holds.
func (p *parser) skipGroup() {
	p.at = p.tokens.Close(p.at)
	p.next()
}

// skipExpression stops at a separator, a closing bracket, or a line that starts something new.
func (p *parser) skipExpression() (text string) {
	start := p.at
	for angles := 0; ; {
		token, previous := p.peek(), p.ahead(-1)
		ended := previous.Kind != js.Punct || previous.Nesting() < 0
		switch {
		case token.Kind == js.End || token.Nesting() < 0 || token.Text == ";" || token.Text == "," && angles <= 0,
			p.at > start && token.OnNewLine && ended && (token.Kind == js.Name || token.Text == "@"):
			var words []string
			for _, word := range p.tokens.Between(start, min(p.at, start+20)) {
				words = append(words, word.Text)
			}
			return strings.Join(words, "")
		case token.Nesting() > 0:
			p.skipGroup()
		default:
			if token.Text == "<" && token.Offset == previous.Offset+int32(len(previous.Text)) {
				angles++
			} else if token.Text == ">" && angles > 0 {
				angles--
			}
			p.next()
		}
	}
}

func (p *parser) decorators() {
	for p.accept("@") {
		if p.code != nil {
			p.emit(p.decorator())
			continue
		}
		p.dottedName()
		if p.is("(") {
			p.skipGroup()
		}
	}
}

func (p *parser) dottedName() string {
	defer func(depth int) { p.depth = depth }(p.depth)
	start := p.at
	name := p.name()
	if !p.is(".") {
		return name
	}
	for p.accept(".") {
		p.enter()
		p.name()
	}
	return p.tokens.Joined(start, p.at)
}

func (p *parser) refer(name, specifier string, query bool) *surface.Type {
	return p.referAs(name, reference{specifier: specifier, query: query})
}

// referToInstance gives the type of what a class or a constant constructs.
func (p *parser) referToInstance(name string) *surface.Type {
	return p.referAs(name, reference{constructed: true})
}

func (p *parser) referAs(name string, r reference) *surface.Type {
	t := p.types.hold(surface.Type{Op: surface.External, Name: name})
	r.target, r.scope = t, p.scope
	p.file.unresolved = append(p.file.unresolved, r)
	if p.code != nil {
		p.noteTypeName(r)
	}
	return t
}

// bindParameters resolves the names read since a mark that mean these type parameters.
func (p *parser) bindParameters(mark int, parameters []*surface.Symbol) {
	if len(parameters) == 0 {
		return
	}
	left := slices.DeleteFunc(p.file.unresolved[mark:], func(r reference) bool {
		for _, parameter := range parameters {
			if r.target.Name == parameter.Name && !r.query && r.specifier == "" {
				r.target.Op, r.target.Decl = surface.Ref, parameter
				return true
			}
		}
		return false
	})
	p.file.unresolved = p.file.unresolved[:mark+len(left)]
}
