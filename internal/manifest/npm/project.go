package npm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
)

var (
	alwaysPacked = regexp.MustCompile(`(?i)^(package\.json|(readme|copying|licen[cs]e)(\.[^/]*[^~$/])?)$`)
	codeFile     = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	declarations = regexp.MustCompile(`\.d\.[cm]?ts$`)
	neverPacked  = regexp.MustCompile(`(^|/)(\.npmrc|\.npmignore|\.gitignore|\.DS_Store|\._[^/]*|\.[^/]*\.swp|[^/]*\.orig|npm-debug\.log|(\.svn|\.hg|CVS)/.*)$` +
		`|^(\.lock-wscript|package-lock\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$`)
)

// Project says what npm pack would take of a folder. Which files git ignores makes no difference to that.
// gitIgnores is nil outside a repository.
func Project(tree *archive.Tree, m *manifest.Manifest, gitIgnores func(string) bool) manifest.Project {
	root, _ := jsontree.Parse(m.Text)
	listed := root.Get("files")
	if listed.Is(jsontree.Literal) {
		// npm takes null and false for no list.
		listed = nil
	}
	isIgnored := manifest.IgnoreFiles(tree, listed == nil, strings.ToLower, ".npmignore", ".gitignore")
	named := slices.Concat(root.Get("main").Texts(), root.Get("browser").Texts(), texts(root.Get("bin")))
	commands := root.Get("directories", "bin").Text()
	if commands != "" && root.Get("bin") == nil {
		for _, file := range tree.WithPrefix(path.Clean(commands) + "/") {
			named = append(named, file.Path)
		}
	}
	for i := range named {
		named[i] = path.Clean(named[i])
	}
	p := manifest.Project{
		Publishes: func(name string) bool {
			switch file := tree.Find(name); {
			case file == nil || file.Mode == report.ModeLink || neverPacked.MatchString(name):
				return false
			case alwaysPacked.MatchString(name) || slices.Contains(named, name):
				return true
			}
			return (listed == nil || isListed(listed.Texts(), name)) && !isIgnored(name)
		},
		Unbuilt: unbuilt(tree, root), NeedsPacking: needsPacking(root), LocalRanges: []string{"workspace:", "catalog:"},
	}
	if gitIgnores != nil {
		addUntracked(&p, tree, gitIgnores)
	}
	return p
}

func addUntracked(p *manifest.Project, tree *archive.Tree, gitIgnores func(string) bool) {
	tracksDeclarations := false
	for _, file := range tree.Files {
		switch {
		case !codeFile.MatchString(file.Path) || !p.Publishes(file.Path):
		case gitIgnores(file.Path):
			p.Untracked = append(p.Untracked, file.Path)
		case declarations.MatchString(file.Path):
			tracksDeclarations = true
		}
	}
	if at := slices.IndexFunc(p.Untracked, declarations.MatchString); at >= 0 && !tracksDeclarations {
		p.UntrackedSurface = p.Untracked[at]
	}
}

// isListed goes by the last pattern of "files" that matches a file or a folder above it.
func isListed(patterns []string, name string) (listed bool) {
	for _, pattern := range patterns {
		pattern, leavesOut := strings.CutPrefix(pattern, "!")
		pattern = strings.TrimPrefix(path.Clean("/"+pattern), "/")
		if leavesOut && !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		if matches(pattern, name) {
			listed = !leavesOut
		}
	}
	return listed
}

// patternList matches an extended glob, such as @(js|ts) or !(*.test).
var patternList = regexp.MustCompile(`([@+?*!])\(([^()]*)\)`)

// maxChoices bounds the patterns that one with lists stands for.
const maxChoices = 16

// matches reports whether a pattern of "files" matches a file or a folder above it. A list that may repeat is taken once.
func matches(pattern, name string) bool {
	at := patternList.FindStringSubmatchIndex(pattern)
	if at == nil || strings.Count(pattern, "(")+strings.Count(pattern, "|") > maxChoices {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(path.Join(pattern, "**"), name)
	}
	with := func(choice string) bool { return matches(pattern[:at[0]]+choice+pattern[at[1]:], name) }
	isChosen := slices.ContainsFunc(strings.Split(pattern[at[4]:at[5]], "|"), with)
	switch pattern[at[2]] {
	case '!':
		return !isChosen && with("*")
	case '?', '*':
		return isChosen || with("")
	}
	return isChosen
}

// texts lists every string in a value, however deep.
func texts(node *jsontree.Node) (all []string) {
	if node.Is(jsontree.String) {
		return []string{node.Text()}
	}
	for _, item := range node.Items() {
		all = append(all, texts(item)...)
	}
	return all
}

// unbuilt tells a build that has not run from one wrong path: all the entry files are missing,
// or there is a script to build with, and a whole folder or every declaration is missing.
func unbuilt(tree *archive.Tree, root *jsontree.Node) string {
	builds := slices.ContainsFunc([]string{"build", "compile", "prepack", "prepare", "prepublishOnly"}, func(name string) bool {
		return root.Get("scripts", name) != nil
	})
	hasDeclarations := slices.ContainsFunc(tree.Files, func(file *archive.File) bool { return declarations.MatchString(file.Path) })
	missing, present := "", false
	for _, field := range []string{"types", "typings", "main", "module", "exports"} {
		for _, target := range texts(root.Get(field)) {
			target = path.Clean(target)
			start, _, _ := strings.Cut(strings.TrimSuffix(target, ".js"), "*")
			folder, _, isInFolder := strings.Cut(target, "/")
			switch {
			case target == FileName:
			case start == "." || len(tree.WithPrefix(start)) > 0:
				present = true
			case builds && isInFolder && len(tree.WithPrefix(folder+"/")) == 0, builds && declarations.MatchString(target) && !hasDeclarations:
				return target
			default:
				missing = cmp.Or(missing, target)
			}
		}
	}
	if present {
		return ""
	}
	return missing
}

func needsPacking(root *jsontree.Node) string {
	for _, field := range []string{"directory", "exports", "main", "types", "typings", "bin"} {
		if root.Get("publishConfig", field) != nil {
			return "publishConfig." + field + " changes what is published"
		}
	}
	if bundled := cmp.Or(root.Get("bundleDependencies"), root.Get("bundledDependencies")); bundled.True() || len(bundled.Items()) > 0 {
		return "it bundles dependencies"
	}
	return ""
}

// Standing reads whether a package is private, its workspaces and its registry.
func Standing(m *manifest.Manifest, beside func(name string) string) manifest.Standing {
	const pnpmFile = "pnpm-workspace.yaml"
	root, _ := jsontree.Parse(m.Text)
	pnpm, _ := jsontree.ParseEither(pnpmFile, beside(pnpmFile))
	scope, _, _ := strings.Cut(m.Name, "/")
	return manifest.Standing{
		Private:  root.Get("private").True(),
		Members:  slices.Concat(cmp.Or(root.Get("workspaces", "packages"), root.Get("workspaces")).Texts(), pnpm.Get("packages").Texts()),
		Registry: cmp.Or(root.Get("publishConfig", scope+":registry"), root.Get("publishConfig", "registry")).Text(),
	}
}
