package python

import (
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// annotated is typeOf that gives one type to all of a module's annotations that are spelled alike.
// Generated code repeats a few of them thousands of times (BenchmarkAPI, pulumi-aws).
func (c context) annotated(t py.Tokens) *surface.Type {
	if len(t) == 0 || c.project != nil || len(c.parameters) > 0 || c.depth > 0 || c.scope.hidesTypes() {
		return c.typeOf(t)
	}
	m, spelling := c.scope.module, c.spelling[:0]
	for i := range t {
		spelling = append(append(spelling, t[i].Text...), 0)
	}
	c.spelling = spelling
	if known := m.types[string(spelling)]; known != nil {
		return known
	}
	key, before := string(spelling), c.particulars
	made := c.typeOf(t)
	if c.particulars == before {
		if m.types == nil {
			m.types = map[string]*surface.Type{}
		}
		m.types[key] = made
	}
	return made
}

// hidesTypes reports whether a class, or one around it, binds a name that an annotation could mean.
func (s *scope) hidesTypes() bool {
	if s.parent == nil {
		return false
	}
	if !s.searchedForTypes {
		s.searchedForTypes, s.namesTypes = true, s.parent.hidesTypes()
		for _, d := range s.byName {
			s.namesTypes = s.namesTypes || mayNameType(d)
		}
	}
	return s.namesTypes
}
