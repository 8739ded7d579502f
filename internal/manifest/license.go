package manifest

import (
	"slices"
	"strings"
	"unicode"
)

// SameLicense reports whether two texts can name one licence, as "Apache 2.0",
// "Apache-2.0" and "Apache Software License" do: all the telling words of one are in the other.
func SameLicense(a, b string) bool {
	x, y := licenseWords(a), licenseWords(b)
	if len(x) > len(y) {
		x, y = y, x
	}
	extra := slices.DeleteFunc(slices.Clone(y), func(word string) bool { _, shared := slices.BinarySearch(x, word); return shared })
	// A version or a clause count only makes a name more exact. Any other word adds terms.
	onlyDetail := !slices.ContainsFunc(extra, func(word string) bool { return !unicode.IsDigit(rune(word[0])) })
	return len(x) > 0 && len(y)-len(extra) == len(x) && onlyDetail
}

func licenseWords(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	filler := []string{"the", "license", "licence", "software", "version", "v", "clause", "0", "new", "revised", "simplified", "or"}
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(filler, word) })
	slices.Sort(words)
	return slices.Compact(words)
}
