package reprint

// The parser resolves names too, but for a minifier's needs: it knows no imports, labels or names of class expressions,
// and lets a function in a block escape it. A proof needs them all, so names are resolved here.

// binding is a variable, a label or a private name.
type binding struct {
	name string
	// global is true if nothing in the file declares it, and pinned if other code can tell its name.
	global, pinned bool
	// exposed is true if eval or with is what pins it.
	exposed bool
	// named is true for a function or a class, which keeps its name as a property.
	named bool
	// declaration is the first use that declares it, and depth that of its scope.
	declaration, depth int32
	// The bindings of its scope are [first, end).
	first, end int32
}

// use is a place where a name stands, as a reference or as a declaration.
type use struct {
	// binding is the number of the name, until the names are resolved.
	binding int32
	depth   int32
}

type scope struct {
	parent   *scope
	depth    int32
	declared []declaration
	// A function's body takes the var declarations within it, and shares its parameters' bindings.
	isBody, isCatch bool
	// pinned is true if eval, with or another script can see its names.
	pinned bool
}

type declaration struct {
	name, use     int32
	named, pinned bool
}

// event is something that happens in the order of the text, before the use with index at.
type event struct {
	at    int32
	kind  eventKind
	name  int32
	scope *scope
}

type eventKind uint8

const (
	scopeOpens eventKind = iota
	scopeCloses
	// namePinned pins each binding of one name in the open scopes.
	namePinned
)

// resolver gathers declarations and uses while a file is printed. A name may be used before it is declared, so it resolves them at the end.
type resolver struct {
	text    *Text
	scope   *scope
	events  []event
	names   []string
	numbers map[string]int32
}

func (r *resolver) number(name []byte) int32 {
	number, known := r.numbers[string(name)]
	if !known {
		number = int32(len(r.names))
		r.names = append(r.names, string(name))
		r.numbers[r.names[number]] = number
	}
	return number
}

func (r *resolver) note(kind eventKind, name int32) {
	r.events = append(r.events, event{int32(len(r.text.uses)), kind, name, r.scope})
}

func (r *resolver) openScope() *scope {
	r.scope = &scope{parent: r.scope}
	if parent := r.scope.parent; parent != nil {
		r.scope.depth = parent.depth + 1
	}
	r.note(scopeOpens, 0)
	return r.scope
}

func (r *resolver) closeScope() {
	r.note(scopeCloses, 0)
	r.scope = r.scope.parent
}

func (r *resolver) pinOpenScopes() {
	for s := r.scope; s != nil && !s.pinned; s = s.parent {
		s.pinned = true
	}
}

// manner is how a name is declared.
type manner struct{ hoisted, named, pinned bool }

// declare makes the next use a declaration.
func (r *resolver) declare(name int32, how manner) {
	target := r.scope
	for ; how.hoisted && !target.isBody; target = target.parent {
		// In catch (e) { var e = 1 }, one word declares a variable and assigns to another.
		if target.isCatch && len(target.declared) > 0 && target.declared[0].name == name {
			r.note(namePinned, name)
		}
	}
	target.declared = append(target.declared, declaration{name, int32(len(r.text.uses)), how.named, how.pinned})
}

// resolution is the state of the open scopes while uses are resolved.
type resolution struct {
	*resolver
	// visible gives each name's innermost binding, and hidden each binding's next outer one. Both are -1 for none.
	visible, hidden []int32
	// firsts holds the first binding of each open scope.
	firsts []int32
}

func (r *resolver) resolve() {
	state := resolution{resolver: r, visible: make([]int32, len(r.names))}
	globals := make([]int32, len(r.names))
	for i := range r.names {
		state.visible[i], globals[i] = -1, -1
	}
	at := int32(0)
	for _, e := range r.events {
		for ; at < e.at; at++ {
			name := r.text.uses[at].binding
			found := state.visible[name]
			if found < 0 {
				if globals[name] < 0 {
					globals[name] = state.add(binding{name: r.names[name], global: true, pinned: true}, -1)
				}
				found = globals[name]
			}
			r.text.uses[at].binding = found
		}
		state.apply(e)
	}
}

func (r *resolution) add(b binding, hides int32) int32 {
	r.text.bindings, r.hidden = append(r.text.bindings, b), append(r.hidden, hides)
	return int32(len(r.hidden) - 1)
}

func (r *resolution) apply(e event) {
	switch e.kind {
	case scopeOpens:
		r.open(e.scope)
	case scopeCloses:
		first := r.firsts[len(r.firsts)-1]
		r.firsts = r.firsts[:len(r.firsts)-1]
		for _, d := range e.scope.declared {
			if found := r.visible[d.name]; found >= first {
				r.visible[d.name] = r.hidden[found]
			}
		}
	case namePinned:
		for found := r.visible[e.name]; found >= 0; found = r.hidden[found] {
			r.text.bindings[found].pinned = true
		}
	}
}

func (r *resolution) open(s *scope) {
	first := int32(len(r.hidden))
	r.firsts = append(r.firsts, first)
	for _, d := range s.declared {
		found := r.visible[d.name]
		isParameter := found >= 0 && s.isBody && r.text.bindings[found].depth == s.depth-1
		if found < first && !isParameter {
			found = r.add(binding{name: r.names[d.name], declaration: d.use, depth: s.depth, first: first}, found)
			r.visible[d.name] = found
		}
		b := &r.text.bindings[found]
		b.named, b.exposed = b.named || d.named, b.exposed || s.pinned
		b.pinned = b.pinned || d.pinned || s.pinned || isSpecial(b.name, s.depth)
	}
	for i := int(first); i < len(r.hidden); i++ {
		r.text.bindings[i].end = int32(len(r.hidden))
	}
}

// isSpecial reports whether the language, or the function that Node wraps a file in, gives a name a meaning.
func isSpecial(name string, depth int32) bool {
	switch name {
	case "eval", "arguments", "await", "yield", "async", "let", "static":
		return true
	case "implements", "interface", "package", "private", "protected", "public":
		return true
	case "module", "exports", "require", "__dirname", "__filename":
		return depth == 0
	}
	return false
}
