package signal

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"unicode/utf8"

	"pkgdiff/internal/diff"
	"pkgdiff/internal/linediff"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
)

const (
	// offscreenGap is more white space than a wide editor shows.
	offscreenGap = 150
	// machineNames is how many names like _0x3f2a mark an obfuscator's output.
	machineNames = 10
)

func isCode(file string) bool {
	return languageOf(file) != nil || onlyDeclares(file) ||
		slices.Contains([]string{".sh", ".gyp", ".c", ".cc", ".cpp", ".h", ".rs", ".ps1", ".bat"}, path.Ext(file))
}

// onlyDeclares is true of a file that never runs.
func onlyDeclares(file string) bool {
	return path.Ext(file) == ".pyi" || languageOf(file) == nil && slices.Contains([]string{".ts", ".mts", ".cts"}, path.Ext(file))
}

// Promoted reports whether a rename turns a file into code, into another language or from a test into
// the product. All of its lines then count as added.
func Promoted(from, to string) bool {
	return isCode(to) && (!isCode(from) || languageOf(from) != languageOf(to) || isTest(from) && !isTest(to))
}

// Scan is what the added lines of one file show.
type Scan struct {
	Findings []report.Finding
	// FirstLine is the first changed line.
	FirstLine int
	uses      []use
}

// ScanFile looks at the lines that a file of code gained.
func ScanFile(file string, text *diff.Text) Scan {
	scan := Scan{FirstLine: 1}
	if len(text.Edits) > 0 {
		scan.FirstLine = max(min(int(text.Edits[0].NewStart)+1, text.New.Len()), 1)
	}
	if len(text.New.Data) == 0 || !isCode(file) && !bytes.HasPrefix(text.New.Data, []byte("#!")) {
		return scan
	}
	for _, check := range []struct {
		rule *rule.Rule
		find func(line []byte) (count int, message string)
	}{{rule.HiddenCharacters, hiddenCharacters}, {rule.OffscreenCode, offscreenCode}} {
		if line, message := gained(text, check.find); line > 0 {
			scan.Findings = append(scan.Findings, check.rule.At(file, line, file, message))
		}
	}
	if message := obfuscation(file, text); message != "" {
		scan.Findings = append(scan.Findings, rule.Obfuscated.At(file, scan.FirstLine, file, message))
	}
	scan.uses = addedUses(file, text)
	return scan
}

// gained gives the first added line with a hit, if the added lines have more hits than the deleted ones.
func gained(text *diff.Text, find func([]byte) (int, string)) (line int, message string) {
	balance := 0
	for _, edit := range text.Edits {
		for i := int(edit.NewStart); i < int(edit.NewEnd); i++ {
			count, found := find(withoutBOM(text.New, i))
			balance += count
			if count > 0 && line == 0 {
				line, message = i+1, found
			}
		}
	}
	for _, edit := range text.Edits {
		for i := int(edit.OldStart); i < int(edit.OldEnd) && balance > 0; i++ {
			count, _ := find(withoutBOM(text.Old, i))
			balance -= count
		}
	}
	if balance <= 0 {
		return 0, ""
	}
	return line, message
}

func withoutBOM(text linediff.Text, line int) []byte {
	if line == 0 {
		return bytes.TrimPrefix(text.At(0), []byte("\xEF\xBB\xBF"))
	}
	return text.At(line)
}

// hiddenCharacters counts those that reorder code, and invisible ones amid ASCII.
// Beside other letters they are ordinary spelling, as in Persian or in emoji.
func hiddenCharacters(line []byte) (count int, message string) {
	plain := func(r rune) bool { return r < utf8.RuneSelf || safetext.Hidden(r) }
	previous := ' '
	for i := 0; i < len(line); {
		if line[i] < utf8.RuneSelf {
			previous = ' '
			i++
			continue
		}
		r, size := utf8.DecodeRune(line[i:])
		i += size
		if !safetext.Hidden(r) {
			previous = r
			continue
		}
		next, _ := utf8.DecodeRune(line[i:])
		overrides := r == 0x202D || r == 0x202E
		amidASCII := plain(previous) && (i == len(line) || plain(next))
		if overrides || amidASCII {
			count++
			if message == "" {
				message = fmt.Sprintf("gained the invisible character U+%04X", r)
			}
		}
	}
	return count, message
}

// offscreenCode finds code that a wide gap pushes out of sight.
func offscreenCode(line []byte) (int, string) {
	const tab = 4
	if bytes.Count(line, []byte(" "))+tab*bytes.Count(line, []byte("\t")) < offscreenGap {
		return 0, ""
	}
	gap := 0
	for at, c := range line {
		switch rest := line[at:]; {
		case c == ' ':
			gap++
		case c == '\t':
			gap += tab
		case gap < offscreenGap || opensCommentOrCell(rest):
			gap = 0
		case bytes.ContainsAny(rest, "(=`"):
			return 1, fmt.Sprintf("code follows %d columns of white space: %s", gap, safetext.Clip(string(bytes.TrimSpace(rest)), 60))
		default:
			return 0, ""
		}
	}
	return 0, ""
}

// opensCommentOrCell is true of what people align far to the right: a comment, or the next cell of a table.
func opensCommentOrCell(text []byte) bool {
	return bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("#")) || bytes.HasPrefix(text, []byte("|"))
}

func obfuscation(file string, text *diff.Text) string {
	if onlyDeclares(file) {
		return ""
	}
	added := 0
	for _, edit := range text.Edits {
		added += bytes.Count(text.New.Span(edit.NewStart, edit.NewEnd), []byte("_0x"))
	}
	if added >= machineNames && bytes.Count(text.Old.Data, []byte("_0x")) < machineNames {
		return "gained names such as an obfuscator makes"
	}
	if text.Old.Len() > 0 && denseBytes(text.New)*2 > len(text.New.Data) && denseBytes(text.Old)*10 < len(text.Old.Data) {
		return "was readable, and is now mostly very long lines"
	}
	return ""
}

// denseBytes counts the bytes in very long lines, other than comments such as an inline source map.
func denseBytes(text linediff.Text) (total int) {
	for i := range text.Len() {
		if line := text.At(i); len(line) >= linediff.LongLine && !bytes.HasPrefix(line, []byte("//")) {
			total += len(line)
		}
	}
	return total
}
