package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/pathmap"
	"pkgdiff/internal/textfile"
	"pkgdiff/internal/version"
)

// A package may pick its declarations by the compiler's version. These stand for today's and for any later one.
const (
	currentCompiler = "5.9.3"
	laterCompiler   = "99.0.0"
)

// layout answers what a package's manifest and files let a user import. It is safe for concurrent use.
type layout struct {
	tree                                *archive.Tree
	manifest                            *jsontree.Node
	exportMap, importMap, typesVersions *pathmap.Map
	compiler                            string
	// inner holds the manifests of folders, by path.
	inner sync.Map
}

func newLayout(tree *archive.Tree, manifest *jsontree.Node, compiler string) *layout {
	l := &layout{
		tree: tree, manifest: manifest, compiler: compiler,
		exportMap: pathmap.New(manifest.Get("exports")), importMap: pathmap.New(manifest.Get("imports")),
	}
	var forCompiler *jsontree.Node
	for _, item := range slices.Backward(manifest.Get("typesVersions").Items()) {
		if l.suitsCompiler(item.Key) {
			forCompiler = item
		}
	}
	l.typesVersions = pathmap.New(forCompiler)
	return l
}

func (l *layout) listsExports() bool {
	return l.exportMap.Node != nil && !l.exportMap.Is(jsontree.Literal)
}

func (l *layout) has(name string) bool { return l.tree.Find(name) != nil }

func (l *layout) first(names ...string) string {
	for _, name := range names {
		if name = path.Clean(name); l.has(name) {
			return name
		}
	}
	return ""
}

func isDeclarationFile(name string) bool {
	return strings.Contains(path.Base(name), ".d.") && slices.Contains([]string{".ts", ".mts", ".cts"}, path.Ext(name))
}

func isScript(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx"}, path.Ext(name))
}

// typesFor finds the declarations of a path as the compiler would, but takes a source file only when that is all there is.
func (l *layout) typesFor(name string) string {
	switch extension := path.Ext(name); {
	case isDeclarationFile(name):
		return l.first(name)
	case isScript(name) || slices.Contains([]string{".ts", ".mts", ".cts", ".tsx"}, extension):
		stem, flavour := strings.TrimSuffix(name, extension), strings.Trim(extension, ".jtsx")
		if found := l.first(stem + ".d." + flavour + "ts"); found != "" || isScript(name) && l.has(path.Clean(name)) {
			return found
		}
		return l.first(stem+"."+flavour+"ts", stem+".tsx")
	}
	if found := l.first(name+".d.ts", name+".ts", name+".tsx"); found != "" {
		return found
	}
	if inner := l.innerManifest(name); inner != nil {
		if named := cmp.Or(inner.Get("types"), inner.Get("typings"), inner.Get("main")).Text(); named != "" {
			if found := l.first(name + "/" + strings.TrimSuffix(strings.TrimSuffix(named, ".d.ts"), ".js") + ".d.ts"); found != "" {
				return found
			}
		}
	}
	return l.first(name+"/index.d.ts", name+"/index.ts", name+"/index.tsx", name+".d.mts", name+".d.cts")
}

func (l *layout) codeFor(name string) string {
	return l.first(name, name+".js", name+".json", name+".node", name+"/index.js", name+"/index.json", name+".cjs", name+".mjs")
}

func (l *layout) innerManifest(folder string) *jsontree.Node {
	file := l.tree.Find(path.Join(folder, "package.json"))
	if file == nil {
		return nil
	}
	if root, known := l.inner.Load(file); known {
		return root.(*jsontree.Node)
	}
	// A manifest that cannot be read says nothing.
	data, _ := file.Bytes()
	root, _ := jsontree.Parse(textfile.Decode(data))
	l.inner.Store(file, root)
	return root
}

// isESM goes by the suffix, and then by the nearest package.json.
func (l *layout) isESM(name string) bool {
	if extension := path.Ext(name); extension != ".js" {
		return extension == ".mjs"
	}
	for folder := path.Dir(name); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if inner := l.innerManifest(folder); inner != nil {
			return inner.Get("type").Text() == "module"
		}
	}
	return l.manifest.Get("type").Text() == "module"
}

func (l *layout) suitsCompiler(wanted string) bool {
	r, valid := version.Semver{}.ParseRange(wanted)
	v, _ := version.Semver{}.Parse(l.compiler)
	return valid && r.Contains(v, false)
}

// legacyTypes resolves a path by "types", "main" and "typesVersions", and with plain by its own spelling too.
func (l *layout) legacyTypes(subpath string, plain bool) string {
	candidates := []string{path.Clean(subpath)}
	if subpath == "." {
		candidates = []string{l.manifest.Get("types").Text(), l.manifest.Get("typings").Text()}
		if plain {
			candidates = append(candidates, l.manifest.Get("main").Text(), "index.d.ts", "index")
		}
	}
	for _, name := range slices.DeleteFunc(candidates, func(name string) bool { return name == "" }) {
		targets, star := l.typesVersions.Match(path.Clean(name))
		for _, target := range targets.Texts() {
			if found := l.typesFor(strings.ReplaceAll(target, "*", star)); found != "" {
				return found
			}
		}
		if found := l.typesFor(name); found != "" && (plain || subpath == ".") {
			return found
		}
	}
	return ""
}
