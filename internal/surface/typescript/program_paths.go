package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/pathmap"
	"pkgdiff/internal/surface/code"
)

var (
	componentExtensions = []string{".vue", ".svelte", ".astro"}
	// SourceExtensions are those of the files that ReadProgram reads, in the order in which an import tries them.
	SourceExtensions = append([]string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}, componentExtensions...)
)

// maxFolders is how far above a file its manifest and its settings are looked for, and how many settings may extend each other.
const maxFolders = 32

// locator finds the user's own file that an import names.
type locator struct {
	*code.Project
	// exists remembers whether there is a source at a path, and documents what a file of settings holds.
	exists    map[string]bool
	documents map[string]*jsontree.Node
	settings  map[string]*settings
	// workspaces gives the folder of each of the user's own packages.
	workspaces map[string]string
	// located and closest remember, by folder, what an import and a file of settings were found to be.
	located, closest map[[2]string]string
}

func newLocator(project *code.Project) *locator {
	l := &locator{
		Project: project, exists: map[string]bool{}, documents: map[string]*jsontree.Node{},
		settings: map[string]*settings{}, workspaces: map[string]string{},
		located: map[[2]string]string{}, closest: map[[2]string]string{},
	}
	seen := map[string]bool{}
	for _, s := range project.Sources {
		l.exists[s.Path] = true
		for folder, up := path.Dir(s.Path), 0; !seen[folder] && up < maxFolders; folder, up = path.Join(folder, ".."), up+1 {
			seen[folder] = true
			l.addWorkspaces(folder)
		}
	}
	return l
}

// document reads JSON with comments, or YAML. One that is absent or unreadable says nothing.
func (l *locator) document(name string) *jsontree.Node {
	root, known := l.documents[name]
	if !known {
		if text, found := l.Read(name); found {
			if standard, err := hujson.Standardize([]byte(text + "\n")); err == nil {
				text = string(standard)
			}
			root, _ = jsontree.ParseEither(name, text)
		}
		l.documents[name] = root
	}
	return root
}

func (l *locator) addWorkspaces(folder string) {
	manifest := l.document(path.Join(folder, "package.json"))
	if manifest == nil {
		return
	}
	patterns := slices.Concat(manifest.Get("workspaces").Texts(), manifest.Get("workspaces", "packages").Texts(),
		l.document(path.Join(folder, "pnpm-workspace.yaml")).Get("packages").Texts())
	for _, pattern := range patterns {
		for _, stars := range []string{"*", "*/*"} {
			for _, member := range l.Glob(path.Join(folder, strings.Replace(pattern, "**", stars, 1), "package.json")) {
				if name := l.document(member).Get("name").Text(); name != "" && !strings.Contains(member, modulesFolder) {
					l.workspaces[name] = path.Dir(member)
				}
			}
		}
	}
}

// nearest finds a file of settings in a folder or above it, or gives "".
func (l *locator) nearest(start string, names ...string) string {
	key := [2]string{start, names[0]}
	found, known := l.closest[key]
	for folder, up := start, 0; !known && found == "" && up < maxFolders; folder, up = path.Join(folder, ".."), up+1 {
		if at := slices.IndexFunc(names, func(name string) bool { return l.document(path.Join(folder, name)) != nil }); at >= 0 {
			found = path.Join(folder, names[at])
		}
	}
	l.closest[key] = found
	return found
}

func (l *locator) manifestOf(folder string) (home string, manifest *jsontree.Node) {
	name := l.nearest(folder, "package.json")
	return path.Dir(name), l.document(name)
}

// locate gives "" for an import of anything but the user's own code.
func (l *locator) locate(from, specifier string) string {
	key := [2]string{path.Dir(from), specifier}
	found, known := l.located[key]
	if !known {
		found = l.search(key[0], specifier)
		l.located[key] = found
	}
	return found
}

func (l *locator) search(folder, specifier string) string {
	if strings.HasPrefix(specifier, ".") {
		return l.source(path.Join(folder, specifier))
	}
	if found := l.aliased(l.settingsOf(folder), specifier); found != "" {
		return found
	}
	home, manifest := l.manifestOf(folder)
	name, subpath := splitSpecifier(specifier)
	first, rest, _ := strings.Cut(specifier, "/")
	switch {
	case strings.HasPrefix(specifier, "#"):
		return l.mappedSource(home, manifest.Get("imports"), specifier)
	case l.workspaces[name] != "" && l.takesWorkspace(manifest, name):
		return l.entry(l.workspaces[name], subpath)
	case first == "@" || first == "~":
		// Bundlers and frameworks set these up in code, which is not run.
		return cmp.Or(l.source(path.Join(home, "src", rest)), l.source(path.Join(home, rest)))
	case first == "$lib":
		return l.source(path.Join(home, "src/lib", rest))
	}
	return ""
}

// takesWorkspace is false where a manifest asks a registry for a package that has a workspace's name.
func (*locator) takesWorkspace(manifest *jsontree.Node, name string) bool {
	return !strings.HasPrefix(cmp.Or(manifest.Get("dependencies", name), manifest.Get("devDependencies", name)).Text(), "npm:")
}

// source finds the file of a path as a bundler would.
func (l *locator) source(name string) string {
	extension := path.Ext(name)
	var candidates []string
	if isScript(name) {
		stem := strings.TrimSuffix(name, extension)
		candidates = []string{stem + strings.Replace(extension, "j", "t", 1), stem + ".tsx"}
	}
	if slices.Contains(SourceExtensions, extension) {
		candidates = append(candidates, name)
	}
	for _, stem := range []string{name, path.Join(name, "index")} {
		for _, added := range []string{".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".vue"} {
			candidates = append(candidates, stem+added)
		}
	}
	// The files that are already known need no look at the disk.
	if at := slices.IndexFunc(candidates, func(candidate string) bool { return l.exists[candidate] }); at >= 0 {
		return candidates[at]
	}
	for _, candidate := range candidates {
		if _, known := l.exists[candidate]; !known && !strings.Contains(candidate, modulesFolder) {
			if _, l.exists[candidate] = l.Read(candidate); l.exists[candidate] {
				return candidate
			}
		}
	}
	return ""
}

// entry finds a module of a workspace, in its sources rather than in what is built from them.
func (l *locator) entry(home, subpath string) string {
	manifest := l.document(path.Join(home, "package.json"))
	if found := l.mappedSource(home, manifest.Get("exports"), subpath); found != "" {
		return found
	}
	if subpath == "." {
		for _, field := range []string{"source", "types", "typings", "module", "main"} {
			if named := manifest.Get(field).Text(); named != "" && l.unbuilt(home, named) != "" {
				return l.unbuilt(home, named)
			}
		}
	}
	return cmp.Or(l.unbuilt(home, subpath), l.source(path.Join(home, "src", subpath)))
}

func (l *locator) mappedSource(home string, table *jsontree.Node, subpath string) string {
	node, star := pathmap.New(table).Target(subpath)
	found, _ := conditional(node, func(string) bool { return true }, func(target string) string {
		return l.unbuilt(home, strings.ReplaceAll(target, "*", star))
	})
	return found
}

// unbuilt takes a path in a folder of built files for the same path among the sources, if there is one.
func (l *locator) unbuilt(home, target string) string {
	stem := path.Clean(target)
	if isDeclarationFile(stem) {
		stem = stem[:strings.LastIndex(stem, ".d.")]
	} else if isScript(stem) {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	for rest, hasFolder := stem, true; hasFolder; {
		if _, rest, hasFolder = strings.Cut(rest, "/"); hasFolder && l.source(path.Join(home, "src", rest)) != "" {
			return l.source(path.Join(home, "src", rest))
		}
	}
	return l.source(path.Join(home, target))
}

func (l *locator) aliased(a *settings, specifier string) string {
	if a.paths != nil {
		targets, star := a.paths.Match(specifier)
		for _, target := range targets.Texts() {
			if found := l.source(path.Join(cmp.Or(a.baseFolder, a.pathsFolder), strings.ReplaceAll(target, "*", star))); found != "" {
				return found
			}
		}
	}
	if a.baseFolder == "" {
		return ""
	}
	return l.source(path.Join(a.baseFolder, specifier))
}
