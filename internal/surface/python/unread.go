package python

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// noteComputedNames looks in a module's own statement for names that are made as it runs.
func (m *module) noteComputedNames(t py.Tokens) {
	callee, _, args := py.Call(t)
	switch {
	case callee == "setattr" && len(args) == 3 && args[1][0].Kind != py.String:
		if owner := m.byName[py.Spell(args[0])]; owner != nil && owner.kind == class {
			owner.extended = true
		} else {
			m.dynamic = m.dynamic || m.isItself(args[0])
		}
	case callee == "exec":
		m.dynamic = true
	case t.Match(0, "sys", ".", "modules", "[", "__name__", "]"):
		m.dynamic = true
	default:
		m.dynamic = m.dynamic || m.writesToNamespace(t)
	}
}

// isItself is true of `sys.modules[__name__]`, and of a name for it.
func (m *module) isItself(t py.Tokens) bool {
	if d := m.byName[py.Spell(t)]; d != nil {
		t = d.value
	}
	return py.Mentions(t, "__name__")
}

// writesToNamespace is true of `globals()[name] = value`, `globals().update(…)` and `helper(globals())`.
func (m *module) writesToNamespace(t py.Tokens) bool {
	isNamespace := func(t py.Tokens) bool {
		return t.Match(1, "(", ")") && (t[0].Text == "globals" || t[0].Text == "locals" || t[0].Text == "vars")
	}
	isNamed := func(name string) bool {
		d := m.byName[name]
		return d != nil && len(d.value) == 3 && isNamespace(d.value)
	}
	if isNamespace(t) || isNamed(t[0].Text) && (t.Match(1, "[") || t.Match(1, ".", "update")) {
		return true
	}
	// By convention locals() is handed over to be read, and globals() to be filled.
	_, _, args := py.Call(t)
	return slices.ContainsFunc(args, func(arg py.Tokens) bool { return arg.Match(0, "globals", "(", ")", "") || isNamed(py.Spell(arg)) })
}

// problems names what could not be read of a module.
func (x *extractor) problems(m *module) (found []report.Finding) {
	switch {
	case m.compiled:
		return []report.Finding{rule.NotInspected.At(m.file.Path, 0, m.name, "a compiled module with no stub")}
	case m.fault != nil && m.loaded:
		return []report.Finding{rule.Unreadable.At(m.file.Path, int(m.fault.Line), m.file.Path, m.fault.Message)}
	case !m.loaded || m.internal:
		return nil
	}
	if m.dynamic && m.listing == listed {
		found = append(found, rule.NotInspected.At(m.file.Path, 1, m.name, "makes names as it runs, and those were not read"))
	}
	for _, star := range m.stars {
		if m.passesOnStars() && m.listing == listed && x.modules[star.from] == nil {
			found = append(found, rule.NotInspected.At(m.file.Path, int(star.place.Line), m.name, "re-exports all of "+star.from+", which was not read"))
		}
	}
	for _, name := range m.order {
		if d := m.byName[name]; d != nil && d.extended && d.symbol != nil && !isPrivate(name) {
			found = append(found, rule.NotInspected.At(d.place.File, int(d.place.Line), m.name+"."+name, "gets members as its module runs, and those were not read"))
		}
	}
	return found
}

// passesOnStars reports whether a module's star imports are for its users, and not for its own code.
func (m *module) passesOnStars() bool { return m.isPackage || len(m.order) == 0 }

// manyModels is the number of JSON files from which a folder is taken for the description of an API.
const manyModels = 20

// unreadModels names the folders of JSON data from which a package may build its clients.
func (x *extractor) unreadModels(tree *archive.Tree, installed func(string) string) (found []report.Finding) {
	builders := map[string]bool{}
	for _, m := range x.modules {
		if top, _, _ := strings.Cut(m.name, "."); m.buildsClasses {
			builders[top] = true
		}
	}
	var folders []string
	files := map[string][]string{}
	for _, file := range tree.Files {
		if path.Ext(strings.TrimSuffix(file.Path, ".gz")) != ".json" {
			continue
		}
		parts := strings.Split(installed(file.Path), "/")
		isAsset := slices.ContainsFunc(parts, func(part string) bool {
			return slices.Contains([]string{"tests", "test", "static", "locale", "locales"}, part)
		})
		if len(parts) < 3 || !builders[parts[0]] || isAsset {
			continue
		}
		folder := parts[0] + "/" + parts[1]
		if files[folder] == nil {
			folders = append(folders, folder)
		}
		files[folder] = append(files[folder], file.Path)
	}
	for _, folder := range folders {
		if count := len(files[folder]); count >= manyModels {
			message := fmt.Sprintf("the package builds classes as it runs, and these %d JSON files, which may describe them, were not read", count)
			found = append(found, rule.NotInspected.At(files[folder][0], 0, folder, message))
		}
	}
	return found
}
