package python

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	pyload "pkgdiff/internal/load/python"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// installedFolder starts the paths of installed files. No folder of this name is read as the user's.
const installedFolder = "site-packages/"

// project is a user's own code while it is read for one side of an upgrade.
// One extractor holds the user's modules and those of every distribution that they lead to.
type project struct {
	*extractor
	program *code.Program
	distributions
	ownModules
	// standard holds the top-level modules that are never looked for, and functions the standard ones that have types.
	standard  map[string]bool
	functions map[string]*surface.Type
	// definitions finds what a symbol was made of.
	definitions map[*surface.Symbol]*definition
	held        map[*module]bool
}

// ReadProgram reads a user's Python, and binds it to the installed distributions.
func ReadProgram(sources *code.Project, installed code.Installed) (*code.Program, error) {
	p := &project{
		extractor: newExtractor(surface.NewBudget(&archive.Tree{})), standard: pyload.StandardModules(),
		distributions: newDistributions(installed), ownModules: newOwnModules(sources),
		definitions: map[*surface.Symbol]*definition{}, held: map[*module]bool{},
	}
	// What this one offers means the same as typing's own names.
	p.standard["typing_extensions"] = true
	p.project, p.readme = p, &readme{}
	p.program = &code.Program{Language: p.language, Folder: installedFolder, Unread: map[string]error{}}
	p.declareStandard()
	p.addSources(sources.Sources)
	named := slices.Clone(p.files)
	parallel.Do(len(named), func(i int) { named[i].parse() })
	p.prefetch(named)
	for _, m := range named {
		p.noteImports(m)
	}
	noteFixtures(named)
	// Reading one file may lead to another, outside the named folders.
	for i := 0; i < len(p.files) && p.budget.Err() == nil; i++ {
		if i >= len(named) {
			p.noteImports(p.files[i])
		}
		p.readCode(p.files[i])
	}
	p.complete(nil)
	p.noteUnread()
	return p.program, p.budget.Err()
}

// noteImports opens what a file imports, and lists the other files and the packages among that.
func (p *project) noteImports(m *module) {
	m.parse()
	seen := map[*module]bool{nil: true, m: true}
	for _, name := range m.importedPaths {
		found, _ := p.nearest(p.locate(m, name))
		switch {
		case seen[found]:
		case found.own != nil:
			m.own.Imports = append(m.own.Imports, found.own.File)
		default:
			m.own.addPackage(p.program.PackageOf(found.root.File))
			if found.sourceFile != nil {
				m.own.addPackage(p.program.PackageOf(found.sourceFile.Path))
			}
		}
		seen[found] = true
		for _, unread := range p.unreadFor[topOf(name)] {
			m.own.addPackage(unread)
		}
	}
}

// noteFixtures has each test import the conftest.py files above it, whose values a test runner passes to it.
func noteFixtures(files []*module) {
	byFolder := map[string]*code.File{}
	for _, m := range files {
		if folder, name := path.Split(m.own.Path); name == "conftest.py" {
			byFolder[path.Clean(folder)] = m.own.File
		}
	}
	for _, m := range files {
		name := path.Base(m.own.Path)
		if !strings.HasPrefix(name, "test_") && !strings.HasSuffix(name, "_test.py") {
			continue
		}
		for inner := m.own.Path; path.Dir(inner) != inner; inner = path.Dir(inner) {
			if fixtures := byFolder[path.Dir(inner)]; fixtures != nil {
				m.own.Imports = append(m.own.Imports, fixtures)
			}
		}
	}
}

// noteUnread names the distributions with a module that was wanted and could not be read.
func (p *project) noteUnread() {
	for _, m := range p.modules {
		if m.err != nil {
			p.program.Unread[p.program.PackageOf(m.file.Path)] = m.err
		}
	}
}

func topOf(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

// isStandard reports whether a name that leads out of the program's modules is the platform's own.
func (p *project) isStandard(name string) bool {
	return p.standard[topOf(name)] || !strings.Contains(name, ".") && !p.searched[name]
}

// find gives the module of a whole name, or nil.
func (p *project) find(name string) *module {
	if isOwn(name) {
		return p.findOwn(name)
	}
	return p.findInstalled(name)
}

// nearest gives the module of a name or else the nearest one above it, and says how many parts that has.
func (p *project) nearest(name string) (_ *module, parts int) {
	for {
		if m := p.find(name); m != nil {
			return m, strings.Count(name, ".") + 1
		}
		at := strings.LastIndexByte(name, '.')
		if at < 0 {
			return nil, 0
		}
		name = name[:at]
	}
}

// imported gives the module that an import binds or takes a name from, or nil.
func (p *project) imported(d *definition) *module {
	if m := d.owner.module; m.own != nil && !isOwn(d.from) {
		// The whole path says whose module it is, where the user and a distribution share a namespace.
		return p.find(strings.TrimSuffix(p.locate(m, d.path), d.path) + d.from)
	}
	return p.find(d.from)
}

// absent is what an import leads to when its module is not found.
func (p *project) absent(d *definition) target {
	return target{external: shownName(d.from), missing: p.lacks(d.owner.module, d.from)}
}

// lacks reports whether a module that was not found is certainly not there.
func (p *project) lacks(importer *module, name string) bool {
	if p.standard[topOf(name)] || len(p.unreadFor[topOf(name)]) > 0 {
		return false
	}
	above, _ := p.nearest(name)
	if above == nil {
		// A distribution may need another that the project does not list.
		return importer.own != nil
	}
	p.load(above)
	return !above.dynamic && !above.compiled && (importer.own != nil || above.file != nil)
}

// undeclared finds a name that a module does not itself define: its stars or its hook may give it.
func (p *project) undeclared(m *module, name string) target {
	unknown := target{external: m.root.Name + "." + name}
	if p.list(m); m.listing != listed {
		return unknown
	}
	at, found := m.exports[name]
	if !found {
		mayHave := m.root.Has(surface.Computed) || m.root.Has(surface.Open) && !m.refusesAll || m.servesAny || m.err != nil
		unknown.missing = !mayHave && len(p.unreadFor[topOf(m.name)]) == 0
		return unknown
	}
	switch symbol := m.root.Exports[at].Symbol; {
	case p.definitions[symbol] != nil:
		return target{definition: p.definitions[symbol]}
	case p.moduleOf[symbol] != nil:
		return target{symbol: symbol}
	case symbol.Default != "":
		return target{external: symbol.Default}
	}
	unknown.missing = p.isStandIn(m, name)
	return unknown
}

// isStandIn reports whether a star brings a name that its module makes as it runs, and tells checkers that it does not have.
// That is how a package keeps a name which is gone, to say so when it is used.
func (p *project) isStandIn(m *module, name string) bool {
	return slices.ContainsFunc(m.stars, func(star *definition) bool {
		source := p.sourceOf(star)
		if source == nil || len(source.allStatements) < 2 || !slices.Contains(source.listed, name) {
			return false
		}
		// What a checker sees is read last.
		_, value := split(source.allStatements[len(source.allStatements)-1], "=")
		return len(value) == 2 && value[0].Nesting() > 0
	})
}

// hold lists the names of a module that is taken as a value, and those of the modules within it.
func (p *project) hold(m *module) {
	if p.held[m] {
		return
	}
	p.held[m] = true
	p.list(m)
	for _, export := range m.root.Exports {
		if inner := p.moduleOf[export.Symbol]; inner != nil && inner.parent == m && inner.own == nil && inner.public() {
			p.hold(inner)
		}
	}
}
