package report

// Trace says which declarations a finding is about, so that a user's code can be matched with it once the releases are closed.
type Trace struct {
	// Declarations holds the innermost declarations, members, parameters or signatures: the old ones, and then the new.
	Declarations [2][]Spot
	// Owners are the old declarations that hold them.
	Owners []Spot
	// Word is what a program writes to get at it, and IsImported says whether that is a module's name and not a member.
	Word       string
	IsImported bool
	// Modules are set for a finding about whole modules.
	Modules []string
}

// Spot is where a declaration starts.
type Spot struct {
	File         string
	Line, Offset int32
}
