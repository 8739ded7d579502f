package python

import (
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// call reads the arguments of one, which are given without their brackets.
func (r *reader) call(callee *code.Node, open py.Token, t py.Tokens) *code.Node {
	n := r.node(code.Call, open, callee)
	n.Line, n.Flags = callee.Line, n.Flags|callee.Flags&code.Tolerated
	if d := r.definitions[callee.Symbol]; d != nil && d.kind == class {
		// What it lacks is cited where it is constructed.
		r.excuse(d)
	}
	if t.Find("for") >= 0 {
		n.Parts = append(n.Parts, r.comprehension(t[0], t, "Generator"))
		return n
	}
	arguments := t.Split(",")
	for i, argument := range arguments {
		var one *code.Node
		switch {
		case argument[0].Text == "**":
			one = r.node(code.Field, argument[0], r.expression(argument[1:]))
		case argument.Match(1, "="):
			one = r.node(code.Field, argument[0], r.expression(argument[2:]))
			one.Name = argument[0].Text
		case i == 0 && takesAttributeName(callee.Name) && len(arguments) > 1 && isWord(arguments[1]):
			// One member is named, so a module is not handed on whole.
			one = r.node(code.Opaque, argument[0], r.attributeOf(argument, arguments[1][0], false))
		default:
			one = r.expression(argument)
		}
		n.Parts = append(n.Parts, one)
	}
	return n
}

// takesAttributeName knows the conventional names of the functions that replace one member of an object.
func takesAttributeName(callee string) bool {
	return callee == "setattr" || callee == "delattr" || callee == "object" || callee == "spy"
}

func isWord(t py.Tokens) bool {
	return len(t) == 1 && t[0].Kind == py.String && t[0].Prefix() == "" && py.IsIdentifier(t[0].Value())
}

// attributeOf reads a member whose name is written as a text.
func (r *reader) attributeOf(object py.Tokens, name py.Token, isTolerated bool) (n *code.Node) {
	name.Text, name.Kind = name.Value(), py.Name
	dot := py.Token{Kind: py.Operator, Text: "."}
	if _, length := py.Dotted(object); length == len(object) {
		n = r.expression(append(object[:length:length], dot, name))
	} else {
		n = r.member(r.expression(object), name)
	}
	if isTolerated {
		n.Flags |= code.Tolerated
	}
	return n
}

// standardCall reads a call of a standard function that says something of the program itself. It gives nil for any other.
func (r *reader) standardCall(name string, at py.Token, t py.Tokens) *code.Node {
	if name == "super" {
		return r.super(at)
	}
	switch arguments := t.Split(","); {
	case len(arguments) == 0:
	case name == "importlib.import_module" || name == "__import__":
		return r.importCall(at, arguments)
	case name == "importlib.reload":
		// The module is run again, and is not handed on.
		return r.node(code.Opaque, at, r.expression(arguments[0]))
	case len(arguments) == 1:
	case name == "functools.partial":
		n := r.call(r.expression(arguments[0]), t[len(arguments[0])], t[len(arguments[0])+1:])
		n.Flags |= code.Partial
		return r.node(code.Opaque, at, n)
	case name == "isinstance":
		return r.isInstance(r.expression(arguments[0]), arguments[1])
	case name == "cast":
		r.annotation(arguments[0])
		return r.typed(r.context().typeOf(arguments[0]), at, r.expression(arguments[1]))
	case name == "hasattr" && isWord(arguments[1]):
		if r.frame.probed == nil {
			r.frame.probed = map[string]bool{}
		}
		r.frame.probed[arguments[1][0].Value()] = true
		return r.node(code.Test, at, r.attributeOf(arguments[0], arguments[1][0], true))
	case name == "getattr" && isWord(arguments[1]) && len(arguments) == 2:
		return r.attributeOf(arguments[0], arguments[1][0], false)
	case name == "getattr" && isWord(arguments[1]):
		return r.node(code.Opaque, at, r.attributeOf(arguments[0], arguments[1][0], true), r.expression(arguments[2]))
	}
	return nil
}

func (r *reader) super(at py.Token) *code.Node {
	for f := r.frame; f != nil; f = f.parent {
		if f.method != nil {
			return r.typed(r.superOf(f.method.owner.class), at)
		}
	}
	return nil
}

// importCall is an import of a module whose name is written out, or else of any that starts as the name does.
func (r *reader) importCall(at py.Token, arguments []py.Tokens) *code.Node {
	name, start := arguments[0], ""
	if len(name) > 2 && name.Match(1, "=") {
		name = name[2:]
	}
	if name[0].Kind == py.String {
		start = name[0].Value()
		start = start[:strings.IndexAny(start+"{", "{%")]
	}
	isWritten := len(name) == 1 && start == name[0].Value() && start != ""
	if anchor := arguments[len(arguments)-1]; isWritten && start[0] == '.' && len(arguments) == 2 {
		if _, value := split(anchor, "="); len(value) > 0 {
			anchor = value
		}
		if len(anchor) == 1 && anchor[0].Kind == py.String && anchor[0].Prefix() == "" {
			start = py.Absolute(anchor[0].Value(), true, start)
		}
	}
	if strings.HasPrefix(start, ".") || py.Mentions(name, "__name__") || py.Mentions(name, "__package__") || isOwnPrefix(name[0]) {
		// It stays within the user's own package.
		return r.node(code.Opaque, at, r.expression(name))
	}
	if !isWritten {
		n := r.node(code.ComputedImport, at, r.expression(name))
		n.Module = start
		return n
	}
	n := r.loading(at, start, start)
	if m := r.find(r.locate(r.module, start)); m != nil {
		r.hold(m)
		n.Symbol, n.Flags = m.root, n.Flags|code.Unheld
	}
	return n
}

func isOwnPrefix(first py.Token) bool {
	return first.Kind == py.String && (strings.HasPrefix(first.Value(), "{__name__}") || strings.HasPrefix(first.Value(), "{__package__}"))
}

// comprehension reads `item for a in b if c`, which makes a built-in collection of some name.
func (r *reader) comprehension(at py.Token, t py.Tokens, name string) *code.Node {
	first := t.Find("for")
	if t.Match(first-1, "async") {
		first--
	}
	var steps []*code.Node
	var item *code.Node
	r.enter(&frame{scope: r.frame.scope}, func() {
		for rest := t[first:]; len(rest) > 0 && len(steps) < surface.MaxNesting; {
			clause, isAsync := withoutAsync(rest)
			end := endOfClause(clause)
			if clause[0].Text == "if" {
				steps = append(steps, r.expression(clause[1:end]))
			} else {
				targets, collection := split(clause[1:end], "in")
				steps = append(steps, r.gather(func() { r.assign(targets, r.item(clause[0], r.expression(collection), isAsync)) }))
			}
			rest = clause[end:]
		}
		if key, value := split(t[:first], ":"); name == "dict" {
			item = after(r.node(code.Opaque, at, r.expression(key)), r.expression(value))
		} else {
			item = r.expression(t[:first])
		}
	})
	for i := len(steps) - 1; i >= 0; i-- {
		item = after(steps[i], item)
	}
	if name == "dict" {
		return r.node(code.Object, at, r.node(code.Field, at, item))
	}
	// The collection has a place of its own, apart from its item's.
	n := r.node(code.List, t[first], item)
	n.Name, n.Line = name, at.Line
	return n
}

func endOfClause(t py.Tokens) int {
	for i := 1; i < len(t); i = t.Close(i) + 1 {
		if word := t[i].Text; word == "for" || word == "if" || word == "async" {
			return i
		}
	}
	return len(t)
}
