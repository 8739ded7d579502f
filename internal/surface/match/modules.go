package match

import (
	"cmp"
	"strings"

	"pkgdiff/internal/surface"
)

// Module is one thing that a user can import. Old is nil if it is new, and New if it is gone.
type Module struct {
	Old, New *surface.Module
	// Loads is true if some variant of the new module has its code in the package.
	Loads bool
	// Outermost is the old module itself, or the outermost package around it that is gone too.
	Outermost *surface.Module
}

type moduleKey struct{ name, variant string }

// anyVariant finds the first module of a name.
const anyVariant = "*"

func indexModules(s *surface.Surface) map[moduleKey]*surface.Module {
	modules := map[moduleKey]*surface.Module{}
	for _, module := range s.Modules {
		modules[moduleKey{module.Name, module.Variant}] = module
		if first := (moduleKey{module.Name, anyVariant}); modules[first] == nil {
			modules[first] = module
		}
	}
	return modules
}

// Modules pairs modules by name and variant, and then by name alone.
func Modules(old, current *surface.Surface) (all []Module) {
	before, after := indexModules(old), indexModules(current)
	loads := map[string]bool{}
	for _, module := range current.Modules {
		loads[module.Name] = loads[module.Name] || module.Loads
	}
	for _, module := range old.Modules {
		m := Module{Old: module, Outermost: module, Loads: loads[module.Name]}
		m.New = cmp.Or(after[moduleKey{module.Name, module.Variant}], after[moduleKey{module.Name, anyVariant}])
		for name := module.Name; m.New == nil && strings.Contains(name, "."); {
			name = name[:strings.LastIndexByte(name, '.')]
			if key := (moduleKey{name, anyVariant}); before[key] != nil && after[key] == nil {
				m.Outermost = before[key]
			}
		}
		all = append(all, m)
	}
	for _, module := range current.Modules {
		if before[moduleKey{module.Name, anyVariant}] == nil {
			all = append(all, Module{New: module})
		}
	}
	return all
}

// LostTypes reports whether only the old module has declarations.
func (m Module) LostTypes() bool { return m.Old.Untyped != nil && m.New.Untyped == nil }

// Root pairs the two modules' own symbols. Where only one has declarations, the names in their code are compared.
func (m Module) Root() Declaration {
	root := Declaration{Old: m.Old.Root, New: m.New.Root, Path: m.Old.Name, Module: m.Old.Name, Marks: ModuleMarks(m.Old)}
	if m.Old.Main {
		root.Path = ""
	}
	switch {
	case m.LostTypes():
		root.Old = m.Old.Untyped()
	case m.Old.Untyped == nil && m.New.Untyped != nil:
		root.New = m.New.Untyped()
	}
	return root
}
