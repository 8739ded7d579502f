package version

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"
)

// Semver is npm's reading of semantic versions. Masterminds/semver parses, orders and matches them.
type Semver struct{}

// Parse reads a full version, in any of the spellings that npm takes.
func (Semver) Parse(text string) (Version, bool) {
	parsed, err := semver.StrictNewVersion(strictSpelling(text))
	if err != nil {
		return Version{}, false
	}
	return fromSemver(parsed), true
}

// Spellings gives the version alone.
func (Semver) Spellings(text string) []string { return []string{text} }

func fromSemver(v *semver.Version) Version {
	numbers := []string{
		strconv.FormatUint(v.Major(), 10),
		strconv.FormatUint(v.Minor(), 10),
		strconv.FormatUint(v.Patch(), 10),
	}
	return Version{Numbers: numbers, Prerelease: v.Prerelease() != "", semver: v}
}

// strictSpelling rewrites what npm forgives and the library refuses: "=v01.2.3beta.01+build" becomes "1.2.3-beta.1".
func strictSpelling(text string) string {
	text = strings.TrimLeft(strings.TrimSpace(text), "=vV ")
	text, _, _ = strings.Cut(text, "+")
	label := strings.TrimLeft(text, "0123456789.")
	numbers := strings.TrimSuffix(text, label)
	endsInDigit := numbers != "" && !strings.HasSuffix(numbers, ".")
	if endsInDigit && label != "" && unicode.IsLetter(rune(label[0])) {
		label = "-" + label
	}
	if words, isPrerelease := strings.CutPrefix(label, "-"); isPrerelease {
		label = "-" + withoutLeadingZeros(words)
	}
	return withoutLeadingZeros(numbers) + label
}

func withoutLeadingZeros(dotted string) string {
	words := strings.Split(dotted, ".")
	for i, word := range words {
		if isNumber(word) {
			last := len(word) - 1
			words[i] = strings.TrimLeft(word[:last], "0") + word[last:]
		}
	}
	return strings.Join(words, ".")
}

// compareSemver puts nil, a version that did not parse, first.
func compareSemver(a, b *semver.Version) int {
	switch {
	case a == nil:
		return -1
	case b == nil:
		return 1
	}
	return a.Compare(b)
}

// semverKeyParts gives the end of a version's key. The ranks are part of the cache's format.
func semverKeyParts(v *semver.Version) []part {
	const rankNumber, rankWord, rankRelease = 0, 1, 2
	if v.Prerelease() == "" {
		return []part{{rank: rankRelease}}
	}
	var parts []part
	for word := range strings.SplitSeq(v.Prerelease(), ".") {
		if isNumber(word) {
			parts = append(parts, part{rankNumber, word})
		} else {
			parts = append(parts, part{rankWord, word})
		}
	}
	return parts
}
