package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// bindProgram opens what the user's files import, merges the augmentations, and then binds every name.
func (b *binder) bindProgram() {
	p := b.project
	b.addScopes(p.root.global.file)
	for _, f := range p.files {
		b.addScopes(f)
	}
	b.mergeFiles(p.files)
	b.openImports()
	for _, x := range append(slices.Clone(p.packages), p.root) {
		b.augment(x)
	}
	// A merge may have changed what a name stands for.
	clear(b.followed)
	clear(b.throughStars)
	for _, f := range p.files {
		b.bindReferences(f)
		for _, name := range f.source.names {
			b.bindCode(name)
		}
		if f.source.names = nil; f.source.Fault != "" {
			b.escapeImports(f)
		}
	}
	b.bindReached()
	b.bindAcrossPackages()
}

func (b *binder) openImports() {
	p := b.project
	for _, f := range p.files {
		for _, specifier := range f.imports {
			name, _ := splitSpecifier(specifier)
			if b.module(f, specifier); name != "" && f.resolved[specifier] == nil {
				f.source.use(name)
				f.source.use(TypesPackage(name))
			}
		}
	}
	b.openAmbient()
	for _, x := range b.resolver.chosen {
		b.budget.Allow(x.tree.Size())
	}
}

// augment adds what a package or the user's code declares for the modules of other packages.
func (b *binder) augment(x *extractor) {
	for _, specifier := range sortedKeys(x.ambient) {
		added := x.ambient[specifier]
		if !added.file.isModule {
			continue
		}
		if into, _ := b.foreignModule(added.file, specifier); into != nil {
			b.mergeScope(cmp.Or(b.scopes[b.rootOf(into).symbol], into), added)
		}
	}
}

func (b *binder) bindCode(name codeName) {
	switch n := name.node; {
	case n.Kind == code.TypeName:
		b.bindTypeName(n, name.written)
	case n.Kind == code.Typed:
		n.Type = b.pageTags(name.scope.file)
	case n.Kind == code.Import:
		module := b.module(name.scope.file, n.Module)
		switch f := name.scope.file; {
		case f.source.isScript || n.Has(code.Nameless):
		case b.project.untyped[module.symbol] != nil:
			b.undeclared(n, module.symbol, f.source)
		case b.isHiddenBySettings(f, n.Module, module):
			n.Flags |= code.Unresolved
			b.undeclared(n, module.symbol, f.source)
		}
		if n.Module = moduleName(n.Module); n.Has(code.Unheld) && !module.missing {
			return
		}
		b.bindTarget(n, module)
	case n.Module != "":
		found := b.resolve(name.scope, n.Module, n.Name, anyMeaning)
		found.missing = found.missing || n.Name == "default" && b.lacksDefault(b.module(name.scope.file, n.Module))
		if found.symbol == nil && !found.missing && isRuntimeModule(n.Module) {
			n.Flags |= code.Standard
		}
		n.Module = moduleName(n.Module)
		b.bindTarget(n, found)
	default:
		found, isDeclared := b.lookup(name.scope, n.Name, valueMeaning)
		if standard := b.project.globals.locals[n.Name]; standard != nil && !isDeclared {
			found, isDeclared = target{symbol: standard}, true
		}
		isOnlyType := found.symbol != nil && found.members == nil && found.symbol.Type != nil && !b.means(found.symbol, valueMeaning)
		isUnknown := !isDeclared && !slices.Contains(platformNames, n.Name)
		if !isDeclared && !isUnknown {
			n.Flags |= code.Standard
		}
		found.missing = found.missing || isUnknown || found.typeOnly || isOnlyType
		b.bindTarget(n, found)
	}
}

// isHiddenBySettings reports whether only a package's "exports" lead to a module's declarations, and the user's checker does not read them.
func (b *binder) isHiddenBySettings(from *file, specifier string, module target) bool {
	name, subpath := splitSpecifier(specifier)
	if name == "" || module.symbol == nil || from.resolved[specifier] != nil {
		return false
	}
	own := b.resolver.install(from.owner, name, "")
	if own.err != nil || !own.listsExports() || own.typesOf(subpath, nodeImport) == "" || own.legacyTypes(subpath, true) != "" {
		return false
	}
	isDescribed := b.resolver.install(from.owner, TypesPackage(name), "").err == nil
	return !isDescribed && !b.project.settingsOf(path.Dir(from.path)).readsExports()
}

// undeclared marks an import that the user's checker has no types for.
func (b *binder) undeclared(n *code.Node, module *surface.Symbol, in *source) {
	n.Flags |= code.Undeclared
	places := b.project.program.Undeclared
	if _, isKnown := places[module]; !isKnown && !in.Outside {
		places[module] = surface.Place{File: in.Path, Offset: n.Offset}
		b.hold(module)
		if inner := b.scopes[module]; inner != nil && module.Exports == nil {
			b.listExports(inner)
		}
		for _, export := range module.Exports {
			places[export.Symbol] = places[module]
		}
	}
}

// moduleName spells a module as a package's surface does.
func moduleName(specifier string) string {
	if _, subpath := splitSpecifier(specifier); len(subpath) > 1 {
		return Subpath(specifier)
	}
	return specifier
}

func isRuntimeModule(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return strings.HasPrefix(specifier, "node:") || slices.Contains(nodeModules, first)
}

// lacksDefault reports whether a module is an ES module with no default export, since no loader makes one for it.
func (b *binder) lacksDefault(module target) bool {
	s := b.scopes[module.symbol]
	if s == nil || s != s.file.scope || s.file.source != nil || len(s.file.faults) > 0 {
		return false
	}
	if _, hasDefault := b.exported(s, "default"); hasDefault {
		return false
	}
	x := s.file.owner
	return strings.HasSuffix(s.file.name, ".mts") || !strings.HasSuffix(s.file.name, ".cts") && x.manifest.Get("type").Text() == "module"
}

// bindTarget rewrites a name as members of a value where that is what it stands for.
func (b *binder) bindTarget(n *code.Node, found target) {
	if found.missing || b.isAbsent(found) {
		n.Flags |= code.Missing
		return
	}
	if found.symbol == nil || found.members != nil && found.symbol.Value == nil {
		return
	}
	b.hold(found.symbol)
	n.Symbol = found.symbol
	for _, member := range found.members {
		holder := &code.Node{Kind: n.Kind, Line: n.Line, Offset: -n.Offset, Symbol: n.Symbol, Parts: n.Parts, Name: n.Name}
		n.Kind, n.Name, n.Symbol, n.Parts = code.Member, member, nil, []*code.Node{holder}
	}
}

// isAbsent reports whether a path ends in a name that a module or a namespace certainly lacks, or in a package that is not installed.
func (b *binder) isAbsent(found target) bool {
	if found.unread != "" && b.project.lacks(found.unread) {
		return true
	}
	s := b.scopes[found.symbol]
	if s == nil || found.members == nil {
		return false
	}
	isOnlyNames := found.symbol.Value == nil || b.project.untyped[found.symbol] != nil && len(found.symbol.Exports) > 0
	return isOnlyNames && !found.symbol.Has(surface.Open) && len(s.file.faults) == 0
}

// hold makes a declaration ready to be a value, with the names in it.
func (b *binder) hold(s *surface.Symbol) {
	b.reach(s)
	if inner := b.scopes[s]; inner != nil && s.Exports == nil && inner.file.source != nil {
		s.Exports = []surface.Export{}
		b.listExports(inner)
		for _, export := range s.Exports {
			b.hold(export.Symbol)
		}
	}
}

func (b *binder) bindTypeName(n *code.Node, written reference) {
	if n.Name == "this" || n.Type.Is(surface.Ref) && n.Type.Decl.Kind == surface.TypeParameter {
		return
	}
	written.target = &surface.Type{Name: n.Name}
	found := b.resolveReference(written)
	first, _, _ := strings.Cut(n.Name, ".")
	_, isDeclared := b.lookup(written.scope, first, anyMeaning)
	n.Name = n.Name[strings.LastIndexByte(n.Name, '.')+1:]
	switch {
	case found.missing || b.isAbsent(found) || found.members != nil && !written.query && !found.symbol.Value.IsNamed(surface.Untyped, ""):
		b.lose(n, written.scope.file.source)
	case found.symbol == nil && written.specifier == "" && !isDeclared && !b.project.isPlatformType(first):
		// Most such names are standard types, on both sides. One that a package declared on the old side is gone.
		if n.Flags |= code.Missing; first != n.Name {
			b.lose(n, written.scope.file.source)
		}
	case found.symbol != nil && found.members == nil:
		n.Symbol = found.symbol
		b.hold(found.symbol)
	}
}

// lose marks the name of a type that is not there.
func (b *binder) lose(n *code.Node, in *source) {
	n.Flags |= code.Missing
	places := b.project.program.Missing
	if _, isKnown := places[n.Type.Name]; !isKnown && !in.Outside && n.Type.Is(surface.External) {
		places[n.Type.Name] = surface.Place{File: in.Path, Offset: n.Offset}
	}
}

// escapeImports has a file that could not be parsed use all that it imports.
func (b *binder) escapeImports(f *file) {
	for _, specifier := range f.imports {
		module := &code.Node{Kind: code.Import, Flags: code.Unheld, Line: f.source.FaultLine, Module: moduleName(specifier)}
		b.bindTarget(module, b.module(f, specifier))
		f.source.Body = append(f.source.Body, &code.Node{Kind: code.Escape, Line: f.source.FaultLine, Parts: []*code.Node{module}})
	}
}
