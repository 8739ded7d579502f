package python

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// A user's module is named by its whole path, since nothing says which folders are on Python's own,
// and two of them may each hold a module of one name. locate turns an import into such a name.
const (
	ownMark = "@"
	// ownDot stands for a dot within the name of a folder.
	ownDot = "\x00"
)

// maxRoots is how many of the folders that hold something of one name are tried, besides those above the importer.
const maxRoots = 8

// ownFile is what a user's module has that an installed one does not.
type ownFile struct {
	*code.File
	statements []py.Statement
	// defined holds each import, function and class by its offset, also where a later one takes its name.
	defined map[int32]*definition
}

func (f *ownFile) addPackage(name string) {
	if name != "" && !slices.Contains(f.Packages, name) {
		f.Packages = append(f.Packages, name)
	}
}

type ownModules struct {
	sources *code.Project
	// files are in the order of the program's.
	files []*module
	// top is the folder that holds the working folder and all the sources.
	top, working string
	// roots lists the folders that are no packages by the names within them.
	roots   map[string][]string
	probed  map[string]bool
	located map[[2]string]string
}

func newOwnModules(sources *code.Project) ownModules {
	working, _ := filepath.Abs(".")
	return ownModules{
		sources: sources, working: working, top: ownName(working),
		roots: map[string][]string{}, probed: map[string]bool{}, located: map[[2]string]string{},
	}
}

func isOwn(name string) bool { return strings.HasPrefix(name, ownMark) }

func ownName(absolute string) string {
	dotless := strings.ReplaceAll(strings.TrimSuffix(filepath.ToSlash(absolute), "/"), ".", ownDot)
	return ownMark + strings.ReplaceAll(dotless, "/", ".")
}

func ownPath(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name[len(ownMark):], ".", "/"), ownDot, ".")
}

// shownName keeps a user's folders out of the name of a type.
func shownName(module string) string {
	if isOwn(module) {
		return strings.ReplaceAll(lastPart(module), ownDot, ".")
	}
	return module
}

func (p *project) addSources(sources []code.Source) {
	for _, s := range sources {
		whole := filepath.FromSlash(s.Path)
		if !filepath.IsAbs(whole) {
			whole = filepath.Join(p.working, whole)
		}
		m := p.addOwn(ownName(strings.TrimSuffix(whole, path.Ext(s.Path))), s, false)
		for !within(m.name, p.top) && strings.Contains(p.top, ".") {
			p.top = p.top[:strings.LastIndexByte(p.top, '.')]
		}
	}
	seen := map[*module]bool{}
	for _, file := range slices.Clone(p.files) {
		for m := file; m.parent != nil && !seen[m] && within(m.parent.name, p.top); m = m.parent {
			word := lastPart(m.name)
			if seen[m] = true; !p.isRegularPackage(m.parent) && len(p.roots[word]) < maxRoots {
				p.roots[word] = append(p.roots[word], m.parent.name)
			}
		}
	}
}

// addOwn takes the name of a file without its extension.
func (p *project) addOwn(name string, s code.Source, outside bool) *module {
	name, isPackage := strings.CutSuffix(name, ".__init__")
	m := p.module(name)
	// A script, a notebook or a stub is checked too, but an import of its name means the source beside it.
	switch isSource := path.Ext(s.Path) == ".py"; {
	case m.own != nil && isSource && path.Ext(m.own.Path) != ".py":
		delete(p.modules, name)
		m = p.module(name)
	case m.own != nil:
		m = &module{name: name, parent: m.parent, inProgram: true, root: &surface.Symbol{Kind: surface.Namespace}}
		p.moduleOf[m.root] = m
	}
	m.own = &ownFile{File: &code.File{Path: s.Path, Outside: outside}, defined: map[int32]*definition{}}
	m.file, m.text, m.isPackage, m.stub = &archive.File{Path: s.Path}, s.Text, isPackage, path.Ext(s.Path) == ".pyi"
	m.root.Name, m.root.Place = shownName(name), surface.Place{File: s.Path, Line: 1}
	p.budget.Allow(int64(len(s.Text)) * surface.NameSteps)
	p.files, p.program.Files, p.probed[name] = append(p.files, m), append(p.program.Files, m.own.File), true
	return m
}

func (p *project) isRegularPackage(m *module) bool {
	return p.findOwn(m.name).own != nil && m.isPackage
}

// findOwn also looks beyond the named folders.
func (p *project) findOwn(name string) *module {
	if !p.probed[name] && strings.Count(name, ".") < py.MaxDepth {
		p.probed[name] = true
		for _, file := range []string{"/__init__.py", ".py", "/__init__.pyi", ".pyi"} {
			whole := ownPath(name) + file
			if text, found := p.sources.Read(whole); found {
				p.addOwn(ownName(strings.TrimSuffix(whole, path.Ext(whole))), code.Source{Path: whole, Text: text}, true)
				break
			}
		}
	}
	m := p.modules[name]
	if m != nil && m.own == nil {
		m.root.Name = shownName(name)
	}
	return m
}

// locate gives the whole name of what a user's module imports: its own path, or the name as it is for an installed one.
// An installed module wins a tie, so that a file which only shares its name hides no use of it.
func (p *project) locate(importer *module, name string) string {
	if isOwn(name) || p.standard[topOf(name)] {
		return name
	}
	folder := importer
	for folder.parent != nil && (!folder.isPackage || p.isRegularPackage(folder)) {
		folder = folder.parent
	}
	key := [2]string{folder.name, name}
	if p.located[key] == "" {
		p.located[key] = p.choose(folder, name)
	}
	return p.located[key]
}

func (p *project) choose(folder *module, name string) string {
	installed, depth := p.nearest(name)
	isWhole := depth > strings.Count(name, ".")
	switch {
	case installed == nil || !p.isNamesake(installed):
		depth = 0
	case installed.file == nil && !isWhole:
		// A namespace alone is no better than the user's own part of it.
		depth--
	case isWhole || p.modules[topOf(name)].file != nil && len(p.namesakes(topOf(name), true)) > 0:
		return name
	}
	best := name
	for _, root := range p.rootsFor(folder, topOf(name)) {
		if own := p.depthIn(root, name); own > depth {
			best, depth = root+"."+name, own
		}
	}
	if best == name && (installed == nil || installed.file == nil) {
		p.openChanged()
	}
	return best
}

// rootsFor lists the folders from which a top-level name may be imported, nearest first.
func (p *project) rootsFor(folder *module, top string) (roots []string) {
	for above := folder; above != nil && (above == folder || within(above.name, p.top)); above = above.parent {
		roots = append(roots, above.name, above.name+".src")
	}
	return append(roots, p.roots[top]...)
}

// depthIn counts the parts of a dotted name that are modules under a root.
func (p *project) depthIn(root, name string) int {
	for parts := strings.Split(name, "."); len(parts) > 0; parts = parts[:len(parts)-1] {
		if m := p.findOwn(root + "." + strings.Join(parts, ".")); m != nil {
			return len(parts)
		}
	}
	return 0
}
