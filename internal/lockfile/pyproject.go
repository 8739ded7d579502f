package lockfile

import (
	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/pyreq"
)

// pythonDependencies finds the direct ones in uv's own projects, and in the pyproject.toml beside the lockfile.
func (d document) pythonDependencies(root table) map[string]bool {
	direct := map[string]bool{}
	var add func(value any)
	add = func(value any) {
		switch value := value.(type) {
		case string:
			direct[pyreq.Parse(value).Name] = true
		case []any:
			for _, item := range value {
				add(item)
			}
		case map[string]any:
			if name, named := value["name"].(string); named {
				add(name)
				return
			}
			for _, group := range value {
				add(group)
			}
		}
	}
	for _, entry := range root.tables("package") {
		if source := entry.table("source"); source["editable"] != nil || source["virtual"] != nil {
			add([]any{entry["dependencies"], entry["optional-dependencies"], entry["dev-dependencies"]})
		}
	}
	var project table
	// Without a project file, nothing more is known to be direct.
	_ = toml.Unmarshal([]byte(d.neighbour("pyproject.toml")), &project)
	add([]any{project.table("project")["dependencies"], project.table("project")["optional-dependencies"], project["dependency-groups"]})
	poetry := project.table("tool").table("poetry")
	groups := []table{poetry.table("dependencies"), poetry.table("dev-dependencies")}
	for name := range poetry.table("group") {
		groups = append(groups, poetry.table("group").table(name).table("dependencies"))
	}
	for _, group := range groups {
		for name := range group {
			add(name)
		}
	}
	return direct
}
