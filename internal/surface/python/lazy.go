package python

import (
	"sync"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// addServed adds the names that the module's hook serves, and reports whether it may serve others.
func (l *lister) addServed() (open bool) {
	d := l.byName[hookName]
	if d == nil {
		return false
	}
	served, h, open := l.servedBy(d)
	below := sync.OnceValue(l.definedBelow)
	for _, name := range served {
		if !isPublicName(name.Name) {
			continue
		}
		symbol := name
		if found := h.imports.byName[name.Name]; found != nil {
			symbol = l.exportable(found)
		} else if child := l.modules[l.name+"."+name.Name]; child != nil {
			symbol = child.root
		} else if found := below()[name.Name]; len(found) == 1 {
			symbol = l.exportable(found[0])
		}
		l.served[name.Name] = true
		l.add(name.Name, symbol, surface.Public)
	}
	for _, other := range h.forwards {
		l.addForwarded(l.resolve(h.imports, other))
	}
	// A stub with no hook of its own says what there is, whatever its source may serve.
	return open && d.owner.module == l.module
}

// addForwarded adds the names of a module that the hook passes on to. They work, and are offered only there.
func (l *lister) addForwarded(t target) {
	other := l.moduleOf[t.symbol]
	if other == nil || other == l.module {
		return
	}
	l.list(other)
	if !l.budget.Spend(surface.NameSteps * len(other.root.Exports)) {
		return
	}
	for _, export := range other.root.Exports {
		l.add(export.Name, export.Symbol, surface.Hidden)
	}
}

// servedBy takes a hook that is written out, imported, or made by a call as in `__getattr__ = lazy(__name__, table)`.
func (l *lister) servedBy(d *definition) (served []*surface.Symbol, h *hook, open bool) {
	h = &hook{imports: l.scope}
	note := func(name string, in *module, token py.Token) {
		served = append(served, &surface.Symbol{Name: name, Kind: surface.Foreign, Place: in.place(token)})
	}
	callee, bracket, args := py.Call(d.value)
	isMade := bracket == "("
	for _, arg := range args {
		if arg.Match(1, "=") {
			arg = arg[2:]
		}
		if table := d.owner.byName[py.Spell(arg)]; table != nil {
			arg = table.value
		}
		for _, token := range tableNames(arg) {
			note(token.Value(), d.owner.module, token)
		}
	}
	if len(served) > 0 {
		return served, h, false
	}
	body := l.follow(d).definition
	if isMade {
		body = l.resolve(d.owner, callee).definition
	}
	if body == nil || body.statements == nil {
		return nil, h, true
	}
	h = l.readHook(body, isMade)
	for _, token := range h.served {
		if name := nameIn(l.name, token.Value()); name != "" {
			note(name, body.owner.module, token)
		} else if !isMade {
			note(token.Value(), body.owner.module, token)
		}
	}
	// The tables of a shared hook may name this module in ways that are not seen.
	return served, h, h.isOpen() || isMade && len(h.served) > 0
}

// definedBelow lists, by name, what the package's own modules define. A served name is found if exactly one does.
func (l *lister) definedBelow() map[string][]*definition {
	found := map[string][]*definition{}
	for _, child := range l.children {
		child.parse()
		for name, d := range child.byName {
			if d.kind != imported {
				found[name] = append(found[name], d)
			}
		}
	}
	return found
}

// noteHook says what a hook that may serve unseen names really does. The module may be open for another reason too.
func (m *module) noteHook(isOpen, openAnyway bool) {
	d := m.byName[hookName]
	if !isOpen || d.kind != function || len(d.statements) == 0 {
		return
	}
	m.servesAny = returns(d.statements)
	raises := d.statements[len(d.statements)-1].Keyword() == "raise"
	m.refusesAll = raises && !m.servesAny && !openAnyway && m.fault == nil
}
