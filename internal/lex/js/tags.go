package js

import "strings"

// Tags are what a doc comment says of the declaration after it.
type Tags uint8

// The tags.
const (
	Deprecated Tags = 1 << iota
	// Internal stands for every tag that says "not for users" or "not stable yet".
	Internal
)

func readTags(comment string) (tags Tags) {
	for {
		at := strings.IndexByte(comment, '@')
		if at < 0 {
			return tags
		}
		// An address, a quoted word and a package's name hold an @ too.
		opensWord := at > 0 && strings.IndexByte(" \t\r\n*", comment[at-1]) >= 0
		end := nameEnd(comment, at+1)
		word := comment[at+1 : end]
		comment = comment[end:]
		standsAlone := opensWord && !strings.HasPrefix(comment, "/") && !strings.HasPrefix(comment, "-")
		switch word {
		case "deprecated":
			tags |= Deprecated
		case "internal", "experimental", "unstable", "alpha", "beta", "private", "ignore", "hidden":
			if standsAlone {
				tags |= Internal
			}
		case "packageDocumentation", "fileoverview":
			// The comment is about the file.
			return 0
		}
	}
}
