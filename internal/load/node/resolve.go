package node

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/pathmap"
)

// loader is who loads a file, and so whose rules hold.
type loader uint8

const (
	// anyNode is every Node that the package allows.
	anyNode loader = iota
	// laterNode is those of them that read "exports". It is used only if some do not.
	laterNode
	bundler
)

// conditions lists the keys of "exports" and "imports" that a loader takes.
func (l loader) conditions(required bool) []string {
	conditions := []string{"default", "import", "node", "node-addons"}
	if l == bundler {
		conditions = []string{"default", "import", "browser", "module"}
	}
	if required {
		conditions[1] = "require"
	}
	return conditions
}

// pick finds the target that some conditions select. It gives nil if there is none, or if it is null.
func pick(node *jsontree.Node, conditions []string) *jsontree.Node {
	target, _ := pickWhere(node, conditions, func(string) bool { return true })
	return target
}

// pickWhere is pick for a tool that goes on to the next condition when it does not accept a target.
func pickWhere(node *jsontree.Node, conditions []string, accepts func(string) bool) (target *jsontree.Node, blocked bool) {
	if node.Is(jsontree.String) && accepts(node.Text()) {
		return node, false
	}
	for _, item := range node.Items() {
		if node.Is(jsontree.Array) || slices.Contains(conditions, item.Key) {
			if target, blocked = pickWhere(item, conditions, accepts); target != nil || blocked && !node.Is(jsontree.Array) {
				return target, blocked
			}
		}
	}
	return nil, node.Is(jsontree.Literal)
}

// mapped looks a path up in "exports" or "imports". The target is as the table writes it, with its star filled in.
func mapped(table *pathmap.Map, subpath string, conditions []string) (target string, line int) {
	node, star := table.Target(subpath)
	if node = pick(node, conditions); node == nil {
		return "", 0
	}
	return strings.ReplaceAll(node.Text(), "*", star), int(node.Line)
}

// search is how hard a loader looks for a file.
type search uint8

const (
	exactly search = iota
	likeRequire
	likeBundler
)

func (l loader) search(required bool) search {
	switch {
	case l == bundler:
		return likeBundler
	case required:
		return likeRequire
	}
	return exactly
}

// candidates lists the files that a path may mean, in the order in which they are tried. A final slash means a folder.
func (l *layout) candidates(name string, how search) (all []string) {
	if how == exactly {
		return []string{name}
	}
	extensions := []string{".js", ".json", ".node"}
	if how == likeBundler {
		extensions = append(extensions, ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".web.js", ".vue", ".svelte", ".wasm")
	}
	asFile := func(name string) {
		all = append(all, name)
		for _, extension := range extensions {
			all = append(all, name+extension)
		}
	}
	asIndex := func(name string) {
		for _, extension := range extensions {
			all = append(all, path.Join(name, "index"+extension))
		}
	}
	if !strings.HasSuffix(name, "/") {
		asFile(name)
	}
	if stem, isScript := strings.CutSuffix(name, ".js"); isScript && how == likeBundler {
		all = append(all, stem+".ts", stem+".tsx")
	}
	fields := newFolder(l, path.Clean(name)).fields
	for _, field := range []string{"module", "main"} {
		if main := fields[field].Text(); main != "" && (field == "main" || how == likeBundler) {
			asFile(path.Join(name, main))
			asIndex(path.Join(name, main))
		}
	}
	asIndex(name)
	return all
}

// find gives the file that a path means, or "".
func (l *layout) find(name string, how search) string {
	if l.has(name) {
		return name
	}
	for _, candidate := range l.candidates(name, how) {
		if l.has(candidate) {
			return candidate
		}
	}
	return ""
}

// findInAnyCase is find on a file system that ignores letter case.
func (l *layout) findInAnyCase(name string, how search) string {
	if l.byLowerCase == nil {
		l.byLowerCase = make(map[string]string, len(l.tree.Files))
		for _, file := range l.tree.Files {
			l.byLowerCase[strings.ToLower(file.Path)] = file.Path
		}
	}
	for _, candidate := range l.candidates(name, how) {
		if found := l.byLowerCase[strings.ToLower(candidate)]; found != "" {
			return found
		}
	}
	return ""
}

// place is where a specifier says that a file is.
type place struct {
	path string
	how  search
}

func isRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// beside joins a relative specifier to a file's folder, and keeps the slash of one that can only mean a folder.
func beside(file, specifier string) string {
	name := path.Join(path.Dir(file), specifier)
	if last := specifier[strings.LastIndexByte(specifier, '/')+1:]; last == "" || last == "." || last == ".." {
		return name + "/"
	}
	return name
}

// placeOf says where a package keeps a subpath. It reports false if "exports" does not offer it.
func (f *folder) placeOf(subpath string, by loader, required bool) (place, bool) {
	switch {
	case f.exports != nil:
		target, _ := mapped(f.exports, subpath, by.conditions(required))
		return place{path.Join(f.path, target), exactly}, target != ""
	case subpath == ".":
		return place{path.Clean(f.path) + "/", max(by.search(required), likeRequire)}, true
	}
	return place{path.Join(f.path, subpath), by.search(required)}, true
}
