package changelog

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

const (
	// maxBlock is how much of an item or a paragraph is parsed. The parser's worst case is quadratic, so it gets small pieces.
	maxBlock = 2000
	// labelLevel is below that of any heading.
	labelLevel = 7
	// longNote and longHeading are where the plain text is cut.
	longNote, longHeading = 500, 60
)

var (
	breakingHeading = regexp.MustCompile(`(?i)(^|[^-\w])(breaking|major changes|incompatib)|backwards?-incompatib`)
	breakingText    = regexp.MustCompile(`BREAKING|^\W*(?i:breaking)( (?i:changes?))?\s*[]:)!-]|^\w+(\([^()]*\))?!:`)
	creditsHeading  = regexp.MustCompile(`(?i)^\W*((new )?contributors|credits|thanks)`)
	// filler is a line that only dates a release or links to more.
	filler = regexp.MustCompile(`(?i)^\W*((full )?changelog|commits|github release)(\W*$|: \S+$)|^released:? (on )?[\w ,-]{0,20}\d{4}[\d.-]*$`)
	// label is a few words that stand for a heading, as in "Bug fixes:".
	label  = regexp.MustCompile(`^(\S+ ){0,2}\S+:$|^\W*(?i:breaking( changes?)?)$`)
	bullet = regexp.MustCompile(`^( *)([-*+]|\d{1,3}\.) +`)
	// noise is what only a link gave a meaning to: a commit's hash, or a target of reStructuredText.
	noise = regexp.MustCompile(` ?\(([0-9a-f]{7,40}(, )?)+\)|^[0-9a-f]{7,10}: | ?<https?://[^<>]*>_*`)
)

// block is a heading, an item of a list or a paragraph.
type block struct {
	source string
	// level is that of a heading, or 0. depth is 0 for a paragraph, and grows with an item's indentation.
	level, depth int
}

// blocks cuts a release's text into its items. One that is nested stands alone, and samples of code are left out.
func blocks(body string) (all []block) {
	var open strings.Builder
	depth := 0
	end := func() {
		if open.Len() > 0 {
			all = append(all, block{source: open.String(), depth: depth})
		}
		open.Reset()
		depth = 0
	}
	fenced := false
	for line := range strings.Lines(body) {
		content := strings.TrimSpace(line)
		title := strings.TrimLeft(line, "#")
		switch marker := bullet.FindString(line); {
		case strings.HasPrefix(content, "```") && strings.Count(content, "```") == 1:
			fenced = !fenced
		case fenced:
		case content == "" || strings.HasPrefix(content, ".. "):
			end()
		case title != line && strings.HasPrefix(title, " "):
			end()
			all = append(all, block{source: strings.TrimSpace(title), level: len(line) - len(title)})
		case marker != "":
			end()
			open.WriteString(line[len(marker):])
			depth = 1 + len(marker) - len(strings.TrimLeft(marker, " "))
		default:
			open.WriteString(content + "\n")
		}
	}
	end()
	return all
}

// heading is one that the next notes stand under. It is breaking if it or one around it says so.
type heading struct {
	text     string
	level    int
	breaking bool
}

// entriesOf turns a release's text into notes, each under the nearest heading.
func entriesOf(body string, markdown parser.Parser) (notes []report.Note) {
	plain := func(source string) string {
		data := []byte(safetext.Clip(source, maxBlock))
		return plainText(markdown.Parse(text.NewReader(data)), data)
	}
	// headings lead to the next note, from the outermost.
	var headings []heading
	for _, b := range blocks(body) {
		words := plain(b.source)
		if b.level == 0 && label.MatchString(words) {
			b.level, words = labelLevel+b.depth, strings.TrimSuffix(words, ":")
		}
		// A label within a list holds only for the items that are nested in it.
		ends := cmp.Or(b.level, labelLevel+max(b.depth, 1))
		for len(headings) > 0 && headings[len(headings)-1].level >= ends {
			headings = headings[:len(headings)-1]
		}
		note := report.Note{Text: safetext.Clip(words, longNote), Breaking: breakingText.MatchString(words)}
		if len(headings) > 0 {
			outer := headings[len(headings)-1]
			note.Heading, note.Breaking = outer.text, note.Breaking || outer.breaking
		}
		switch {
		case b.level > 0:
			headings = append(headings, heading{safetext.Clip(words, longHeading), b.level, note.Breaking || breakingHeading.MatchString(words)})
		case words != "" && !creditsHeading.MatchString(note.Heading) && !filler.MatchString(words):
			notes = append(notes, note)
		}
	}
	return notes
}

// plainText keeps the words, and drops markup, images and the targets of links. A type's angle brackets look like HTML, so that stays.
func plainText(root ast.Node, source []byte) string {
	var words strings.Builder
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.AutoLink:
			words.Write(node.Label(source))
		case *ast.RawHTML:
			words.Write(node.Segments.Value(source))
		case *ast.Text:
			value := node.Segment.Value(source)
			if node.Parent().Kind() != ast.KindCodeSpan {
				value = util.ResolveEntityNames(util.UnescapePunctuations(value))
			}
			if words.Write(value); node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(noise.ReplaceAllString(words.String(), "")), " ")
}
