package changelog

import (
	"regexp"
	"strings"
)

// section is the text on one release. Its version is empty under a heading such as "Unreleased".
type section struct {
	version, body string
	// isLatest is true under a heading that stands for the release that holds it.
	isLatest bool
}

// line is a line of a document. A heading has a level from 1, and its text has no marks.
type line struct {
	text  string
	level int
}

// underlines are the characters that reStructuredText commonly draws under a heading.
const underlines = "=-~^+*#\"'"

func isRule(text string) bool {
	text = strings.TrimRight(text, " \t")
	return len(text) >= 3 && strings.IndexByte(underlines, text[0]) >= 0 && strings.Trim(text, text[:1]) == ""
}

// outline finds the headings of Markdown and of reStructuredText, since a description may be either.
func outline(text string) (lines []line) {
	raw, drawn, fenced := strings.Split(text, "\n"), "", false
	for i := 0; i < len(raw); i++ {
		text := raw[i]
		rest := strings.TrimLeft(text, "#")
		mayBeTitle := text != "" && text[0] != ' ' && !strings.HasPrefix(text, "- ") && !strings.HasPrefix(text, "* ")
		switch {
		case strings.HasPrefix(strings.TrimSpace(text), "```") && strings.Count(text, "```") == 1:
			fenced, lines = !fenced, append(lines, line{text: text})
		case fenced:
			lines = append(lines, line{text: text})
		case isRule(text):
		case rest != text && strings.HasPrefix(rest, " "):
			lines = append(lines, line{strings.TrimSpace(rest), len(text) - len(rest)})
		case mayBeTitle && i+1 < len(raw) && isRule(raw[i+1]):
			mark := raw[i+1][:1]
			if !strings.Contains(drawn, mark) {
				drawn += mark
			}
			lines = append(lines, line{strings.TrimSpace(text), strings.Index(drawn, mark) + 1})
			i++
		default:
			lines = append(lines, line{text: text})
		}
	}
	return lines
}

var (
	// versionHeading takes what may stand before a version: a date, and words that the caller checks.
	versionHeading = regexp.MustCompile(`^(?:\W*\d{4}[-./]\d\d[-./]\d\d\b)?(.{0,80}?)` +
		`\b[vV]?(\d+(?:\.\d+)+(?:-?[A-Za-z]+[.-]?\d[\w.]*|-(?:alpha|beta|rc)\b|\.(?:post|dev)\d+)?)`)
	tag          = regexp.MustCompile(`<[^<>]*>`)
	leadingWords = regexp.MustCompile(`^(?:version|release[ds]?|notes|changes|changelog|what'?s|new|in|for|of|v|\W|_)*$`)
	unreleased   = regexp.MustCompile(`(?i)^\W*(unreleased|upcoming|next( release| version)?|head|main|master)\W*(\(.*)?$`)
)

// versionOf is the version that a heading opens, or "". "Upgrade to Node 18.2" opens none.
func versionOf(heading, name string) string {
	const searched = 300
	match := versionHeading.FindStringSubmatch(tag.ReplaceAllString(heading[:min(len(heading), searched)], ""))
	if match == nil {
		return ""
	}
	if !leadingWords.MatchString(strings.Replace(strings.ToLower(match[1]), strings.ToLower(name), "", 1)) {
		return ""
	}
	return strings.TrimRight(match[2], ".")
}

// split cuts a document at the headings that name a release.
func split(d document, name string) []section {
	lines := outline(d.text)
	if sections := cut(lines, d.embedded, name); len(sections) > 0 || d.embedded {
		return sections
	}
	// A plain text file starts each release with a line that is not indented.
	for i, l := range lines {
		if l.text != "" && !strings.ContainsAny(l.text[:1], " \t") && !strings.HasPrefix(l.text, "- ") && versionOf(l.text, name) != "" {
			lines[i].level = 1
		}
	}
	return cut(lines, false, name)
}

func cut(lines []line, embedded bool, name string) (sections []section) {
	var body strings.Builder
	// level is that of the open section's heading, or 0.
	level := 0
	end := func() {
		if level > 0 {
			sections[len(sections)-1].body = body.String()
		}
		body.Reset()
		level = 0
	}
	for _, l := range lines {
		if l.level == 0 {
			body.WriteString(l.text + "\n")
			continue
		}
		next := section{version: versionOf(l.text, name), isLatest: embedded && strings.EqualFold(l.text, "Release Information")}
		switch {
		case next.version != "" || next.isLatest || !embedded && unreleased.MatchString(l.text):
			end()
			sections, level = append(sections, next), l.level
		case embedded && l.level <= level:
			end()
		default:
			// Every heading within a release is written as Markdown, whatever it was.
			body.WriteString("\n" + strings.Repeat("#", min(l.level, 6)) + " " + l.text + "\n\n")
		}
	}
	end()
	return sections
}
