package version

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// semverRange is an npm range. The library gets it one word at a time, since npm has its own rules
// for stray words and pre-releases, and no limit on the number of alternatives.
type semverRange struct {
	// alternatives are the parts between "||". All the comparators of one must hold.
	alternatives [][]comparator
	strayWords   bool
}

// comparator is one word of a range, such as "^1.2".
type comparator struct {
	constraint *semver.Constraints
	// bound is the version that the word names, with zeros for missing numbers. It is nil for "*".
	bound *semver.Version
}

// ParseRange reads npm's range syntax. The empty range is "*".
// As in npm, words that are no range are dropped, and a text with only such words is no range.
func (Semver) ParseRange(text string) (Range, bool) {
	var r semverRange
	for alternative := range strings.SplitSeq(text, "||") {
		var all []comparator
		for _, word := range rangeWords(alternative) {
			if c, valid := parseComparator(word); valid {
				all = append(all, c)
			} else {
				r.strayWords = true
			}
		}
		if len(all) > 0 {
			r.alternatives = append(r.alternatives, all)
		}
	}
	if len(r.alternatives) == 0 {
		return nil, false
	}
	return r, true
}

// rangeWords joins each operator to its version, and reads "1 - 2" as ">=1 <=2".
func rangeWords(alternative string) []string {
	fields := strings.Fields(alternative)
	if len(fields) == 0 {
		return []string{"*"}
	}
	if len(fields) == 3 && fields[1] == "-" {
		_, _, validLow := parseBound(fields[0])
		_, _, validHigh := parseBound(fields[2])
		if validLow && validHigh {
			return []string{">=" + fields[0], "<=" + fields[2]}
		}
	}
	var words []string
	for i := 0; i < len(fields); i++ {
		word := fields[i]
		if strings.Trim(word, "<>=~^") == "" && i+1 < len(fields) {
			i++
			word += fields[i]
		}
		words = append(words, word)
	}
	return words
}

func cutOperator(word string) (operator, rest string) {
	for _, operator := range []string{"<=", ">=", "<", ">", "^", "~>", "~"} {
		if rest, found := strings.CutPrefix(word, operator); found {
			return operator, rest
		}
	}
	return "", word
}

// parseBound reads a version that may be partial, and counts the numbers that it gives: two for "1.2.x".
func parseBound(text string) (bound *semver.Version, given int, valid bool) {
	text = strictSpelling(text)
	if full, err := semver.StrictNewVersion(text); err == nil {
		return full, 3, true
	}
	core, _, hasLabel := strings.Cut(text, "-")
	numbers := strings.Split(core, ".")
	if len(numbers) > 3 || hasLabel && len(numbers) < 3 {
		return nil, 0, false
	}
	for len(numbers) > 0 && slices.Contains([]string{"x", "X", "*"}, numbers[len(numbers)-1]) {
		numbers = numbers[:len(numbers)-1]
	}
	if len(numbers) == 0 {
		return nil, 0, true
	}
	bound, err := semver.NewVersion(strings.Join(numbers, "."))
	return bound, len(numbers), err == nil && len(numbers) < 3
}

func parseComparator(word string) (comparator, bool) {
	operator, rest := cutOperator(word)
	bound, given, valid := parseBound(rest)
	if !valid {
		return comparator{}, false
	}
	constraint, err := semver.NewConstraint(librarySpelling(operator, bound, given))
	if err != nil {
		return comparator{}, false
	}
	// Contains decides which pre-releases count.
	constraint.IncludePrerelease = true
	return comparator{constraint, bound}, true
}

// librarySpelling writes a comparator so that the library reads it as npm does.
func librarySpelling(operator string, bound *semver.Version, given int) string {
	const everything, nothing = ">=0.0.0-0", "<0.0.0-0"
	if given == 0 {
		// The library takes "*" after an operator for 0.0.0.
		if operator == "<" || operator == ">" {
			return nothing
		}
		return everything
	}
	v := fromSemver(bound)
	if given == 3 {
		if strings.HasPrefix(operator, "~") && slices.Equal(v.Numbers, []string{"0", "0", "0"}) {
			// The library gives "~0.0.0" no upper limit.
			return ">=" + bound.String() + " <=0.0"
		}
		return operator + bound.String()
	}
	// To npm, neither "<2" nor ">1" admits 2.0.0-rc.1.
	switch operator {
	case "<":
		return "<" + bound.String() + "-0"
	case ">":
		return ">=" + strings.Join(v.raised(given-1), ".")
	}
	return operator + strings.Join(v.Numbers[:given], ".")
}

// invites reports whether the comparator names a pre-release with the same three numbers.
func (c comparator) invites(v *semver.Version) bool {
	if c.bound == nil || c.bound.Prerelease() == "" {
		return false
	}
	return c.bound.Major() == v.Major() && c.bound.Minor() == v.Minor() && c.bound.Patch() == v.Patch()
}

func (r semverRange) Contains(v Version, prereleases bool) bool {
	if v.semver == nil {
		return false
	}
	return slices.ContainsFunc(r.alternatives, func(all []comparator) bool {
		invited := prereleases || !v.Prerelease
		for _, c := range all {
			if !c.constraint.Check(v.semver) {
				return false
			}
			invited = invited || c.invites(v.semver)
		}
		return invited
	})
}

func (r semverRange) Edges() []Version {
	var edges []Version
	for _, c := range slices.Concat(r.alternatives...) {
		if c.bound == nil {
			continue
		}
		v := fromSemver(c.bound)
		for _, numbers := range [][]string{v.Numbers, v.raised(2), v.raised(1), v.raised(0)} {
			if edge, valid := (Semver{}).Parse(strings.Join(numbers, ".")); valid {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

func (r semverRange) HasStrayWords() bool { return r.strayWords }
