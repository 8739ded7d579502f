package match

import (
	"slices"
	"strings"

	"pkgdiff/internal/surface"
)

// Move says how the way to pass an argument changed.
type Move uint8

// The moves.
const (
	Stayed Move = iota
	OnlyByName
	OnlyByPosition
	OtherPosition
	OtherName
)

func byName(s *surface.Signature, name string) int {
	return slices.IndexFunc(s.Parameters, func(p *surface.Symbol) bool {
		return (p.Name == name || slices.Contains(p.Aliases, name)) && p.Has(surface.ByName) && !p.Has(surface.Rest)
	})
}

// Rest is the parameter that takes any further arguments passed in one way, or nil.
func Rest(s *surface.Signature, way surface.Flags) *surface.Symbol {
	if at := slices.IndexFunc(s.Parameters, func(p *surface.Symbol) bool { return p.Has(surface.Rest) && p.Has(way) }); at >= 0 {
		return s.Parameters[at]
	}
	return nil
}

// Parameter finds the parameter that now takes the argument of the old one at a position, or nil.
func Parameter(old, current *surface.Signature, position int) (*surface.Symbol, Move) {
	p := old.Parameters[position]
	inPlace := surface.Positional(current, position)
	if p.Has(surface.Rest) {
		return Rest(current, p.Flags&(surface.ByPosition|surface.ByName)), Stayed
	}
	if !p.Has(surface.ByName) {
		return inPlace, Stayed
	}
	if at := byName(current, p.Name); at >= 0 {
		named := current.Parameters[at]
		switch {
		case p.Has(surface.ByPosition) && !named.Has(surface.ByPosition):
			return named, OnlyByName
		case p.Has(surface.ByPosition) && at != position:
			return named, OtherPosition
		}
		return named, Stayed
	}
	switch {
	case !p.Has(surface.ByPosition):
		return Rest(current, surface.ByName), Stayed
	case inPlace == nil || inPlace.Has(surface.Rest) && Rest(current, surface.ByName) == nil:
		return nil, Stayed
	case !inPlace.Has(surface.Rest) && inPlace.Name != p.Name && byName(old, inPlace.Name) >= 0:
		// A later parameter slid into its place.
		return nil, Stayed
	case inPlace.Has(surface.Rest) || strings.HasPrefix(p.Name, "_"):
		return inPlace, Stayed
	case inPlace.Name == p.Name || !inPlace.Has(surface.ByName):
		return inPlace, OnlyByPosition
	}
	return inPlace, OtherName
}
