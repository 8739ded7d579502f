// Package python extracts the surface of a wheel or an sdist, from its source and its stubs.
package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/surface"
)

type extractor struct {
	language  *surface.Language
	readme    *readme
	budget    *surface.Budget
	modules   map[string]*module
	moduleOf  map[*surface.Symbol]*module
	searches  int
	following map[*definition]bool
	unfilled  []*definition
	wanted    []*module
	// dependencies holds the names of the required distributions, spelled as modules.
	dependencies map[string]bool
	// particulars counts the types that hold only where they stand: type variables, Self, and callables, whose parameters are symbols.
	particulars int
	// spelling is a buffer for the text of an annotation.
	spelling []byte
	// ties is set while the package is read in pieces.
	ties *ties
	// questions, if set, collects what the current piece asks of others.
	questions map[question]bool
	// project is set where a user's program is read, and not one package.
	project *project
}

func newExtractor(budget *surface.Budget) *extractor {
	return &extractor{
		language: language(), budget: budget, modules: map[string]*module{}, moduleOf: map[*surface.Symbol]*module{},
		following: map[*definition]bool{},
	}
}

// Extract reads a package.
func Extract(tree *archive.Tree, m *manifest.Manifest, _ string) (*surface.Surface, error) {
	r, err := openRelease(tree, m)
	if err != nil {
		return nil, err
	}
	if err := r.read(r.all); err != nil {
		return nil, err
	}
	s, err := r.surfaceOf(r.all)
	if err == nil {
		s.Problems = append(s.Problems, r.unreadModels(r.tree, r.installed)...)
	}
	return s, err
}

func dependenciesOf(m *manifest.Manifest) map[string]bool {
	names := map[string]bool{}
	for _, entry := range m.Entries {
		if entry.Field == manifest.Dependencies {
			names[strings.ReplaceAll(entry.Key, "-", "_")] = true
		}
	}
	return names
}

// complete lists modules and fills symbols until neither leads to more.
func (x *extractor) complete(public []*module) {
	for x.wanted = public; len(x.wanted)+len(x.unfilled) > 0 && x.budget.Err() == nil; {
		wanted, unfilled := x.wanted, x.unfilled
		x.wanted, x.unfilled = nil, nil
		for _, m := range wanted {
			x.list(m)
		}
		for _, d := range unfilled {
			x.fill(d)
		}
	}
}

func (x *extractor) load(m *module) {
	if !m.loaded {
		x.ties.needs(m, m.wasLoaded)
		m.parse()
		m.loaded = true
	}
}

// addFile prefers a stub to source, and source to a compiled module.
func (x *extractor) addFile(installed string, file *archive.File) {
	merit := func(name string) int { return slices.Index([]string{".pyd", ".so", ".py", ".pyi"}, path.Ext(name)) }
	folder, base := path.Split(installed)
	stem, _, _ := strings.Cut(base, ".")
	parts := strings.Split(strings.Replace(folder, "-stubs/", "/", 1)+stem, "/")
	isCompiled := merit(base) == 0 || merit(base) == 1
	// Only a compiled module has a tag between its name and its extension.
	isModule := isCompiled || merit(base) > 1 && base == stem+path.Ext(base)
	if !isModule || slices.ContainsFunc(parts, func(part string) bool { return !py.IsIdentifier(part) }) {
		return
	}
	isPackage := stem == "__init__" && len(parts) > 1
	if isPackage {
		parts = parts[:len(parts)-1]
	}
	m := x.module(strings.Join(parts, "."))
	if m.scope != nil {
		// Another distribution's file has been read under this name.
		return
	}
	if path.Ext(base) == ".py" {
		m.sourceFile = file
	}
	if m.file == nil || merit(base) > merit(m.file.Path) {
		m.file, m.isPackage, m.stub, m.compiled = file, isPackage, path.Ext(base) == ".pyi", isCompiled
		m.root.Place = surface.Place{File: file.Path, Line: 1}
	}
	// A namespace package has no file, and is shown at the first one within it.
	for i := range parts {
		above := x.modules[strings.Join(parts[:i+1], ".")]
		above.root.Place = cmp.Or(above.root.Place, m.root.Place)
	}
}

// module also makes the namespace packages above a name.
func (x *extractor) module(name string) *module {
	if x.modules[name] == nil {
		m := &module{name: name, isPackage: true, root: &surface.Symbol{Name: name, Kind: "module"}}
		if x.modules[name], x.moduleOf[m.root] = m, m; x.project != nil {
			m.inProgram, m.root.Kind = true, surface.Namespace
		}
		if at := strings.LastIndexByte(name, '.'); at > 0 {
			m.parent = x.module(name[:at])
			m.parent.children = append(m.parent.children, m)
		}
	}
	return x.modules[name]
}
