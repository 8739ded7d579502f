package node

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/load"
	"pkgdiff/internal/load/node/script"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// namedImport is an import of one of the package's own files.
type namedImport struct {
	from     visit
	imported script.Import
	file     string
}

// exportsOf gathers the names of a file and of all that its stars lead to.
func (x *inspection) exportsOf(start visit) script.Exports {
	if known, isKnown := x.exported[start]; isKnown {
		return known
	}
	all := script.Exports{Names: map[string]bool{}}
	seen := map[string]bool{start.file: true}
	for queue := []string{start.file}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		s := x.script(file)
		if s == nil || !x.budget.Spend(1+len(s.Exports.Names)+len(s.Exports.Stars)) {
			all.Open = true
			continue
		}
		isModule := x.isModule(file)
		all.Open = all.Open || s.Exports.Open
		for name, given := range s.Exports.Names {
			if name != "default" || file == start.file || !x.isModule(start.file) {
				all.Names[name] = all.Names[name] || given
			}
		}
		for _, specifier := range s.Exports.Stars {
			from := visit{file, start.by}
			target, _ := x.forBrowser(from, x.locate(from, specifier, !isModule).place)
			if next := x.root.find(target.path, target.how); target.path == "" || next == "" {
				all.Open, all.Stars = true, append(all.Stars, specifier)
			} else if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	x.exported[start] = all
	return all
}

// checkNames finds the imports of names that the package's own modules do not export.
func (x *inspection) checkNames() {
	for _, n := range x.named {
		if n.from.by != bundler {
			x.checkKind(n.from, n.imported, n.file)
		}
		s := x.script(n.file)
		if s == nil || len(n.imported.Names) == 0 {
			continue
		}
		isModule := x.isModule(n.file)
		// A file in the wrong format has its own finding, and a bundler gives undefined for a name that CommonJS lacks.
		if s.CommonJS.Word != "" || n.from.by == bundler && s.ModuleSyntax.Word == "" {
			continue
		}
		for _, name := range n.imported.Names {
			if !x.mayExport(visit{n.file, n.from.by}, name, isModule) {
				message := fmt.Sprintf("imports %s from %s, which does not export it", name, n.file)
				x.addAt(n.from, n.imported.Line, load.Fault{Rule: rule.MissingName, Missing: name, Key: n.file, Message: message})
			}
		}
	}
}

func (x *inspection) mayExport(v visit, name string, isModule bool) bool {
	_, isOwn := x.script(v.file).Exports.Names[name]
	if isOwn || name == "default" || name == "module.exports" {
		return isOwn || !isModule
	}
	all := x.exportsOf(v)
	_, found := all.Names[name]
	return found || all.Open
}

// checkMembers finds a name that one script still reads, and another has lost. It is undefined, and fails where it is used.
func (x *inspection) checkMembers() {
	for _, from := range x.readers {
		for _, read := range x.scripts[from.file].Members {
			file := x.root.find(beside(from.file, read.Specifier), likeRequire)
			if file == "" || x.script(file) == nil || !x.previous.root.has(file) {
				continue
			}
			if own := x.script(file).Exports; own.Open || own.Names[read.Name] || x.isModule(file) {
				continue
			}
			target := visit{file, from.by}
			if now := x.exportsOf(target); now.Open || now.Names[read.Name] || !x.previous.exportsOf(target).Names[read.Name] {
				continue
			}
			message := fmt.Sprintf("reads %s from %s, which no longer exports it", read.Name, file)
			x.addAt(from, read.Line, load.Fault{Rule: rule.MissingName, Level: report.Risky, Missing: read.Name, Key: file, Message: message})
		}
	}
}

// checkDeclaredNames finds the values that the declarations promise and the code does not export.
func (x *inspection) checkDeclaredNames() {
	if x.Surface == nil {
		return
	}
	before := map[entry]string{}
	if x.previous != nil {
		x.previous.addEntries()
		for _, e := range x.previous.entries {
			before[entry{subpath: e.subpath, required: e.required}] = e.file
		}
	}
	var modules map[string][]*surface.Module
	for _, e := range x.entries {
		// Nothing can have been lost from a module that is new.
		old := cmp.Or(before[entry{subpath: e.subpath, required: e.required}], before[entry{subpath: e.subpath, required: !e.required}])
		s := x.script(e.file)
		if s == nil || s.CommonJS.Word != "" || x.previous != nil && old == "" {
			continue
		}
		isLost := x.lostFrom(e, old)
		if isLost == nil {
			continue
		}
		if modules == nil {
			modules = x.declaredModules()
		}
		for _, export := range declaredValues(modules[x.name(e.subpath)], e.required) {
			if level := isLost(export); level != "" {
				x.add(load.Fault{
					Rule: rule.ExportLost, Level: level, Caveats: e.caveats, Entry: x.name(e.subpath), Missing: export.Name, Key: string(level),
					File: export.Symbol.File, Line: int(export.Symbol.Line), Message: "is declared, and " + e.file + " does not export it",
				})
			}
		}
	}
}

// lostFrom gives a test of how surely an entry lacks a name, or nil if it cannot have lost any.
func (x *inspection) lostFrom(e entry, oldFile string) func(surface.Export) report.Level {
	now := x.exportsOf(visit{e.file, anyNode})
	if x.previous == nil {
		if now.Open || len(now.Names) == 0 {
			return nil
		}
		// With no release to compare, the declaration may as well be the mistake. Classes and constants often serve only as types.
		return func(export surface.Export) report.Level {
			_, found := now.Names[export.Name]
			if found || export.Symbol.Kind != surface.Function || export.Name == "default" && !x.isModule(e.file) {
				return ""
			}
			return report.Risky
		}
	}
	// Importers take the whole of CommonJS for its default, unless it is marked as a compiled ES module.
	isOwnDefault := !x.isModule(e.file) && (now.Open || !now.Names["__esModule"])
	lost := maps.Clone(x.previous.exportsOf(visit{oldFile, anyNode}).Names)
	maps.DeleteFunc(lost, func(name string, given bool) bool {
		return !given || now.Names[name] || name == "default" && isOwnDefault
	})
	if len(lost) == 0 || len(now.Stars) > 0 {
		return nil
	}
	return func(export surface.Export) report.Level {
		switch {
		case !lost[export.Name]:
		case !now.Open:
			return report.Breaking
		case !x.mentions(export.Name):
			return report.Risky
		}
		return ""
	}
}

// mentions reports whether any script that was read could give a name to an object: as a property, a key or a string.
func (x *inspection) mentions(name string) bool {
	for _, file := range slices.Sorted(maps.Keys(x.scripts)) {
		found := x.Tree.Find(file)
		if found.Size > script.MaxSize || !x.mentionBudget.Spend(int(found.Size)/bytesPerStep) {
			return true
		}
		text := x.text(found)
		for _, form := range []string{"." + name + " =", "." + name + "=", name + ":", name + ",", name + "\n", name + " }", name + "}", name + `"`, name + "'"} {
			if strings.Contains(text, form) {
				return true
			}
		}
	}
	return false
}

// bytesPerStep is how much text a search passes in the time of one step.
const bytesPerStep = 16

func (x *inspection) declaredModules() map[string][]*surface.Module {
	modules := map[string][]*surface.Module{}
	declared, err := x.Surface()
	if x.err = cmp.Or(x.err, err); err != nil {
		return modules
	}
	for _, module := range declared.Modules {
		if module.Untyped != nil {
			modules[module.Name] = append(modules[module.Name], module)
		}
	}
	return modules
}

// declaredValues lists the names that must exist when the program runs, from the variant of a module that a user gets.
func declaredValues(variants []*surface.Module, required bool) (values []surface.Export) {
	wanted := map[bool]string{true: "require", false: "import"}[required]
	at := slices.IndexFunc(variants, func(m *surface.Module) bool { return m.Variant == wanted })
	if at < 0 {
		return nil
	}
	for _, export := range variants[at].Root.Exports {
		isValue := export.Symbol.Value != nil && !export.TypeOnly && !export.Symbol.Has(surface.Inlined|surface.Undeclared|surface.Unread)
		if isValue && export.Visibility == surface.Public {
			values = append(values, export)
		}
	}
	return values
}
