package notation

import (
	"testing"

	"pkgdiff/internal/surface"
)

func TestEachLanguageHasItsOwnNotation(t *testing.T) {
	usual, annotated := &surface.Language{Brackets: "<>", Arrow: ": "}, &surface.Language{Brackets: "[]", Arrow: " -> ", Annotations: true}
	text := surface.Named(surface.Primitive, "str")
	argument := &surface.Symbol{Name: "arg", Flags: surface.ByPosition, Value: text}
	key := &surface.Symbol{Name: "id", Kind: surface.Key, Flags: surface.Optional, Value: text}
	object := func(members ...*surface.Symbol) *surface.Type {
		return &surface.Type{Op: surface.Object, Shape: &surface.Shape{Members: members}}
	}
	for _, c := range []struct {
		t                *surface.Type
		usual, annotated string
	}{
		{nil, "any", "Any"},
		{object(), "{}", "{}"},
		{object(key), "{ id?: str }", "{ id: NotRequired[str] }"},
		{surface.UnionOf(surface.LiteralOf("int", "1"), text, surface.LiteralOf("int", "2")), "1 | str | 2", "Literal[1, 2] | str"},
		{surface.Callable(&surface.Signature{Parameters: []*surface.Symbol{argument}, Result: text, Exact: true}), "(arg: str) => str", "Callable[[str], str]"},
	} {
		if a, b := Type(usual, c.t), Type(annotated, c.t); a != c.usual || b != c.annotated {
			t.Errorf("got %s and %s, want %s and %s", a, b, c.usual, c.annotated)
		}
	}
}
