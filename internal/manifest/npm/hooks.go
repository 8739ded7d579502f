package npm

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/rule"
)

// installScripts are those that npm runs for a package from a registry.
var installScripts = []string{"preinstall", "install", "postinstall"}

const (
	buildFile    = "binding.gyp"
	impliedBuild = "node-gyp rebuild"
)

var relativeImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?:require\\s*\\(|import\\s*\\(?|from)\\s*['\"`](\\.[^'\"`]*)['\"`]")
})

// Hooks lists what runs when the package is installed.
func Hooks(tree *archive.Tree, m *manifest.Manifest) []manifest.Hook {
	var hooks []manifest.Hook
	for _, name := range installScripts {
		if m.Value(scripts, name) != "" {
			command := expandScript(m, name)
			hooks = append(hooks, manifest.Hook{
				Rule: rule.InstallScript, Name: name, Command: command, Files: filesRun(tree, command),
				Line: m.Line(scripts, name, m.Value(scripts, name)),
			})
		}
	}
	if tree.Find(buildFile) != nil {
		hooks = append(hooks, manifest.Hook{Rule: rule.NativeBuild, Name: buildFile, Files: []string{buildFile}})
	}
	return hooks
}

func shellWords(command string) []string {
	return strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"`=<>,{}\\", r) })
}

// expandScript appends the scripts that a script runs with "npm run", and those that they run.
func expandScript(m *manifest.Manifest, name string) string {
	var command strings.Builder
	command.WriteString(m.Value(scripts, name))
	isRunner := func(word string) bool {
		return word == "npm" || word == "yarn" || word == "pnpm" || strings.HasPrefix(word, "run")
	}
	for queue, seen := []string{name}, map[string]bool{name: true}; len(queue) > 0; queue = queue[1:] {
		words := shellWords(m.Value(scripts, queue[0]))
		if !slices.ContainsFunc(words, isRunner) {
			continue
		}
		for _, word := range words {
			for _, other := range []string{"pre" + word, word, "post" + word} {
				if !seen[other] && m.Value(scripts, word) != "" && m.Value(scripts, other) != "" {
					seen[other], queue = true, append(queue, other)
					command.WriteString(" (" + other + ": " + m.Value(scripts, other) + ")")
				}
			}
		}
	}
	return command.String()
}

// filesRun finds the files that a command names, and those that they import by a relative path.
func filesRun(tree *archive.Tree, command string) []string {
	var files []string
	seen := map[string]bool{FileName: true}
	add := func(name string) {
		for _, suffix := range []string{"", ".js", ".cjs", ".mjs", "/index.js"} {
			if found := path.Clean(name + suffix); tree.Find(found) != nil {
				if !seen[found] {
					seen[found], files = true, append(files, found)
				}
				return
			}
		}
	}
	for _, word := range shellWords(command) {
		add(word)
	}
	for i := 0; i < len(files); i++ {
		// The error can be dropped here, since the diff reports a file that cannot be read.
		data, _ := tree.Find(files[i]).Bytes()
		for _, match := range relativeImport().FindAllSubmatch(data, -1) {
			add(path.Join(path.Dir(files[i]), string(match[1])))
		}
	}
	return files
}
