package lockfile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/pyreq"
)

// pythonGraph resolves dependencies by name. Only uv says which of a name's versions is meant.
type pythonGraph struct {
	*Lock
	byName map[string][]int
}

// needs takes requirements in any of the shapes that the formats have: texts, tables with a name, and lists or groups of those.
func (g pythonGraph) needs(values ...any) (needs []Need) {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			name := pyreq.Parse(strings.TrimPrefix(value, "-e ")).Name
			needs = append(needs, needsOf(name, g.byName[name])...)
		case []any:
			needs = append(needs, g.needs(value...)...)
		case map[string]any:
			name, named := value["name"].(string)
			if !named {
				for _, group := range slices.Sorted(maps.Keys(value)) {
					needs = append(needs, g.needs(value[group])...)
				}
				continue
			}
			version := table(value).text("version")
			isOther := func(need Need) bool { return version != "" && g.PinOf(need.Node).Version != version }
			needs = append(needs, slices.DeleteFunc(g.needs(name), isOther)...)
		}
	}
	return needs
}

// byKeys takes Poetry's tables, whose keys are the names.
func (g pythonGraph) byKeys(dependencies table) (needs []Need) {
	for _, name := range slices.Sorted(maps.Keys(dependencies)) {
		needs = append(needs, g.needs(name)...)
	}
	return needs
}

func (g pythonGraph) ofEntry(entry table) []Need {
	if dependencies := entry.table("dependencies"); dependencies != nil {
		return g.byKeys(dependencies)
	}
	return g.needs(entry["dependencies"], entry["optional-dependencies"], entry["dev-dependencies"])
}

func (g pythonGraph) ofProject(project table) []Need {
	tool := project.table("tool")
	needs := g.needs(project.table("project")["dependencies"], project.table("project")["optional-dependencies"],
		project["dependency-groups"], tool.table("pdm")["dev-dependencies"])
	poetry := tool.table("poetry")
	needs = slices.Concat(needs, g.byKeys(poetry.table("dependencies")), g.byKeys(poetry.table("dev-dependencies")))
	for _, name := range slices.Sorted(maps.Keys(poetry.table("group"))) {
		needs = append(needs, g.byKeys(poetry.table("group").table(name).table("dependencies"))...)
	}
	return needs
}

// addProjects reads the pyproject.toml beside the lockfile, and those of PDM's members.
func (g pythonGraph) addProjects(d document) error {
	read := func(folder string) (project table) {
		// Without a project file, nothing is known to be direct.
		_ = toml.Unmarshal([]byte(d.neighbour(path.Join(folder, "pyproject.toml"))), &project)
		g.Workspaces = append(g.Workspaces, Workspace{folder, project.table("project").text("name"), g.ofProject(project)})
		return project
	}
	folders, err := d.members("pyproject.toml", read(".").table("tool").table("pdm").table("workspace").texts("members"))
	for _, folder := range folders {
		read(folder)
	}
	return err
}

// linkPython adds the graph. The entries are those of the lock's nodes, and own is the project's own entry, if it has one.
func (d document) linkPython(lock *Lock, root table, entries []table, own table) error {
	g := pythonGraph{lock, map[string][]int{}}
	for node := range lock.Nodes {
		name := lock.PinOf(node).Name
		g.byName[name] = append(g.byName[name], node)
	}
	if own != nil && lock.format == uvFormat {
		lock.Workspaces = []Workspace{{".", own.text("name"), g.ofEntry(own)}}
	} else if requirements := root.table("manifest")["requirements"]; requirements != nil {
		lock.Workspaces = []Workspace{{Folder: ".", Needs: g.needs(requirements)}}
	} else if err := g.addProjects(d); err != nil {
		return err
	}
	for node, entry := range entries {
		if source := entry.table("source"); source["editable"] != nil || source["virtual"] != nil {
			lock.Workspaces = append(lock.Workspaces, Workspace{lock.PinOf(node).Source, entry.text("name"), g.ofEntry(entry)})
		} else {
			lock.Nodes[node].Needs = g.ofEntry(entry)
		}
	}
	return nil
}
