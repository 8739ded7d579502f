package python

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// split is cut for tokens that stay.
func split(t py.Tokens, separator string) (before, after py.Tokens) {
	if at := t.Find(separator); at >= 0 {
		return t[:at], t[at+1:]
	}
	return t, nil
}

func withoutAsync(t py.Tokens) (_ py.Tokens, isAsync bool) {
	if len(t) > 1 && t[0].Text == "async" {
		return t[1:], true
	}
	return t, false
}

func (r *reader) statements(all []py.Statement) {
	var decorators []py.Tokens
	for len(all) > 0 {
		length := 1
		for length < len(all) && slices.Contains([]string{"elif", "else", "except", "finally"}, all[length].Keyword()) {
			length++
		}
		chain, st := all[:length], all[0]
		switch all = all[length:]; st.Keyword() {
		case "@":
			decorators = append(decorators, st.Tokens)
			continue
		case "def", "class":
			r.define(st, decorators)
		case "if":
			r.conditions(chain)
		case "try":
			r.attempt(chain)
		case "for", "while":
			r.loop(chain)
		case "with":
			r.with(st)
		default:
			r.statement(st)
		}
		decorators = nil
	}
}

func (r *reader) statement(st py.Statement) {
	switch t := st.Tokens; {
	case st.Body != nil && t.Match(0, "match"):
		r.match(st)
	case st.Body != nil:
		r.fail(t[0], "unexpected "+t[0].Text)
	case t.Match(0, "import") || t.Match(0, "from"):
		r.imports(t)
	case t.Match(0, "pass") || t.Match(0, "break") || t.Match(0, "continue"):
	case t.Match(0, "global") || t.Match(0, "nonlocal"):
		for _, name := range t[1:].Split(",") {
			r.shareWithOuter(name[0].Text)
		}
	case t.Match(0, "return"):
		if len(t) > 1 {
			r.frame.returns = true
			r.emit(atValue(r.node(code.Return, t[0], r.expression(t[1:]))))
		}
	case t.Match(0, "assert"):
		for _, part := range t[1:].Split(",") {
			r.emit(r.node(code.Not, t[0], r.expression(part)))
		}
	case t.Match(0, "raise") || t.Match(0, "del"):
		for _, part := range t[1:].Split("from") {
			r.emit(r.expression(part))
		}
	case t.Match(0, "type") && t.At(1).Kind == py.Name:
		_, value := split(t, "=")
		r.annotation(value)
	default:
		r.assignment(t)
	}
}

// atValue moves a statement to the line of its value, where a checker says that this does not fit.
func atValue(n *code.Node) *code.Node {
	if len(n.Parts) > 0 {
		n.Line = cmp.Or(n.Parts[len(n.Parts)-1].Line, n.Line)
	}
	return n
}

func (r *reader) shareWithOuter(name string) {
	if inner := r.frame; inner.parent != nil {
		r.frame = inner.parent
		b := r.lookUp(name)
		if r.frame = inner; b != nil {
			inner.bind(name, b)
		}
	}
}

func (r *reader) with(st py.Statement) {
	t, isAsync := withoutAsync(st.Tokens)
	items, outer := t[1:], r.guards
	if items.Match(0, "(") {
		items = py.Unbracketed(items)
	}
	for _, item := range items.Split(",") {
		manager, target := split(item, "as")
		if name, _, errors := py.Call(manager); lastPart(name) == "suppress" && len(errors) > 0 {
			r.catch(slices.Concat(errors...), isOnlyImports(st.Body))
		}
		// The sites of the method are placed just before the value, where no other can be.
		at := py.Token{Text: "__enter__", Line: item[0].Line, Offset: -item[0].Offset}
		if isAsync {
			at.Text = "__aenter__"
		}
		entered := r.node(code.Call, at, r.member(r.expression(manager), at))
		if isAsync {
			at.Offset--
			entered = r.node(code.Await, at, entered)
		}
		if len(target) > 0 {
			r.assign(target, entered)
		} else {
			r.emit(entered)
		}
	}
	r.statements(st.Body)
	r.guards = outer
}

// assignment reads any statement that starts with an expression.
func (r *reader) assignment(t py.Tokens) {
	left, value := split(t, "=")
	if target, annotation := split(left, ":"); len(target) > 0 && len(annotation) > 0 {
		r.annotated(target, annotation, value)
		return
	}
	if parts := t.Split("="); len(parts) == 2 {
		r.assign(parts[0], r.expression(parts[1]))
		return
	} else if len(parts) > 2 {
		read := r.shared(left.At(0), r.expression(parts[len(parts)-1]))
		for _, target := range parts[:len(parts)-1] {
			r.assign(target, read(target[0]))
		}
		return
	}
	for i := 0; i < len(t); i = t.Close(i) + 1 {
		operator, isAssigned := strings.CutSuffix(t[i].Text, "=")
		if method, level := binaryOperator(operator); isAssigned && level > comparing {
			r.emit(r.operation(t[i], method, r.expression(t[:i]), r.expression(t[i+1:])))
			return
		}
	}
	n := r.expression(t)
	if n.Kind == code.Call {
		n.Flags |= code.Discarded
		r.fillFirst(n)
	}
	r.emit(n)
}

func (r *reader) annotated(target, annotation, value py.Tokens) {
	r.annotation(annotation)
	t := r.context().typeOf(annotation)
	switch {
	case t.IsNamed(surface.External, "TypeAlias"):
		r.annotation(value)
		return
	case t.Op == surface.Untyped && len(value) > 0:
		r.assign(target, r.expression(value))
		return
	}
	n := r.node(code.Declare, target[0])
	if n.Type = t; len(value) > 0 {
		n.Parts = []*code.Node{r.expression(value)}
	}
	if len(target) == 1 {
		n.Symbol = r.symbol(target[0], t)
		r.frame.bind(target[0].Text, &binding{symbol: n.Symbol, annotated: true})
	}
	r.emit(atValue(n))
}

// assign gives a value to a target of any form.
func (r *reader) assign(target py.Tokens, value *code.Node) {
	r.depth++
	defer func() { r.depth-- }()
	switch inner := py.Unbracketed(target); {
	case len(target) == 0 || r.depth > surface.MaxNesting:
		r.emit(value)
	case target.Find(",") >= 0:
		r.unpack(target, value)
	case len(inner) < len(target) && target[0].Text == "[":
		r.unpack(inner, value)
	case len(inner) < len(target):
		r.assign(inner, value)
	case len(target) == 1:
		r.assignName(target[0], value)
	case r.declaresAttribute(target, value):
	default:
		n := r.expression(target)
		if n.Kind == code.Index {
			n.Parts = append(n.Parts, value)
			r.fillFirst(n)
			r.emit(n)
		} else {
			r.emit(atValue(r.node(code.Assign, target[len(target)-1], n, value)))
		}
	}
}

func (r *reader) assignName(name py.Token, value *code.Node) {
	if b := r.frame.names[name.Text]; b != nil && b.annotated {
		r.emit(atValue(r.node(code.Assign, name, r.reference(name, b.symbol), value)))
		return
	}
	n := r.variable(name, value)
	r.frame.bind(name.Text, &binding{symbol: n.Symbol, empty: emptyKind(value)})
	r.emit(n)
	r.keepType(name, n)
}

// declaresAttribute lets the first value that a class's methods assign to an attribute say its type, unless that is None.
func (r *reader) declaresAttribute(target py.Tokens, value *code.Node) bool {
	f := r.frame
	if f.method == nil || f.self == nil || len(target) != 3 || !target.Match(0, f.self.Name, ".") {
		return false
	}
	body := f.method.owner
	d := body.byName[target[2].Text]
	if d == nil || d.kind != variable || d.annotation != nil || r.inherits(body.class, d.name) {
		return false
	}
	if d.inferred != nil {
		// The None that it may have started with is no part of that type.
		return value.Type == none
	}
	n := r.variable(target[2], value)
	if n.Flags |= code.Variable; !value.Type.IsNamed(surface.Primitive, "None") {
		d.inferred = n.Type
	}
	r.emit(n)
	return true
}

func (r *reader) unpack(targets py.Tokens, value *code.Node) {
	all := targets.Split(",")
	if len(all) == 0 {
		r.emit(value)
		return
	}
	number := func(n int) *code.Node { return r.typed(surface.LiteralOf("int", strconv.Itoa(n)), targets[0]) }
	read, star := r.shared(targets[0], value), slices.IndexFunc(all, func(t py.Tokens) bool { return t[0].Text == "*" })
	for i, target := range all {
		share := r.node(code.Index, target[0], read(target[0]), number(i))
		switch share.Flags |= code.Unpacks; {
		case star < 0:
			share.Parts = append(share.Parts, number(len(all)))
		case i == star:
			share, target = r.node(code.Opaque, target[0]), target[1:]
		case i > star:
			share.Parts[1] = number(i - len(all))
		}
		r.assign(target, share)
	}
}
