package surface

// Outline stands for the members and signatures of a shape that was read and not kept.
// Few of a large package's declarations have to do with a change, and only those are filled in.
type Outline struct {
	// Text is the body as it is written.
	Text string
	// Mentions holds each name that the body uses, once. One that is put around a primitive is there in that form too.
	// A body that takes a member of a type by an index is never an outline.
	Mentions []*Type
	// Source reads the body again.
	Source Filler
}

// Filler completes the shapes that share an outline, and takes the outline from them.
type Filler interface{ Fill() }

// Fill completes a shape, if it is only an outline. It does not follow the names in it.
func (s *Shape) Fill() {
	if s.Outline != nil {
		s.Outline.Source.Fill()
	}
}

// Fill completes the shapes of a declaration's own type and value.
func (s *Symbol) Fill() {
	for _, t := range [...]*Type{s.Type, s.Value} {
		if t.Is(Object) {
			t.Shape.Fill()
		}
	}
}

// Outlines passes from the old release's extractor to the new one's, which then need not read a body that both have.
// Surfaces that are extracted with it may hold outlines.
type Outlines struct {
	// Lend is set for the old release. It must be called at most once.
	Lend func(any)
	// Borrow is set for the new release. It waits for what was lent, and gives nil if nothing was.
	Borrow func() any
}

// EachType visits every type that is written in a declaration, the outer ones first.
// Unlike Each, it leaves out no bound, default, setter or receiver.
func (s *Symbol) EachType(visit func(*Type)) {
	for _, parameter := range s.TypeParameters {
		parameter.EachType(visit)
	}
	s.Type.EachType(visit)
	s.Value.EachType(visit)
	s.Accepts.EachType(visit)
}

// EachType is that of Symbol, from a type on.
func (t *Type) EachType(visit func(*Type)) {
	if t == nil {
		return
	}
	visit(t)
	for _, arg := range t.Args {
		arg.EachType(visit)
	}
	if t.Shape == nil {
		return
	}
	for _, types := range [...][]*Type{t.Shape.Bases, t.Shape.mentions()} {
		for _, inner := range types {
			inner.EachType(visit)
		}
	}
	for _, member := range t.Shape.Members {
		member.EachType(visit)
	}
	for _, signatures := range [...][]*Signature{t.Shape.Calls, t.Shape.Constructs} {
		for _, signature := range signatures {
			for _, parameters := range [...][]*Symbol{signature.TypeParameters, signature.Parameters} {
				for _, parameter := range parameters {
					parameter.EachType(visit)
				}
			}
			signature.Receiver.EachType(visit)
			signature.Result.EachType(visit)
		}
	}
}

func (s *Shape) mentions() []*Type {
	if s.Outline == nil {
		return nil
	}
	return s.Outline.Mentions
}
