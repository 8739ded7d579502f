package render

import (
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

const (
	// shortDeclaration is the longest declaration that is always shown whole.
	shortDeclaration = 140
	// opening is how much of a longer one's start is kept, and margin how much on each side of a change.
	opening, margin = 40, 20
	// narrowMargin is kept where the changes are so many that they would not fit.
	narrowMargin = 1
	// shortestCut is the least that is worth cutting.
	shortestCut = 16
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
	old, current = around(f.Old, changes, 0, margin), around(f.New, changes, 1, margin)
	if max(len(old), len(current)) > longText {
		old, current = around(f.Old, changes, 0, narrowMargin), around(f.New, changes, 1, narrowMargin)
	}
	return safetext.Clip(old, longText), safetext.Clip(current, longText)
}

// around keeps a text's start and its changes, and cuts the long stretches that the other side has too.
func around(text string, changes [][2]extent, side, near int) string {
	var kept strings.Builder
	at, lead := 0, opening
	for _, change := range changes {
		kept.WriteString(elide(text[at:change[side].from], lead, near))
		kept.WriteString(text[change[side].from:change[side].to])
		at, lead = change[side].to, near
	}
	kept.WriteString(elide(text[at:], lead, 0))
	return kept.String()
}

// elide keeps at least head bytes of a text's start and tail of its end, and cuts between spaces.
func elide(text string, head, tail int) string {
	if len(text) <= head+tail {
		return text
	}
	middle := text[head : len(text)-tail]
	from, to := strings.IndexByte(middle, ' ')+1, strings.LastIndexByte(middle, ' ')
	if tail == 0 {
		to = len(middle)
	}
	if from == 0 || to-from < shortestCut {
		return text
	}
	return text[:head+from] + "…" + text[head+to:]
}
