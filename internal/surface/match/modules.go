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
	// Split is true if New serves only some of the users of Old, which has another pair too.
	Split bool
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
	paired := map[*surface.Module]bool{}
	for _, module := range old.Modules {
		m := Module{Old: module, Outermost: module, Loads: loads[module.Name]}
		m.New = counterpart(module, current, after)
		paired[m.New] = true
		for name := module.Name; m.New == nil && strings.Contains(name, "."); {
			name = name[:strings.LastIndexByte(name, '.')]
			if key := (moduleKey{name, anyVariant}); before[key] != nil && after[key] == nil {
				m.Outermost = before[key]
			}
		}
		all = append(all, m)
	}
	for _, module := range current.Modules {
		switch had := counterpart(module, old, before); {
		case had == nil:
			all = append(all, Module{New: module})
		case !paired[module] && old.VariantFor != nil && old.VariantFor(module.Name, module.Variant) != "":
			// A new variant takes over some users of an old one.
			all = append(all, Module{Old: had, New: module, Outermost: had, Loads: loads[module.Name], Split: true})
		}
	}
	return all
}

// counterpart finds the module that the users of one release's module get from another release.
func counterpart(module *surface.Module, other *surface.Surface, index map[moduleKey]*surface.Module) *surface.Module {
	found := index[moduleKey{module.Name, module.Variant}]
	if found == nil && other.VariantFor != nil {
		found = index[moduleKey{module.Name, other.VariantFor(module.Name, module.Variant)}]
	}
	return cmp.Or(found, index[moduleKey{module.Name, anyVariant}])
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
