package typescript

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// primary reads a value that no operator makes.
func (p *parser) primary() *code.Node {
	token := p.peek()
	if literal := p.literal(); literal != nil {
		return typedAt(token, literal)
	}
	switch {
	case token.Kind == js.Name:
		return p.word()
	case token.Kind == js.Regexp:
		return typedAt(p.next(), surface.Named(surface.External, "RegExp"))
	case token.Kind == js.TemplateHead:
		return p.template()
	case token.Kind == js.TagOpen:
		return p.element()
	case p.accept("("):
		n := p.enclosed((*parser).expression)
		p.expect(")")
		return n
	case p.accept("["):
		return nodeAt(code.List, token, p.items("]")...)
	case !p.is("{"):
		p.unexpected("a value")
	}
	return p.enclosed((*parser).objectValue)
}

func (p *parser) word() *code.Node {
	token := p.next()
	switch word := token.Text; {
	case word == "null" || word == "undefined":
		return typedAt(token, primitive(word))
	case word == "function" || word == "async" && p.accept("function"):
		way := functionFlags(word == "async", p.accept("*"))
		p.optionalName()
		function, _ := p.functionRest(way, &receiver{})
		return function
	case word == "class":
		return p.classValue(token)
	case word == "new" && !p.is("."):
		defer func(depth int) { p.depth = depth }(p.depth)
		p.enter()
		n := p.call(p.chain(p.primary(), false), p.callTypeArguments())
		n.Flags, n.Line = code.New, token.Line
		return n
	case word == "import" && p.is("("):
		return p.load(token, false)
	case word != "require" && word != p.file.source.require:
	case p.is("("):
		return p.load(token, true)
	case p.tokens.Match(p.at, ".", "resolve", "(") && p.ahead(3).Kind == js.String && p.ahead(4).Text == ")":
		name := p.ahead(3)
		p.at += 5
		p.file.imports = append(p.file.imports, name.Value())
		return typedAt(token, primitive("string"), p.importNode(name, code.Unheld))
	}
	return p.later(namedAt(code.Name, token, token.Text))
}

// load reads the arguments of import() or require().
func (p *parser) load(word *js.Token, synchronous bool) *code.Node {
	first := p.ahead(1)
	isWritten := first.Kind == js.String && (p.ahead(2).Text == ")" || p.ahead(2).Text == ",")
	p.at++
	start := p.at
	arguments := p.items(")")
	if !isWritten {
		n := nodeAt(code.ComputedImport, word, arguments...)
		p.file.source.Computes = true
		switch first.Kind {
		case js.String:
			n.Module = first.Value()
		case js.TemplateHead:
			n.Module = first.Text[1 : len(first.Text)-2]
		}
		if slices.ContainsFunc(p.tokens.Between(start, min(p.at, start+maxPathTokens)), marksPath) {
			n.Module = "./"
		}
		return n
	}
	p.file.imports = append(p.file.imports, first.Value())
	if synchronous {
		return p.importNode(first, code.Synchronous)
	}
	// import() gives what an async function that returns the module would.
	promise := nodeAt(code.Function, word, nodeAt(code.Return, word, p.importNode(first, 0)))
	promise.Flags, promise.Signature = code.Async, &surface.Signature{Place: p.placeOf(word)}
	p.inferResult(promise)
	return nodeAt(code.Call, word, promise)
}

// maxPathTokens is how far into a computed name a sign of a path is looked for.
const maxPathTokens = 30

// marksPath reports whether a word shows that a computed name is a file's path, and no package's.
func marksPath(token js.Token) bool {
	return token.Text == "__dirname" || token.Text == "dirname" || token.Text == "cwd" || token.Text == "pathToFileURL"
}

func (p *parser) template() *code.Node {
	n := typedAt(p.peek(), primitive("string"))
	for p.next().Kind != js.TemplateTail {
		n.Parts = append(n.Parts, p.enclosed((*parser).expression))
		if kind := p.peek().Kind; kind != js.TemplateMiddle && kind != js.TemplateTail {
			p.unexpected(`"}"`)
		}
	}
	return n
}

func (p *parser) objectValue() *code.Node {
	n := nodeAt(code.Object, p.next())
	for !p.accept("}") {
		if token := p.peek(); p.accept("...") {
			n.Parts = append(n.Parts, nodeAt(code.Spread, token, p.assignment()))
		} else {
			n.Parts = append(n.Parts, p.field())
		}
		if !p.is("}") {
			p.expect(",")
		}
	}
	return n
}

func (p *parser) field() *code.Node {
	prefix := ""
	if (p.is("async") || p.is("get") || p.is("set")) && startsName(p.ahead(1)) {
		prefix = p.next().Text
	}
	way := functionFlags(prefix == "async", p.accept("*"))
	key := p.peek()
	n := namedAt(code.Field, key, p.key())
	var value *code.Node
	switch {
	case p.accept(":"):
		value = p.assignment()
	case p.is("(") || p.is("<"):
		if value, _ = p.functionRest(way, &receiver{}); prefix == "get" || prefix == "set" {
			value = nodeAt(code.Opaque, key, value)
		}
	default:
		// A default can follow only where the object is a pattern that is assigned to.
		if value = p.later(namedAt(code.Name, key, n.Name)); p.accept("=") {
			value = nodeAt(code.Opaque, key, p.assignment())
		}
	}
	n.Parts = []*code.Node{value}
	return n
}

// key gives "" for one that is computed.
func (p *parser) key() string {
	if p.accept("[") {
		p.emit(p.enclosed((*parser).assignment))
		p.expect("]")
		return ""
	}
	if kind := p.peek().Kind; kind != js.Name && kind != js.String && kind != js.Number {
		p.unexpected("a key")
	}
	return p.next().Value()
}

// element reads JSX as a call of its component with an object of its attributes.
func (p *parser) element() *code.Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.enter()
	open := p.next()
	var component *code.Node
	if name := p.peek(); name.Kind == js.Name {
		component = p.component(p.next())
	}
	typeArguments := p.typeArguments()
	attributes := nodeAt(code.Object, open)
	for p.peek().Kind != js.TagClose && !p.is(">") {
		attributes.Parts = append(attributes.Parts, p.attribute())
	}
	if p.accept(">") {
		attributes.Parts = append(attributes.Parts, p.children(open)...)
	}
	p.next()
	if component == nil {
		return nodeAt(code.Opaque, open, attributes)
	}
	n := nodeAt(code.Call, open, component, attributes)
	if n.Flags = code.Element; typeArguments != nil {
		n.Type = &surface.Type{Op: surface.Tuple, Args: typeArguments}
	}
	return n
}

// component gives nil for a name that is too long. A tag of the page's own is a member of the type that lists them all.
func (p *parser) component(tag *js.Token) *code.Node {
	names := strings.Split(tag.Text, ".")
	if len(names) > surface.MaxNesting {
		return nil
	}
	if len(names) == 1 && tag.Text[0] >= 'a' && tag.Text[0] <= 'z' {
		return namedAt(code.Tag, tag, tag.Text, p.later(typedAt(tag, nil)))
	}
	n := p.later(namedAt(code.Name, tag, names[0]))
	for i, name := range names[1:] {
		n = namedAt(code.Member, tag, name, n)
		n.Offset += int32(i + 1)
	}
	return n
}

func (p *parser) attribute() *code.Node {
	token := p.peek()
	if p.tokens.Match(p.at, "{", "...") {
		return nodeAt(code.Spread, token, p.embedded())
	}
	n := namedAt(code.Field, token, p.name())
	switch {
	case !p.accept("="):
		n.Parts = []*code.Node{typedAt(token, surface.LiteralOf("boolean", "true"))}
	case p.is("{"):
		n.Parts = []*code.Node{p.embedded()}
	default:
		n.Parts = []*code.Node{p.primary()}
	}
	return n
}

// embedded reads the code between braces in markup.
func (p *parser) embedded() *code.Node {
	n := nodeAt(code.Opaque, p.next())
	if p.accept("..."); !p.is("}") {
		n = p.enclosed((*parser).expression)
	}
	p.expect("}")
	return n
}

// children gives the one attribute that an element's content makes, if it has any.
func (p *parser) children(open *js.Token) []*code.Node {
	all, hasText := nodeAt(code.List, open), false
	all.Flags = code.Content
	for token := p.peek(); token.Kind != js.TagClose; token = p.peek() {
		switch {
		case token.Kind == js.TagText:
			hasText = strings.TrimSpace(p.next().Text) != "" || hasText
		case p.tokens.Match(p.at, "{", "}"):
			p.at += 2
		case p.is("{"):
			all.Parts = append(all.Parts, p.embedded())
		default:
			all.Parts = append(all.Parts, p.primary())
		}
	}
	switch {
	case !hasText && len(all.Parts) == 0:
		return nil
	case !hasText && len(all.Parts) == 1 && all.Parts[0].Kind == code.Function:
		all = all.Parts[0]
	}
	return []*code.Node{namedAt(code.Field, open, "children", all)}
}
