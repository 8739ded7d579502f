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
	"pkgdiff/internal/textfile"
)

// GlobalModule holds what a package declares globally.
const GlobalModule = "globalThis"

type extractor struct {
	*layout
	budget *surface.Budget
	// ownName is how the package imports itself.
	ownName string
	files   map[string]*file
	// public is the files that an advertised entry point leads to, in the order found.
	public   []*file
	problems []report.Finding
	faulty   map[string]bool
}

// Extract reads a package. Its modules are named as if it were called name.
func Extract(tree *archive.Tree, m *manifest.Manifest, name string) (*surface.Surface, error) {
	// A manifest that cannot be read is reported with the manifest's changes.
	root, _ := jsontree.Parse(m.Text)
	x := &extractor{layout: newLayout(tree, root, currentCompiler), budget: surface.NewBudget(tree), ownName: m.Name, faulty: map[string]bool{}, files: map[string]*file{}}
	entries := x.entries(x.budget)
	var err error
	if x.public, err = x.load(entries, false); err != nil {
		return nil, err
	}
	deep, err := x.load(entries, true)
	if err != nil {
		return nil, err
	}
	b := x.bind(deep)
	s := &surface.Surface{Language: language(), Version: m.Version}
	if x.exportMap.Node == nil {
		s.Runs = func(module string) bool { return x.codeFor("."+strings.TrimPrefix(module, importName(name))) != "" }
	}
	s.VariantFor = x.variantFinder(entries, importName(name))
	s.Modules = x.modules(b, entries, importName(name))
	for i, f := range slices.Concat(x.public, deep) {
		if len(f.faults) > 0 {
			x.unreadable(f.path, f.faults[0].line, f.faults[0].message, i >= len(x.public))
		}
	}
	if at := slices.IndexFunc(x.public, func(f *file) bool { return f.inferredAt > 0 }); at >= 0 {
		f := x.public[at]
		const message = "this and any other source file leaves some types to the compiler, and those are not compared; compare builds with declarations"
		x.problems = append(x.problems, rule.NotInspected.At(f.path, int(f.inferredAt), f.path, message))
	}
	s.Problems = x.problems
	return s, x.budget.Err()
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

// load parses the files of some entries, and all that those import, a wave at a time.
func (x *extractor) load(entries []entry, deep bool) (loaded []*file, err error) {
	var wave []*file
	want := func(name string) *file {
		if name != "" && x.files[name] == nil {
			x.files[name] = &file{path: name}
			wave = append(wave, x.files[name])
		}
		return x.files[name]
	}
	for _, e := range entries {
		if e.deep == deep {
			want(e.types)
		}
	}
	for len(wave) > 0 {
		current, targets := wave, make([]map[string]string, len(wave))
		wave, loaded = nil, append(loaded, current...)
		err := parallel.Each(len(current), func(i int) error {
			f := current[i]
			data, err := x.tree.Find(f.path).Bytes()
			f.parse(textfile.Decode(data))
			targets[i] = map[string]string{}
			for _, specifier := range slices.Concat(f.imports, f.references) {
				if _, known := targets[i][specifier]; !known {
					targets[i][specifier] = x.locate(f.path, specifier)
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
func (x *extractor) locate(from, specifier string) string {
	condition := "import"
	if strings.HasSuffix(from, ".cts") {
		condition = "require"
	}
	switch rest, isSelf := strings.CutPrefix(specifier+"/", importName(x.ownName)+"/"); {
	case strings.HasPrefix(specifier, "."):
		name := path.Join(path.Dir(from), specifier)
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
func (x *extractor) bind(deep []*file) *binder {
	all, holder := slices.Concat(x.public, deep), &file{}
	b := &binder{budget: x.budget, scopes: map[*surface.Symbol]*scope{}, ambient: map[string]*scope{}, following: map[link]bool{}, throughStars: map[*scope]map[string]link{}}
	b.global = newScope(nil, holder, &surface.Symbol{Name: GlobalModule, Kind: surface.Namespace})
	for _, f := range append(all, holder) {
		for _, s := range f.namespaces {
			b.scopes[s.symbol] = s
		}
	}
	// Scripts declare the ambient modules that other files then augment.
	for _, modules := range []bool{false, true} {
		for _, f := range x.public {
			if f.isModule == modules {
				b.mergeFile(f)
			}
		}
	}
	b.followed = map[link]target{}
	clear(b.throughStars)
	for _, f := range all {
		b.bindReferences(f)
	}
	for i, f := range append(all, holder) {
		b.missing = func(l link) { x.checkMissing(l, i >= len(x.public) && f != holder) }
		for _, s := range f.namespaces {
			if s.mergedInto == nil {
				b.listExports(s)
			}
		}
	}
	return b
}

// checkMissing reports a re-export from a relative path that has neither declarations nor code.
func (x *extractor) checkMissing(l link, deep bool) {
	if imported, isImport := l.scope.links[l.path]; isImport && l.specifier == "" {
		l = imported
	}
	from := l.scope.file
	if strings.HasPrefix(l.specifier, ".") && from.resolved[l.specifier] == nil {
		if name := path.Join(path.Dir(from.path), l.specifier); x.codeFor(name) == "" && !strings.HasPrefix(name, "../") {
			x.unreadable(from.path, l.line, fmt.Sprintf("it exports from %q, which is not in the package", l.specifier), deep)
		}
	}
}

func (x *extractor) modules(b *binder, entries []entry, name string) (modules []*surface.Module) {
	scripts := &scriptReader{layout: x.layout, budget: x.budget, read: map[string]*surface.Symbol{}}
	declared := map[string]bool{}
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
				s = cmp.Or(b.ambient[module.Name], newScope(nil, f, &surface.Symbol{Kind: surface.Namespace, Place: f.scope.symbol.Place}))
			}
			module.Root = b.symbolOf(b.rootOf(s), module.Name, link{scope: s})
			module.Untyped = sync.OnceValue(func() *surface.Symbol { return scripts.exports(e.code) })
		} else if module.Root = scripts.exports(e.code); scripts.faults[e.code] != nil {
			x.unreadable(e.code, scripts.faults[e.code].line, scripts.faults[e.code].message, e.deep)
		}
		modules, declared[module.Name] = append(modules, module), true
	}
	for _, specifier := range slices.Sorted(maps.Keys(b.ambient)) {
		if s := b.ambient[specifier]; !declared[specifier] && !strings.HasPrefix(specifier, ".") {
			modules = append(modules, &surface.Module{Name: specifier, Root: b.symbolOf(b.rootOf(s), specifier, link{scope: s})})
		}
	}
	return append(modules, &surface.Module{Name: GlobalModule, Root: b.global.symbol})
}
