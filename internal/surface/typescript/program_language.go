package typescript

import (
	"slices"

	"pkgdiff/internal/surface"
)

// programLanguage is the language as the settings of a user's files have it.
func programLanguage(files []*file) *surface.Language {
	l := *language()
	hasLax := slices.ContainsFunc(files, func(f *file) bool { return f.source.IgnoresNothing })
	hasStrict := slices.ContainsFunc(files, func(f *file) bool { return !f.source.IgnoresNothing && !f.source.isScript })
	ignoresNothing, usually := hasLax && !hasStrict, l.Relate
	l.Relate = func(r surface.Relation, from, to *surface.Type) (surface.Answer, bool) {
		switch {
		case ignoresNothing && l.IsNothing(from) && !to.Is(surface.Never):
			return surface.Yes, true
		case to.Is(surface.External) && isPlatformObject(to.Name) && (l.IsNothing(from) || from.Is(surface.Literal) || from.IsNamed(surface.Primitive, l.Text)):
			return surface.No, true
		}
		return usually(r, from, to)
	}
	return &l
}
