package judge

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/reach"
)

// usage is a program laid over the old release's surface.
type usage struct {
	language *surface.Language
	modules  map[string][]report.Use
	names    map[exportName][]report.Use
	// named holds the declarations that a line names, and opened those that it may reach anything within.
	named, opened map[*surface.Symbol][]report.Use
	reached       map[reach.Origin]map[*surface.Symbol]bool
}

// MarkUsed says of each change whether the program is reached by it, and on which lines.
func MarkUsed(changes []*Change, old *surface.Surface, program *surface.Program) {
	u := usage{
		old.Language, map[string][]report.Use{}, map[exportName][]report.Use{},
		map[*surface.Symbol][]report.Use{}, map[*surface.Symbol][]report.Use{}, map[reach.Origin]map[*surface.Symbol]bool{},
	}
	modules := map[string][]*surface.Module{}
	for _, module := range old.Modules {
		modules[module.Name] = append(modules[module.Name], module)
		u.modules[module.Name] = slices.Clone(program.Dynamic)
		if len(program.Dynamic) > 0 {
			u.opened[module.Root] = slices.Clone(program.Dynamic)
		}
	}
	for _, reference := range program.References {
		u.follow(reference, modules)
	}
	for _, change := range changes {
		if change.Kind != report.KindAPI || len(change.modules)+len(change.names)+len(change.owners) == 0 && !change.adds() {
			continue
		}
		uses := u.usesOf(change, program)
		slices.SortFunc(uses, func(a, b report.Use) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
		used := len(uses) > 0
		change.Used, change.Uses = &used, slices.Compact(uses)
		if used && u.isNamed(change, program) {
			rule.Waive(&change.Finding, aboutThePath)
		}
	}
}

// aboutThePath are the caveats that only doubt whether any program uses a name.
const aboutThePath = rule.DeepImport | rule.UnlistedName | rule.MarkedInternal | rule.NotOffered

// isNamed reports whether some line writes the very name that changed, and does not just load or pass on what holds it.
func (u *usage) isNamed(change *Change, program *surface.Program) bool {
	isImported := func(module string) bool { return len(u.modules[module]) > len(program.Dynamic) }
	isWritten := func(name exportName) bool { return len(u.names[name]) > 0 }
	isHeld := func(owner *surface.Symbol) bool { return len(u.named[owner]) > 0 }
	return slices.ContainsFunc(change.modules, isImported) || slices.ContainsFunc(change.names, isWritten) || slices.ContainsFunc(change.owners, isHeld)
}

func (u *usage) follow(reference surface.Reference, modules map[string][]*surface.Module) {
	name, path := reference.Module, reference.Path
	for {
		for _, module := range modules[name] {
			u.modules[name] = append(u.modules[name], reference.At)
			u.walkPath(module.Root, path, reference)
			if module.Untyped != nil {
				u.walkPath(module.Untyped(), path, reference)
			}
		}
		// A name may also be a module below this one.
		if len(path) == 0 {
			break
		}
		name, path = name+"."+path[0], path[1:]
	}
	for other, list := range modules {
		if reference.Escapes && strings.HasPrefix(other, name+".") {
			u.modules[other] = append(u.modules[other], reference.At)
			u.opened[list[0].Root] = append(u.opened[list[0].Root], reference.At)
		}
	}
}

func (u *usage) walkPath(s *surface.Symbol, path []string, reference surface.Reference) {
	for i, name := range path {
		u.names[exportName{s, name}] = append(u.names[exportName{s, name}], reference.At)
		if s.Value != nil || s.Type != nil {
			u.named[s] = append(u.named[s], reference.At)
		}
		at := slices.IndexFunc(s.Exports, func(e surface.Export) bool { return e.Name == name })
		if at >= 0 {
			s = s.Exports[at].Symbol
		} else if name != u.language.Root || i > 0 {
			return
		}
	}
	if len(path) > 0 || reference.Escapes {
		u.named[s] = append(u.named[s], reference.At)
	}
	if reference.Escapes {
		u.opened[s] = append(u.opened[s], reference.At)
	}
}

// reaching lists the lines whose declarations lead to a symbol.
func (u *usage) reaching(target *surface.Symbol, starts map[*surface.Symbol][]report.Use, exports bool) (uses []report.Use) {
	for start, lines := range starts {
		from := reach.Origin{Symbol: start, Names: exports}
		if u.reached[from] == nil {
			u.reached[from] = map[*surface.Symbol]bool{}
			reach.Mentioned(from, u.reached[from])
		}
		if u.reached[from][target] {
			uses = append(uses, lines...)
		}
	}
	return uses
}

func (u *usage) usesOf(change *Change, program *surface.Program) (uses []report.Use) {
	for _, module := range change.modules {
		uses = append(uses, u.modules[module]...)
	}
	for _, name := range change.names {
		uses = slices.Concat(uses, u.names[name], u.reaching(name.container, u.opened, true))
	}
	if change.adds() {
		return uses
	}
	var named []report.Use
	for _, owner := range change.owners {
		if direct := u.named[owner]; len(direct) > 0 {
			named = append(named, direct...)
		} else {
			named = slices.Concat(named, u.reaching(owner, u.named, false), u.reaching(owner, u.opened, true))
		}
	}
	// A special method may be called without being named, unless the reader knows how to see that.
	mentions, watched := program.Members[change.member]
	if change.member == "" || len(named) == 0 || strings.HasPrefix(change.member, "__") && !watched {
		return append(uses, named...)
	}
	// "*" stands for a member whose name is computed.
	inFiles := slices.DeleteFunc(slices.Clone(program.Members["*"]), func(use report.Use) bool {
		return !slices.ContainsFunc(named, func(other report.Use) bool { return other.File == use.File })
	})
	if len(mentions) > 0 {
		return append(uses, mentions...)
	}
	return append(uses, inFiles...)
}
