package diff

import (
	"bytes"
	"regexp"
	"strings"

	"pkgdiff/internal/linediff"
)

// nameDistance is how many lines from a version another package's name makes it that package's.
const nameDistance = 2

var (
	// versionKey matches what stands before a version that is given as one, like `"version": "` or `__version__ = '`.
	versionKey = regexp.MustCompile(`(?i)(^|[^\w-])_*version_*["']?(: ?str(ing)?)?\s*[:=]\s*["']?v?$`)
	// versionLine matches a line that only declares a version, and is not nested deeply enough to be about another package.
	versionLine = regexp.MustCompile(`(?i)^( {0,4}|\t?)((export|declare|const|let|var) |(module\.)?exports\.|setup\()*` +
		`(["']?_*version_*["']?(: ?str(ing)?)?\s*[:=]\s*)+["']?[\w.+!-]+["']?[,;)]?\s*$`)
	nameKey = regexp.MustCompile(`(?i)(?:^|[^\w-])name["']?\s*[:=]\s*["']?([\w@./-]+)`)
)

// ownVersion tells the package's own version from another's with the same number, as in install("other@1.0.0").
type ownVersion struct {
	name string
	// spellings lists it as old and new.
	spellings [][2]string
}

func onlyVersionChanged(text *Text, options Options) bool {
	own := ownVersion{plainName(options.Name), options.Versions}
	for _, edit := range text.Edits {
		if edit.OldEnd-edit.OldStart != edit.NewEnd-edit.NewStart {
			return false
		}
		for i := range int(edit.OldEnd - edit.OldStart) {
			if !own.isOnlyChange(text.Old.At(int(edit.OldStart)+i), text.New, int(edit.NewStart)+i) {
				return false
			}
		}
	}
	return len(text.Edits) > 0
}

// isOnlyChange compares an old line with a line of the new text.
func (o ownVersion) isOnlyChange(before []byte, text linediff.Text, line int) bool {
	after := text.At(line)
	if len(after) >= linediff.LongLine {
		return false
	}
	i, j := 0, 0
next:
	for i < len(before) && j < len(after) {
		for _, version := range o.spellings {
			if hasVersionAt(before, i, version[0]) && hasVersionAt(after, j, version[1]) && o.standsAt(text, line, j) {
				i, j = i+len(version[0]), j+len(version[1])
				continue next
			}
		}
		if before[i] != after[j] {
			return false
		}
		i, j = i+1, j+1
	}
	return i == len(before) && j == len(after)
}

// standsAt reports whether the version at an offset of a line follows the package's name, or is declared as its version.
func (o ownVersion) standsAt(text linediff.Text, line, at int) bool {
	whole := text.At(line)
	if o.endsWithName(whole[:at]) {
		return true
	}
	if !versionKey.Match(whole[:at]) {
		return false
	}
	near := text.Span(int32(max(line-nameDistance, 0)), int32(min(line+nameDistance+1, text.Len())))
	for _, named := range nameKey.FindAllSubmatch(near, -1) {
		if plainName(string(named[1])) != o.name {
			return false
		}
	}
	return versionLine.Match(whole) || nameKey.Match(whole) && bytes.Count(bytes.ToLower(whole), []byte("version")) == 1
}

// endsWithName accepts "name@", "name v" and "name==", unless the name is the end of a longer one.
func (o ownVersion) endsWithName(text []byte) bool {
	words := strings.TrimRight(strings.TrimSuffix(plainName(string(text)), "v"), " @=-")
	rest, found := strings.CutSuffix(words, o.name)
	if !found || o.name == "" || len(words) == len(text) {
		return false
	}
	return rest == "" || strings.ContainsAny(rest[len(rest)-1:], " \t\"'`(*")
}

// plainName leaves out what installers ignore in a name.
func plainName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// hasVersionAt refuses a match inside a longer number, such as 1.0.1 in the address 10.1.0.1.
func hasVersionAt(line []byte, at int, version string) bool {
	digit := func(i int) bool { return i >= 0 && i < len(line) && line[i] >= '0' && line[i] <= '9' }
	end := at + len(version)
	if !strings.Contains(version, ".") || end > len(line) || string(line[at:end]) != version {
		return false
	}
	numberBefore := digit(at-1) || digit(at-2) && line[at-1] == '.'
	numberAfter := digit(end) || digit(end+1) && line[end] == '.'
	return !numberBefore && !numberAfter
}
