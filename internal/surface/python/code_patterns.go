package python

import (
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// subject reads the value that a pattern is matched with.
type subject func(at py.Token) *code.Node

func (r *reader) match(st py.Statement) {
	t := st.Tokens[1:]
	var value subject
	if name, length := py.Dotted(t); name != "" && length == len(t) {
		// A name or a member is read again, so that the patterns narrow it.
		value = func(py.Token) *code.Node { return r.expression(t) }
	} else {
		value = r.shared(st.Tokens[0], r.expression(t))
	}
	p := r.fork()
	for _, one := range st.Body {
		pattern, guard := split(one.Tokens[1:], "if")
		var test *code.Node
		body := p.branch(one.Body, func() {
			if test = r.pattern(pattern, value); len(guard) > 0 {
				test = r.node(code.Both, guard[0], test, r.expression(guard))
			}
			r.statements(one.Body)
		})
		r.emit(r.node(code.Branch, one.Tokens[0], test, body))
	}
	p.join(st.Tokens[0], true)
}

// pattern gives the test that a pattern makes, and emits what it captures.
func (r *reader) pattern(t py.Tokens, value subject) *code.Node {
	r.depth++
	defer func() { r.depth-- }()
	if len(t) == 0 || r.depth > surface.MaxNesting {
		return &code.Node{}
	}
	unknown := func(at py.Token) *code.Node { return r.node(code.Opaque, at) }
	name, length := py.Dotted(t)
	test := r.node(code.Test, t[0], value(t[0]))
	switch inner, alias := split(t, "as"); {
	case t.Find(",") >= 0:
		for _, item := range t.Split(",") {
			test.Parts = append(test.Parts, r.pattern(item, unknown))
		}
	case len(alias) == 1:
		test = r.pattern(inner, value)
		r.assign(alias, value(alias[0]))
	case t.Find("|") >= 0:
		for _, choice := range t.Split("|") {
			test.Parts = append(test.Parts, r.pattern(choice, value))
		}
	case t.Find(":") >= 0:
		return r.pattern(t[t.Find(":")+1:], unknown)
	case t[0].Text == "*" || t[0].Text == "**":
		return r.pattern(t[1:], unknown)
	case t[0].Nesting() > 0 && len(py.Unbracketed(t)) < len(t):
		test.Parts = append(test.Parts, r.pattern(py.Unbracketed(t), unknown))
	case name != "" && t.Match(length, "("):
		return r.classPattern(t[:length], py.Unbracketed(t[length:]), value)
	case len(t) == 1 && name != "" && !isConstantName(name):
		r.assign(t, value(t[0]))
	case name != "":
		test.Parts = append(test.Parts, r.expression(t))
	}
	return test
}

func (r *reader) classPattern(class, arguments py.Tokens, value subject) *code.Node {
	instance := r.instancesOf(class)
	for _, argument := range arguments.Split(",") {
		part := r.node(code.Opaque, argument[0])
		if argument.Match(1, "=") {
			part = r.member(r.typed(instance, argument[0]), argument[0])
			argument = argument[2:]
		}
		if len(argument) > 0 {
			test := r.pattern(argument, r.shared(argument[0], part))
			r.emit(test)
		}
	}
	return r.isInstance(value(class[0]), class)
}

func (r *reader) isInstance(value *code.Node, classes py.Tokens) *code.Node {
	class := r.typed(surface.Named(surface.External, "type", r.instancesOf(classes)), classes[0], r.expression(classes))
	return r.node(code.Instance, classes[0], value, class)
}
