package readable

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/readable/reprint"
	"pkgdiff/internal/report"
)

const (
	// slightEdit is the size below which an edit says too little by itself, like a lone brace or "return;".
	// It repeats only where the lines around it do too.
	slightEdit = 24
	// tabIndent is what a tab adds to an indentation, so that no run of spaces equals one.
	tabIndent = 1 << 16
)

// edit is one run of deleted and added lines, without its text.
type edit struct {
	// Its lines start at index from of a hunk's, with the deleted ones first.
	hunk, from int
	lines      []line
	deleted    int
	// indent is that of the nearest unchanged line with text, or -1 if indentation counts in full.
	indent int32
	// around stands for the lines on both sides of a slight edit.
	around [2]uint64
	// exactKey is equal for edits with the same lines, and shiftedKey for those that are indented alike beside their context.
	exactKey, shiftedKey uint64

	// fold says why the edit is left out, and shownIn which file shows it.
	fold    report.Reason
	shownIn *report.File
	// also lists the places of the edits that are left out for this one.
	also []report.Place
	runs []run
}

// line is a changed line, without its text.
type line struct {
	// text is equal for lines that read alike, in any file, and identity for lines that are the same within one file.
	// They differ only for reprinted code.
	text, identity uint64
	// indent is left out of both in a language where it means nothing. It is then -1 for a blank line.
	indent         int32
	number, column int32
}

func (e *edit) mark(i int) byte {
	if i < e.deleted {
		return '-'
	}
	return '+'
}

// placeOf gives the place of one of the edit's lines.
func (e *edit) placeOf(file *report.File, i int) report.Place {
	at := report.Position{Line: int(e.lines[i].number), Column: int(e.lines[i].column)}
	return report.Place{File: file, Position: at, InOld: i < e.deleted}
}

// place is where the edit's added lines start, or else its deleted ones.
func (e *edit) place(file *report.File) report.Place { return e.placeOf(file, e.deleted%len(e.lines)) }

// key is equal for edits with the same lines, whose indentation is counted from base.
func (e *edit) key(seed maphash.Seed, base int32) uint64 {
	data := make([]byte, 0, 12*len(e.lines)+32)
	add := func(n uint64) { data = binary.LittleEndian.AppendUint64(data, n) }
	add(uint64(len(e.lines))<<32 | uint64(e.deleted))
	add(e.around[0])
	add(e.around[1])
	for _, l := range e.lines {
		add(l.text)
		if l.indent >= 0 {
			data = binary.LittleEndian.AppendUint32(data, uint32(l.indent-base))
		}
	}
	// Moved lines are not printed, so they can stand only for lines that moved too.
	for _, moved := range e.runs {
		add(uint64(moved.from)<<32 | uint64(moved.Lines))
	}
	return maphash.Bytes(seed, data)
}

// ignoresIndentation reports whether a file is JavaScript or TypeScript, which builds indent as they like.
func ignoresIndentation(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}, path.Ext(strings.TrimSuffix(name, ".gz")))
}

// cut finds the edits in a file's hunks.
func (r *reader) cut(file *report.File, found derived) (edits []edit) {
	loose := ignoresIndentation(file.Path) && !found.form.Reprinted
	for h, hunk := range found.hunks {
		var lines []line
		if found.form.Reprinted {
			lines = r.digestReprinted(hunk, found.keys[h])
		} else {
			lines = r.digest(hunk, loose)
		}
		for from := 0; from < len(lines); from++ {
			if hunk.Lines[from].Mark == ' ' {
				continue
			}
			e, to, size := edit{hunk: h, from: from, indent: -1}, from, 0
			for ; to < len(lines) && hunk.Lines[to].Mark != ' '; to++ {
				size += len(bytes.TrimSpace(hunk.Lines[to].Text))
				if hunk.Lines[to].Mark == '-' {
					e.deleted++
				}
			}
			e.lines = lines[from:to]
			if loose {
				e.indent = nearestIndent(hunk, lines, from, to)
			}
			if size < slightEdit {
				e.around = [2]uint64{lines[max(from-1, 0)].text, lines[min(to, len(lines)-1)].text}
			}
			if r.followsRenames(file, hunk.Lines[from:to], e.deleted) && found.keepsBindings(&e) {
				e.fold = report.FollowsRename
			}
			edits, from = append(edits, e), to
		}
	}
	return edits
}

func nearestIndent(hunk report.Hunk, lines []line, from, to int) int32 {
	for i := from - 1; i >= 0 && hunk.Lines[i].Mark == ' '; i-- {
		if lines[i].indent >= 0 {
			return lines[i].indent
		}
	}
	for i := to; i < len(lines) && hunk.Lines[i].Mark == ' '; i++ {
		if lines[i].indent >= 0 {
			return lines[i].indent
		}
	}
	return -1
}

// digest hashes and numbers a hunk's lines.
func (r *reader) digest(hunk report.Hunk, loose bool) []line {
	lines := make([]line, len(hunk.Lines))
	old, current := int32(hunk.OldStart), int32(hunk.NewStart)
	for i, source := range hunk.Lines {
		l, text := &lines[i], source.Text
		if l.number = current; source.Mark == '-' {
			l.number = old
		}
		if source.Mark != '+' {
			old++
		}
		if source.Mark != '-' {
			current++
		}
		if loose {
			text, l.indent = withoutIndent(text)
		}
		l.text = maphash.Bytes(r.seed, text)
		l.identity = l.text
	}
	return lines
}

// digestReprinted takes a line for what its names mean, and not for their letters.
func (r *reader) digestReprinted(hunk report.Hunk, keys []reprint.Key) []line {
	lines := make([]line, len(hunk.Lines))
	for i, key := range keys {
		at := cmp.Or(hunk.Lines[i].Detail.New, hunk.Lines[i].Detail.Old)
		lines[i] = line{
			text:     maphash.Comparable(r.seed, [2]uint64{key.Shape, key.Declarations}),
			identity: maphash.Comparable(r.seed, [2]uint64{key.Shape, key.Bindings}),
			number:   int32(at.Line), column: int32(at.Column),
		}
	}
	return lines
}

// keepsBindings reports whether each deleted line of an edit has the same variables as its added line. Their letters do not prove that.
func (d derived) keepsBindings(e *edit) bool {
	for i := 0; d.keys != nil && i < e.deleted; i++ {
		if keys := d.keys[e.hunk][e.from:]; keys[i].Bindings != keys[e.deleted+i].Bindings {
			return false
		}
	}
	return true
}

func withoutIndent(text []byte) (rest []byte, indent int32) {
	const deepest = 1 << 10
	tabs := len(text) - len(bytes.TrimLeft(text, "\t"))
	rest = bytes.TrimLeft(text[tabs:], " ")
	spaces := len(text) - tabs - len(rest)
	if len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r' || tabs+spaces > deepest {
		return text, -1
	}
	return rest, int32(tabs*tabIndent + spaces)
}
