package judge

import (
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/reach"
)

// flow is the ways in which values travel at a site. Each way has the caveats of the changes that hurt only that way.
type flow struct {
	ways    surface.Direction
	in, out rule.Caveats
}

var (
	input  = flow{ways: surface.In}
	output = flow{ways: surface.Out}
)

func flowOf(f reach.Flow) flow { return flow{f.Direction, caveatOf(f.In), caveatOf(f.Out)} }

func caveatOf(reason reach.Reason) rule.Caveats {
	switch reason {
	case reach.MadeByPackage:
		return rule.MadeByPackage
	case reach.ShownAgain:
		return rule.ShownAgain
	case reach.OnlyRead:
		return rule.OnlyRead
	case reach.NotRead:
		return rule.NotRead
	}
	return 0
}

// given reports whether programs give such values, and read whether they get them.
func (f flow) given() bool { return f.ways&surface.In != 0 }
func (f flow) read() bool  { return f.ways&surface.Out != 0 }

// flipped is the flow of a function's arguments, given that of the function.
func (f flow) flipped() flow { return flow{f.ways.Flipped(), f.out, f.in} }

// merged has the ways of both flows. Where both have a way, the one with fewer caveats counts.
func (f flow) merged(other flow) flow {
	if other.given() && (!f.given() || other.in < f.in) {
		f.in = other.in
	}
	if other.read() && (!f.read() || other.out < f.out) {
		f.out = other.out
	}
	f.ways |= other.ways
	return f
}

// through is the flow of a type argument that has a variance.
func (f flow) through(variance surface.Direction) (result flow) {
	if variance&surface.Out != 0 {
		result = f
	}
	if variance&surface.In != 0 {
		result = result.merged(f.flipped())
	}
	return result
}

// of is the flow of a member of an object.
func (f flow) of(member *surface.Symbol, class bool) flow {
	f.ways = f.ways.Of(member, class)
	return f
}

// either gives the caveats of a change that hurts in every way that the flow has.
func (f flow) either() rule.Caveats {
	switch {
	case !f.read():
		return f.in
	case !f.given():
		return f.out
	case f.in&f.out&rule.NotRead != 0:
		// One of the two ways is the true one.
		return min(f.in, f.out) &^ rule.NotRead
	}
	return min(f.in, f.out)
}
