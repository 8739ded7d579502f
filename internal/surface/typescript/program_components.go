package typescript

import (
	"regexp"
	"strings"

	"pkgdiff/internal/surface/code"
)

var (
	// scriptBlock matches the attributes and the code of a script element, or else the code between two fences that opens a file.
	scriptBlock = regexp.MustCompile(`(?ms)^[ \t]*<script\b((?:"[^"]*"|'[^']*'|[^>"'])*)>(.*?)</script\s*>|\A\s*---[ \t\r]*$(.*?)^---`)
	styleBlock  = regexp.MustCompile(`(?ms)^[ \t]*<style\b.*?</style\s*>`)
	// markupName matches a member after a dot, or an attribute.
	markupName = regexp.MustCompile(`[\w)\]?]\.([A-Za-z_$][\w$]*)|[\s:]([A-Za-z][\w-]*)=`)
	kebabHump  = regexp.MustCompile(`-\w`)
)

// splitComponent gives the scripts of a Vue, Svelte or Astro file, each at its own line, and the names that its markup writes.
func splitComponent(text string) (scripts string, mentions []*code.Node, hasMarkup bool) {
	kept, markup := blanked(text), []byte(text)
	for _, match := range scriptBlock.FindAllStringSubmatchIndex(text, -1) {
		attributes, from, to := "", match[6], match[7]
		if from < 0 {
			attributes, from, to = text[match[2]:match[3]], match[4], match[5]
		}
		if !strings.Contains(attributes, "json") {
			copy(kept[from:], text[from:to])
			hasMarkup = hasMarkup || strings.Contains(attributes, "tsx") || strings.Contains(attributes, "jsx")
		}
		copy(markup[match[0]:], blanked(text[match[0]:match[1]]))
	}
	markup = styleBlock.ReplaceAllFunc(markup, func(style []byte) []byte { return blanked(string(style)) })
	line := int32(0)
	for row := range strings.Lines(string(markup)) {
		line++
		for _, match := range markupName.FindAllStringSubmatch(row, -1) {
			name := kebabHump.ReplaceAllStringFunc(match[1]+match[2], func(hump string) string { return strings.ToUpper(hump[1:]) })
			mentions = append(mentions, &code.Node{Kind: code.Mention, Line: line, Name: name})
		}
	}
	return string(kept), mentions, hasMarkup
}

// blanked keeps a text's length and its line breaks.
func blanked(text string) []byte {
	blank := []byte(text)
	for i, c := range blank {
		if c != '\n' {
			blank[i] = ' '
		}
	}
	return blank
}
