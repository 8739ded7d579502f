package match

import "pkgdiff/internal/surface"

// Marks are the ways in which a path is less than public.
type Marks uint8

// The marks.
const (
	// Deep is in a module that can be imported and is not advertised.
	Deep Marks = 1 << iota
	// InternalModule is in a module that says it is not for users, and Internal passes a name that says so.
	InternalModule
	Internal
	// Unoffered is public only by its spelling.
	Unoffered
	// Unlisted is left out of its module's list of public names.
	Unlisted
)

// Tiers is the number of tiers.
const Tiers = 3

// Tier ranks paths from the most public, which is 0.
func (m Marks) Tier() int {
	switch {
	case m&Unlisted != 0:
		return 2
	case m != 0:
		return 1
	}
	return 0
}

// ModuleMarks gives the marks of every path into a module.
func ModuleMarks(module *surface.Module) (marks Marks) {
	if module.Deep {
		marks |= Deep
	}
	if module.Internal {
		marks |= InternalModule
	}
	if module.Unoffered {
		marks |= Unoffered
	}
	return marks
}

func (m *Matcher) exportMarks(export surface.Export) (marks Marks) {
	if export.Visibility == surface.Unlisted {
		marks |= Unlisted
	}
	if export.Unoffered {
		marks |= Unoffered
	}
	if export.Symbol != nil && (export.Symbol.Has(surface.Internal) || m.Language.IsUnofficial(export.Name, true)) {
		marks |= Internal
	}
	return marks
}

// IsInternal reports whether a member's tag or spelling says that it is not for users.
// An underscore on plain data does not, since services send such keys.
func IsInternal(language *surface.Language, member *surface.Symbol, ofClass bool) bool {
	isCode := member.Value.Is(surface.Object) && len(member.Value.Shape.Calls) > 0
	return member.Has(surface.Internal) || language.IsUnofficial(member.Name, ofClass || isCode)
}
