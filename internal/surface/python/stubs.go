package python

import (
	"cmp"

	"pkgdiff/internal/surface"
)

// A stub says what a module's names are like, and the source beside it says which of them exist.
// The two are written apart, so either may lag the other.

// mergeSource reads the source beside a stub, and completes the stub from it.
func (m *module) mergeSource() {
	source := &module{name: m.name, file: m.sourceFile, isPackage: m.isPackage, behindStub: true, inProgram: m.inProgram, piece: m.piece, parsed: m.parsed}
	source.parse()
	m.err = cmp.Or(m.err, source.err)
	if source.fault != nil {
		return
	}
	m.source = source
	m.documentation = max(m.documentation, source.documentation)
	m.importedPaths = append(m.importedPaths, source.importedPaths...)
	showsAll := len(source.stars) == 0 && !source.dynamic && source.byName[hookName] == nil
	for name, declared := range m.byName {
		written := source.byName[name]
		if written == nil {
			declared.stubOnly = showsAll
			continue
		}
		declared.documentation = max(declared.documentation, written.documentation)
		declared.used = declared.used || written.used
		if declared.kind != imported {
			// What the source alone declares then refers to the stub's classes, and not to second copies.
			source.byName[name] = declared
		}
	}
	for _, name := range source.order {
		d := source.byName[name]
		if d == nil || m.byName[name] != nil {
			continue
		}
		isCode := (d.kind == function || d.kind == class) && !isPrivate(name)
		if name == hookName || isCode && len(source.allStatements) == 0 {
			m.byName[name], m.order = d, append(m.order, name)
		}
	}
}

// addFromSource adds the names that the source lists and the stub leaves out.
func (l *lister) addFromSource() {
	for _, name := range l.listed {
		if _, declared := l.exports[name]; declared {
			continue
		}
		d := l.source.byName[name]
		if d == nil {
			d = l.throughStars(l.source, name)
		}
		if d != nil {
			l.add(name, l.exportable(d), surface.Public)
		}
	}
}
