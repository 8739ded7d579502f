package version

import (
	"slices"
	"strings"
)

// Semver is npm's reading of semantic versions.
type Semver struct{}

// The ranks of a semver suffix: numbers sort before words, and a release after any pre-release.
const (
	rankNumber = iota
	rankWord
	rankRelease
)

// Parse reads a full version, as loosely as npm does.
func (Semver) Parse(text string) (Version, bool) {
	v, ok := parsePartial(text)
	return v, ok && len(v.Numbers) == 3
}

// Spellings gives the version alone.
func (Semver) Spellings(text string) []string { return []string{text} }

func release(numbers []string) Version {
	padded := append(slices.Clone(numbers), "0", "0", "0")[:3]
	return Version{Numbers: padded, suffix: []part{{rank: rankRelease}}}
}

// firstPrerelease is the lowest version with these numbers, "1.2.3-0".
func firstPrerelease(numbers []string) Version {
	return Version{Numbers: release(numbers).Numbers, suffix: []part{{rankNumber, "0"}}}
}

// parsePartial keeps the numbers before the first wildcard or the end.
func parsePartial(text string) (Version, bool) {
	text, _, _ = strings.Cut(strings.TrimLeft(strings.TrimSpace(text), "=vV "), "+")
	v := Version{suffix: []part{{rank: rankRelease}}}
	wild := false
	for i := 0; i < 3; i++ {
		digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
		switch {
		case digits > 0 && !wild:
			v.Numbers = append(v.Numbers, text[:digits])
		case digits == 0 && text != "" && strings.ContainsAny(text[:1], "xX*"):
			wild, digits = true, 1
		case digits == 0:
			return v, false
		}
		if text = text[digits:]; text == "" {
			return v, true
		}
		if i < 2 && text[0] != '.' {
			return v, false
		} else if i < 2 {
			text = text[1:]
		}
	}
	var suffix []part
	for word := range strings.SplitSeq(strings.TrimPrefix(text, "-"), ".") {
		if word == "" || strings.Trim(strings.ToLower(word), "0123456789abcdefghijklmnopqrstuvwxyz-") != "" {
			return v, false
		}
		rank := rankWord
		if isNumber(word) {
			rank = rankNumber
		}
		suffix = append(suffix, part{rank, word})
	}
	if !wild {
		v.suffix, v.Prerelease = suffix, true
	}
	return v, true
}

type comparator struct {
	operator string
	version  Version
}

func (c comparator) admits(v Version) bool {
	switch order := v.Compare(c.version); c.operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	default:
		return order == 0
	}
}

// semverRange is alternatives, each a list of comparators that must all hold.
type semverRange [][]comparator

// ParseRange reads npm's range syntax. The empty range is "*".
func (Semver) ParseRange(text string) (Range, bool) {
	var alternatives semverRange
	for alternative := range strings.SplitSeq(text, "||") {
		words := strings.Fields(alternative)
		if len(words) == 3 && words[1] == "-" {
			words = []string{">=" + words[0], "<=" + words[2]}
		}
		all := []comparator{}
		for i := 0; i < len(words); i++ {
			word := words[i]
			if strings.Trim(word, "<>=~^") == "" && i+1 < len(words) {
				i++
				word += words[i]
			}
			rest := strings.TrimLeft(word, "<>=~^")
			partial, valid := parsePartial(rest)
			expanded, known := expand(word[:len(word)-len(rest)], partial)
			if !valid || !known {
				return nil, false
			}
			all = append(all, expanded...)
		}
		alternatives = append(alternatives, all)
	}
	return alternatives, true
}

// expand turns an operator and a partial version into plain comparators.
func expand(operator string, v Version) ([]comparator, bool) {
	if !slices.Contains([]string{"", "=", "<", "<=", ">", ">=", "^", "~", "~>"}, operator) {
		return nil, false
	}
	given := len(v.Numbers)
	if given == 0 {
		if operator == "<" || operator == ">" {
			return []comparator{{"<", firstPrerelease(nil)}}, true
		}
		return nil, true
	}
	floor := comparator{">=", v}
	below := func(i int) comparator { return comparator{"<", firstPrerelease(v.raised(i))} }
	switch {
	case operator == "^":
		return []comparator{floor, below(v.leftmost())}, true
	case operator == "~" || operator == "~>":
		return []comparator{floor, below(min(given-1, 1))}, true
	case given == 3 || operator == ">=":
		return []comparator{{operator, v}}, true
	case operator == ">":
		return []comparator{{">=", release(v.raised(given - 1))}}, true
	case operator == "<":
		return []comparator{{"<", firstPrerelease(v.Numbers)}}, true
	case operator == "<=":
		return []comparator{below(given - 1)}, true
	}
	return []comparator{floor, below(given - 1)}, true
}

func (r semverRange) Contains(v Version, prereleases bool) bool {
	return slices.ContainsFunc(r, func(all []comparator) bool {
		invited := prereleases || !v.Prerelease
		for _, c := range all {
			if !c.admits(v) {
				return false
			}
			_, order := v.firstDifference(c.version)
			invited = invited || c.version.Prerelease && order == 0
		}
		return invited
	})
}

func (r semverRange) Edges() []Version {
	var edges []Version
	for _, c := range slices.Concat(r...) {
		edges = append(edges, release(c.version.Numbers), release(c.version.raised(2)))
	}
	return edges
}
