// Package reprint lays minified JavaScript, CSS and JSON out as statements, and compares two such texts.
//
// A reprint has the tokens and comments of its source, in their order. It changes only the space between them,
// and spells out what the language lets a writer omit. A name is a hole in the text that refers to a binding,
// so two texts are compared by what their names mean, and not by their letters.
package reprint

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"strings"
	"unicode/utf8"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/linediff"
)

const (
	// MaxSize is the largest text that is reprinted, since a tree takes some twenty times its memory.
	MaxSize = 16 << 20
	// hole stands for a name. UTF-8 never has this byte.
	hole = 0xFF
	// wrapWidth is where a line is broken at the next chance. A hole counts as one, so names never move a break.
	wrapWidth = 72
)

// Text is a reprinted file.
type Text struct {
	source []byte
	// code holds the lines without their indentation, each with a newline.
	code  linediff.Text
	lines []line
	// uses has one entry for each hole.
	uses     []use
	bindings []binding
}

type line struct {
	// offset is where the line starts in the source.
	offset, indent int32
	firstUse       int32
	// heading is the line that opens the function or rule around this one, or -1.
	heading int32
}

// Options say how to read a text.
type Options struct {
	// Name is the file's, whose suffix gives the language.
	Name string
	// OneQuote prints a string in double quotes wherever that needs no escape.
	OneQuote bool
}

func (o Options) suffix() string { return path.Ext(strings.TrimSuffix(o.Name, ".gz")) }

// Supports reports whether a file's name is of a language that can be reprinted.
func Supports(name string) bool {
	switch (Options{Name: name}).suffix() {
	case ".js", ".mjs", ".cjs", ".css", ".json":
		return true
	}
	return false
}

var errSyntax = errors.New("it does not parse")

// Of reprints a file. The error says why not, in words for a report.
func Of(source []byte, options Options) (*Text, error) {
	switch {
	case len(source) > MaxSize:
		return nil, fmt.Errorf("it is over the limit of %s", bytesize.Format(MaxSize))
	case !utf8.Valid(source):
		return nil, errors.New("it is not UTF-8")
	}
	w := newWriter(source)
	var err error
	switch suffix := options.suffix(); {
	case len(source) == 0:
	case suffix == ".css":
		err = printCSS(w)
	case suffix == ".json":
		err = printJSON(w)
	default:
		err = printJavaScript(w, options)
	}
	if err != nil {
		return nil, err
	}
	w.newline()
	// A last entry spares every reader a test for the end.
	w.lines = append(w.lines, line{offset: int32(len(source)), firstUse: int32(len(w.uses))})
	return w.Text, nil
}

func (t *Text) usesIn(from, to int32) []use {
	return t.uses[t.lines[from].firstUse:t.lines[to].firstUse]
}

// writer builds a Text line by line.
type writer struct {
	*Text
	indent, heading int32
	// spaced asks for a space before the next token, and continued for a deeper start of the next line.
	spaced, continued bool
	// open is true once the last line has an entry, until it ends.
	open bool
}

func newWriter(source []byte) *writer {
	text := &Text{source: source, lines: make([]line, 0, len(source)/20)}
	text.code = linediff.Text{Data: make([]byte, 0, len(source)+len(source)/4), Starts: make([]int32, 1, len(source)/20+1)}
	return &writer{Text: text, heading: -1}
}

// begin prepares for a token that stands at an offset of the source.
func (w *writer) begin(offset int) {
	switch {
	case !w.open:
		indent := w.indent
		if w.continued {
			indent++
		}
		w.lines = append(w.lines, line{int32(offset), indent, int32(len(w.uses)), w.heading})
	case w.spaced:
		w.code.Data = append(w.code.Data, ' ')
	}
	w.open, w.spaced, w.continued = true, false, false
}

func (w *writer) write(offset int, token string) {
	w.begin(offset)
	w.code.Data = append(w.code.Data, token...)
}

// copy writes the source's bytes [from, to). Their own line breaks stay, with nothing added after them.
func (w *writer) copy(from, to int) {
	w.begin(from)
	for {
		n := bytes.IndexByte(w.source[from:to], '\n')
		if n < 0 {
			w.code.Data = append(w.code.Data, w.source[from:to]...)
			return
		}
		w.code.Data = append(w.code.Data, w.source[from:from+n]...)
		w.endLine()
		from += n + 1
		w.begin(from)
	}
}

func (w *writer) space() { w.spaced = true }

func (w *writer) newline() {
	if w.open {
		w.endLine()
	}
	w.continued = false
}

func (w *writer) endLine() {
	w.code.Data = append(w.code.Data, '\n')
	w.code.Starts = append(w.code.Starts, int32(len(w.code.Data)))
	w.open = false
}

// current is the line so far.
func (w *writer) current() []byte { return w.code.Data[w.code.Starts[len(w.code.Starts)-1]:] }

// spaceOrWrap goes on in a new line if this one is long.
func (w *writer) spaceOrWrap() { w.spaceWithin(wrapWidth) }

// spaceInList is like spaceOrWrap, but lets a line grow longer before it parts the items of a short list.
func (w *writer) spaceInList() { w.spaceWithin(wrapWidth * 3 / 2) }

func (w *writer) spaceWithin(width int) {
	if w.space(); len(w.current()) > width {
		w.newline()
		w.continued = true
	}
}

// spaceOrCut follows an item of a long list, which started at an offset of the code.
// The item's own text decides whether the line ends, so an insertion moves no later break.
func (w *writer) spaceOrCut(item int) {
	const itemsPerLine = 6
	text := w.code.Data[max(item, len(w.code.Data)-len(w.current())):]
	if w.space(); crc32.ChecksumIEEE(bytes.TrimLeft(text, " "))%itemsPerLine == 0 || len(w.current()) > wrapWidth {
		w.newline()
	}
}

// enter starts the lines inside a bracket, and gives what leave needs.
func (w *writer) enter(isHeading bool) (outer int32) {
	if outer = w.heading; isHeading {
		w.heading = int32(len(w.lines) - 1)
	}
	w.newline()
	w.indent++
	return outer
}

func (w *writer) leave(outer int32) {
	w.newline()
	w.indent, w.heading = w.indent-1, outer
}
