package python

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	pymanifest "pkgdiff/internal/manifest/python"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/surface"
)

// release turns some of a package's modules, or all of them, into a surface.
type release struct {
	*offers
	tree      *archive.Tree
	installed func(path string) string
	// blank is a surface with no module yet.
	blank surface.Surface
	// all is in order of depth, so that a name is known by its shortest path and a package comes before what it holds.
	all []*module
	// hasLibrary is true if some top module is not one of a project's tools.
	hasLibrary bool
}

func byDepth(a, b string) int {
	return cmp.Or(strings.Count(a, ".")-strings.Count(b, "."), strings.Compare(a, b))
}

// openRelease lists the modules, and reads none.
func openRelease(tree *archive.Tree, m *manifest.Manifest) (*release, error) {
	readme, err := readReadme(tree, m)
	if err != nil {
		return nil, err
	}
	x := newExtractor(surface.NewBudget(tree))
	x.readme, x.dependencies = readme, dependenciesOf(m)
	r := &release{
		offers: &offers{extractor: x, paths: map[evidence]bool{}}, tree: tree, installed: pymanifest.Installer(tree, m),
		blank: surface.Surface{Language: x.language, Version: m.Version, Unchecked: true},
	}
	for _, file := range tree.Files {
		name := r.installed(file.Path)
		if x.addFile(name, file); path.Base(name) == "py.typed" || strings.HasSuffix(name, ".pyi") {
			r.blank.Unchecked = false
		}
	}
	r.all = slices.SortedFunc(maps.Values(x.modules), func(a, b *module) int { return byDepth(a.name, b.name) })
	r.hasLibrary = slices.ContainsFunc(r.all, func(m *module) bool { return m.parent == nil && m.public() && !pymanifest.IsTooling(m.name) })
	return r, nil
}

func publicOf(modules []*module) []*module {
	return slices.DeleteFunc(slices.Clone(modules), func(m *module) bool { return !m.public() })
}

// parseLibrary takes the private modules too, since what they import tells which public ones are only helpers.
func parseLibrary(modules []*module) {
	library := slices.DeleteFunc(slices.Clone(modules), (*module).isTest)
	parallel.Do(len(library), func(i int) { library[i].parse() })
}

// read fills the symbols of some modules, and notes what they offer. Reading a module again changes nothing.
func (r *release) read(modules []*module) error {
	parseLibrary(modules)
	public := publicOf(modules)
	r.complete(public)
	if err := r.budget.Err(); err != nil {
		return err
	}
	markInternal(public, r.readme, r.hasLibrary)
	r.gather(modules)
	return nil
}

// surfaceOf takes the modules that were read last.
func (r *release) surfaceOf(modules []*module) (*surface.Surface, error) {
	s, public := r.blank, publicOf(modules)
	r.markUnoffered(public)
	for _, m := range public {
		s.Modules = append(s.Modules, &surface.Module{Name: m.name, Root: m.root, Internal: m.internal, Unoffered: m.unoffered})
	}
	for _, m := range modules {
		if m.err != nil {
			return nil, m.err
		}
		s.Problems = append(s.Problems, r.problems(m)...)
	}
	return &s, r.budget.Err()
}
