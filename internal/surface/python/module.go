package python

import (
	"cmp"
	"strings"
	"sync"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/textfile"
)

// module is one importable file, or a folder that only holds others.
type module struct {
	name            string
	file            *archive.File
	isPackage, stub bool
	compiled        bool
	parent          *module
	children        []*module
	root            *surface.Symbol
	// sourceFile is the source beside a stub. behindStub marks the module that is read from it.
	sourceFile *archive.File
	behindStub bool
	// inProgram marks a module that is read for a user's program, and own is set for one of the user's.
	inProgram bool
	own       *ownFile
	// piece is the number of the piece that holds it.
	piece int
	// parsed, if set, is shown each file that is parsed for it.
	parsed func(*archive.File, py.Source)
	// parsing lets a module be parsed ahead of its turn.
	parsing sync.Mutex

	standing
	content
}

// standing is what other modules need to know of one, and so outlives its content.
type standing struct {
	// internal marks a module that is not for users, and curated one at or below a package that gathers names for them.
	internal, curated bool
	// offersNothing is about its own names, and unoffered about the modules below it too.
	offersNothing, unoffered bool
	// buildsClasses marks a module whose functions make classes or members under computed names.
	buildsClasses bool
	// wasLoaded and wasListed say what its own piece needed of it.
	wasLoaded, wasListed bool
}

// content is what reading a module gives.
type content struct {
	*scope
	text  string
	fault *py.SyntaxError
	err   error
	stars []*definition
	// allStatements are what follows `__all__` in each statement that starts with it.
	allStatements []py.Tokens
	// source is the module that is read from the source beside a stub.
	source *module
	// dynamic marks a module that makes names in a way that cannot be followed.
	dynamic bool
	// servesAny marks a module whose hook may give a value for any name, and refusesAll one that is open only by a hook that gives none.
	servesAny, refusesAll bool
	// generated marks a file that says a tool wrote it.
	generated     bool
	documentation documentation
	// importedPaths are the dotted names of all that the module imports, in its functions too.
	importedPaths []string

	// loaded is true once the surface depends on the module.
	loaded bool
	// searched is the number of the last search through stars that came by.
	searched int
	// starIndex holds the names that the stars bring, if there are many.
	starIndex map[string]*definition
	listing   listingState
	// listed is __all__, and strict is true if that says exactly what is public.
	listed []string
	strict bool
	// starred is the names that `import *` gives.
	starred []string
	exports map[string]int
	// types holds its annotations by their spelling.
	types map[string]*surface.Type
}

type listingState uint8

const (
	notListed listingState = iota
	beingListed
	listed
)

func (m *module) place(token py.Token) surface.Place {
	return surface.Place{File: m.file.Path, Line: token.Line, Offset: token.Offset}
}

func (m *module) fail(fault *py.SyntaxError) { m.fault = cmp.Or(m.fault, fault) }

var storages = sync.Pool{New: func() any { return new(py.Storage) }}

// parse reads the module once.
func (m *module) parse() {
	m.parsing.Lock()
	defer m.parsing.Unlock()
	if m.scope != nil {
		return
	}
	m.scope = &scope{module: m, byName: map[string]*definition{}}
	if m.file == nil || m.compiled {
		return
	}
	if m.own != nil {
		m.own.statements = m.read(new(py.Storage))
		return
	}
	var data []byte
	data, m.err = m.file.Bytes()
	storage := storages.Get().(*py.Storage)
	// Definitions copy their tokens, so the storage can be used again.
	defer storages.Put(storage)
	m.text = textfile.Decode(data)
	m.read(storage)
}

// read binds what the module's text defines.
func (m *module) read(storage *py.Storage) []py.Statement {
	source := storage.Read(m.text)
	if m.parsed != nil && m.err == nil {
		m.parsed(m.file, source)
	}
	m.generated, m.documentation = saysGenerated(m.text, source.Lines), docstringOf(source.Statements)
	m.collect(source.Statements, false)
	m.fault = cmp.Or(source.Fault, m.fault)
	m.noteMentions(source.Lines)
	switch {
	case m.stub && m.sourceFile != nil:
		m.mergeSource()
	case !m.stub && !m.behindStub:
		m.readDescriptor()
	}
	return source.Statements
}

// absolute resolves the leading dots of an import.
func (m *module) absolute(name string) string { return py.Absolute(m.name, m.isPackage, name) }

func within(name, pkg string) bool { return name == pkg || strings.HasPrefix(name, pkg+".") }

func isPrivate(name string) bool { return strings.HasPrefix(name, "_") }

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

func (m *module) noteNeeds() {
	m.wasLoaded, m.wasListed = m.wasLoaded || m.loaded, m.wasListed || m.listing == listed
}

// unload frees a module's content. It can be read again.
func (m *module) unload() {
	m.noteNeeds()
	m.content = content{}
	m.root.Exports, m.root.Flags = nil, 0
}
