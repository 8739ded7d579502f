package node

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/pathmap"
	"pkgdiff/internal/textfile"
)

const manifestName = "package.json"

// layout is the files of one installed package, with those that it bundles.
type layout struct {
	tree    *archive.Tree
	folders map[string]*folder
	// byLowerCase is made when a file is first missed.
	byLowerCase map[string]string
	err         error
}

// folder is a folder with its package.json, if it has one.
type folder struct {
	*layout
	// path is "" for the root.
	path             string
	manifest         *jsontree.Node
	exports, imports *pathmap.Map
	// fields and declared index the manifest, since a lookup in it is linear.
	fields   map[string]*jsontree.Node
	declared map[string]bool
	commands map[string]bool
	browser  map[string]*jsontree.Node
}

func newLayout(tree *archive.Tree) *layout { return &layout{tree: tree, folders: map[string]*folder{}} }

func newFolder(l *layout, name string) *folder {
	if name == "." {
		name = ""
	}
	if known := l.folders[name]; known != nil {
		return known
	}
	f := &folder{layout: l, path: name}
	l.folders[name] = f
	if file := l.tree.Find(path.Join(name, manifestName)); file != nil {
		data, err := file.Bytes()
		l.err = cmp.Or(l.err, err)
		// A manifest that cannot be read says nothing.
		f.manifest, _ = jsontree.Parse(textfile.Decode(data))
		f.index()
	}
	return f
}

func (f *folder) index() {
	f.fields, f.declared, f.browser = map[string]*jsontree.Node{}, map[string]bool{}, map[string]*jsontree.Node{}
	for _, field := range f.manifest.Items() {
		f.fields[field.Key] = field
	}
	if exports := f.fields["exports"]; exports != nil && !exports.Is(jsontree.Literal) {
		f.exports = pathmap.New(exports)
	}
	f.imports = pathmap.New(f.fields["imports"])
	// An engine, such as an editor, gives its plug-ins a module of its own name.
	for _, field := range []string{"dependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta", "engines"} {
		for _, item := range f.fields[field].Items() {
			f.declared[item.Key] = true
		}
	}
	f.commands = map[string]bool{path.Clean(f.fields["bin"].Text()): true}
	for _, item := range f.fields["bin"].Items() {
		f.commands[path.Clean(item.Text())] = true
	}
	for _, item := range f.fields["browser"].Items() {
		f.browser[item.Key], f.browser[path.Join("/", f.path, item.Key)] = item, item
	}
}

func (l *layout) has(name string) bool { return l.tree.Find(name) != nil }

// holds reports whether a path is a file or a folder.
func (l *layout) holds(name string) bool {
	return name == "." || l.has(name) || len(l.tree.WithPrefix(name+"/")) > 0
}

// scopeOf finds the nearest package.json above a file.
func (l *layout) scopeOf(file string) *folder {
	for name := path.Dir(file); ; name = path.Dir(name) {
		if f := newFolder(l, name); f.manifest != nil || name == "." || name == "/" {
			return f
		}
	}
}

// ownerOf finds the package that a file belongs to: the root, or a bundled one.
func (l *layout) ownerOf(file string) *folder {
	const mark = "node_modules/"
	at := strings.LastIndex("/"+file, "/"+mark)
	if at < 0 {
		return newFolder(l, "")
	}
	name, _ := splitSpecifier(file[at+len(mark):])
	return newFolder(l, file[:at+len(mark)]+name)
}

// bundled finds a package in the node_modules folders above a file.
func (l *layout) bundled(from, name string) *folder {
	for above := path.Dir(from); ; above = path.Dir(above) {
		if candidate := path.Join(above, "node_modules", name); l.holds(candidate) {
			return newFolder(l, candidate)
		}
		if above == "." || above == "/" {
			return nil
		}
	}
}

// format is what Node takes a file for.
type format uint8

const (
	// detected is for a file whose package names no type. A recent Node goes by its syntax, and an older one takes it for CommonJS.
	detected format = iota
	commonJS
	esModule
)

func (l *layout) formatOf(file string) format {
	switch extension, kind := path.Ext(file), l.scopeOf(file).fields["type"].Text(); {
	case extension == ".mjs":
		return esModule
	case extension == ".cjs" || kind == "commonjs":
		return commonJS
	case kind == "module" && (extension != "" || l.isCommand(file)):
		return esModule
	}
	return detected
}

// isCommand matters for a file with no extension, which require takes for CommonJS whatever its package's type.
func (l *layout) isCommand(file string) bool { return newFolder(l, "").commands[file] }

func isScript(name string) bool {
	return slices.Contains([]string{".js", ".cjs", ".mjs", ""}, path.Ext(name))
}

func isSource(name string) bool {
	return slices.Contains([]string{".ts", ".mts", ".cts", ".tsx"}, path.Ext(name)) && !isDeclaration(name)
}

// splitSpecifier cuts "@scope/name/file" into the package's name and "./file", or ".".
func splitSpecifier(specifier string) (name, subpath string) {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		second, _, _ := strings.Cut(rest, "/")
		name = strings.TrimSuffix(name+"/"+second, "/")
	}
	return name, "." + specifier[len(name):]
}
