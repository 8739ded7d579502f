package surface

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/report"
)

// Reference is a program's use of a module, through a chain of names.
type Reference struct {
	Module string
	// Path is the names after the module. With none, the module is only loaded, unless Escapes is set.
	Path []string
	// Escapes marks a use that may go on to any name within the last one.
	Escapes bool
	At      report.Use
}

// Program is what a user's code was seen to use.
type Program struct {
	// Files counts the files that were read.
	Files      int
	References []Reference
	// Members gives the lines on which a word is used as a member, a key or a keyword.
	Members map[string][]report.Use
	// Dynamic lists the lines that may load any module at all.
	Dynamic []report.Use
}

// Importing returns the program with its imports of some aliases rewritten to a package's own name.
func (p *Program) Importing(aliases []string, name string) *Program {
	renamed := *p
	for _, reference := range p.References {
		for _, alias := range aliases {
			if rest, found := strings.CutPrefix(reference.Module, alias); found && (rest == "" || rest[0] == '/') {
				reference.Module = name + rest
				renamed.References = append(slices.Clip(renamed.References), reference)
			}
		}
	}
	return &renamed
}

// usage is a program laid over the old release's surface.
type usage struct {
	*comparer
	modules map[string][]report.Use
	names   map[exportName][]report.Use
	// named holds the declarations that a line names, and opened those that it may reach anything within.
	named, opened map[*Symbol][]report.Use
	reached       map[origin]map[*Symbol]bool
}

// MarkUsed says of each change whether the program is reached by it, and on which lines.
func MarkUsed(changes []*Change, old *Surface, program *Program) {
	u := usage{
		newComparer(old, old), map[string][]report.Use{}, map[exportName][]report.Use{},
		map[*Symbol][]report.Use{}, map[*Symbol][]report.Use{}, map[origin]map[*Symbol]bool{},
	}
	modules := map[string][]*Module{}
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
		if change.Kind != report.KindAPI || len(change.modules)+len(change.names)+len(change.owners) == 0 && change.Level != report.Additive {
			continue
		}
		uses := u.usesOf(change, program)
		slices.SortFunc(uses, func(a, b report.Use) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
		used := len(uses) > 0
		change.Used, change.Uses = &used, slices.Compact(uses)
	}
}

func (u *usage) follow(reference Reference, modules map[string][]*Module) {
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

func (u *usage) walkPath(s *Symbol, path []string, reference Reference) {
	for i, name := range path {
		u.names[exportName{s, name}] = append(u.names[exportName{s, name}], reference.At)
		if s.Value != nil || s.Type != nil {
			u.named[s] = append(u.named[s], reference.At)
		}
		at := slices.IndexFunc(s.Exports, func(e Export) bool { return e.Name == name })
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
func (u *usage) reaching(target *Symbol, starts map[*Symbol][]report.Use, exports bool) (uses []report.Use) {
	for start, lines := range starts {
		from := origin{start, exports}
		if u.reached[from] == nil {
			u.reached[from] = map[*Symbol]bool{}
			u.reach(start, exports, u.reached[from])
		}
		if u.reached[from][target] {
			uses = append(uses, lines...)
		}
	}
	return uses
}

func (u *usage) usesOf(change *Change, program *Program) (uses []report.Use) {
	for _, module := range change.modules {
		uses = append(uses, u.modules[module]...)
	}
	for _, name := range change.names {
		uses = slices.Concat(uses, u.names[name], u.reaching(name.container, u.opened, true))
	}
	if change.Level == report.Additive {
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
