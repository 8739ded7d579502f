package signal

import (
	"bytes"
	"encoding/binary"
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

// Promoted reports whether a rename makes a file run as it did not, so that all of it counts as gained.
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
			if balance += count; count > 0 && line == 0 {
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
			for previous, i = ' ', i+1; i+8 <= len(line) && binary.LittleEndian.Uint64(line[i:])&0x8080808080808080 == 0; {
				i += 8
			}
			continue
		}
		r, size := utf8.DecodeRune(line[i:])
		if i += size; !safetext.Hidden(r) {
			previous = r
			continue
		}
		next, _ := utf8.DecodeRune(line[i:])
		overrides := r == 0x202D || r == 0x202E
		if overrides || plain(previous) && (i == len(line) || plain(next)) {
			if count++; message == "" {
				message = fmt.Sprintf("gained the invisible character U+%04X", r)
			}
		}
	}
	return count, message
}

func offscreenCode(line []byte) (int, string) {
	const tab, stride = 4, offscreenGap / 4
	blank := func(at int) bool { return at >= 0 && at < len(line) && (line[at] == ' ' || line[at] == '\t') }
	// Any gap that is wide enough covers one of these bytes.
	for at := stride - 1; at < len(line); at += stride {
		from := at
		for blank(from) && blank(from-1) {
			from--
		}
		for blank(at) {
			at++
		}
		if rest := line[at:]; at-from >= stride && !bytes.HasPrefix(rest, []byte("//")) && !bytes.HasPrefix(rest, []byte("#")) && !bytes.HasPrefix(rest, []byte("|")) {
			gap := at - from + (tab-1)*bytes.Count(line[from:at], []byte("\t"))
			if gap < offscreenGap {
				continue
			}
			if !bytes.ContainsAny(rest, "(=`") {
				break
			}
			return 1, fmt.Sprintf("code follows %d columns of white space: %s", gap, safetext.Clip(string(bytes.TrimSpace(rest)), 60))
		}
	}
	return 0, ""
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
