package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/pathmap"
)

// settings is what a tsconfig.json says. Each folder is the one that its paths start at.
type settings struct {
	file string
	// options holds the compiler's options whose value is one word, in lower case.
	options                 map[string]string
	paths                   *pathmap.Map
	pathsFolder, baseFolder string
	// types lists the packages of declarations that it asks for.
	types []string
	// isPartial is true if there is no such file, or it extends one that cannot be read.
	isPartial bool
}

// isStrictIn reports whether one of the options that "strict" sets is on. One that cannot be told is.
func (s *settings) isStrictIn(option string) bool {
	word := cmp.Or(s.options[option], s.options["strict"])
	return word == "true" || word == "" && s.isPartial
}

// readsExports is false for the compiler's older way to find a package's declarations.
func (s *settings) readsExports() bool {
	resolution := s.options["moduleResolution"]
	return resolution != "node" && resolution != "node10" && (resolution != "" || s.isPartial || s.options["module"] != "commonjs")
}

// markupRuntime is the module that declares the tags of JSX. The default is the compiler's.
func (s *settings) markupRuntime() string { return cmp.Or(s.options["jsxImportSource"], "react") }

func (l *locator) settingsOf(folder string) *settings {
	name := l.nearest(folder, "tsconfig.json", "jsconfig.json")
	if l.settings[name] == nil {
		l.settings[name] = &settings{file: name, options: map[string]string{}}
		l.readSettings(l.settings[name], name, map[string]bool{})
	}
	return l.settings[name]
}

// readSettings fills what is not yet set from a file, from those that it extends, and from those that it refers to.
func (l *locator) readSettings(into *settings, name string, seen map[string]bool) {
	root, folder := l.document(name), path.Dir(name)
	into.isPartial = into.isPartial || root == nil
	if root == nil || seen[name] || len(seen) > maxFolders {
		return
	}
	seen[name] = true
	if base := root.Get("compilerOptions", "baseUrl"); base != nil && into.baseFolder == "" {
		into.baseFolder = path.Join(folder, base.Text())
	}
	if paths := root.Get("compilerOptions", "paths"); paths != nil && into.paths == nil {
		into.paths, into.pathsFolder = pathmap.New(paths), folder
	}
	for _, option := range root.Get("compilerOptions").Items() {
		into.options[option.Key] = cmp.Or(into.options[option.Key], strings.ToLower(option.Display()))
	}
	into.types = append(into.types, root.Get("compilerOptions", "types").Texts()...)
	others := root.Get("extends").Texts()
	slices.Reverse(others)
	for _, reference := range root.Get("references").Items() {
		if other := reference.Get("path").Text(); path.Dir(other) == "." && path.Ext(other) == ".json" {
			others = append(others, "./"+other)
		}
	}
	for _, other := range others {
		if workspace, subpath := splitSpecifier(other); workspace != "" {
			other = path.Join(l.workspaces[workspace], subpath)
		} else {
			other = path.Join(folder, other)
		}
		l.readSettings(into, strings.TrimSuffix(other, ".json")+".json", seen)
	}
}

// compilesToRequire goes by a TypeScript file's suffix, and then by its settings.
func (l *locator) compilesToRequire(name string, manifest *jsontree.Node) bool {
	if extension := path.Ext(name); extension != ".ts" && extension != ".tsx" || isDeclarationFile(name) {
		return extension == ".cts"
	}
	module := l.settingsOf(path.Dir(name)).options["module"]
	return module == "commonjs" || strings.HasPrefix(module, "node") && manifest.Get("type").Text() != "module"
}
