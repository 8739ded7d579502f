package python

import (
	"slices"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// define reads a function or a class. Each decorator starts with its "@".
func (r *reader) define(st py.Statement, decorators []py.Tokens) {
	d := r.module.own.defined[st.Tokens[0].Offset]
	if d == nil {
		// Its header could not be read, which the module has noted.
		return
	}
	t, _ := withoutAsync(st.Tokens)
	var n *code.Node
	if d.kind == class {
		r.emit(r.class(d, t, st.Body))
		n = r.reference(t[1], r.symbolOf(d))
	} else {
		n = r.function(d, t, st.Body)
	}
	isReplaced := false
	for _, decorator := range slices.Backward(decorators) {
		if last := decorator[len(decorator)-1].Text; last == "setter" || last == "getter" || last == "deleter" {
			continue
		}
		callee := r.expression(decorator[1:])
		isReplaced = isReplaced || !callee.Has(code.Standard)
		n = r.node(code.Call, decorator[0], callee, r.decorated(decorator[0], n))
		n.Flags |= code.Decorates | callee.Flags&code.Tolerated
	}
	if isReplaced && d.kind == function && len(d.earlier) == 0 {
		n = r.variable(t[1], n)
		d.replaced = n.Type
	}
	r.emit(n)
	r.frame.bind(d.name, &binding{definition: d})
}

// decorated is the argument of a decorator. It is judged by its signature alone, and at the decorator's line.
func (r *reader) decorated(at py.Token, n *code.Node) *code.Node {
	if n.Kind == code.Function {
		return r.typed(surface.Callable(n.Signature), at, n)
	}
	return r.node(code.Present, at, n)
}

func (r *reader) class(d *definition, header py.Tokens, body []py.Statement) *code.Node {
	n := r.node(code.Class, header[0])
	n.Symbol = r.symbolOf(d)
	n.Type = &surface.Type{Op: surface.Ref, Decl: n.Symbol}
	_, bases, _ := py.SplitHeader(header[2:])
	for _, base := range bases {
		if base.Match(1, "=") {
			base = base[2:]
		}
		r.annotation(base)
	}
	// A class that others complete is not itself asked for all that its bases want.
	for _, parent := range r.heritageOf(d).parents {
		r.excuse(parent)
	}
	if py.Mentions(header, "ABC") || py.Mentions(header, "ABCMeta") || slices.ContainsFunc(body, isAbstractMark) {
		r.excuse(d)
	}
	if len(bases) > 0 {
		promise := r.node(code.Promise, header[1])
		promise.Type, promise.Flags = r.superOf(d), promise.Flags|code.Extends
		n.Parts = append(n.Parts, promise)
	}
	n.Parts = append(n.Parts, r.within(&frame{scope: d.body}, body).Parts...)
	return n
}

func isAbstractMark(st py.Statement) bool {
	return st.Keyword() == "@" && py.Mentions(st.Tokens, "abstractmethod")
}

// excuse keeps a user's class from being cited for an abstract member at its own line.
func (r *reader) excuse(class *definition) {
	if class.owner.module.own != nil {
		r.symbolOf(class).Flags |= surface.Abstract
	}
}

// superOf is the type of all that a class inherits.
func (r *reader) superOf(d *definition) *surface.Type {
	if d.inferred == nil {
		c, shape := context{extractor: r.extractor, scope: d.owner}, &surface.Shape{}
		_, bases, _ := py.SplitHeader(d.header)
		for _, base := range bases {
			if name, _ := py.Dotted(base); !base.Match(1, "=") && !isMarker(c.standardName(name)) {
				shape.Bases = append(shape.Bases, c.typeOf(base))
			}
		}
		d.inferred = &surface.Type{Op: surface.Object, Shape: shape}
	}
	return d.inferred
}

func (r *reader) function(d *definition, header py.Tokens, body []py.Statement) *code.Node {
	n := r.node(code.Function, header[0])
	n.Signature = context{extractor: r.extractor, scope: d.owner}.signature(d, false)
	f := &frame{scope: &scope{module: r.module, parent: d.owner, byName: map[string]*definition{}}}
	_, parameters, result := py.SplitHeader(header[2:])
	r.parameters(n, f, parameters)
	if len(result) > 0 {
		r.annotation(result[1:])
	}
	if len(result) > 0 || slices.ContainsFunc(parameters, func(t py.Tokens) bool { return t.Match(1, ":") }) {
		f.first = map[string]*surface.Symbol{}
	}
	if d.owner.class != nil && !d.decorated("staticmethod") && len(n.Parts) > 0 && parameters[0][0].Kind == py.Name {
		r.takeReceiver(d, f, n.Parts[0], parameters[0][0])
	}
	block, guards := &code.Node{}, guards{someVersions: r.someVersions, checking: r.checking}
	n.Parts = append(n.Parts, block)
	r.frame.later = append(r.frame.later, func() {
		outer := r.guards
		r.guards = guards
		f.scope.collect(body, false)
		block.Parts, r.guards = r.within(f, body).Parts, outer
		if f.yields {
			n.Flags |= code.Generator
		} else if n.Signature.Result == nil && f.returns && !d.returnsSelf {
			n.Signature.Result = r.inferred(n)
			d.inferred = n.Type
		}
	})
	return n
}

// takeReceiver gives a method's first parameter its class, or an instance of that.
func (r *reader) takeReceiver(d *definition, f *frame, parameter *code.Node, name py.Token) {
	t := &surface.Type{Op: surface.Ref, Decl: r.symbolOf(d.owner.class)}
	if d.decorated("classmethod") || name.Text == "cls" {
		t = surface.Named(surface.External, "type", t)
	}
	if f.method = d; code.IsPlaceholder(parameter.Type) {
		f.self = r.symbol(name, t)
		f.bind(name.Text, &binding{symbol: f.self})
	}
}

// parameters declares those of a function or a lambda in its frame. Their types are taken from its signature.
func (r *reader) parameters(function *code.Node, f *frame, all []py.Tokens) {
	types := make(map[int32]*surface.Type, len(all))
	for _, p := range function.Signature.Parameters {
		if types[p.Offset] = p.Value; p.Value.Is(surface.Untyped) {
			p.Value = nil
		}
	}
	for _, t := range all {
		stars := t[0].Text
		if t[0].Kind != py.Name {
			t = t[1:]
		}
		if len(t) == 0 {
			continue
		}
		declared, fallback := split(t, "=")
		_, annotation := split(declared, ":")
		r.annotation(annotation)
		n, own := r.node(code.Declare, t[0]), types[t[0].Offset]
		switch n.Type = own; {
		case stars == "*":
			n.Type, own = &surface.Type{}, surface.Named(surface.External, "tuple", orUntyped(own))
		case stars == "**":
			n.Type, own = &surface.Type{}, surface.Named(surface.External, "dict", text(), orUntyped(own))
		case own.Is(surface.Untyped):
			own = r.inferred(n)
		}
		// A default says nothing of a parameter that has no annotation.
		if len(fallback) > 0 && len(annotation) > 0 {
			n.Parts = []*code.Node{r.expression(fallback)}
		}
		if len(fallback) > 0 && (len(annotation) == 0 || code.IsPlaceholder(own)) {
			r.emit(r.expression(fallback))
			n.Parts = nil
		}
		f.bind(t[0].Text, &binding{symbol: r.symbol(t[0], own), annotated: len(annotation) > 0 && t[0].Text == stars && !code.IsPlaceholder(own)})
		function.Parts = append(function.Parts, n)
	}
}

func orUntyped(t *surface.Type) *surface.Type {
	if t == nil {
		return &surface.Type{}
	}
	return t
}

func text() *surface.Type { return surface.Named(surface.Primitive, "str") }

// lambda is given a way to read its body.
func (r *reader) lambda(at py.Token, parameters py.Tokens, body func() *code.Node) *code.Node {
	n, f := r.node(code.Function, at), &frame{scope: r.frame.scope}
	n.Signature = &surface.Signature{Place: r.module.place(at), Result: r.inferred(n)}
	all, passing := parameters.Split(","), surface.ByPosition|surface.ByName
	for _, t := range all {
		switch {
		case t[0].Kind == py.Name:
			n.Signature.Parameters = append(n.Signature.Parameters, r.context().parameter(t, passing))
		case t[0].Text == "**":
			n.Signature.Parameters = append(n.Signature.Parameters, r.context().parameter(t[1:], surface.ByName|surface.Rest))
		case t[0].Text == "*":
			if passing = surface.ByName; len(t) > 1 {
				n.Signature.Parameters = append(n.Signature.Parameters, r.context().parameter(t[1:], surface.ByPosition|surface.Rest))
			}
		}
	}
	r.parameters(n, f, all)
	r.enter(f, func() {
		n.Parts = append(n.Parts, r.gather(func() {
			value := body()
			r.emit(r.node(code.Return, at, value))
		}))
	})
	return n
}

// annotation checks the names in one, also within quotes.
func (r *reader) annotation(t py.Tokens) {
	r.depth++
	defer func() { r.depth-- }()
	outer := r.checking
	r.checking = true
	for i := 0; i < len(t) && r.depth <= surface.MaxNesting; i++ {
		name, length := py.Dotted(t[i:])
		end := i + length
		switch last := lastPart(name); {
		case t[i].Kind == py.String:
			r.annotation(t[i].Quoted())
		case length == 0 || py.IsKeyword(name) || t.Match(i-1, "."):
		case t.Match(end, "(") || t.Match(end, "[") && last == "Literal":
			end = t.Close(end) + 1
			r.lenient(t[i:end])
		case t.Match(end, "[") && last == "Annotated" && t.Close(end) > end:
			annotated, extras := split(t[end+1:t.Close(end)], ",")
			r.annotation(annotated)
			r.lenient(extras)
			end = t.Close(end) + 1
		default:
			r.lenient(t[i:end])
		}
		i = max(i, end-1)
	}
	r.checking = outer
}

// lenient reads an expression within an annotation, where a text may be prose and so nothing is a fault.
func (r *reader) lenient(t py.Tokens) {
	fault := r.module.fault
	n := r.expression(t)
	r.emit(n)
	r.module.fault = fault
}
