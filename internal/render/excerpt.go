package render

import (
	"strings"
	"unicode/utf8"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

const (
	// shortDeclaration is the longest declaration that is always shown whole.
	shortDeclaration = 140
	// opening is how much of a longer one's start is kept, and margin how much on each side of a change.
	opening, margin = 40, 20
	// manyChanges is the number of changes from which each keeps a narrower margin, so that more of them fit.
	manyChanges, narrowMargin = 4, 3
)

// declarations gives what to show of a finding's two sides, which is nothing if they read alike.
func declarations(f *report.Finding, whole bool) (old, current string) {
	switch {
	case f.Old == f.New:
		return "", ""
	case whole || max(len(f.Old), len(f.New)) <= shortDeclaration:
		return f.Old, f.New
	case f.Old == "" || f.New == "" || f.Kind != report.KindAPI:
		return safetext.ClipPair(f.Old, f.New, longText)
	}
	changes := changedWords([]byte(f.Old), []byte(f.New))
	return around(f.Old, changes, 0), around(f.New, changes, 1)
}

// around keeps a text's start and its changes, and cuts the long stretches that the other side has too.
func around(text string, changes [][2]extent, side int) string {
	var kept strings.Builder
	at, lead, near := 0, opening, margin
	if len(changes) >= manyChanges {
		near = narrowMargin
	}
	for _, change := range changes {
		kept.WriteString(elide(text[at:change[side].from], lead, near, near))
		kept.WriteString(text[change[side].from:change[side].to])
		at, lead = change[side].to, near
	}
	kept.WriteString(elide(text[at:], lead, 0, near))
	return safetext.Clip(kept.String(), longText)
}

// elide keeps about head bytes of a text's start and tail of its end, and cuts at spaces where there are any within reach.
func elide(text string, head, tail, reach int) string {
	if len(text) <= head+tail+2*reach+len("…") {
		return text
	}
	end := head + strings.IndexByte(text[head:head+reach], ' ') + 1
	start := len(text) - tail
	if space := strings.LastIndexByte(text[start-reach:start], ' '); space >= 0 && tail > 0 {
		start += space - reach
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[:end] + "…" + text[start:]
}
