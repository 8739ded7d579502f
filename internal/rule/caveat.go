package rule

import (
	"slices"

	"pkgdiff/internal/report"
)

// Caveats is a set of reasons why a change hurts less than its rule says.
type Caveats uint64

// Each caveat has a row in the table below.
const (
	DeepImport Caveats = 1 << iota
	Bundled
	UnlistedName
	FirstList
	MarkedInternal
	NotRead
	Unchecked
	CatchAll
	Decorated
	WasAny
	AssignedOnly
	NewVariant
	MadeByPackage
	ShownAgain
	OnlyRead
	NotOffered
	LatePosition
	FrameworkCalled
	ConstantData
	Computed
	Inferred
	OpenSet
	SomeSDKs
	MetByLockfile
	MayBeProvided
	NewPackage
	MadeOnInstall
	BundlerOnly
	PossibleUse

	// EveryCaveat is the set of them all.
	EveryCaveat = ^Caveats(0)
)

// AboutThePath are the caveats that only doubt whether any program uses a name.
const AboutThePath = DeepImport | UnlistedName | MarkedInternal | NotOffered

// Doubts reports whether some caveats leave it open that a public thing changed at all.
func Doubts(ids []string) bool {
	const doubting = AboutThePath | FirstList | NotRead | Computed | Decorated | CatchAll
	return slices.ContainsFunc(ids, func(id string) bool { return FindCaveat(id).bit&doubting != 0 })
}

// Caveat is one row of the table.
type Caveat struct {
	bit Caveats
	ID  string
	// Ceiling is the highest level of a finding that has the caveat.
	Ceiling report.Level
	Why     string
}

var caveats = []*Caveat{
	{NewVariant, "new-variant", risky, "It gains a value like those that it has, which only an exhaustive switch notices."},
	{MadeByPackage, "made-by-package", risky, "Programs get such values from the package, and do not build them."},
	{ShownAgain, "shown-again", risky, "Programs supply such values, and the package only shows them again."},
	{OnlyRead, "only-read", risky, "No signature takes the type whole."},
	{NotOffered, "not-offered", risky, "No list, re-export, docstring, signature or README offers the name."},
	{LatePosition, "late-position", risky, "So many optional parameters come before it that callers pass it by name."},
	{FrameworkCalled, "called-by-framework", risky, "A decorator supplies the arguments."},
	{ConstantData, "constant-data", risky, "The type of a constant follows its value."},
	{Computed, "computed-type", risky, "The type is computed from type arguments, and may come out the same for those that programs give."},
	{Inferred, "inferred", risky, "A call's arguments say what its type arguments are, so programs do not write them."},
	{OpenSet, "open-set", risky, "Every signature that takes these values takes any other of their kind too."},
	{SomeSDKs, "some-sdks", risky, "Only the SDKs of some languages, such as Go, give it another type."},
	{DeepImport, "deep-import", risky, "Only an import that the package does not advertise reaches it."},
	{Bundled, "bundled", info, "The file was only bundled: its code, or all that it declares, is still there."},
	{UnlistedName, "unlisted-name", info, "The module lists its public names, and this is not one of them."},
	{FirstList, "first-list", risky, "A module's first list of public names mostly leaves out what was never meant to be public."},
	{MarkedInternal, "marked-internal", risky, "A tag, a docstring, an underscore, its path or the policy marks it as internal or unstable."},
	{NotRead, "not-read", risky, "The answer lies in a package, a base or a hook that was not read."},
	{Unchecked, "unchecked", risky, "The package has no py.typed and no stubs, so no checker reads its annotations."},
	{CatchAll, "catch-all", risky, "One side takes any arguments, so its declaration does not say which ones work."},
	{Decorated, "decorated", risky, "A decorator or an assignment may make the member another kind of thing than it looks."},
	{WasAny, "was-any", risky, "It was any type at all, which is often only an annotation that nobody had written yet."},
	{AssignedOnly, "assigned-only", risky, "Only a program that assigns to the property is hurt."},
	{MetByLockfile, "met-by-lockfile", info, "The lockfile has a version of the peer that is in the range, or never had the peer."},
	{MayBeProvided, "may-be-provided", risky, "A dependency of another name, or the program that hosts the package, may provide it."},
	{NewPackage, "new-package", risky, "The package is new to the project, and may always have had the fault."},
	{MadeOnInstall, "made-on-install", risky, "The package runs a script on install, which may make the file."},
	{BundlerOnly, "bundler-only", risky, "Node does not load the file, and a bundler may be set up to find what it lacks."},
	{PossibleUse, "possible-use", risky, "No line of your code is known to break, but some could not be followed far enough to tell."},
}

// AllCaveats lists the caveats in the order of the manual.
func AllCaveats() []*Caveat { return slices.Clone(caveats) }

// CaveatIDs lists the ids of all caveats.
func CaveatIDs() []string { return EveryCaveat.ids() }

// FindCaveat returns the caveat with an id, or nil.
func FindCaveat(id string) *Caveat {
	if at := slices.IndexFunc(caveats, func(c *Caveat) bool { return c.ID == id }); at >= 0 {
		return caveats[at]
	}
	return nil
}

// ID is the id of a set's first caveat.
func (set Caveats) ID() string { return set.ids()[0] }

func (set Caveats) ids() (ids []string) {
	for _, c := range caveats {
		if set&c.bit != 0 {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
