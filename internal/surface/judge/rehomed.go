package judge

import (
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// bareHead is a type's head without the package that an external name starts with.
func bareHead(t *surface.Type) string {
	head := surface.Head(t)
	if t.Is(surface.External) {
		return head[strings.LastIndexByte(head, '.')+1:]
	}
	return head
}

// judgeRehomed deals with a name that one release declares and the other does not, and reports whether it is one.
// That is one change to the declaration, however many signatures mention it.
func (j *judge) judgeRehomed(at site, old, current *surface.Type) bool {
	declared, unread := current, old
	if old.Op == surface.Ref {
		declared, unread = old, current
	}
	if declared.Op != surface.Ref || unread.Op != surface.External || j.BuiltIn(unread) || bareHead(unread) != declared.Decl.Name {
		return false
	}
	decl := declared.Decl
	spelled := &surface.Symbol{Name: decl.Name, Kind: decl.Kind, Place: decl.Place}
	if decl.Kind != surface.Class {
		spelled.Kind, spelled.TypeParameters = surface.Alias, decl.TypeParameters
	}
	spelled.Type = decl.Type
	bare := &surface.Symbol{Name: decl.Name, Kind: surface.Foreign, Default: "another package"}
	at.signatures, at.old, at.new = [2]*surface.Signature{}, bare, spelled
	switch {
	case declared == old:
		at.old, at.new = spelled, bare
		j.report(at.with(rule.NotRead), rule.TypeUndecided, "its type now comes from what cannot be read")
	case j.Language.Nominal && unread.Name == decl.Name:
		// A checker takes a name that nothing defines for any type.
		bare.Kind, bare.Default = surface.Variable, "Any  # never defined"
		j.report(at.with(rule.WasAny), rule.TypeChanged, "its type was an undefined name, which checkers took for Any, and is now declared")
	default:
		j.report(at.with(rule.NotRead), rule.TypeUndecided, "its type came from what cannot be read, and the package now declares it")
	}
	return true
}
