package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
)

// entry is one importable path, under one condition.
type entry struct {
	// subpath is "." or starts with "./".
	subpath, condition string
	// types and code are paths of files, and either may be empty.
	types, code string
	deep        bool
}

func (l layout) entries() []entry {
	if exports := l.manifest.Get("exports"); exports != nil && !exports.Is(jsontree.Literal) {
		return l.listedEntries(exports)
	}
	main := entry{subpath: ".", types: l.legacyTypes(".", true), code: cmp.Or(l.codeFor(cmp.Or(l.manifest.Get("main").Text(), "index")), l.codeFor("index"))}
	all, seen := []entry{main}, map[string]bool{".": true}
	for _, item := range l.typesVersions().Items() {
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

func (l layout) deepEntry(name string) entry {
	code := strings.NewReplacer(".d.ts", ".js", ".d.mts", ".mjs", ".d.cts", ".cjs").Replace(name)
	return entry{subpath: Subpath("./" + code), types: l.typesFor(name), code: l.first(code), deep: true}
}

// Subpath spells a deep import in one way, whichever way a program does.
func Subpath(specifier string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(specifier, "/"), ".js"), "/index")
}

func (l layout) listedEntries(exports *jsontree.Node) (all []entry) {
	deep := map[string]bool{}
	subpaths := []string{"."}
	for _, item := range exports.Items() {
		if !strings.HasPrefix(item.Key, "./") {
			continue
		}
		if !strings.Contains(item.Key, "*") {
			subpaths = append(subpaths, item.Key)
			continue
		}
		for _, subpath := range l.expand(item) {
			// A pattern that maps to itself only keeps old deep imports working.
			subpaths, deep[subpath] = append(subpaths, subpath), item.Text() == item.Key && exports.Get(subpath) == nil
		}
	}
	seen := map[string]bool{}
	for _, subpath := range subpaths {
		for _, condition := range []string{"import", "require"} {
			e := l.mapped(exports, subpath, condition)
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
func (l layout) expand(pattern *jsontree.Node) (subpaths []string) {
	seen := map[string]bool{}
	conditional(pattern, func(string) bool { return true }, func(target string) string {
		prefix, suffix, isPattern := strings.Cut(strings.TrimPrefix(target, "./"), "*")
		for _, file := range l.tree.Files {
			name := file.Path
			if !isPattern || len(name) <= len(prefix)+len(suffix) || !strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, suffix) ||
				suffix == "" && (isDeclarationFile(name) || strings.HasSuffix(name, ".map") || !isScript(name) && prefix == "") {
				continue
			}
			if subpath := strings.Replace(pattern.Key, "*", name[len(prefix):len(name)-len(suffix)], 1); !seen[subpath] {
				subpaths, seen[subpath] = append(subpaths, subpath), true
			}
		}
		return ""
	})
	return subpaths
}
