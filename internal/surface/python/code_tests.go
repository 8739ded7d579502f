package python

import (
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// The checker trusts a program to know which variant it has of any value that it has tested.
// Most tests in Python ask only whether a value is there, and say nothing of its other variants.
// So those are hidden from the checker, and each later use of the value is marked as present.

// The names of the tests that are read apart from the others.
const (
	// presenceTest asks whether its parts are there.
	presenceTest = "present"
	// equalityTest may give any value, since a class can say what == means.
	equalityTest = "equal"
)

// maxPath is how many members long a tested path may be.
const maxPath = 8

// valuePath is a variable, or a chain of members from one.
type valuePath struct {
	root    *surface.Symbol
	members string
}

// presence holds the paths of one file that have been tested so far.
type presence struct {
	roots       map[*surface.Symbol]bool
	paths       map[valuePath]bool
	definitions map[*surface.Symbol]*definition
}

func (r *reader) markPresence(body []*code.Node) {
	p := presence{map[*surface.Symbol]bool{}, map[valuePath]bool{}, r.definitions}
	p.values(body)
}

func rootOf(n *code.Node) *surface.Symbol {
	for i := 0; i < maxPath && n.Kind == code.Member; i++ {
		n = n.Parts[0]
	}
	if n.Kind != code.Name {
		return nil
	}
	return n.Symbol
}

// pathOf takes a node that has a root.
func pathOf(n *code.Node) (p valuePath) {
	for ; n.Kind == code.Member; n = n.Parts[0] {
		p.members += "." + n.Name
	}
	p.root = n.Symbol
	return p
}

func around(kind code.Kind, n *code.Node) *code.Node {
	return &code.Node{Kind: kind, Flags: n.Flags & code.Doubted, Line: n.Line, Offset: n.Offset, Name: n.Name, Parts: []*code.Node{n}}
}

func (p presence) values(nodes []*code.Node) {
	for i, n := range nodes {
		nodes[i] = p.value(n)
	}
}

// value gives what stands for a node whose value is used.
func (p presence) value(n *code.Node) *code.Node {
	switch n.Kind {
	case code.Name, code.Member:
		isPresent := p.roots[rootOf(n)] && p.paths[pathOf(n)]
		if p.values(n.Parts); isPresent {
			return around(code.Present, n)
		}
	case code.Assign:
		p.values(n.Parts[0].Parts)
		p.values(n.Parts[1:])
	case code.Branch, code.Both:
		n.Parts[0] = p.test(n.Parts[0])
		p.values(n.Parts[1:])
	case code.Not, code.Test, code.Instance:
		answer := around(code.Typed, p.test(n))
		if n.Name != equalityTest {
			answer.Type = surface.Named(surface.Primitive, "bool")
		}
		return answer
	default:
		p.values(n.Parts)
	}
	return n
}

// test gives what stands for a node whose truth is tested.
func (p presence) test(n *code.Node) *code.Node {
	switch {
	case rootOf(n) != nil:
		path := pathOf(n)
		n = p.value(n)
		p.roots[path.root], p.paths[path] = true, true
		return around(code.Opaque, n)
	case n.Kind == code.Not || n.Kind == code.Both || n.Kind == code.Fallback || onlyAsksPresence(n):
		for i, part := range n.Parts {
			n.Parts[i] = p.test(part)
		}
	case n.Kind == code.Test || n.Kind == code.Instance:
		for i, part := range n.Parts {
			if n.Parts[i] = p.value(part); part.Kind == code.Call {
				n.Parts[i] = around(code.Opaque, part)
			}
		}
	case n.Kind == code.Call && !p.mayGuard(n.Parts[0]):
		return around(code.Opaque, p.value(n))
	default:
		return p.value(n)
	}
	return n
}

// mayGuard reports whether a function's answer may say what its arguments are.
func (p presence) mayGuard(callee *code.Node) bool {
	if callee.Kind == code.Member {
		return strings.HasPrefix(callee.Name, "is")
	}
	d := p.definitions[callee.Symbol]
	if d == nil {
		return callee.Name != "len"
	}
	_, _, result := py.SplitHeader(d.header)
	return len(result) == 0 || strings.Contains(py.Spell(result), "Type")
}

// onlyAsksPresence is also true of two values that are compared and are no constants.
func onlyAsksPresence(n *code.Node) bool {
	if n.Kind != code.Test || n.Name != equalityTest {
		return n.Kind == code.Test && n.Name == presenceTest
	}
	return !mayBeConstant(n.Parts[0]) && !mayBeConstant(n.Parts[1])
}

// mayBeConstant is true of a literal, a list of such, and a name with a capital.
func mayBeConstant(n *code.Node) bool {
	return n.Kind == code.Typed || n.Kind == code.List || n.Kind != code.Call && n.Name != strings.ToLower(n.Name)
}
