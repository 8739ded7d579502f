package typescript

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// project is a user's own code while it is read for one side of an upgrade.
type project struct {
	*locator
	installed code.Installed
	program   *code.Program
	files     []*file
	byPath    map[string]*file
	// root holds what all the files declare globally, and owners has an extractor for each package.json.
	root   *extractor
	owners map[string]*extractor
	// packages are those whose global names and ambient modules the code sees.
	packages []*extractor
	// untyped holds a scope for each module that has only code.
	untyped map[*surface.Symbol]*scope
	globals *scope
	// shared merges the global names of the packages and of the user's files, and declarers lists the packages that have each.
	shared    *scope
	declarers map[string][]string
	// tags remembers the type of the page's tags, by the module that is asked for it.
	tags map[string]*surface.Type
}

// ReadProgram reads a user's JavaScript and TypeScript, and binds it to the installed packages.
func ReadProgram(sources *code.Project, installed code.Installed) (*code.Program, error) {
	p := &project{
		locator: newLocator(sources), installed: installed, root: newExtractor(&archive.Tree{}, nil, ""),
		program: &code.Program{Folder: modulesFolder, Unread: map[string]error{}, Undeclared: map[*surface.Symbol]surface.Place{}, Missing: map[string]surface.Place{}},
		byPath:  map[string]*file{}, owners: map[string]*extractor{}, untyped: map[*surface.Symbol]*scope{},
		tags: map[string]*surface.Type{},
	}
	b := newBinder(surface.NewBudget(&archive.Tree{}), surface.Dependencies{Resolver: installed.Resolver})
	b.project, b.missing = p, func(link) {}
	if installed.Resolver != nil {
		b.resolver.Resolver = surface.ResolverFunc(b.openForPackage)
	}
	b.resolver.begin()
	p.program.Dialect, p.globals = dialect()
	p.load(sources.Sources, b.budget)
	p.program.Language = programLanguage(p.files)
	p.prefetch()
	b.bindProgram()
	p.noteNeeds(b.resolver)
	p.noteGlobalNeeds()
	return p.program, b.budget.Err()
}

// load parses the sources, and then the user's other files that they import.
func (p *project) load(sources []code.Source, budget *surface.Budget) {
	for outside := false; len(sources) > 0; outside = true {
		wave := make([]*file, len(sources))
		for i, s := range sources {
			budget.Allow(int64(len(s.Text)))
			wave[i] = p.add(s.Path, outside)
		}
		parallel.Do(len(wave), func(i int) { wave[i].parseSource(sources[i].Text) })
		sources = nil
		queued := map[string]bool{}
		for _, f := range wave {
			for _, specifier := range slices.Concat(f.imports, f.references) {
				name := p.locate(f.path, specifier)
				if name != "" && p.byPath[name] == nil && !queued[name] {
					text, _ := p.Read(name)
					sources, queued[name] = append(sources, code.Source{Path: name, Text: text}), true
				}
			}
		}
	}
	for _, f := range p.files {
		f.resolved = map[string]*file{}
		for _, specifier := range f.imports {
			if other := p.byPath[p.locate(f.path, specifier)]; other != nil && f.resolved[specifier] == nil {
				f.resolved[specifier], f.source.Imports = other, append(f.source.Imports, other.source.File)
			}
		}
	}
}

func (p *project) add(name string, outside bool) *file {
	folder, manifest := p.manifestOf(path.Dir(name))
	if p.owners[folder] == nil {
		x := newExtractor(&archive.Tree{}, manifest, "")
		x.global, x.ambient, x.direct = p.root.global, p.root.ambient, p.installed.Direct
		p.owners[folder] = x
	}
	f := &file{owner: p.owners[folder], name: name, path: name, source: &source{File: &code.File{Path: name, Outside: outside}}}
	f.source.requires = p.compilesToRequire(name, manifest)
	told := p.settingsOf(path.Dir(name))
	f.source.Settings = told.file
	if strings.Contains(path.Ext(name), "ts") {
		f.source.IsChecked = true
		f.source.NeedsTypes, f.source.IgnoresNothing = told.isStrictIn("noImplicitAny"), !told.isStrictIn("strictNullChecks")
	}
	p.files, p.byPath[name], p.program.Files = append(p.files, f), f, append(p.program.Files, f.source.File)
	return f
}

func (f *file) parseSource(text string) {
	extension := path.Ext(f.path)
	f.source.isScript, f.source.hasMarkup = isScript(f.path), isScript(f.path) || extension == ".tsx"
	f.source.types = namedTypes(text)
	var mentions []*code.Node
	isComponent := slices.Contains(componentExtensions, extension)
	if isComponent {
		text, mentions, f.source.hasMarkup = splitComponent(text)
	}
	f.parse(text)
	f.source.Body = append(f.source.Body, mentions...)
	// What a file of code declares is seldom meant for the others, even if it imports nothing.
	f.isModule = f.isModule || !isDeclarationFile(f.path)
	f.source.Ambient = !f.isModule || len(f.ambient) > 0
	if isComponent {
		f.scope.symbol.Flags |= surface.Open
	}
	if len(f.faults) > 0 {
		f.source.Fault, f.source.FaultLine = f.faults[0].message, f.faults[0].line
	}
}

// openForPackage gives a package the project's own copy of a peer, whatever its range, and of declarations that it gives no range for.
func (b *binder) openForPackage(name, wanted string) (*surface.Package, error) {
	isShared := wanted == "*" && strings.HasPrefix(name, "@types/")
	for _, x := range b.resolver.chosen {
		isShared = isShared || x.manifest.Get("peerDependencies", name).Text() == wanted
	}
	if isShared {
		if own, err := b.project.installed.Direct.Open(name, wanted); err == nil {
			return own, nil
		}
	}
	return b.project.installed.Resolver.Open(name, wanted)
}

// prefetch opens the imported packages side by side, since the binder asks for one at a time.
func (p *project) prefetch() {
	type request struct{ name, wanted string }
	var all []request
	seen := map[request]bool{}
	for _, f := range p.files {
		for _, specifier := range f.imports {
			name, _ := splitSpecifier(specifier)
			wanted := cmp.Or(f.owner.manifest.Get("dependencies", name), f.owner.manifest.Get("devDependencies", name)).Text()
			if r := (request{name, wanted}); name != "" && f.resolved[specifier] == nil && !seen[r] {
				all, seen[r] = append(all, r), true
			}
		}
	}
	for _, name := range p.automaticTypes() {
		all = append(all, request{name: name})
	}
	const downloads = 4
	_ = parallel.Limit(downloads, len(all), func(i int) error {
		_, _ = p.installed.Direct.Open(all[i].name, all[i].wanted)
		return nil
	})
}

// programModule finds a module that a user's file imports, and that is none of the user's files.
func (b *binder) programModule(from *file, specifier string, declared *scope) target {
	p, unknown := b.project, target{external: strings.TrimPrefix(specifier, "node:")}
	name, subpath := splitSpecifier(specifier)
	if foreign, _ := b.foreignModule(from, specifier); foreign != nil {
		p.see(foreign.file.owner)
		return b.rootOf(foreign)
	}
	if name != "" && p.shared == nil {
		// Declarations that are no module are global.
		b.openTypes(specifier)
	}
	if declared != nil {
		return b.rootOf(declared)
	}
	for _, x := range p.packages {
		if ambient := x.ambient[specifier]; ambient != nil && !ambient.file.isModule {
			from.source.use(x.ownName)
			return b.rootOf(ambient)
		}
	}
	if name == "" {
		return unknown
	}
	found := b.resolver.install(from.owner, name, "")
	if found.err != nil {
		if unknown.missing = errors.Is(found.err, code.ErrNotInstalled); !unknown.missing {
			p.program.Unread[name] = found.err
		}
		return unknown
	}
	root, err := b.readScript(found, subpath)
	if unknown.missing = err != nil; unknown.missing {
		return unknown
	}
	return target{symbol: b.untypedModule(root, from).symbol}
}

// untypedModule gives a scope to the names that a module's code exports. The module itself may be any value.
func (b *binder) untypedModule(root *surface.Symbol, from *file) *scope {
	if b.project.untyped[root] == nil {
		s := newScope(nil, &file{owner: from.owner, path: root.File}, root)
		for _, export := range root.Exports {
			s.locals[export.Name] = export.Symbol
			s.export(export.Name, link{path: export.Name})
			if strings.HasPrefix(export.Name, "* from ") {
				root.Flags |= surface.Open
			}
		}
		root.Value, b.scopes[root], b.project.untyped[root] = &surface.Type{}, s, s
	}
	return b.project.untyped[root]
}

func (s *source) use(name string) {
	if !slices.Contains(s.Packages, name) {
		s.Packages = append(s.Packages, name)
	}
}

func (p *project) noteNeeds(r *resolver) {
	p.program.Needs = map[string][]string{}
	for _, x := range slices.Concat(slices.Collect(maps.Values(r.chosen)), slices.Collect(maps.Values(p.owners))) {
		for name, found := range x.installed {
			if x.direct == nil {
				p.program.Needs[x.ownName] = append(p.program.Needs[x.ownName], name)
			}
			if found.release != nil && found.release.Name != name {
				p.program.Needs[name] = append(p.program.Needs[name], found.release.Name)
			}
		}
		// A package that adds to another's module changes what that one gives.
		for specifier := range x.ambient {
			if name, _ := splitSpecifier(specifier); name != "" && x.direct == nil {
				p.program.Needs[name] = append(p.program.Needs[name], x.ownName)
			}
		}
	}
}

func (p *project) see(x *extractor) {
	if !slices.Contains(p.packages, x) {
		p.packages = append(p.packages, x)
	}
}

// lacks reports whether a package and its declarations are certainly not installed, which only a lockfile can say.
func (p *project) lacks(name string) bool {
	names := p.installed.Names
	return len(names) > 1 && !slices.Contains(names, name) && !slices.Contains(names, TypesPackage(name))
}
