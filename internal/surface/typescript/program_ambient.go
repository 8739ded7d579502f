package typescript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/surface"
)

// This file gathers the global declarations that a user's code sees without importing them.

var typesDirective = regexp.MustCompile(`(?m)^\s*///\s*<reference\s+types=["']([^"']+)`)

// namedTypes lists the packages that a file asks for with /// <reference types="…" />.
func namedTypes(text string) (specifiers []string) {
	const preamble = 4096
	if text = text[:min(len(text), preamble)]; strings.Contains(text, "<reference") {
		for _, match := range typesDirective.FindAllStringSubmatch(text, -1) {
			specifiers = append(specifiers, match[1])
		}
	}
	return specifiers
}

// openAmbient reads the packages that a checker does though nothing imports them, and gives them one global scope.
func (b *binder) openAmbient() {
	p := b.project
	if len(p.files) == 0 {
		return
	}
	wanted := p.automaticTypes()
	for _, f := range p.files {
		wanted = append(append(wanted, f.source.types...), p.settingsOf(path.Dir(f.path)).types...)
	}
	slices.Sort(wanted)
	for _, specifier := range slices.Compact(wanted) {
		b.openTypes(specifier)
	}
	for _, x := range append(slices.Clone(p.packages), p.root) {
		b.shareGlobals(x)
	}
	for _, x := range p.packages {
		b.shareModuleName(x)
	}
}

// automaticTypes lists the packages of declarations that the project asks for. They add to each other, so once one moves it lists all.
func (p *project) automaticTypes() []string {
	if len(p.installed.Names) == 1 {
		return slices.Clone(p.installed.Names)
	}
	isTypes := func(name string) bool { return strings.HasPrefix(name, "@types/") }
	wantsAll := slices.ContainsFunc(p.installed.Changed, isTypes)
	return slices.DeleteFunc(slices.Clone(p.installed.Names), func(name string) bool { return !isTypes(name) || !wantsAll && !p.asksFor(name) })
}

func (p *project) asksFor(name string) bool {
	for _, x := range p.owners {
		if x.manifest.Get("dependencies", name) != nil || x.manifest.Get("devDependencies", name) != nil {
			return true
		}
	}
	return false
}

func (b *binder) openTypes(specifier string) {
	x, types, err := b.resolver.declarations(b.project.files[0].owner, specifier, nodeImport)
	if err != nil {
		return
	}
	if loaded, err := x.load([]string{types}); err == nil {
		b.admit(x, loaded)
		b.project.see(x)
	}
}

// shareGlobals merges what a package declares globally with what the others declare under the same names.
func (b *binder) shareGlobals(x *extractor) {
	p := b.project
	if p.shared == nil {
		p.shared, p.declarers = newExtractor(&archive.Tree{}, nil, "").global, map[string][]string{}
	}
	for _, name := range x.global.names {
		if isStandIn(x.global.locals[name]) {
			delete(x.global.locals, name)
		} else if x != p.root {
			p.declarers[name] = append(p.declarers[name], x.ownName)
		}
	}
	b.mergeScope(p.shared, x.global)
}

var moduleAsGlobal = regexp.MustCompile(`(?m)^export as namespace (\w+)`)

// shareModuleName adds the global name that a package gives its own module.
func (b *binder) shareModuleName(x *extractor) {
	main := x.files[x.typesOf(".", nodeImport)]
	if main == nil || main.scope == nil {
		return
	}
	text, _ := x.tree.Find(main.name).Bytes()
	match, p := moduleAsGlobal.FindSubmatch(text), b.project
	if match == nil {
		return
	}
	name, root := string(match[1]), b.rootOf(main.scope)
	if root.symbol != nil && root.members == nil && p.shared.locals[name] == nil {
		p.shared.locals[name], p.declarers[name] = root.symbol, []string{x.ownName}
	}
}

// bindAcrossPackages binds what packages name within each other's global namespaces and the runtime's modules, and all that this leads to.
func (b *binder) bindAcrossPackages() {
	for done := 0; done < len(b.reached) && b.project.shared != nil; b.bindReached() {
		for ; done < len(b.reached); done++ {
			b.reached[done].EachType(b.bindInSharedNamespace)
		}
	}
}

func (b *binder) bindInSharedNamespace(t *surface.Type) {
	first, rest, isDotted := strings.Cut(t.Name, ".")
	if t.Op != surface.External || !isDotted {
		return
	}
	found := target{symbol: b.project.shared.locals[first]}
	if module := b.project.runtimeModule(first); module != nil {
		found = b.rootOf(module)
	}
	for name := range strings.SplitSeq(rest, ".") {
		found = b.member(found, name)
	}
	if found.symbol != nil && found.members == nil && found.symbol.Type != nil {
		b.reach(found.symbol)
		b.bindReference(reference{target: t}, found)
	}
}

// runtimeModule gives a module of the runtime, if a package declares it.
func (p *project) runtimeModule(name string) *scope {
	if !isRuntimeModule(name) {
		return nil
	}
	for _, x := range p.packages {
		if module := x.ambient[name]; module != nil && !module.file.isModule {
			return module
		}
	}
	return nil
}

// isStandIn reports whether a global interface only stands for the platform's own, or adds to that.
func isStandIn(s *surface.Symbol) bool {
	if s == nil || s.Kind != surface.Interface || s.Value != nil || !s.Type.Is(surface.Object) {
		return false
	}
	shape := s.Type.Shape
	isEmpty := len(shape.Members)+len(shape.Calls)+len(shape.Constructs) == 0
	return isPlatformObject(s.Name) || isEmpty && strings.HasPrefix(s.File, modulesFolder) && (len(shape.Bases) == 0 || strings.HasSuffix(s.Name, "Event"))
}

// programGlobal finds a name that a user's file neither declares nor imports.
func (b *binder) programGlobal(from *file, name string, m meaning) (target, bool) {
	p := b.project
	if p == nil || p.shared == nil || m == typeMeaning && p.isPlatformType(name) {
		return target{external: name}, false
	}
	declared := p.shared.locals[name]
	if declared == nil || !b.means(declared, m) {
		return target{external: name}, false
	}
	for _, declarer := range p.declarers[name] {
		from.source.use(declarer)
	}
	return target{symbol: declared}, true
}

// noteGlobalNeeds lets a package that adds to another's global names be reached through that one.
func (p *project) noteGlobalNeeds() {
	for _, declarers := range p.declarers {
		for _, adder := range declarers[1:] {
			first := declarers[0]
			p.program.Needs[first], p.program.Needs[adder] = append(p.program.Needs[first], adder), append(p.program.Needs[adder], first)
		}
	}
}

// platformNames are globals of the browser and the language that packages often declare too. They outlast any package.
var platformNames = strings.Fields(`AbortController AbortSignal Blob BroadcastChannel CustomEvent DOMException Document Element Event EventTarget
	File FormData Headers ImportMeta MessageChannel MessageEvent MessagePort Navigator ReadableStream Request RequestInit Response ResponseInit
	Storage TextDecoder TextEncoder URL URLSearchParams WebSocket Window Worker atob btoa clearInterval clearTimeout console crypto fetch
	localStorage navigator performance queueMicrotask sessionStorage setInterval setTimeout structuredClone`)

// isPlatformType reports whether a package's declaration of a name can only add to the platform's.
func (p *project) isPlatformType(name string) bool {
	return isPlatformObject(name) || p.program.Language.BuiltIns[name] != nil
}

func isPlatformObject(name string) bool {
	isOfPage := strings.HasSuffix(name, "Element") && (strings.HasPrefix(name, "HTML") || strings.HasPrefix(name, "SVG"))
	return isOfPage || slices.Contains(platformNames, name)
}

// pageTags gives the type that says what the tags of the page's own take, or nil.
func (b *binder) pageTags(f *file) *surface.Type {
	const tags = "JSX.IntrinsicElements"
	p, runtime := b.project, b.project.settingsOf(path.Dir(f.path)).markupRuntime()
	found, known := p.tags[runtime]
	if !known {
		declared := b.resolve(f.scope, runtime, tags, typeMeaning)
		if declared.symbol == nil || declared.members != nil {
			declared = b.member(target{symbol: p.shared.locals["JSX"]}, "IntrinsicElements")
		}
		if declared.symbol != nil && declared.members == nil && declared.symbol.Type != nil {
			b.hold(declared.symbol)
			found = &surface.Type{Op: surface.Ref, Decl: declared.symbol}
		}
		p.tags[runtime] = found
	}
	if found != nil {
		f.source.use(p.program.PackageOf(found.Decl.File))
	}
	return found
}
