package typescript

import (
	"cmp"
	"errors"
	"strings"

	"pkgdiff/internal/surface"
)

// foreignModule gives the scope of another package's module, and reads it on first use.
// Without a scope, it names the package if that should have been read.
func (b *binder) foreignModule(from *file, specifier string) (s *scope, unread string) {
	name, _ := splitSpecifier(specifier)
	if name == "" || name == importName(from.owner.ownName) {
		return nil, ""
	}
	if b.resolver == nil {
		return nil, name
	}
	key := foreignImport{from.owner, specifier, from.variant()}
	found, known := b.foreign[key]
	if !known {
		found.scope, found.err = b.openModule(key)
		b.foreign[key] = found
		b.resolver.outcomes[specifier] = cmp.Or(b.resolver.outcomes[specifier], found.err)
	}
	if found.err != nil {
		b.unread.explain(name, found.err)
		return nil, name
	}
	return found.scope, ""
}

type foreignImport struct {
	from               *extractor
	specifier, variant string
}

type foreignScope struct {
	scope *scope
	err   error
}

func (b *binder) openModule(i foreignImport) (*scope, error) {
	if err := b.resolver.skips(i.specifier); err != nil {
		return nil, err
	}
	x, types, err := b.resolver.declarations(i.from, i.specifier, i.variant)
	if err != nil {
		return nil, err
	}
	if x.broken == nil {
		var loaded []*file
		if loaded, x.broken = x.load([]string{types}); x.broken == nil {
			b.admit(x, loaded)
		}
	}
	if x.broken != nil {
		return nil, x.broken
	}
	if f := x.files[types]; f.isModule {
		return f.scope, nil
	}
	if s := x.ambient[i.specifier]; s != nil {
		return s, nil
	}
	return nil, errUntyped
}

// everyModule, as a key of what is skipped, stands for all modules.
const everyModule = "*"

var errTooLarge = errors.New("the dependencies' re-exports expand past the limit; compare their own releases")

func (r *resolver) skips(specifier string) error {
	return cmp.Or(r.Skipped[specifier], r.Skipped[everyModule])
}

// admit merges a dependency's new files, and leaves their names to be bound when something leads to them.
func (b *binder) admit(x *extractor, loaded []*file) {
	b.adopt(x)
	b.mergeFiles(loaded)
	for _, f := range loaded {
		for _, r := range f.unresolved {
			b.resolver.shared.unbound[r.target] = r
		}
		f.unresolved = nil
		b.augmented = b.augmented || len(f.ambient) > 0 || !f.isModule
	}
}

// adopt makes a dependency's scopes known.
func (b *binder) adopt(x *extractor) {
	b.addScopes(x.global.file)
	for _, f := range x.files {
		if !b.known[f] {
			b.known[f] = true
			b.addScopes(f)
		}
	}
}

// reach notes that the package's own surface leads to a declaration.
func (b *binder) reach(s *surface.Symbol) {
	if s != nil && b.resolver.shared != nil && !b.resolver.shared.reached[s] && strings.HasPrefix(s.File, modulesFolder) {
		b.resolver.shared.reached[s] = true
		b.reached = append(b.reached, s)
	}
}

// bindReached binds the names in each declaration of a dependency that is reached, which may reach further ones.
// So a dependency's own dependencies are opened only for the declarations that matter.
func (b *binder) bindReached() {
	b.augmented = false
	for next := 0; next < len(b.reached) && b.budget.Err() == nil; next++ {
		s := b.reached[next]
		if inner := b.scopes[s]; inner != nil && s.Exports == nil {
			b.listExports(inner)
		}
		s.EachType(func(t *surface.Type) {
			if r, isUnbound := b.resolver.shared.unbound[t]; isUnbound {
				delete(b.resolver.shared.unbound, t)
				b.bindReference(r, b.resolveReference(r))
			}
			b.reach(t.Decl)
		})
	}
	// A file that was read on the way may have added members to what was already bound.
	if b.augmented {
		b.bindReached()
	}
}

// foreignScript gives the names that another package's code exports, or nil.
func (b *binder) foreignScript(from *extractor, specifier string) (root *surface.Symbol) {
	name, subpath := splitSpecifier(specifier)
	if name == "" {
		return nil
	}
	key := "the code of " + specifier
	err := b.resolver.skips(key)
	if err == nil {
		root, err = b.readScript(b.resolver.install(from, name, ""), subpath)
	}
	if b.resolver.outcomes[key] = cmp.Or(b.resolver.outcomes[key], err); err != nil {
		b.unread.explain(name, err)
		b.unread.reexported[name] = true
	}
	return root
}

func (b *binder) readScript(found *installed, subpath string) (*surface.Symbol, error) {
	if found.err != nil {
		return nil, found.err
	}
	code := cmp.Or(found.entryAt(subpath, nodeImport).code, found.entryAt(subpath, nodeRequire).code)
	if code == "" {
		return nil, errors.New("it has no code for that import; compare its own releases")
	}
	return b.scriptsOf(found.extractor).exports(code), nil
}

func (b *binder) scriptsOf(x *extractor) *scriptReader {
	if b.scripts[x] == nil {
		b.scripts[x] = &scriptReader{
			layout: x.layout, prefix: x.prefix, budget: b.budget, read: map[string]*surface.Symbol{},
			foreign: func(specifier string) *surface.Symbol { return b.foreignScript(x, specifier) },
		}
	}
	return b.scripts[x]
}
