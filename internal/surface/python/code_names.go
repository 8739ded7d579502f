package python

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// meaning is what a name in the user's code leads to.
type meaning struct {
	target
	// holder is the module that it was taken from, and via the import by which that module has it.
	holder string
	via    *definition
}

// meaningOf follows one of the file's own imports, functions or classes.
func (r *reader) meaningOf(d *definition) meaning {
	if d.kind != imported {
		return meaning{target: target{definition: d}}
	}
	m := r.imported(d)
	switch {
	case m == nil && d.original == "":
		return meaning{target: r.absent(d), holder: d.from}
	case m == nil:
		return meaning{target: r.attribute(r.absent(d), d.original), holder: d.from}
	case d.original == "":
		return meaning{target: target{symbol: m.root}, holder: m.name}
	}
	return r.takenFrom(m, d.original, r.checking || d.checkOnly)
}

// takenFrom finds a name in a module. Unless it is only for a checker, it must be there when the program runs.
func (r *reader) takenFrom(m *module, name string, checking bool) meaning {
	r.load(m)
	d, found := m.byName[name], meaning{holder: m.name}
	if d == nil && r.child(m, name) == nil {
		// Only a list of the module's names knows which of them its stars leave out.
		found.target = r.undeclared(m, name)
	} else {
		found.target = r.attribute(target{symbol: m.root}, name)
	}
	if inner := r.moduleOf[found.symbol]; inner != nil && inner.parent == m {
		found.holder = inner.name
	} else if d != nil && m.own == nil {
		isMade := m.byName[hookName] != nil || m.dynamic || m.stub
		if found.via = d; !checking && (d.stubOnly || d.checkOnly && d.kind == imported && !isMade) {
			found.target = target{external: m.name + "." + name, missing: true}
		}
	}
	return found
}

// named makes the node for a meaning.
func (r *reader) named(at py.Token, found meaning) *code.Node {
	n := r.node(code.Name, at)
	switch n.Name = at.Text; {
	case found.missing:
		n.Flags |= code.Missing
	case found.definition != nil:
		n.Symbol = r.symbolOf(found.definition)
	case found.symbol != nil:
		n.Symbol = found.symbol
	case r.isStandard(found.external):
		n.Flags |= code.Standard
		if name := canonical(found.external); r.language.BuiltIns[name] != nil && name != "type" {
			n.Type = surface.Named(surface.External, "type", r.context().standardType(name, nil))
		}
	}
	if d := found.via; d != nil && !found.missing && (n.Symbol == nil || d.kind == imported) {
		// A package's own comparison knows what it takes from another only by that import.
		n.Via = &surface.Symbol{Name: d.name, Kind: surface.Foreign, Place: d.place}
		n.Symbol = cmp.Or(n.Symbol, n.Via)
	}
	return n
}

// dotted reads a name, and as many members after it as are taken from modules. It says how many tokens that was.
func (r *reader) dotted(t py.Tokens) (n *code.Node, length int, found meaning) {
	b := r.lookUp(t[0].Text)
	switch {
	case b == nil && len(r.module.stars) > 0:
		if found.target = r.undeclared(r.module, t[0].Text); found.missing && r.isBuiltIn(t[0].Text) {
			found.target = target{external: t[0].Text}
		}
	case b == nil:
		found.external = t[0].Text
	case b.definition == nil:
		return r.reference(t[0], b.symbol), 1, found
	default:
		found = r.meaningOf(b.definition)
	}
	at, isTolerated := t[0], b != nil && b.tolerated && (b.definition.original != "" || found.missing)
	for length = 1; found.definition == nil && t.Match(length, ".") && t.At(length+1).Kind == py.Name && length < 2*py.MaxDepth; length += 2 {
		name := t[length+1].Text
		if m := r.moduleOf[found.symbol]; m != nil {
			found = r.takenFrom(m, name, r.checking)
		} else if found.missing || r.isStandardModule(found.external) && found.via == nil {
			found.external += "." + name
		} else {
			break
		}
		at.Text, isTolerated = name, isTolerated || r.tolerates(name)
	}
	if n = r.named(at, found); length > 1 && !isOwn(found.holder) {
		n.Module = found.holder
	}
	if isTolerated {
		n.Flags |= code.Tolerated
	}
	return n, length, found
}

// isStandardModule knows the top-level ones, and those within them whose functions have types.
func (r *reader) isStandardModule(name string) bool {
	return r.standard[name] || name == "os.path" || name == "urllib.parse"
}

// isBuiltIn is true of the built-in names that the reader knows something of. Any other may have come from a star.
func (r *reader) isBuiltIn(name string) bool {
	isSpecial := slices.Contains([]string{"super", "isinstance", "getattr", "hasattr", "setattr", "__import__"}, name)
	return isSpecial || r.functions[name] != nil || r.language.BuiltIns[name] != nil
}

// tolerates reports whether the code is prepared to find a member missing.
func (r *reader) tolerates(name string) bool {
	for f := r.frame; f != nil && !r.missingMembers; f = f.parent {
		if f.probed[name] {
			return true
		}
	}
	return r.missingMembers
}

func (r *reader) member(object *code.Node, name py.Token) *code.Node {
	n := r.node(code.Member, name, object)
	if n.Name, n.Line = name.Text, cmp.Or(object.Line, name.Line); r.tolerates(name.Text) {
		n.Flags |= code.Tolerated
	}
	return n
}

// imports reads an import statement. Its faults are all at its first line, as a checker has them.
func (r *reader) imports(t py.Tokens) {
	at := t.Find("import")
	if at < 0 {
		return
	}
	items := py.Unbracketed(t[at+1:]).Split(",")
	if at > 0 && len(items) > 0 {
		from := r.module.absolute(py.Spell(t[1:at]))
		first, _ := py.Dotted(items[0])
		r.emit(r.loading(t[0], from, strings.TrimSuffix(from+"."+first, ".")))
	}
	for _, item := range items {
		d, place := r.module.own.defined[item[0].Offset], item[0]
		if place.Line = t[0].Line; d == nil {
			continue
		}
		r.frame.bind(d.name, &binding{definition: d, tolerated: r.missingImports})
		if at == 0 {
			r.emit(r.loading(place, d.path, d.path))
			continue
		}
		found := r.meaningOf(d)
		n := r.named(place, found)
		if n.Module = shownName(found.holder); r.missingImports {
			n.Flags |= code.Tolerated
		}
		r.emit(n)
	}
}

// loading makes the import of a module, with which a longer path may start.
func (r *reader) loading(at py.Token, name, path string) *code.Node {
	n := r.node(code.Import, at)
	whole := strings.TrimSuffix(r.locate(r.module, path), path) + name
	n.Module = shownName(whole)
	if m := r.find(whole); m != nil {
		n.Via = m.root
	} else if r.lacks(r.module, whole) {
		n.Flags |= code.Missing
	}
	if r.missingImports {
		n.Flags |= code.Tolerated
	}
	return n
}

var wholePath = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$`)

// namedInText reads a string that spells a path into a package, as a patch or a setting does. It may be any other text.
func (r *reader) namedInText(at py.Token) (nodes []*code.Node) {
	path := at.Value()
	if !wholePath.MatchString(path) {
		return nil
	}
	if top := topOf(path); r.modules[top] == nil && len(r.namesakes(top, true)) == 0 {
		// A file's name is no reason to download the distributions that sound like it.
		return nil
	}
	m, length := r.nearest(r.locate(r.module, path))
	if m == nil || m.own != nil || isOwn(m.name) {
		return nil
	}
	defer func(outer guards) { r.guards = outer }(r.guards)
	r.guards = guards{someVersions: true}
	r.module.own.addPackage(r.program.PackageOf(m.root.File))
	rest := strings.Split(path, ".")[length:]
	if length > 1 {
		nodes = append(nodes, r.loading(at, m.name, m.name))
	}
	if len(rest) > 0 {
		at.Text = rest[0]
		n := r.named(at, r.takenFrom(m, rest[0], false))
		if len(rest) > 1 {
			at.Text = rest[1]
			n = r.member(n, at)
		}
		nodes = append(nodes, n)
	}
	return nodes
}
