package surface

import "math"

// Each visits a type and every type written inside it. It does not enter the declarations that they name.
func (t *Type) Each(visit func(*Type)) { EachPart(t, math.MaxInt, visit) }

// EachPart is Each up to a limit, and returns how many parts it visited.
// A type that substitution has made can share its parts, and so be far larger than any text.
func EachPart(t *Type, limit int, visit func(*Type)) int {
	p := parts{limit: limit, visit: visit}
	p.walk(t)
	return p.count
}

type parts struct {
	count, limit int
	visit        func(*Type)
}

func (p *parts) walk(t *Type) {
	if t == nil || p.count >= p.limit {
		return
	}
	p.count++
	p.visit(t)
	for _, arg := range t.Args {
		p.walk(arg)
	}
	if t.Shape == nil {
		return
	}
	for _, base := range t.Shape.Bases {
		p.walk(base)
	}
	for _, mention := range t.Shape.mentions() {
		p.walk(mention)
	}
	for _, member := range t.Shape.Members {
		p.walk(member.Value)
	}
	for _, signatures := range [][]*Signature{t.Shape.Calls, t.Shape.Constructs} {
		for _, signature := range signatures {
			for _, parameter := range signature.Parameters {
				p.walk(parameter.Value)
			}
			p.walk(signature.Result)
		}
	}
}
