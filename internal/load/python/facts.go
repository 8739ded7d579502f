package python

import (
	"cmp"
	"strings"

	"pkgdiff/internal/lex/py"
)

// facts is all that is kept of a file. It depends on the text alone, and holds none of it.
type facts struct {
	imports []imported
	// uses are the dotted names, with imports spelled out, that are evaluated on load.
	uses []mention
	// unbound are the names that are evaluated on load, and that only a star can have brought.
	unbound []mention
	// fileNames are the strings that may name a file.
	fileNames []dataName
	needs     []need
	names     map[string]binding
	// stars are the modules of every star import that may run.
	stars []string
	// listed is __all__, if listing says that it is known.
	listed  map[string]bool
	listing listing
	// given holds the attributes and the modules that the file puts on others.
	given []string
	fault *py.SyntaxError
	// unread says why the file was not read, where that is no fault of its own.
	unread string
	// makesNames and makesModules are true when the file may have more of those than it shows.
	makesNames, makesModules bool
	// extendsSearch is true when the file adds a folder to sys.path.
	extendsSearch bool
	// sharesPath is true of a package that other distributions add to.
	sharesPath bool
	// refuses is true when the file may raise an error on purpose, as one that wraps an optional package does.
	refuses bool
}

// place is a line, and the versions on which it surely runs on load. That is none if it is guarded or lazy.
type place struct {
	line int32
	runs pythons
}

// imported is `import module`, or `from module import name`.
type imported struct {
	place
	module, name string
	// wasTried is true if the file has already tried the same package, and so deals with its absence.
	wasTried bool
	// isLazy is true in a function.
	isLazy bool
	// fallback is set if the import stands in for one that failed.
	fallback *fallback
}

// fallback is the import that a try makes, with the versions on which that surely runs.
type fallback struct {
	tried string
	runs  pythons
}

type mention struct {
	place
	name string
}

type dataName struct {
	mention
	// isRead is true where the same statement finds the file in the package and reads it.
	isRead bool
	// owner is the package that the statement looks in, if it names one.
	owner string
}

// need is syntax, or an expression, that older versions refuse.
type need struct {
	place
	what string
	has  pythons
}

type binding struct {
	line int32
	// isImport is true of a plain import, and isSibling if that is `from . import name`.
	isImport, isSibling bool
}

type listing uint8

const (
	unlisted listing = iota
	listedExactly
	listedSomehow
)

// reader gathers the facts of one file.
type reader struct {
	*facts
	// aliases gives what each imported name stands for, or "" once it may be something else.
	aliases map[string]string
	// flags holds the names of tests, such as PY38 = sys.version_info >= (3, 8).
	flags map[string]outcome
	// members holds the names that class bodies bind, tried the packages imported under a guard, and seen what is noted already.
	members, tried map[string]bool
	seen           map[mention]bool
	evaluated      map[string]evaluation
	// values holds the value of each name that is assigned once.
	values map[string]py.Tokens
	hook   *py.Statement
	// lazyAnnotations is true under `from __future__ import annotations`.
	lazyAnnotations bool
}

func readFacts(source py.Source) *facts {
	r := &reader{
		facts: &facts{names: map[string]binding{}}, aliases: map[string]string{}, flags: map[string]outcome{},
		members: map[string]bool{}, tried: map[string]bool{}, seen: map[mention]bool{}, values: map[string]py.Tokens{},
		evaluated: map[string]evaluation{},
	}
	r.block(source.Statements, context{runs: everyPython})
	r.scan(source.Statements, false)
	r.readHook()
	r.dropBound()
	if fault := cmp.Or(source.Fault, r.fault); fault != nil {
		r.fault = &py.SyntaxError{Line: fault.Line, Message: strings.Clone(fault.Message)}
		r.makesNames = true
		if isTooDeep(source.Lines, r.fault) {
			r.fault, r.unread = nil, "its blocks nest too deeply"
		}
	}
	return r.facts
}

func isTooDeep(lines []py.Line, fault *py.SyntaxError) bool {
	for _, line := range lines {
		if line.Tokens[0].Line == fault.Line && line.Indent > py.MaxDepth {
			return true
		}
	}
	return false
}

// dropBound keeps the unbound names that no later statement, and no function, binds either.
func (r *reader) dropBound() {
	var left []mention
	for _, one := range r.unbound {
		if _, isBound := r.names[one.name]; !isBound && !r.members[one.name] {
			left = append(left, one)
		}
	}
	r.unbound = left
}

// note adds a name to a list, once for each set of versions. The kind keeps the lists apart.
func (r *reader) note(list *[]mention, kind int32, name string, at place) {
	if key := (mention{place{kind, at.runs}, name}); !r.seen[key] {
		r.seen[key] = true
		*list = append(*list, mention{at, strings.Clone(name)})
	}
}

func (r *reader) need(minor int, what string, at place) {
	if key := (mention{place{0, at.runs}, what}); at.runs != 0 && !r.seen[key] {
		r.seen[key] = true
		r.needs = append(r.needs, need{at, strings.Clone(what), since(minor)})
	}
}
