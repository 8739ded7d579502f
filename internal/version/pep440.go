package version

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// PEP440 is Python's scheme.
type PEP440 struct{}

// The places in a suffix: the pre-release, post-release and dev parts, and then the words of the local version.
const (
	atPre = iota
	atPost
	atDev
	atLocal
)

// The ranks of the pre-release part.
const (
	phaseDevOnly = iota
	phaseAlpha
	phaseBeta
	phaseCandidate
	phaseFinal
)

var pep440Pattern = sync.OnceValue(func() *regexp.Regexp {
	labelled := func(labels string) string { return `[-_.]?(` + labels + `)[-_.]?(\d*)` }
	return regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)` +
		`(?:` + labelled("alpha|a|beta|b|preview|pre|c|rc") + `)?` +
		`(?:-(\d+)|` + labelled("post|rev|r") + `)?` +
		`(?:` + labelled("dev") + `)?` +
		`(?:\+([a-z\d]+(?:[-_.][a-z\d]+)*))?$`)
})

// Parse reads a version in any of the spellings that the specification normalises.
func (PEP440) Parse(text string) (Version, bool) {
	m := pep440Pattern().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if m == nil {
		return Version{}, false
	}
	phase, isPost, isDev := m[3], m[5] != "" || m[6] != "", m[8] != ""
	pre, post, dev := part{rank: phaseFinal}, part{}, part{rank: 1}
	switch {
	case phase != "":
		pre = part{phaseCandidate, cmp.Or(m[4], "0")}
		if at := strings.IndexByte("ab", phase[0]); at >= 0 {
			pre.rank = phaseAlpha + at
		}
	case isDev && !isPost:
		pre.rank = phaseDevOnly
	}
	if isPost {
		post = part{1, cmp.Or(m[5], m[7], "0")}
	}
	if isDev {
		dev = part{0, cmp.Or(m[9], "0")}
	}
	v := Version{Epoch: m[1], Numbers: strings.Split(m[2], "."), Prerelease: phase != "" || isDev, suffix: []part{pre, post, dev}}
	for _, word := range strings.FieldsFunc(m[10], func(r rune) bool { return strings.ContainsRune("-_.", r) }) {
		local := part{text: word}
		if isNumber(word) {
			local.rank = 1
		}
		v.suffix = append(v.suffix, local)
	}
	return v, true
}

// Spellings adds the semver form of a pre-release, which generated SDKs also carry.
func (p PEP440) Spellings(text string) []string {
	asSemver := text
	if v, ok := p.Parse(text); ok && v.suffix[atPre].text != "" {
		pre := v.suffix[atPre]
		asSemver = strings.Join(v.Numbers, ".") + "-" + []string{"alpha", "beta", "rc"}[pre.rank-phaseAlpha] + "." + pre.text
	}
	return []string{text, asSemver}
}

func final(epoch string, numbers []string) Version {
	return Version{Epoch: epoch, Numbers: numbers, suffix: []part{{rank: phaseFinal}, {}, {rank: 1}}}
}

type clause struct {
	operator string
	version  Version
	wildcard bool
}

// specifier is clauses that must all hold.
type specifier []clause

// ParseRange reads a comma-separated specifier. The empty one, or "*", allows anything.
func (p PEP440) ParseRange(text string) (Range, bool) {
	all := specifier{}
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); word == "" || word == "*" {
			continue
		}
		rest := strings.TrimLeft(word, "<>=!~")
		c := clause{operator: cmp.Or(word[:len(word)-len(rest)], "==")}
		rest, c.wildcard = strings.CutSuffix(rest, ".*")
		var valid bool
		c.version, valid = p.Parse(rest)
		known := slices.Contains([]string{"==", "===", "!=", "<", "<=", ">", ">=", "~="}, c.operator)
		tooShort := c.operator == "~=" && len(c.version.Numbers) < 2
		if !valid || !known || tooShort {
			return nil, false
		}
		all = append(all, c)
	}
	return all, true
}

func (s specifier) Contains(v Version, prereleases bool) bool {
	invited := prereleases || !v.Prerelease
	for _, c := range s {
		if !c.admits(v) {
			return false
		}
		invited = invited || c.version.Prerelease && c.operator != "!="
	}
	return invited
}

func (c clause) admits(v Version) bool {
	public := v
	if len(c.version.suffix) == atLocal {
		public.suffix = v.suffix[:atLocal]
	}
	order := public.Compare(c.version)
	_, byNumbers := v.firstDifference(c.version)
	sameNumbers := byNumbers == 0
	switch c.operator {
	case "<":
		prereleaseOfBound := sameNumbers && v.Prerelease && !c.version.Prerelease
		return order < 0 && !prereleaseOfBound
	case "<=":
		return order <= 0
	case ">":
		postReleaseOfBound := sameNumbers && v.suffix[atPost].rank > 0 && c.version.suffix[atPost].rank == 0
		return order > 0 && !postReleaseOfBound
	case ">=":
		return order >= 0
	case "~=":
		return order >= 0 && c.sharesPrefix(v, len(c.version.Numbers)-1)
	}
	equal := order == 0
	if c.wildcard {
		equal = c.sharesPrefix(v, len(c.version.Numbers))
	}
	return equal != (c.operator == "!=")
}

func (c clause) sharesPrefix(v Version, length int) bool {
	index, order := v.firstDifference(c.version)
	return compareNumbers(v.Epoch, c.version.Epoch) == 0 && (order == 0 || index >= length)
}

func (s specifier) HasStrayWords() bool { return false }

func (s specifier) Edges() []Version {
	var edges []Version
	for _, c := range s {
		v := c.version
		edges = append(edges, final(v.Epoch, v.Numbers))
		for i := range len(v.Numbers) + 1 {
			edges = append(edges, final(v.Epoch, v.raised(i)))
		}
	}
	return edges
}
