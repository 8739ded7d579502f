package python

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/pyreq"
)

// settings is pyproject.toml, whose tables differ from one build backend to the next.
type settings map[string]any

func readSettings(text string) (s settings) {
	// A file that does not parse is reported with the manifest.
	_ = toml.Unmarshal([]byte(text), &s)
	return s
}

func (s settings) at(dotted string) (value any) {
	value = map[string]any(s)
	for key := range strings.SplitSeq(dotted, ".") {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// texts gives the text or the list of texts under the first of some keys that has any.
func (s settings) texts(keys ...string) (all []string) {
	for _, key := range keys {
		list, _ := s.at(key).([]any)
		for _, item := range append(list, s.at(key)) {
			if text, isText := item.(string); isText {
				all = append(all, text)
			}
		}
		if all != nil {
			break
		}
	}
	return all
}

// tables gives the list of tables under a key.
func (s settings) tables(key string) (all []settings) {
	list, _ := s.at(key).([]any)
	for _, item := range list {
		table, _ := item.(map[string]any)
		all = append(all, table)
	}
	return all
}

func (s settings) text(keys ...string) string { return append(s.texts(keys...), "")[0] }

var (
	// leftovers matches what tools leave in a project, whether or not anything ignores it.
	leftovers = regexp.MustCompile(`(^|/)(__pycache__|node_modules|[^/]*\.egg-info)/|\.py[co]$|^(\.[^/]*|build|dist)/`)
	// buildInputs matches the files outside a package that describe it, or that its build may compile.
	buildInputs = regexp.MustCompile(`(?i)^(pyproject\.toml|setup\.(py|cfg)|(readme|licen[cs]e|change|history|news)[^/.]*(\.(md|rst|txt))?)$|\.(c|cc|cpp|pyx|rs|f90|proto)$`)
	// versionLine matches an assignment of the version in a module, or in setup.cfg.
	versionLine = regexp.MustCompile(`(?mi)^(?:__version__|version)\s*(?::\s*str\s*)?=\s*(?:version\s*=\s*)?["']?v?(\d[^"'\s]*)`)
	// nativeBackend matches the build backends that are there to compile something.
	nativeBackend = regexp.MustCompile(`maturin|scikit_build|mesonpy`)
)

// Project says what building a folder would take of it, as far as that shows without running its backend.
// gitIgnores is nil outside a repository.
func Project(tree *archive.Tree, m *manifest.Manifest, gitIgnores func(string) bool) manifest.Project {
	if Built(tree) {
		return manifest.Project{Publishes: func(string) bool { return true }}
	}
	if gitIgnores == nil {
		gitIgnores = manifest.IgnoreFiles(tree, true, strings.Clone, ".gitignore")
	}
	s := readSettings(manifest.TextOf(tree, projectFile))
	generated := s.text("tool.setuptools_scm.version_file", "tool.setuptools_scm.write_to", "tool.hatch.build.hooks.vcs.version-file")
	root := sourceRoot(tree)
	packages := s.packages(tree, root, m.Name)
	p := manifest.Project{Version: s.version(tree, root, packages), Publishes: func(name string) bool {
		if name == generated {
			return true
		}
		top, _, _ := strings.Cut(strings.TrimPrefix(name, root), "/")
		isTaken := packages == nil || slices.Contains(packages, strings.TrimSuffix(strings.TrimSuffix(top, ".pyi"), ".py")) || buildInputs.MatchString(name)
		return isTaken && !leftovers.MatchString(name) && !gitIgnores(name)
	}}
	p.Unstated = s.unstated()
	switch {
	case nativeBackend.MatchString(s.text("build-system.build-backend")) || strings.Contains(manifest.TextOf(tree, setupFile), "ext_modules"):
		p.NeedsPacking = "its build compiles modules"
	case generated != "" && tree.Find(generated) == nil:
		p.NeedsPacking = "its build writes " + generated
	}
	return p
}

// unstated lists the fields that the project table leaves to the backend. With no such table, that is all of them.
func (s settings) unstated() (fields []string) {
	for _, key := range []struct {
		name   string
		fields []string
	}{
		{"dependencies", []string{manifest.Dependencies}}, {"optional-dependencies", []string{manifest.Dependencies, extras}},
		{requiresPython, []string{requiresPython}}, {"scripts", []string{commands}}, {"gui-scripts", []string{commands}},
		{entryPoints, []string{entryPoints}}, {"license", []string{manifest.License}},
	} {
		if s.at("project") == nil || slices.Contains(s.texts("project.dynamic"), key.name) {
			fields = append(fields, key.fields...)
		}
	}
	if s.at("project.license.file") != nil {
		fields = append(fields, manifest.License)
	}
	return slices.Compact(fields)
}

// packages names the top-level packages that the backend takes, or gives nil where it finds them for itself.
func (s settings) packages(tree *archive.Tree, root, project string) (names []string) {
	for _, listed := range s.texts("tool.hatch.build.targets.wheel.packages", "tool.flit.module.name", "tool.uv.build-backend.module-name") {
		name, _, _ := strings.Cut(strings.TrimPrefix(path.Clean(listed), root), "/")
		top, _, _ := strings.Cut(name, ".")
		names = append(names, top)
	}
	for _, listed := range slices.Concat(s.texts("tool.setuptools.packages"), s.texts("tool.setuptools.py-modules")) {
		top, _, _ := strings.Cut(listed, ".")
		names = append(names, top)
	}
	names = append(names, s.searchedFor(tree, root)...)
	backend := s.text("build-system.build-backend")
	takesNamesake := backend != "" && !strings.HasPrefix(backend, "setuptools") && s.at("tool.poetry.packages") == nil && s.at("tool.hatch.build") == nil
	if namesake := moduleName(project); names == nil && takesNamesake && moduleFile(tree, root, namesake) != "" {
		return []string{namesake}
	}
	if slices.ContainsFunc(names, func(name string) bool { return len(tree.WithPrefix(root+name)) == 0 }) {
		// They are kept somewhere else, so nothing is left out on their account.
		return nil
	}
	return names
}

// searchedFor lists the top-level names that match the globs which setuptools or Poetry is told to include.
func (s settings) searchedFor(tree *archive.Tree, root string) (names []string) {
	globs := s.texts("tool.setuptools.packages.find.include")
	for _, table := range s.tables("tool.poetry.packages") {
		globs = append(globs, table.text("include"))
	}
	if len(globs) == 0 {
		return nil
	}
	topOf := func(name string) string { return name[:strings.IndexAny(name+".", "./")] }
	for _, file := range tree.WithPrefix(root) {
		top := topOf(file.Path[len(root):])
		isIncluded := slices.ContainsFunc(globs, func(glob string) bool {
			matches, _ := path.Match(topOf(glob), top)
			return matches
		})
		if isIncluded && strings.HasPrefix(path.Ext(file.Path), ".py") && !slices.Contains(names, top) {
			names = append(names, top)
		}
	}
	return names
}

func moduleName(project string) string {
	return strings.ReplaceAll(pyreq.NormalName(project), "-", "_")
}

func moduleFile(tree *archive.Tree, root, module string) string {
	stem := strings.ReplaceAll(module, ".", "/")
	for _, name := range []string{root + stem + "/__init__.py", stem + "/__init__.py", root + stem + ".py", stem + ".py"} {
		if tree.Find(name) != nil {
			return name
		}
	}
	return ""
}

// version reads a dynamic version from the file that the settings name. It is "" for one that only a tag or running code gives.
func (s settings) version(tree *archive.Tree, root string, packages []string) string {
	if file := s.text("tool.setuptools.dynamic.version.file"); file != "" {
		return strings.TrimSpace(manifest.TextOf(tree, path.Clean(file)))
	}
	file := s.text("tool.hatch.version.path", "tool.pdm.version.path")
	if attribute := s.text("tool.setuptools.dynamic.version.attr"); attribute != "" {
		file = moduleFile(tree, root, strings.TrimSuffix(attribute, path.Ext(attribute)))
	}
	if strings.HasPrefix(s.text("build-system.build-backend"), "flit") && packages != nil {
		file = moduleFile(tree, root, packages[0])
	}
	return append(versionLine.FindStringSubmatch(manifest.TextOf(tree, path.Clean(cmp.Or(file, setupSettings)))), "", "")[1]
}

// Standing reads whether a distribution is private, and the members of its uv workspace.
func Standing(m *manifest.Manifest, beside func(name string) string) manifest.Standing {
	s := readSettings(beside(projectFile))
	standing := manifest.Standing{Members: s.texts("tool.uv.workspace.members")}
	for _, excluded := range s.texts("tool.uv.workspace.exclude") {
		standing.Members = append(standing.Members, "!"+excluded)
	}
	classifiers := slices.Concat(s.texts("project.classifiers", "tool.poetry.classifiers"), parseHeaders(m.Text).values("classifier"))
	standing.Private = s.at("tool.uv.package") == false || s.at("tool.poetry.package-mode") == false ||
		slices.ContainsFunc(classifiers, func(classifier string) bool { return strings.HasPrefix(classifier, "Private ::") })
	return standing
}
