// Package typescript extracts an npm package's surface: from its declarations, or else from the names that its code exports.
package typescript

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// GlobalModule holds what a package declares globally.
const GlobalModule = "globalThis"

// extractor reads one package: the compared one, or a dependency.
type extractor struct {
	*layout
	// ownName is how the package imports itself.
	ownName string
	files   map[string]*file
	// global and ambient hold what its files declare globally, and with `declare module "x"`.
	global  *scope
	ambient map[string]*scope
	// installed holds the packages that it has asked for, and bundled those in its own node_modules.
	installed map[string]*installed
	bundled   map[string]*extractor

	// These are for the compared package. public is the files that an advertised entry point leads to, in the order found.
	public    []*file
	problems  []report.Finding
	faulty    map[string]bool
	outlining outlining

	// These are for a dependency. prefix starts the shown path of its files, and depth counts the packages that led to it.
	prefix    string
	depth     int
	release   *surface.Package
	bundledIn *extractor
	// direct is set for a folder of the user's own code, and opens the packages that it imports.
	direct surface.Resolver
	// broken says why its files cannot be read.
	broken error
}

func newExtractor(tree *archive.Tree, root *jsontree.Node, name string) *extractor {
	x := &extractor{
		layout: newLayout(tree, root, currentCompiler), ownName: name, files: map[string]*file{}, ambient: map[string]*scope{},
		installed: map[string]*installed{}, bundled: map[string]*extractor{}, faulty: map[string]bool{},
	}
	x.global = newScope(nil, &file{owner: x}, &surface.Symbol{Name: GlobalModule, Kind: surface.Namespace})
	return x
}

// Extract reads a package, and what its surface leads to in its dependencies. Its modules are named as if it were called name.
func Extract(tree *archive.Tree, m *manifest.Manifest, name string, dependencies surface.Dependencies) (*surface.Surface, error) {
	s, err := extract(tree, m, name, dependencies)
	if err != nil && s != nil && len(s.Dependencies) > 0 {
		// The limit that was passed may be a dependency's doing, which must not stop the comparison.
		return extract(tree, m, name, surface.Dependencies{Skipped: map[string]error{everyModule: errTooLarge}})
	}
	return s, err
}

func extract(tree *archive.Tree, m *manifest.Manifest, name string, dependencies surface.Dependencies) (*surface.Surface, error) {
	// A manifest that cannot be read is reported with the manifest's changes.
	root, _ := jsontree.Parse(m.Text)
	x, budget := newExtractor(tree, root, m.Name), surface.NewBudget(tree)
	entries := x.entries(budget)
	if x.outlining.lends = dependencies.Lend != nil; dependencies.Borrow != nil {
		x.outlining.borrowed, _ = dependencies.Borrow().(lentFiles)
	}
	var err error
	if x.public, err = x.load(typesOfEntries(entries, false)); err != nil {
		return nil, err
	}
	deep, err := x.load(typesOfEntries(entries, true))
	if err != nil {
		return nil, err
	}
	isOutlined := x.outlining.lends || x.outlining.borrowed != nil
	if x.outlining = (outlining{}); dependencies.Lend != nil {
		dependencies.Lend(lend(x.files))
	}
	// The binder lasts as long as the surface, and must not hold on to what was lent.
	dependencies.Outlines = surface.Outlines{}
	b := newBinder(budget, dependencies)
	x.bind(b, deep)
	s := &surface.Surface{Language: language(), Version: m.Version, VariantFor: x.variantFinder(entries, importName(name))}
	s.Outlined = isOutlined
	if x.exportMap.Node == nil {
		s.Runs = func(module string) bool { return x.codeFor("."+strings.TrimPrefix(module, importName(name))) != "" }
	}
	s.Modules = x.modules(b, entries, importName(name))
	b.bindReached()
	for i, f := range slices.Concat(x.public, deep) {
		if len(f.faults) > 0 {
			x.unreadable(f.path, f.faults[0].line, f.faults[0].message, i >= len(x.public))
		}
	}
	b.unread.findReexported(s.Modules)
	x.noteFaults(b.known)
	s.Problems, s.Dependencies = slices.Concat(x.problems, b.unread.findings(m)), maps.Clone(b.resolver.outcomes)
	return s, budget.Err()
}

func typesOfEntries(entries []entry, deep bool) (names []string) {
	for _, e := range entries {
		if e.deep == deep {
			names = append(names, e.types)
		}
	}
	return names
}

func (x *extractor) variantFinder(entries []entry, name string) func(module, user string) string {
	byModule := map[string][]entry{}
	for _, e := range entries {
		if x.listsExports() {
			byModule[name+e.subpath[1:]] = append(byModule[name+e.subpath[1:]], e)
		}
	}
	return func(module, user string) string {
		if usual, isLater := strings.CutPrefix(user, laterVariant); isLater {
			return usual
		}
		return x.variantFor(byModule[module], user)
	}
}

// importName is the name that users write: @types/a__b describes @a/b.
func importName(name string) string {
	described, isTypes := strings.CutPrefix(name, "@types/")
	if isTypes && strings.Contains(described, "__") {
		return "@" + strings.Replace(described, "__", "/", 1)
	}
	return cmp.Or(described, "package")
}

func (x *extractor) unreadable(file string, line int32, message string, deep bool) {
	finding := rule.Unreadable.At(file, int(line), file, message)
	if deep {
		finding = rule.NotInspected.At(file, int(line), file, "an unlisted file cannot be read: "+message)
	}
	if !x.faulty[file] {
		x.problems, x.faulty[file] = append(x.problems, finding), true
	}
}

// load parses some files, and all that those import, a wave at a time.
func (x *extractor) load(names []string) (loaded []*file, err error) {
	var wave []*file
	want := func(name string) *file {
		if name != "" && x.files[name] == nil {
			x.files[name] = &file{owner: x, name: name, path: x.prefix + name}
			wave = append(wave, x.files[name])
		}
		return x.files[name]
	}
	for _, name := range names {
		want(name)
	}
	for len(wave) > 0 {
		current, targets := wave, make([]map[string]string, len(wave))
		wave, loaded = nil, append(loaded, current...)
		err := parallel.Each(len(current), func(i int) error {
			f := current[i]
			text, err := x.outlining.read(f, x.tree.Find(f.name))
			f.parse(text)
			targets[i] = map[string]string{}
			for _, specifier := range slices.Concat(f.imports, f.references) {
				if _, known := targets[i][specifier]; !known {
					targets[i][specifier] = x.locate(f, specifier)
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for i, f := range current {
			f.resolved = make(map[string]*file, len(targets[i]))
			for _, specifier := range slices.Concat(f.references, f.imports) {
				f.resolved[specifier] = want(targets[i][specifier])
			}
		}
	}
	return loaded, nil
}

// locate gives the declaration file that a specifier names within the package, or "".
func (x *extractor) locate(from *file, specifier string) string {
	condition := from.variant()
	switch rest, isSelf := strings.CutPrefix(specifier+"/", importName(x.ownName)+"/"); {
	case strings.HasPrefix(specifier, "."):
		name := path.Join(path.Dir(from.name), specifier)
		if strings.HasSuffix(specifier, "/") || path.Base(specifier) == "." || path.Base(specifier) == ".." {
			return cmp.Or(x.first(name+"/index.d.ts"), x.typesFor(name))
		}
		return x.typesFor(name)
	case strings.HasPrefix(specifier, "#"):
		return x.mapped(x.importMap, specifier, condition).types
	case isSelf:
		subpath := strings.TrimSuffix("./"+rest, "/")
		return cmp.Or(x.mapped(x.exportMap, subpath, condition).types, x.legacyTypes(subpath, true))
	}
	return ""
}

// bind merges the public files' global and ambient declarations, and then resolves every name.
func (x *extractor) bind(b *binder, deep []*file) {
	all, holder := slices.Concat(x.public, deep), x.global.file
	for _, f := range append(all, holder) {
		b.addScopes(f)
	}
	b.mergeFiles(x.public)
	for _, f := range all {
		if b.bindReferences(f); f.outliner != nil {
			*f.outliner = outliner{binder: b}
		}
	}
	for i, f := range append(all, holder) {
		b.missing = func(l link) { x.checkMissing(l, i >= len(x.public) && f != holder) }
		for _, s := range f.namespaces {
			if s.mergedInto == nil {
				b.listExports(s)
			}
		}
	}
	b.missing = func(link) {}
}

// checkMissing reports a re-export from a relative path that has neither declarations nor code.
func (x *extractor) checkMissing(l link, deep bool) {
	if imported, isImport := l.scope.links[l.path]; isImport && l.specifier == "" {
		l = imported
	}
	from := l.scope.file
	if from.owner == x && strings.HasPrefix(l.specifier, ".") && from.resolved[l.specifier] == nil {
		if name := path.Join(path.Dir(from.path), l.specifier); x.codeFor(name) == "" && !strings.HasPrefix(name, "../") {
			x.unreadable(from.path, l.line, fmt.Sprintf("it exports from %q, which is not in the package", l.specifier), deep)
		}
	}
}

func (x *extractor) modules(b *binder, entries []entry, name string) (modules []*surface.Module) {
	scripts, declared := b.scriptsOf(x), map[string]bool{}
	computed := map[string]bool{}
	for _, e := range entries {
		module := &surface.Module{
			Name: name + e.subpath[1:], Variant: e.variant, Deep: e.deep, Main: e.subpath == ".", Loads: e.code != "",
			Internal: !e.deep && isInternalPath(e.subpath), Synchronous: e.synchronous,
		}
		if x.listsExports() && !module.Main && e.types != "" {
			module.TypesMapped = x.legacyTypes(e.subpath, false) != ""
			module.TypesNeedExports = x.legacyTypes(e.subpath, true) == ""
		}
		if f := x.files[e.types]; f != nil {
			s := f.scope
			if !f.isModule {
				s = cmp.Or(x.ambient[module.Name], newScope(nil, f, &surface.Symbol{Kind: surface.Namespace, Place: f.scope.symbol.Place}))
			}
			module.Root = b.symbolOf(b.rootOf(s), module.Name, link{scope: s})
			module.Untyped = sync.OnceValue(func() *surface.Symbol { return scripts.exports(e.code) })
		} else if module.Root = scripts.exports(e.code); scripts.faults[e.code] != nil {
			x.unreadable(e.code, scripts.faults[e.code].line, scripts.faults[e.code].message, e.deep)
		} else if !e.deep && computesExports(e.code, module.Root) {
			computed[e.code] = true
		}
		modules, declared[module.Name] = append(modules, module), true
	}
	x.noteUninspected(sortedKeys(computed))
	for _, specifier := range sortedKeys(x.ambient) {
		if s := x.ambient[specifier]; !declared[specifier] && !strings.HasPrefix(specifier, ".") {
			root := b.symbolOf(b.rootOf(s), specifier, link{scope: s})
			modules = append(modules, &surface.Module{Name: specifier, Root: root, Augments: s.file.isModule})
		}
	}
	return append(modules, &surface.Module{Name: GlobalModule, Root: x.global.symbol})
}
