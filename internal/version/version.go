// Package version orders versions and matches ranges, by npm's semver and by PEP 440.
package version

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"pkgdiff/internal/report"
)

// Scheme is one set of rules for versions.
type Scheme interface {
	Parse(text string) (Version, bool)
	ParseRange(text string) (Range, bool)
	// Spellings lists the ways in which a package's files may write its version, in a fixed order.
	Spellings(text string) []string
}

// Version is a parsed version. Its numbers stay text, since PEP 440 sets no limit on their size.
type Version struct {
	Epoch      string
	Numbers    []string
	Prerelease bool
	// semver is set for an npm version, and orders it.
	semver *semver.Version
	// suffix orders PEP 440 versions that have equal numbers.
	suffix []part
}

// part is one step of a suffix: parts order by rank, then as numbers or as text.
type part struct {
	rank int
	text string
}

// Range is a set of versions.
type Range interface {
	// Contains leaves pre-releases out as the scheme's installer does, unless told to count them.
	Contains(v Version, prereleases bool) bool
	// Edges lists the versions at and next to each bound, which is where two ranges can differ.
	Edges() []Version
	// HasStrayWords reports whether a part of the text was no range, and was dropped.
	HasStrayWords() bool
}

// Compare orders two versions of one scheme.
func (v Version) Compare(other Version) int {
	if v.semver != nil || other.semver != nil {
		return compareSemver(v.semver, other.semver)
	}
	if order := compareNumbers(v.Epoch, other.Epoch); order != 0 {
		return order
	}
	if _, order := v.firstDifference(other); order != 0 {
		return order
	}
	for i := range min(len(v.suffix), len(other.suffix)) {
		a, b := v.suffix[i], other.suffix[i]
		order := strings.Compare(a.text, b.text)
		if isNumber(a.text) && isNumber(b.text) {
			order = compareNumbers(a.text, b.text)
		}
		if order = cmp.Or(cmp.Compare(a.rank, b.rank), order); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(v.suffix), len(other.suffix))
}

// firstDifference finds the first number that differs. The order is 0 if none does.
func (v Version) firstDifference(other Version) (index, order int) {
	for i := range max(len(v.Numbers), len(other.Numbers)) {
		if order := compareNumbers(v.number(i), other.number(i)); order != 0 {
			return i, order
		}
	}
	return 0, 0
}

func (v Version) number(i int) string {
	if i < len(v.Numbers) {
		return v.Numbers[i]
	}
	return "0"
}

// raised returns the first i+1 numbers with the last one raised, padded with zeros to three.
func (v Version) raised(i int) []string {
	numbers := []string{"0", "0", "0"}
	for len(numbers) <= i {
		numbers = append(numbers, "0")
	}
	for k := range i {
		numbers[k] = v.number(k)
	}
	n, _ := new(big.Int).SetString(v.number(i), 10)
	numbers[i] = n.Add(n, big.NewInt(1)).String()
	return numbers
}

// leftmost is the index of the first number that is not zero, as in npm's ^.
func (v Version) leftmost() int {
	for i := range v.Numbers {
		if compareNumbers(v.Numbers[i], "0") != 0 {
			return i
		}
	}
	return len(v.Numbers) - 1
}

func compareNumbers(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// Compare orders two texts. What does not parse comes first.
func Compare(scheme Scheme, a, b string) int {
	x, validA := scheme.Parse(a)
	y, validB := scheme.Parse(b)
	switch {
	case validA && validB:
		return x.Compare(y)
	case validA:
		return 1
	case validB:
		return -1
	}
	return strings.Compare(a, b)
}

// steps gives the lowest versions after one that announce a break, an addition and a fix.
// Below 1.0.0 each moves one place to the right, as npm's ^ reads them, and a pre-release's own release announces anything.
func (v Version) steps() report.Bump {
	spell := func(place int) string {
		numbers := v.raised(place)
		if v.Prerelease {
			numbers = v.Numbers
		}
		if compareNumbers(v.Epoch, "0") != 0 {
			return v.Epoch + "!" + strings.Join(numbers, ".")
		}
		return strings.Join(numbers, ".")
	}
	last := max(2, v.leftmost())
	return report.Bump{Breaking: spell(v.leftmost()), Additive: spell(min(v.leftmost()+1, last)), Fixing: spell(last)}
}

// Step says what kind of release leads from one version to another, and whether it announces a break.
func Step(scheme Scheme, from, to string) report.Bump {
	old, validOld := scheme.Parse(from)
	current, validNew := scheme.Parse(to)
	if !validOld {
		return report.Bump{Declared: report.BumpUnknown}
	}
	bump := old.steps()
	if bump.Declared = report.BumpUnknown; !validNew {
		return bump
	}
	bump.Announced = old.Prerelease
	index, order := current.firstDifference(old)
	whole := current.Compare(old)
	switch {
	case whole < 0:
		bump.Declared = report.BumpDowngrade
	case whole == 0:
		bump.Declared = report.BumpNone
	case compareNumbers(current.Epoch, old.Epoch) > 0:
		bump.Declared, bump.Announced = report.BumpMajor, true
	case order == 0:
		bump.Declared = report.BumpPatch
	default:
		bump.Declared = []string{report.BumpMajor, report.BumpMinor, report.BumpPatch}[min(index, 2)]
		bump.Announced = bump.Announced || index <= old.leftmost()
	}
	return bump
}

// Key is equal for versions that compare equal. The cache finds releases by it.
func (v Version) Key() string {
	bare := func(number string) string { return strings.TrimLeft(number, "0") }
	var key strings.Builder
	key.WriteString(bare(v.Epoch) + "!")
	for _, number := range v.Numbers {
		key.WriteString(bare(number) + ".")
	}
	text := strings.TrimRight(key.String(), ".")
	suffix := v.suffix
	if v.semver != nil {
		suffix = semverKeyParts(v.semver)
	}
	for _, p := range suffix {
		if isNumber(p.text) {
			p.text = bare(p.text)
		}
		text += "-" + strconv.Itoa(p.rank) + ":" + p.text
	}
	return text
}

// longestRange bounds the work of Narrowed, which tries each bound against all the others.
const longestRange = 2000

// Narrowed reports whether the new range refuses a version that the old one allowed.
// It is false when either is no range, and true of a change that is too long to work out.
func Narrowed(scheme Scheme, from, to string) bool {
	if max(len(from), len(to)) > longestRange {
		return from != to
	}
	old, validOld := scheme.ParseRange(from)
	current, validNew := scheme.ParseRange(to)
	if !validOld || !validNew {
		return false
	}
	// Such a text may be an alias or an address, such as "npm:other@1 || 2".
	if strings.ContainsAny(from+to, ":/") {
		return false
	}
	lowest, _ := scheme.Parse("0.0.0")
	edges := slices.Concat(old.Edges(), current.Edges(), []Version{lowest})
	slices.SortFunc(edges, Version.Compare)
	edges = slices.CompactFunc(edges, func(a, b Version) bool { return a.Compare(b) == 0 })
	return slices.ContainsFunc(edges, func(v Version) bool {
		return old.Contains(v, false) && !current.Contains(v, false)
	})
}
