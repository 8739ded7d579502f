package check

import (
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// narrowing is what the program has found out about its variables and their members.
//
// A test holds exactly within the branch that it guards. After that it is only remembered that the program
// looked, and the program is trusted to know which variant it has. That needs no graph of the flow of control.
type narrowing struct {
	facts  []fact
	tested map[path]*test
	// roots holds the variables that some path in tested starts at.
	roots map[*surface.Symbol]bool
}

func newNarrowing() narrowing {
	return narrowing{tested: map[path]*test{}, roots: map[*surface.Symbol]bool{}}
}

// path is a variable, or a chain of members from one.
type path struct {
	root    *surface.Symbol
	members string
}

type fact struct {
	path
	t *surface.Type
}

type test struct {
	// forPresence is true if the test would have shown a missing value.
	forPresence bool
	// classes are the types that it was tested for.
	classes []*surface.Type
}

// maxPath is how many members long a path may be.
const maxPath = 8

func rootOf(n *code.Node) *surface.Symbol {
	for range maxPath {
		switch n.Kind {
		case code.Name:
			return n.Symbol
		case code.Member, code.Index, code.Present:
			n = n.Parts[0]
		default:
			return nil
		}
	}
	return nil
}

func pathOf(n *code.Node) path {
	p := path{root: rootOf(n)}
	for ; p.root != nil && n.Kind != code.Name; n = n.Parts[0] {
		switch n.Kind {
		case code.Member:
			p.members += "." + n.Name
		case code.Index:
			key := n.Parts[1]
			name, _ := spelling(key.Type)
			p.members += "." + name + key.Name
		}
	}
	return p
}

func (c *checker) narrowed(n *code.Node, v value) value {
	if !c.roots[rootOf(n)] {
		return v
	}
	p := pathOf(n)
	for _, f := range slices.Backward(c.facts) {
		if f.path == p {
			v.t, v.loose, v.text = f.t, true, nil
			return v
		}
	}
	t := c.tested[p]
	if t == nil {
		return v
	}
	// A test of a member tells the variants of its object apart, and does not say that the object is there.
	present := c.present(v)
	if t.forPresence {
		v = present
	}
	v.loose = v.loose || t.forPresence || len(c.variants(present.t)) > 1
	if len(t.classes) > 0 {
		all := t.classes
		if !v.isUnknown() {
			all = append(slices.Clip(all), v.t)
		}
		v.t, v.text = surface.UnionOf(all...), nil
	}
	return v
}

// looked remembers that the program tested a value, and with it the objects that hold it.
func (c *checker) looked(n *code.Node) *test {
	if n.Kind == code.Assign {
		n = n.Parts[0]
	}
	if n.Kind == code.Call && n.Parts[0].Kind == code.Member {
		n = n.Parts[0]
	}
	root := rootOf(n)
	if root == nil {
		return &test{}
	}
	c.roots[root] = true
	var whole *test
	for forPresence := true; ; n = n.Parts[0] {
		p := pathOf(n)
		if c.tested[p] == nil {
			c.tested[p] = &test{}
		}
		t := c.tested[p]
		if t.forPresence = t.forPresence || forPresence; whole == nil {
			whole = t
		}
		if forPresence = n.Has(code.Guarded); n.Kind == code.Name {
			return whole
		}
	}
}

// filled remembers that the program put a value in a place. That says nothing of the objects that hold it.
func (c *checker) filled(n *code.Node) {
	p := pathOf(n)
	if p.root == nil {
		return
	}
	if c.roots[p.root] = true; c.tested[p] == nil {
		c.tested[p] = &test{}
	}
	c.tested[p].forPresence = true
}

// learnType notes that a value is of a type where the current test holds.
func (c *checker) learnType(n *code.Node, t *surface.Type) {
	tested := c.looked(n)
	if p := pathOf(n); p.root != nil && t != nil {
		if c.facts = append(c.facts, fact{p, t}); len(tested.classes) < maxJoined {
			tested.classes = append(tested.classes, t)
		}
	}
}

// condition follows a value whose truth is tested.
func (c *checker) condition(n *code.Node) value {
	v := c.assume(n)
	if c.looked(n); n.Kind == code.Call {
		// A function that could not be seen may be a guard, and so may one that was only inferred to be.
		for _, argument := range n.Parts[1:] {
			c.looked(argument)
		}
	}
	return v
}

func (c *checker) choice(n *code.Node) value {
	known := len(c.facts)
	first := part{value: c.condition(n.Parts[0]), node: n.Parts[0]}
	if n.Kind == code.Both {
		second := c.condition(n.Parts[1])
		second.loose = true
		return second
	}
	if n.Kind == code.Fallback {
		c.facts = c.facts[:known]
		first.value = c.present(first.value)
		second := part{value: c.eval(n.Parts[1]), node: n.Parts[1]}
		if second.text != nil && len(second.text.parts) == 0 || second.t.Is(surface.Literal) && c.serves(second.t, first.t) != surface.No {
			return first.value
		}
		return c.either(first, second)
	}
	branches := []part{{value: c.eval(n.Parts[1]), node: n.Parts[1]}}
	c.facts = c.facts[:known]
	for _, other := range n.Parts[2:] {
		branches = append(branches, part{value: c.eval(other), node: other})
	}
	return c.either(branches...)
}

func (c *checker) question(n *code.Node) value {
	known := len(c.facts)
	values := make([]value, len(n.Parts))
	for i, operand := range n.Parts {
		values[i] = c.condition(operand)
	}
	switch c.facts = c.facts[:known]; n.Kind {
	case code.Equal:
		c.compared(n, values)
	case code.Instance:
		c.learnType(n.Parts[0], c.instanceOf(values[1].t))
	default:
	}
	return value{t: c.primitive(c.language.Boolean)}
}

// instanceOf gives nil for what is not known to be a class.
func (c *checker) instanceOf(constructor *surface.Type) *surface.Type {
	if instance := c.madeBy(constructor); instance != nil {
		return instance
	}
	if class := c.classOf(constructor); class != nil {
		instance := &surface.Type{Op: surface.Ref, Decl: class}
		for range class.TypeParameters {
			instance.Args = append(instance.Args, &surface.Type{})
		}
		return instance
	}
	if variants := c.variants(constructor); len(variants) == 1 {
		if v := c.view(variants[0]); v.Flat != nil && len(v.Constructs) > 0 {
			return surface.Erased(v.Constructs[0]).Result
		}
	}
	return nil
}

func isUnit(t *surface.Type) bool {
	return t.Is(surface.Literal) || t.Is(surface.Ref) && t.Decl.Kind == surface.EnumMember
}

// mayEqual also lets a constant equal the value of an enum's member.
func (c *checker) mayEqual(constant, t *surface.Type) surface.Answer {
	answer := c.serves(constant, t)
	isThatMember := func(variant *surface.Type) bool {
		return variant.Is(surface.Ref) && variant.Decl.Kind == surface.EnumMember && variant.Decl.Type.IsNamed(surface.Literal, constant.Name)
	}
	if answer == surface.No && c.program.Dialect.ClassOf == "" && slices.ContainsFunc(c.variants(t), isThatMember) {
		return surface.Yes
	}
	return answer
}

// compared checks that a value can equal the constants that it is compared with, and learns which variant its object is.
func (c *checker) compared(n *code.Node, values []value) {
	subject, constants := values[0], values[1:]
	for i, constant := range constants {
		if isUnit(constant.t) && subject.origin != nil && !subject.isUnknown() && !isUnit(subject.t) {
			site := siteAt(n.Parts[i+1], Gives, nil, subject.origin)
			c.note(site.graded(gradeOf(c.mayEqual(constant.t, subject.t)), func() string {
				return c.show(subject.t) + " can no longer equal " + c.show(constant.t)
			}))
		}
	}
	tag := n.Parts[0]
	if tag.Kind != code.Member || rootOf(tag) == nil || slices.ContainsFunc(constants, func(v value) bool { return !isUnit(v.t) }) {
		return
	}
	var object value
	c.try(func() outcome {
		object = c.eval(tag.Parts[0])
		return outcome{}
	})
	variants := c.variants(object.t)
	left := slices.DeleteFunc(slices.Clone(variants), func(variant *surface.Type) bool {
		member, answer := c.memberOf(variant, tag.Name, nil)
		return answer == surface.No || !slices.ContainsFunc(constants, func(constant value) bool { return c.serves(constant.t, member.t) != surface.No })
	})
	if len(left) > 0 && len(left) < len(variants) {
		c.facts = append(c.facts, fact{pathOf(tag.Parts[0]), surface.UnionOf(left...)})
	}
}

// afterGuard learns from a function whose result says what an argument is.
func (c *checker) afterGuard(call *callSite, guard *surface.Type) {
	subject := call.node.Parts[0]
	position, _ := strconv.Atoi(strings.TrimPrefix(guard.Args[0].Name, "#"))
	switch {
	case position > 0 && position < len(call.node.Parts):
		subject = call.node.Parts[position]
	case position == 0 && subject.Kind == code.Member:
		subject = subject.Parts[0]
	default:
		return
	}
	if c.looked(subject); len(guard.Args) > 1 {
		c.learnType(subject, guard.Args[1])
	}
}

// afterUnseenCall takes a function that is called like an assertion for one.
func (c *checker) afterUnseenCall(n *code.Node) {
	callee := n.Parts[0]
	if callee.Kind == code.Member {
		callee = callee.Parts[0]
	}
	if strings.HasPrefix(callee.Name, "assert") && len(n.Parts) > 1 {
		c.looked(n.Parts[1])
	}
}
