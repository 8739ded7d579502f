// Package script reads one JavaScript file for what matters when it is loaded: its imports, its exports and its syntax.
package script

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	lexer "pkgdiff/internal/lex/js"
)

// Script is the facts of one file. It keeps no part of the file's text.
type Script struct {
	// Imports are those that surely run on load.
	Imports []Import
	// CommandImports are those that also run when the file is a command.
	CommandImports []Import
	// Paths are the files that the code names relative to itself, wherever it does so.
	Paths []Path
	// Members are the names that it reads from what require gave, each once.
	Members []Member
	Exports Exports
	// Features holds the first use of each piece of syntax that some Node lacks.
	Features []Use
	// ModuleSyntax is the first thing that only an ES module may have, and CommonJS the first that fails in one.
	ModuleSyntax, CommonJS Mention
	// Shims are the variables of CommonJS that it makes global.
	Shims []string
	// Hooks is true if it may change what require finds or can read.
	Hooks bool
	// Awaits is true if it has a top-level await.
	Awaits bool
	// Problem is set if the file was not read, and then nothing else is.
	Problem *Problem
}

// Import is an import, a re-export or a call of require.
type Import struct {
	Specifier string
	Line      int
	Required  bool
	// Names must be exported by the target.
	Names []string
	// Attributed is true if it has a with clause.
	Attributed bool
	// Replaced is true if the file has put another loader in the place of require.
	Replaced bool
}

// Member is a name that is read from a required module.
type Member struct {
	Specifier, Name string
	// Line is that of the require.
	Line int
}

// Path is a file's name, relative to the script's folder.
type Path struct {
	Name string
	Line int
	// Read is true if it is surely read on load.
	Read bool
}

// Exports is the names that a file gives to its importers.
type Exports struct {
	// Names maps to false for a name that is only ever set to undefined.
	Names map[string]bool
	// Stars are the specifiers whose names it passes on.
	Stars []string
	// Open is true if it may have names besides these.
	Open bool
}

// Mention is a word at a line. Its zero value means that there is none.
type Mention struct {
	Word string
	Line int
}

// Problem says why a file was not read.
type Problem struct {
	Message string
	Line    int
	// Invalid is true if the fault is the file's, and not a limit of the reader.
	Invalid bool
}

const (
	// MaxSize is the largest file that is parsed, since a tree takes some twenty times the memory of its text.
	MaxSize = 32 << 20
	// maxDepth bounds the recursion over a tree.
	maxDepth = 50_000
)

// file is a script while it is being read.
type file struct {
	*Script
	text string
	// buffer is what the parser's tokens point into.
	buffer   []byte
	newlines []int
	isModule bool
	// values holds what is known of variables.
	values map[*js.Var]value
	// imported maps each name that an import statement binds to the name that it had.
	imported map[string]string
}

// Read parses a file. Module says that Node takes it for an ES module whatever it holds.
func Read(text string, module bool) *Script {
	f := &file{Script: &Script{Exports: Exports{Names: map[string]bool{}}}, text: text, values: map[*js.Var]value{}}
	f.imported = map[string]string{}
	tree, problem := f.parse()
	if problem != nil {
		return &Script{Problem: problem}
	}
	f.declarations(tree)
	f.isModule = module || f.ModuleSyntax.Word != ""
	run := &runner{file: f, entered: map[*js.BlockStmt]bool{}}
	run.statements(tree.List)
	run.runAsCommand()
	whole := newSurvey(f)
	js.Walk(whole, tree)
	if run.tooDeep || whole.tooDeep {
		return &Script{Problem: &Problem{Message: fmt.Sprintf("it nests past the limit of %d", maxDepth), Line: 1}}
	}
	whole.finish()
	return f.Script
}

func (f *file) parse() (*js.AST, *Problem) {
	// The parser does not count the depth of a pattern, and would overflow the stack.
	if lexer.NestsDeeper(f.text, maxDepth) {
		return nil, &Problem{Message: fmt.Sprintf("it nests past the limit of %d", maxDepth), Line: 1}
	}
	// The spare byte lets the parser end the text in place.
	f.buffer = append(make([]byte, 0, len(f.text)+1), f.text...)
	if bytes.HasPrefix(f.buffer, []byte("#!")) {
		copy(f.buffer, "//")
	}
	problem := &Problem{}
	// CommonJS is the body of a function, so it may return.
	for _, options := range []js.Options{{}, {Inline: true}} {
		tree, err := js.Parse(parse.NewInputBytes(f.buffer), options)
		if err == nil {
			return tree, nil
		}
		fault := &parse.Error{Message: err.Error(), Line: 1}
		if errors.As(err, &fault); fault.Line > problem.Line {
			problem = &Problem{Message: fault.Message, Line: fault.Line}
		}
	}
	problem.Invalid = !strings.Contains(problem.Message, "too many nested") && !f.hasUnknownSyntax(problem.Line)
	return nil, problem
}

// hasUnknownSyntax reports whether a line has syntax that some Node reads and the parser does not.
func (f *file) hasUnknownSyntax(line int) (found bool) {
	lexer.Scan(f.text, func(tokens lexer.Tokens, i int) bool {
		if int(tokens[i].Line) == line {
			declares := tokens.Match(i, "using") && tokens.At(i+1).Kind == lexer.Name
			isPhase := tokens.Match(i, "import", "source") || tokens.Match(i, "import", "defer")
			isName := tokens.Match(i, "await") && slices.Contains([]string{"=", ")", ",", ";", "."}, tokens.At(i+1).Text)
			found = declares || isPhase || isName || tokens.Match(i, "assert", "{")
		}
		return !found && int(tokens[i].Line) <= line
	})
	return found
}

// lineOf finds the line of a token by its place in the buffer, since the tree has no positions.
func (f *file) lineOf(token []byte) int {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(token))) - uintptr(unsafe.Pointer(unsafe.SliceData(f.buffer)))
	if offset >= uintptr(len(f.text)) {
		return 1
	}
	if f.newlines == nil {
		f.newlines = []int{-1}
		for at := range len(f.text) {
			if f.text[at] == '\n' {
				f.newlines = append(f.newlines, at)
			}
		}
	}
	return sort.SearchInts(f.newlines, int(offset))
}

// lineOfMark finds the first token that starts a text, for what the tree keeps no token of. It gives 0 if there is none.
func (f *file) lineOfMark(mark string) int {
	line, next := 0, ""
	mark, next, _ = strings.Cut(mark, " ")
	lexer.Scan(f.text, func(tokens lexer.Tokens, i int) bool {
		token := tokens[i]
		matches := token.Text == mark || token.Kind == lexer.Punct && strings.HasPrefix(f.text[token.Offset:], mark)
		if matches = matches && (next == "" || tokens.Match(i+1, next)); matches {
			line = int(token.Line)
		}
		return !matches
	})
	return line
}

// unquote gives a string literal's content, or any other token as it is.
func unquote(token []byte) string {
	if len(token) < 2 || token[0] != '"' && token[0] != '\'' && token[0] != '`' {
		return string(token)
	}
	return lexer.Token{Kind: lexer.String, Text: string(token)}.Value()
}
