package surface

// Direction says which way values of a type travel.
type Direction uint8

const (
	// In is from the user's program to the package. Such a type may widen.
	In Direction = 1 << iota
	// Out is from the package to the user's program. Such a type may narrow.
	Out
	// Both is for a type that may do neither.
	Both = In | Out
)

// Flipped is the direction of a function's arguments, given that of the function.
func (d Direction) Flipped() Direction { return d&In<<1 | d&Out>>1 }

// Through is the direction of a type argument that has a variance.
func (d Direction) Through(variance Direction) (result Direction) {
	if variance&Out != 0 {
		result |= d
	}
	if variance&In != 0 {
		result |= d.Flipped()
	}
	return result
}

// Of is the direction of a member of an object.
func (d Direction) Of(member *Symbol, class bool) Direction {
	switch {
	case member.Has(Input):
		return In
	case member.Has(Output) || class:
		return Out
	}
	return d
}
