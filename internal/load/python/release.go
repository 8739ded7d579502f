package python

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/load"
	"pkgdiff/internal/manifest"
	pymanifest "pkgdiff/internal/manifest/python"
)

// release is a package as it lies in site-packages.
type release struct {
	*load.Release
	modules map[string]*module
	// ordered has shallower modules first, and folded finds one by its name in lower case.
	ordered []*module
	folded  map[string]*module
	// stubs holds the .pyi files by module.
	stubs map[string]*archive.File
	// data holds the paths of the other files, and of their folders, by their last part.
	data     map[string][]string
	allowed  pythons
	hasFloor bool
	// required and extras hold the names of the declared distributions.
	required, extras distributions
	// requiredOn holds the versions on which each required one may be installed.
	requiredOn map[string]pythons
	// isSource is true of an sdist, whose build may add modules, and compiles if it has code in another language.
	isSource, compiles bool
}

// module is a file that Python can import, or a folder without __init__.
type module struct {
	name   string
	parent *module
	source *archive.File
	// binary is a compiled module. Python prefers it, but source beside it is what it was made from.
	binary    *archive.File
	isPackage bool
	*facts
}

func (m *module) isNamespace() bool { return m.source == nil && m.binary == nil }

func (m *module) absolute(name string) string { return py.Absolute(m.name, m.isPackage, name) }

func newRelease(from *load.Release) *release {
	r := &release{
		Release: from, isSource: from.Manifest.Folder == "",
		modules: map[string]*module{}, folded: map[string]*module{}, stubs: map[string]*archive.File{}, data: map[string][]string{},
	}
	r.allowed, r.hasFloor = allowedBy(from.Manifest)
	r.requiredOn = map[string]pythons{}
	var required, extras []string
	for _, entry := range from.Manifest.Entries {
		switch {
		case entry.Field != manifest.Dependencies:
		case strings.Contains(entry.Variant, "extra"):
			extras = append(extras, entry.Key)
		default:
			required = append(required, entry.Key)
			r.requiredOn[entry.Key] |= installedOn(entry.Variant)
		}
	}
	r.required, r.extras = newDistributions(required), newDistributions(extras)
	installed, folders := pymanifest.Installer(from.Tree, from.Manifest), map[string]bool{}
	for _, file := range from.Tree.Files {
		r.compiles = r.compiles || r.isSource && slices.Contains([]string{".c", ".cc", ".cpp", ".pyx", ".rs", ".f90", ".proto"}, path.Ext(file.Path))
		name := installed(file.Path)
		r.addModule(name, file)
		for ; name != "" && name != "." && name != "/" && !folders[name]; name = path.Dir(name) {
			folders[name], r.data[path.Base(name)] = true, append(r.data[path.Base(name)], name)
		}
	}
	r.ordered = slices.SortedFunc(maps.Values(r.modules), func(a, b *module) int {
		return cmp.Or(strings.Count(a.name, ".")-strings.Count(b.name, "."), strings.Compare(a.name, b.name))
	})
	for _, m := range r.ordered {
		r.folded[strings.ToLower(m.name)] = m
	}
	return r
}

func (r *release) addModule(installed string, file *archive.File) {
	folder, base := path.Split(installed)
	stem, _, _ := strings.Cut(base, ".")
	name := strings.ReplaceAll(folder, "/", ".") + stem
	if strings.Contains(folder, ".") || folder != "" && !isDottedName(name[:len(folder)-1]) {
		return
	}
	isBinary := path.Ext(base) == ".so" || path.Ext(base) == ".pyd" || base == stem+".pyc" || r.isSource && base == stem+".pyx"
	isPackage := stem == "__init__" && folder != ""
	if isPackage {
		name = name[:len(folder)-1]
	}
	if base == stem+".pyi" {
		r.stubs[name] = file
	}
	if !py.IsIdentifier(stem) || !isBinary && base != stem+".py" {
		// Any folder can be imported, but one of stubs alone is not what its importer means.
		if folder != "" && base != stem+".pyi" && base != "py.typed" {
			r.module(strings.ReplaceAll(folder[:len(folder)-1], "/", "."))
		}
		return
	}
	m := r.module(name)
	switch {
	case !isPackage && m.isPackage && !m.isNamespace():
		// A package hides a module of its name.
		return
	case isBinary:
		m.binary = file
	default:
		m.source = file
	}
	m.isPackage = isPackage
}

// module also makes the folders above a name.
func (r *release) module(name string) *module {
	if r.modules[name] == nil {
		m := &module{name: name, isPackage: true}
		if parent, _ := splitLast(name); parent != "" {
			m.parent = r.module(parent)
		}
		r.modules[name] = m
	}
	return r.modules[name]
}

// ships reports whether a release has code of this name. No release ships nothing.
func (r *release) ships(name string) bool {
	return r != nil && r.modules[name] != nil && !r.modules[name].isNamespace()
}
