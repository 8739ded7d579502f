package npm

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/registry"
)

// installer is a package manager, with the files that show that a project uses it.
type installer struct {
	name      string
	lockfiles []string
	files     []string
	// load translates its settings into npm's keys. npm's own fill the gaps.
	load func(settings, registry.Setup) error
}

// installers lists npm first, since it is the one that a folder with no sign of another gets.
func installers() []installer {
	return []installer{
		{"npm", []string{"package-lock.json", "npm-shrinkwrap.json"}, nil, settings.addNpm},
		{"pnpm", []string{"pnpm-lock.yaml"}, []string{"pnpm-workspace.yaml"}, settings.addPnpm},
		{"Yarn", []string{"yarn.lock"}, []string{".yarnrc.yml", ".yarnrc"}, settings.addYarn},
		{"Bun", []string{"bun.lock", "bun.lockb"}, []string{"bunfig.toml"}, settings.addBun},
	}
}

// installerOf goes by the lockfile under review, and else by the nearest folder that shows one.
func installerOf(setup registry.Setup) installer {
	all := installers()
	if at := slices.IndexFunc(all, func(i installer) bool { return slices.Contains(i.lockfiles, setup.Lockfile) }); at >= 0 {
		return all[at]
	}
	for _, folder := range registry.Upwards(setup.WorkDir) {
		declared, _, _ := strings.Cut(manifestIn(folder).Get("packageManager").Text(), "@")
		for _, shows := range []func(installer) bool{
			func(i installer) bool { return strings.EqualFold(i.name, declared) },
			func(i installer) bool { return registry.Holds(folder, i.lockfiles...) },
			// The files in a home folder are the user's, and say nothing of a project.
			func(i installer) bool { return folder != setup.Home() && registry.Holds(folder, i.files...) },
		} {
			if at := slices.IndexFunc(all, shows); at >= 0 {
				return all[at]
			}
		}
	}
	return all[0]
}

func manifestIn(folder string) *jsontree.Node {
	text, _ := registry.ReadSettings(filepath.Join(folder, "package.json"))
	manifest, _ := jsontree.Parse(text)
	return manifest
}

// projectRoot is the nearest folder with a package.json or node_modules, or the workspace that has it as a member.
func projectRoot(start string) string {
	project := cmp.Or(registry.Nearest(start, "package.json", "node_modules"), start)
	for _, folder := range registry.Upwards(project)[1:] {
		globs := manifestIn(folder).Get("workspaces")
		if globs.Is(jsontree.Object) {
			globs = globs.Get("packages")
		}
		if registry.IsMember(folder, project, globs.Texts()) {
			return folder
		}
	}
	return project
}

// routeKey is the setting that holds a scope's registry. The scope "" stands for all other packages.
func routeKey(scope string) string {
	if scope = strings.TrimPrefix(scope, "@"); scope == "" {
		return "registry"
	}
	return "@" + scope + ":registry"
}

// hostKey is the start of the keys that hold an address's credentials, such as "//host/path/".
func hostKey(address string) string {
	if strings.HasPrefix(address, "//") {
		return strings.TrimSuffix(address, "/") + "/"
	}
	parsed, err := registry.ParseAddress(address, "")
	if err != nil {
		return ""
	}
	return "//" + registry.HostPort(parsed.URL) + parsed.URL.EscapedPath()
}
