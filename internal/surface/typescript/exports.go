package typescript

import (
	"slices"
	"strings"

	"pkgdiff/internal/surface"
)

func (b *binder) starScope(star link) *scope {
	return b.scopes[b.module(star.scope.file, star.specifier).symbol]
}

// exported finds one name of a scope, also behind `export *`.
func (b *binder) exported(s *scope, name string) (target, bool) {
	l, found := s.exportOf(name)
	if !found && len(s.stars) > 0 && name != "default" {
		l, found = b.starred(s)[name]
	}
	if !found {
		return target{}, false
	}
	return b.follow(l), true
}

// starred gives the names that reach a scope through its stars.
func (b *binder) starred(root *scope) map[string]link {
	names := b.throughStars[root]
	if names == nil {
		// A star that leads back to this scope finds what is known so far.
		names = map[string]link{}
		b.throughStars[root] = names
		b.eachStarred(root, func(name string, l link) { names[name] = l }, func(link) {}, func(*scope) {})
	}
	return names
}

// behindOutsideStars gives an identity to a name that can only come from a star of an unread module.
// It is then the same through whichever file it is reached.
func (b *binder) behindOutsideStars(s *scope, name string) (t target, found bool) {
	if len(s.stars) == 0 || name == "default" {
		return t, false
	}
	var modules []string
	b.eachStarred(s, func(string, link) {}, func(star link) {
		module := b.module(star.scope.file, star.specifier)
		modules, t.unread = append(modules, module.external), max(t.unread, module.unread)
	}, func(*scope) {})
	slices.Sort(modules)
	t.external = strings.Join(slices.Compact(modules), "|") + "." + name
	return t, len(modules) > 0
}

// eachStarred visits, depth first, each name that a star brings, each star that leads out of the package, and each scope on the way.
func (b *binder) eachStarred(root *scope, visitName func(string, link), visitOutside func(star link), visitScope func(*scope)) {
	taken, seen := map[string]bool{"default": true}, map[*scope]bool{root: true}
	var visit func(s *scope, typeOnly bool)
	visit = func(s *scope, typeOnly bool) {
		for _, star := range s.stars {
			switch inner := b.starScope(star); {
			case inner == nil:
				visitOutside(star)
			case b.budget.Spend(1) && !seen[inner] && b.budget.Spend(surface.NameSteps*len(inner.names)):
				seen[inner] = true
				visitScope(inner)
				for _, name := range inner.names {
					if _, own := root.exports[name]; !own && !taken[name] {
						l, _ := inner.exportOf(name)
						l.typeOnly, taken[name] = l.typeOnly || typeOnly || star.typeOnly, true
						visitName(name, l)
					}
				}
				visit(inner, typeOnly || star.typeOnly)
			}
		}
	}
	visit(root, false)
}

// listExports fills a scope's symbol with its names. A star that leads out of the package stays a name itself.
func (b *binder) listExports(root *scope) {
	exports := make([]surface.Export, 0, len(root.names))
	add := func(name string, l link) {
		t := b.follow(l)
		if t.symbol == nil {
			b.missing(l)
		}
		exports = append(exports, surface.Export{Name: name, Symbol: b.symbolOf(t, name, l), TypeOnly: t.typeOnly})
	}
	noteFaults := func(s *scope) {
		if len(s.file.faults) > 0 {
			root.symbol.Flags |= surface.Open
		}
	}
	noteFaults(root)
	for _, name := range root.names {
		l, _ := root.exportOf(name)
		add(name, l)
	}
	if len(root.stars) > 0 {
		outside := map[string]bool{}
		b.eachStarred(root, add, func(star link) {
			if b.missing(star); !outside[star.specifier] {
				name := "* from " + star.specifier
				exports, outside[star.specifier] = append(exports, surface.Export{Name: name, Symbol: b.symbolOf(target{unread: b.module(star.scope.file, star.specifier).unread}, name, star)}), true
			}
		}, noteFaults)
	}
	root.symbol.Exports = exports
}
