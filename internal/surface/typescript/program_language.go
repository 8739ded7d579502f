package typescript

import (
	"slices"

	"pkgdiff/internal/surface"
)

// programLanguage is the language as the settings of a user's files have it.
func programLanguage(files []*file) *surface.Language {
	l := *language()
	l.Evaluate = evaluateInProgram
	hasLax := slices.ContainsFunc(files, func(f *file) bool { return f.source.IgnoresNothing })
	hasStrict := slices.ContainsFunc(files, func(f *file) bool { return !f.source.IgnoresNothing && !f.source.isScript })
	ignoresNothing, usually := hasLax && !hasStrict, l.Relate
	l.Relate = func(r surface.Relation, from, to *surface.Type) (surface.Answer, bool) {
		switch {
		case ignoresNothing && l.IsNothing(from) && !to.Is(surface.Never):
			return surface.Yes, true
		case from.Is(surface.Intersection) && slices.ContainsFunc(from.Args, func(part *surface.Type) bool { return r.Identical(part, to) }):
			return surface.Yes, true
		case to.Is(surface.External) && isPlatformObject(to.Name) && (l.IsNothing(from) || from.Is(surface.Literal) || from.IsNamed(surface.Primitive, l.Text)):
			return surface.No, true
		}
		return usually(r, from, to)
	}
	return &l
}

// evaluateInProgram gives a Record the keys that it was made of. An index signature of strings would add the numbers.
func evaluateInProgram(r surface.Relation, t *surface.Type) *surface.Type {
	if t.IsNamed(surface.Operator, surface.KeyOf) {
		object := t.Args[0]
		for step := 0; object.Is(surface.Ref) && step < surface.MaxNesting && r.Unfold(object) != object; step++ {
			object = r.Unfold(object)
		}
		if object.IsNamed(surface.External, "Record") && len(object.Args) == 2 {
			return object.Args[0]
		}
	}
	return evaluate(r, t)
}
