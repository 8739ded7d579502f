package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/surface"
)

// entry is one importable path, under one condition.
type entry struct {
	// subpath is "." or starts with "./".
	subpath, condition string
	// types and code are paths of files, and either may be empty.
	types, code string
	deep        bool
}

func (l *layout) entries(budget *surface.Budget) []entry {
	if l.exportMap.Node != nil && !l.exportMap.Is(jsontree.Literal) {
		return l.listedEntries(budget)
	}
	main := entry{subpath: ".", types: l.legacyTypes(".", true), code: cmp.Or(l.codeFor(cmp.Or(l.manifest.Get("main").Text(), "index")), l.codeFor("index"))}
	all, seen := []entry{main}, map[string]bool{".": true}
	for _, item := range l.typesVersions.Items() {
		if subpath := "./" + path.Clean(item.Key); !strings.Contains(item.Key, "*") && !isDeclarationFile(item.Key) && subpath != "./." {
			all, seen[subpath] = append(all, entry{subpath: subpath, types: l.legacyTypes(subpath, true), code: l.codeFor(item.Key)}), true
		}
	}
	for _, file := range l.tree.Files {
		name := file.Path
		if !isDeclarationFile(name) && (main.types != "" || !isScript(name)) || strings.Contains("/"+name, "/node_modules/") {
			continue
		}
		if e := l.deepEntry(name); !seen[e.subpath] && (name != main.types && name != main.code) {
			all, seen[e.subpath] = append(all, e), true
		}
	}
	for i := range all {
		if all[i].condition = "require"; l.isESM(all[i].code) {
			all[i].condition = "import"
		}
	}
	return slices.DeleteFunc(all, func(e entry) bool { return e.types == "" && e.code == "" })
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
			subpaths, deep[subpath] = append(subpaths, subpath), item.Text() == item.Key && l.exportMap.exact[subpath] == nil
		}
	}
	if budget.Err() != nil {
		return nil
	}
	seen := map[string]bool{}
	for _, subpath := range subpaths {
		for _, condition := range []string{"import", "require"} {
			e := l.mapped(l.exportMap, subpath, condition)
			if deep[subpath] {
				e.subpath = Subpath(subpath)
			}
			e.deep = deep[subpath] || strings.Contains(subpath+"/", "/internal/")
			if (e.types != "" || e.code != "") && !seen[e.subpath+" "+condition] && subpath != "./package.json" {
				all, seen[e.subpath+" "+condition] = append(all, e), true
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
			if len(name) <= len(prefix)+len(suffix) || !strings.HasSuffix(name, suffix) ||
				suffix == "" && (isDeclarationFile(name) || strings.HasSuffix(name, ".map") || !isScript(name) && prefix == "") {
				continue
			}
			if subpath := strings.Replace(pattern.Key, "*", name[len(prefix):len(name)-len(suffix)], 1); !seen[subpath] && budget.Spend(2*surface.SymbolSteps) {
				subpaths, seen[subpath] = append(subpaths, subpath), true
			}
		}
		return ""
	})
	return subpaths
}
