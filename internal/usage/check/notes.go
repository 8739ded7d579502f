package check

import (
	"cmp"

	"pkgdiff/internal/safetext"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/surface/notation"
)

// Notes is what was seen in one file.
type Notes struct {
	file  *code.File
	Sites []Site
	// Mentions are the members and keys of values whose type is unknown.
	Mentions []Mention
	Escapes  []Escape
	// Computed are the imports of a name that is computed, each with the start that is written.
	Computed []Mention
	// Receivers are the files that it passes a package's values to, which they take as of no known type.
	Receivers []int
}

// Mention is a word on a line.
type Mention struct {
	Line int32
	Name string
}

// Escape is a namespace that is handed to code which cannot be seen. One that was imported whole has its Module.
type Escape struct {
	Line      int32
	Namespace *surface.Symbol
	Module    string
}

// Grade says how well a use fits. A lower one is worse.
type Grade uint8

// The grades. Partly means that only some of the values that it may have fit.
const (
	Fails Grade = iota
	Partly
	Doubtful
	Fits
)

func gradeOf(answer surface.Answer) Grade {
	return [...]Grade{surface.No: Fails, surface.Maybe: Doubtful, surface.Yes: Fits}[answer]
}

// Use is a way in which code relies on a declaration.
type Use uint8

// The uses.
const (
	// Loads imports a module, Names writes a name of one, and Reads takes a member of a value.
	Loads Use = iota
	Names
	Reads
	// Calls needs a signature, and Completes needs every required argument or member to have been given.
	Calls
	Completes
	// Offers gives an argument or a key, which must have a place to go, and Gives needs its value to fit there.
	Offers
	Gives
	// Omits leaves an argument or a key to its default.
	Omits
	// Writes assigns to a member, and Overrides declares one that a base has.
	Writes
	Overrides
	// Infers leaves the type of a parameter to the place that its function is given to.
	Infers
)

// Key knows a site on both sides of an upgrade.
type Key struct {
	Offset int32
	Use    Use
}

// Site is one use in a file.
type Site struct {
	Key
	Line  int32
	Grade Grade
	// ByPosition marks an argument that has no name.
	ByPosition bool
	// Wanted is the declaration that is used, and Given where the value that it is used on or with came from. Either may be nil.
	Wanted, Given *Origin
	// Node is the code that makes the use.
	Node *code.Node
	// Cause says what is wrong, for a grade below Doubtful.
	Cause func() string
	// Follows is set where the use fails only because another one does.
	Follows *Fault
}

// Fault knows a site that failed.
type Fault struct {
	In *Notes
	Key
}

// fail notes a site that leaves nothing to follow, and gives the value that is left.
func (c *checker) fail(s Site, cause func() string) value {
	c.note(s.graded(Fails, cause))
	return value{foreign: true, lost: &Fault{c.notes, s.Key}}
}

// Origin is a declaration that gave a value its type, and those before it.
type Origin struct {
	Symbol *surface.Symbol
	// Signature is set where the symbol was called.
	Signature *surface.Signature
	// Holder is the type that a member was found in, if that has a name.
	Holder *surface.Symbol
	// Via is the import by which a package offers the symbol.
	Via  *surface.Symbol
	From *Origin
}

func siteAt(n *code.Node, use Use, wanted, given *Origin) Site {
	return Site{Key: Key{n.Offset, use}, Line: n.Line, Grade: Fits, Wanted: wanted, Given: given, Node: n}
}

func (s Site) graded(grade Grade, cause func() string) Site {
	if s.Grade = grade; grade < Doubtful {
		s.Cause = cause
	}
	return s
}

func (s Site) failed(cause string) Site { return s.graded(Fails, func() string { return cause }) }

// outcome sums up the sites of a comparison.
type outcome struct {
	faults, doubts int
	// first is the offset of the first fault.
	first int32
}

func (o outcome) plus(other outcome) outcome {
	return outcome{o.faults + other.faults, o.doubts + other.doubts, cmp.Or(o.first, other.first)}
}

// note keeps a site, unless this is a trial.
func (c *checker) note(s Site) (o outcome) {
	if s.Node.Has(code.Doubted) && c.trying == 0 {
		s.Grade = max(s.Grade, Doubtful)
	}
	if c.line != 0 && (s.Use != Offers || c.movesKeys) && s.Grade < Doubtful {
		s.Line = c.line
	}
	isForeseen := s.Node.Has(code.Tolerated) && s.Use <= Reads && s.Grade < Fits
	if c.trying == 0 && !isForeseen {
		c.notes.Sites = append(c.notes.Sites, s)
	}
	switch s.Grade {
	case Fails, Partly:
		o.faults, o.first = 1, s.Offset
	case Doubtful:
		o.doubts = 1
	case Fits:
	}
	return o
}

// try compares without taking notes.
func (c *checker) try(compare func() outcome) outcome {
	if c.trials++; c.trials > maxTrials {
		return outcome{doubts: 1}
	}
	c.trying++
	defer func() { c.trying-- }()
	return compare()
}

func (c *checker) mention(n *code.Node, name string) {
	if c.trying == 0 && name != "" && !n.Has(code.Tolerated) {
		c.notes.Mentions = append(c.notes.Mentions, Mention{n.Line, name})
	}
}

// escape notes a value that is handed on, if it is a namespace.
func (c *checker) escape(n *code.Node, v value) {
	if v.module != nil && c.trying == 0 {
		c.notes.Escapes = append(c.notes.Escapes, Escape{Line: n.Line, Namespace: v.module})
	}
}

// reading starts a cause about a member, in the words that the code has for it.
func (c *checker) reading(member string) string {
	if keyword := c.program.Dialect.Keywords[member]; keyword != "" {
		return `"` + keyword + `" is used on`
	}
	return member + " is read from"
}

// maxShown is how much of a type a cause prints.
const maxShown = 70

func (c *checker) show(t *surface.Type) string {
	if code.IsPlaceholder(t) || t.Is(surface.Operator) {
		t = c.ask().Resolve(t)
	}
	if t.Is(surface.Query) && t.Decl.Kind == surface.Namespace {
		return "the module"
	}
	return safetext.Clip(notation.Type(c.language, c.withoutPlaceholders(t, 0)), maxShown)
}

// withoutPlaceholders opens those near the top of a type, which is all that a cause has room for.
func (c *checker) withoutPlaceholders(t *surface.Type, depth int) *surface.Type {
	const maxLevels = 4
	if code.IsPlaceholder(t) {
		t = c.behind(t).t
	}
	switch {
	case t == nil || depth > maxLevels:
		return surface.Named(surface.Unknown, "…")
	case t.Op == surface.Object && len(t.Shape.Calls) > 0 && code.IsPlaceholder(t.Shape.Calls[0].Result):
		return surface.Named(surface.Unknown, "this function")
	}
	opened := *t
	opened.Args, _ = surface.MapAll(t.Args, func(arg *surface.Type) *surface.Type { return c.withoutPlaceholders(arg, depth+1) })
	if opened.Op == surface.Union {
		return c.withoutRepeats(opened.Args)
	}
	return &opened
}

// withoutRepeats joins types into one union, in which no two members are printed alike.
func (c *checker) withoutRepeats(types []*surface.Type) *surface.Type {
	var members []*surface.Type
	seen := map[string]bool{}
	for _, t := range types {
		parts := []*surface.Type{t}
		if t.Is(surface.Union) {
			parts = t.Args
		}
		for _, part := range parts {
			if text := notation.Type(c.language, part); !seen[text] {
				seen[text], members = true, append(members, part)
			}
		}
	}
	return surface.UnionOf(members...)
}
