package reprint

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	lexer "pkgdiff/internal/lex/js"
)

const (
	// maxNesting protects the stack from the parser, which does not count the depth of a pattern.
	maxNesting = 50_000
	// maxArrowSteps bounds the parser's time. At each arrow like a => b it may go through all the names of a scope.
	maxArrowSteps = 2_000_000_000
)

// printer walks a script's tree in the order of its text.
type printer struct {
	cursor
	resolver
	oneQuote, strict bool
	// guards counts the functions and conditions around the current place.
	guards int
	// hostUses are the uses of require, module and exports that surely run.
	hostUses []int32
}

func printJavaScript(w *writer, options Options) error {
	if isTooIntricate(w.source) {
		return errors.New("it is past the limits of the parser")
	}
	tree := parseJavaScript(w.source)
	if tree == nil {
		return errSyntax
	}
	w.uses = make([]use, 0, len(w.source)/8)
	p := &printer{cursor: cursor{writer: w}, resolver: resolver{text: w.Text, numbers: map[string]int32{}}, oneQuote: options.OneQuote}
	isModule := options.suffix() == ".mjs" || slices.ContainsFunc(tree.List, isModuleSyntax)
	p.strict = isModule || startsStrict(tree.List)
	top := p.openScope()
	top.isBody = true
	p.shebang()
	p.statements(tree.List)
	p.comments()
	p.closeScope()
	if p.failed || p.next != len(w.source) {
		return errSyntax
	}
	p.resolve()
	if !isModule && options.suffix() != ".cjs" && !p.needsCommonJS() {
		p.pinTopLevel()
	}
	return nil
}

func isTooIntricate(source []byte) bool {
	text := unsafe.String(unsafe.SliceData(source), len(source))
	if lexer.NestsDeeper(text, maxNesting) {
		return true
	}
	arrows := int64(strings.Count(text, "=>") - strings.Count(text, ")=>") - strings.Count(text, ") =>"))
	if arrows*int64(len(text)/2) <= maxArrowSteps {
		return false
	}
	names := map[string]bool{}
	lexer.Scan(text, func(tokens lexer.Tokens, i int) bool {
		if tokens[i].Kind == lexer.Name && tokens.At(i-1).Text != "." {
			names[tokens[i].Text] = true
		}
		return true
	})
	return arrows*int64(len(names)) > maxArrowSteps
}

func parseJavaScript(source []byte) *js.AST {
	// The spare byte lets the parser end the text in place.
	buffer := append(make([]byte, 0, len(source)+1), source...)
	if bytes.HasPrefix(buffer, []byte("#!")) {
		copy(buffer, "//")
	}
	// CommonJS is the body of a function, so it may return.
	for _, options := range []js.Options{{}, {Inline: true}} {
		if tree, err := js.Parse(parse.NewInputBytes(buffer), options); err == nil {
			return tree
		}
	}
	return nil
}

func isModuleSyntax(statement js.IStmt) bool {
	switch statement.(type) {
	case *js.ImportStmt, *js.ExportStmt:
		return true
	}
	return false
}

func startsStrict(list []js.IStmt) bool {
	for _, statement := range list {
		if _, isComment := statement.(*js.Comment); !isComment {
			_, isStrict := statement.(*js.DirectivePrologueStmt)
			return isStrict
		}
	}
	return false
}

func (p *printer) shebang() {
	size := 0
	if p.seesText("#!") {
		size = lineLength(p.source)
		p.copy(0, size)
		p.newline()
	}
	p.advance(size)
}

// needsCommonJS reports whether the file would throw if a page loaded it as a script.
func (p *printer) needsCommonJS() bool {
	return slices.ContainsFunc(p.hostUses, func(at int32) bool { return p.bindings[p.uses[at].binding].global })
}

// pinTopLevel is for a file that may be a page's script, whose outermost names are globals.
func (p *printer) pinTopLevel() {
	for i := range p.bindings {
		if b := &p.bindings[i]; b.depth == 0 {
			b.pinned = true
		}
	}
}

// hole writes a use of a name.
func (p *printer) hole(offset int, name int32) {
	p.begin(offset)
	p.code.Data = append(p.code.Data, hole)
	p.uses = append(p.uses, use{name, p.scope.depth})
}

// name passes a name in the source, and writes a use of it. With how, the use declares it.
func (p *printer) name(name []byte, how *manner) {
	if p.expect(name) {
		p.use(p.next, name, how)
		p.advance(len(name))
	}
}

func (p *printer) use(offset int, name []byte, how *manner) {
	// With escapes, two spellings could be one name.
	p.failed = p.failed || bytes.IndexByte(name, '\\') >= 0
	number := p.number(name)
	switch string(name) {
	case "eval":
		p.pinOpenScopes()
	case "require", "module", "exports":
		if p.guards == 0 {
			p.hostUses = append(p.hostUses, int32(len(p.uses)))
		}
	}
	if how != nil {
		p.declare(number, *how)
	}
	p.hole(offset, number)
}

// label passes a label, whose name is kept apart from the variables' by a mark.
func (p *printer) label(name []byte, declares bool) {
	if !p.expect(name) {
		return
	}
	var how *manner
	if declares {
		how = &manner{}
	}
	p.use(p.next, append([]byte{labelMark}, name...), how)
	p.advance(len(name))
}

const labelMark = ':'

// literalText copies a string, a number or another literal.
func (p *printer) literalText(token []byte) {
	if !p.oneQuote || token[0] != '\'' || bytes.ContainsAny(token, "\"\\") {
		p.literal(token)
	} else if p.expect(token) {
		p.write(p.next, `"`+string(token[1:len(token)-1])+`"`)
		p.advance(len(token))
	}
}
