package python

import (
	"cmp"
	"slices"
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
	children        []*module
	root            *surface.Symbol

	*scope
	fault *py.SyntaxError
	err   error
	stars []*definition
	// allStatements are what follows `__all__` in each statement that starts with it.
	allStatements []py.Tokens
	lazyBody      []statement
	// dynamic marks a module that makes names in a way that cannot be followed.
	dynamic bool
	// mentions counts each word in a package's file, to tell a re-export from an import for its own use.
	mentions map[string]int

	// loaded is true once the surface depends on the module.
	loaded bool
	// searched is the number of the last search through stars that came by.
	searched int
	listing  listingState
	// starred is the names that `import *` gives.
	starred []string
	exports map[string]int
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

var tokenBuffers = sync.Pool{New: func() any { return new(py.Tokens) }}

// parse reads the module once.
func (m *module) parse() {
	if m.scope != nil {
		return
	}
	m.scope = &scope{module: m, byName: map[string]*definition{}}
	if m.file == nil || m.compiled {
		return
	}
	var data []byte
	data, m.err = m.file.Bytes()
	storage := tokenBuffers.Get().(*py.Tokens)
	defer func() {
		// Definitions copy their tokens. Only a lazy body keeps the file's own.
		if m.lazyBody == nil {
			tokenBuffers.Put(storage)
		}
	}()
	lexed, fault := py.LexInto(storage, textfile.Decode(data))
	p := &blockParser{lines: lexed.Lines}
	m.collect(p.block(0, 0), false)
	m.fault = cmp.Or(fault, p.fault, m.fault)
	if m.isPackage {
		m.mentions = map[string]int{}
		for _, line := range lexed.Lines {
			for _, token := range line.Tokens {
				if d := m.byName[token.Text]; d != nil && d.kind == imported && line.Tokens[0].Text != "from" {
					m.mentions[d.name]++
				}
			}
		}
	}
}

// absolute resolves the leading dots of an import.
func (m *module) absolute(name string) string {
	rest := strings.TrimLeft(name, ".")
	up := len(name) - len(rest)
	if up == 0 {
		return name
	}
	if m.isPackage {
		up--
	}
	parts := strings.Split(m.name, ".")
	return strings.Trim(strings.Join(parts[:max(len(parts)-up, 0)], ".")+"."+rest, ".")
}

func within(name, pkg string) bool { return name == pkg || strings.HasPrefix(name, pkg+".") }

func isPrivate(name string) bool { return strings.HasPrefix(name, "_") }

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// public leaves out private modules and the package's own tests.
func (m *module) public() bool {
	parts := strings.Split(m.name, ".")
	return parts[0] != "test" && !slices.ContainsFunc(parts, isPrivate) &&
		!slices.ContainsFunc(parts, func(part string) bool { return part == "tests" || part == "conftest" })
}

// deep marks modules that a package's own naming says are not for its users.
func (m *module) deep() bool {
	return slices.ContainsFunc(strings.Split(m.name, ".")[1:], func(part string) bool {
		return slices.Contains([]string{"internal", "internals", "vendor", "vendored", "third_party"}, part)
	})
}

func isIdentifier(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool {
		return r < 0x80 && r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
	})
}
