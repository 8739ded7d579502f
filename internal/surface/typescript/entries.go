package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/surface"
)

// entry is one importable path, as one kind of user gets it.
type entry struct {
	// subpath is "." or starts with "./".
	subpath, variant string
	// types and code are paths of files, and either may be empty.
	types, code       string
	deep, synchronous bool
}

func (e entry) isEmpty() bool { return e.types == "" && e.code == "" }

// readsSameFile reports whether two entries have their surface in one file.
func (e entry) readsSameFile(other entry) bool {
	return cmp.Or(e.types, e.code) == cmp.Or(other.types, other.code)
}

func (l *layout) entries(budget *surface.Budget) (all []entry) {
	if l.listsExports() {
		all = l.listedEntries(budget)
	} else {
		all = l.unlistedEntries()
	}
	documented := sync.OnceValue(l.documentedPaths)
	for i, e := range all {
		all[i].deep = e.deep && !documented()[e.subpath]
	}
	return append(all, l.laterEntries(all)...)
}

// laterEntries lists the advertised paths for which a later compiler gets other declarations.
func (l *layout) laterEntries(current []entry) (all []entry) {
	later := newLayout(l.tree, l.manifest, laterCompiler)
	for _, e := range current {
		if e.deep || e.variant != nodeImport && l.listsExports() {
			continue
		}
		if types := later.entryAt(e.subpath, e.variant).types; types != "" && types != l.entryAt(e.subpath, e.variant).types {
			e.types, e.variant = types, laterVariant+e.variant
			all = append(all, e)
		}
	}
	return all
}

// laterVariant starts the variant of a user with a later compiler.
const laterVariant = "later-compiler "

// entryAt resolves one path, whether or not the package lists its exports.
func (l *layout) entryAt(subpath, variant string) entry {
	if l.listsExports() {
		return l.mapped(l.exportMap, subpath, variant)
	}
	e := entry{subpath: subpath, variant: variant, types: l.legacyTypes(subpath, true)}
	if subpath == "." {
		e.code = cmp.Or(l.codeFor(cmp.Or(l.manifest.Get("main").Text(), "index")), l.codeFor("index"))
	} else {
		e.code = l.codeFor(subpath)
	}
	return e
}

// unlistedEntries lists the paths of a package with no "exports", where any file can be imported.
func (l *layout) unlistedEntries() []entry {
	main := l.entryAt(".", "")
	all, seen := []entry{main}, map[string]bool{".": true}
	for _, item := range l.typesVersions.Items() {
		if subpath := "./" + path.Clean(item.Key); !strings.Contains(item.Key, "*") && !isDeclarationFile(item.Key) && subpath != "./." {
			all, seen[subpath] = append(all, l.entryAt(subpath, "")), true
		}
	}
	for _, e := range l.folderEntries() {
		if !seen[e.subpath] {
			all, seen[e.subpath] = append(all, e), true
		}
	}
	for _, file := range l.tree.Files {
		name := file.Path
		hasSurface := isDeclarationFile(name) || main.types == "" && isScript(name)
		if !hasSurface || strings.Contains("/"+name, "/node_modules/") {
			continue
		}
		if e := l.deepEntry(name); !seen[e.subpath] && name != main.types && name != main.code {
			all, seen[e.subpath] = append(all, e), true
		}
	}
	for i, e := range all {
		if l.isESM(e.code) {
			all[i].variant = nodeImport
		} else {
			all[i].variant, all[i].synchronous = nodeRequire, e.code != ""
		}
	}
	return slices.DeleteFunc(all, entry.isEmpty)
}

// folderEntries lists the folders whose own package.json leads back into the package, as subpaths were offered before "exports".
func (l *layout) folderEntries() (all []entry) {
	for _, file := range l.tree.Files {
		folder, isManifest := strings.CutSuffix(file.Path, "/package.json")
		if !isManifest || strings.Contains("/"+file.Path, "/node_modules/") {
			continue
		}
		inner := l.innerManifest(folder)
		main, types := inner.Get("main").Text(), cmp.Or(inner.Get("types"), inner.Get("typings")).Text()
		if !strings.HasPrefix(cmp.Or(types, main), "../") {
			continue
		}
		e := entry{subpath: "./" + folder, types: l.typesFor(path.Join(folder, cmp.Or(types, main)))}
		if main != "" {
			e.code = l.codeFor(path.Join(folder, main))
		}
		all = append(all, e)
	}
	return all
}

func (l *layout) deepEntry(name string) entry {
	code := name
	for _, flavour := range []string{"", "m", "c"} {
		if stem, declares := strings.CutSuffix(name, ".d."+flavour+"ts"); declares {
			code = stem + "." + flavour + "js"
		}
	}
	return entry{subpath: Subpath("./" + code), types: l.typesFor(name), code: l.first(code), deep: true}
}

// Subpath spells a deep import in one way, whichever way a program does.
func Subpath(specifier string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(specifier, "/"), ".js"), "/index")
}

func (l *layout) listedEntries(budget *surface.Budget) (all []entry) {
	deep := map[string]bool{}
	subpaths := []string{"."}
	for _, item := range l.exportMap.Items() {
		if !strings.HasPrefix(item.Key, "./") {
			continue
		}
		if !strings.Contains(item.Key, "*") {
			subpaths = append(subpaths, item.Key)
			continue
		}
		for _, subpath := range l.expand(item, budget) {
			// A pattern that maps to itself only keeps old deep imports working.
			subpaths, deep[subpath] = append(subpaths, subpath), l.mapsToItself(item) && !l.exportMap.Lists(subpath)
		}
	}
	if budget.Err() != nil {
		return nil
	}
	seen := map[string]bool{}
	for _, subpath := range subpaths {
		for _, e := range l.variants(subpath, budget) {
			if e.deep = deep[subpath]; e.deep {
				e.subpath = Subpath(subpath)
			}
			if key := e.subpath + " " + e.variant; !seen[key] && subpath != "./package.json" {
				all, seen[key] = append(all, e), true
			}
		}
	}
	return all
}

// expand lists the paths that a pattern gives, from the files that its targets match.
func (l *layout) expand(pattern *jsontree.Node, budget *surface.Budget) (subpaths []string) {
	seen := map[string]bool{}
	conditional(pattern, func(string) bool { return true }, func(target string) string {
		prefix, suffix, isPattern := strings.Cut(strings.TrimPrefix(target, "./"), "*")
		files := l.tree.WithPrefix(prefix)
		if !isPattern || !budget.Spend(len(files)) {
			return ""
		}
		for _, file := range files {
			name := file.Path
			matches := len(name) > len(prefix)+len(suffix) && strings.HasSuffix(name, suffix)
			// A pattern with no suffix also matches files that nobody imports.
			isIncidental := isDeclarationFile(name) || strings.HasSuffix(name, ".map") || !isScript(name) && prefix == ""
			if !matches || suffix == "" && isIncidental {
				continue
			}
			subpath := strings.Replace(pattern.Key, "*", name[len(prefix):len(name)-len(suffix)], 1)
			if !seen[subpath] && budget.Spend(2*surface.SymbolSteps) {
				subpaths, seen[subpath] = append(subpaths, subpath), true
			}
		}
		return ""
	})
	return subpaths
}

// mapsToItself reports whether a pattern lets every file be imported by its own path, with or without its suffix.
func (l *layout) mapsToItself(pattern *jsontree.Node) bool {
	if pattern.Text() == pattern.Key {
		return true
	}
	isCatchAll := func(text string) bool { return text == "./*" || strings.HasPrefix(text, "./*.") }
	other, _ := conditional(pattern, func(string) bool { return true }, func(target string) string {
		if isCatchAll(target) {
			return ""
		}
		return target
	})
	// With no main entry, such paths are all that the package offers.
	return isCatchAll(pattern.Key) && other == "" && l.exportMap.Lists(".")
}
