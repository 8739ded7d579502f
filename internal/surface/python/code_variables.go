package python

import (
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface/code"
)

// This file gives a variable with no annotation the type that a checker would infer for it.

// hasAnnotations tells a file that is written for a checker from a script, which may reuse its names freely.
func (f *ownFile) hasAnnotations() bool {
	for _, d := range f.defined {
		if d.kind == function && d.header.Find("->") >= 0 {
			return true
		}
	}
	return false
}

// keepType asks that a later value of a name fit the first one's type.
func (r *reader) keepType(name py.Token, declaration *code.Node) {
	first := r.frame.first[name.Text]
	if first == nil {
		if r.frame.first != nil && name.Text != "_" {
			r.frame.first[name.Text] = declaration.Symbol
		}
		return
	}
	if declaration.Parts[0].Type == none {
		// A checker may take it for a part of the first type.
		return
	}
	// The checker widens what it assigns to, so that is a copy.
	copied := r.variable(name, r.reference(name, first))
	copied.Flags |= code.Variable
	assignment := r.node(code.Assign, name, r.reference(name, copied.Symbol), r.reference(name, declaration.Symbol))
	assignment.Line = atValue(declaration).Line
	r.emit(copied, assignment)
}

// emptyKind names the built-in collection that a value is, if it is written with nothing in it.
func emptyKind(value *code.Node) string {
	switch {
	case value.Kind == code.List && value.Name == "list" && len(value.Parts) == 0:
		return "list"
	case value.Kind == code.Object && len(value.Parts) == 0:
		return "dict"
	case value.Kind == code.Call && len(value.Parts) == 1 && value.Parts[0].Has(code.Standard) && value.Parts[0].Name == "set":
		return "set"
	}
	return ""
}

// fillFirst lets the first item that a statement puts in an empty collection say what that holds.
func (r *reader) fillFirst(n *code.Node) {
	holder, item := n.Parts[0], n.Parts[len(n.Parts)-1]
	if n.Kind == code.Call {
		isAdded := holder.Kind == code.Member && (holder.Name == "append" || holder.Name == "add")
		if !isAdded || len(n.Parts) != 2 || item.Kind == code.Spread || item.Kind == code.Field {
			return
		}
		holder = holder.Parts[0]
	}
	b := r.frame.names[holder.Name]
	if holder.Kind != code.Name || b == nil || b.empty == "" {
		return
	}
	at := py.Token{Text: holder.Name, Line: item.Line, Offset: n.Offset}
	read := r.shared(at, item)
	n.Parts[len(n.Parts)-1] = r.node(code.Opaque, at)
	// Its literal is widened, and a None says nothing.
	r.out[len(r.out)-1].Flags |= code.Variable
	filled := r.node(code.List, at, read(at))
	if filled.Name = b.empty; b.empty == "dict" {
		filled = r.node(code.Object, at, r.node(code.Field, at, read(at)))
	}
	declaration := r.variable(at, filled)
	r.frame.bind(holder.Name, &binding{symbol: declaration.Symbol})
	r.emit(declaration)
}
