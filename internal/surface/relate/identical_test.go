package relate_test

import (
	"testing"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/notation"
)

func TestIdentical(t *testing.T) {
	for _, c := range []struct {
		old, new string
		want     bool
	}{
		{"export const a: 1 | 2;", "export const a: 2 | 1;", true},
		{"export const a: { x: 1; y: 2 };", "export const a: { y: 2; x: 1 };", true},
		{"export const a: { x: 1; y: 2 };", "export const a: { z: 2; x: 1 };", false},
		{"export const a: <T>(x: T) => T;", "export const a: <U>(y: U) => U;", true},
		{"export const a: <T, U>(x: T) => U;", "export const a: <T, U>(x: U) => T;", false},
		{"export const a: string;", "type S = string; export const a: S;", true},
		{"interface A { a: A } export const a: A | null;", "interface B { a: B } export const a: null | B;", true},
		{"interface A { b: B; n: 1 } interface B { a: A } export const a: B;", "interface A { b: B; n: 2 } interface B { a: A } export const a: B;", false},
		{"enum E { A = 1 } export const a: E;", "enum E { B = 1 } export const a: E;", false},
		{"export const a: <T>(x: T extends (infer U)[] ? U : 1) => 1;", "export const a: <T>(x: T extends (infer V)[] ? V : 1) => 1;", true},
	} {
		old, current := typescript(t, c.old), typescript(t, c.new)
		if got := old.relation().IdenticalSymbols(old.names["a"], current.names["a"]); got != c.want {
			t.Errorf("%s and %s: got %v", c.old, c.new, got)
		}
	}
}

func TestPartnersAreOneTypeWhateverTheyHold(t *testing.T) {
	old := typescript(t, "export interface A<T = 1> { x: T } export const a: A;")
	current := typescript(t, "export interface A<T = 1> { y: T } export const a: A<1>;")
	r := old.relation()
	same := func() bool { return r.Identical(old.names["a"].Value, current.names["a"].Value) }
	if same() || r.HasPartner(old.names["A"]) {
		t.Error("they are one before they are partners")
	}
	r.AddPartners(old.names["A"], current.names["a"])
	r.AddPartners(old.names["A"], current.names["A"])
	if r.Forget(); !same() {
		t.Error("partners differ")
	}
}

func TestAPairingOfTypeVariablesEndsWithItsSignatures(t *testing.T) {
	p := python(t, "from typing import TypeVar\nT = TypeVar('T')\nU = TypeVar('U')\ndef f(a: T) -> T: ...\ndef g(a: U) -> U: ...")
	r := p.relation()
	if !r.Identical(p.names["f"].Value, p.names["g"].Value) || r.Corresponds(p.names["T"], p.names["U"]) {
		t.Error("want identical functions, and then two variables again")
	}
}

func TestAlignTypeParameters(t *testing.T) {
	for signatures, want := range map[string]string{
		"(a: string[]): void; <T>(a: T[]): T":                        "string",
		"(a: string): void; <T extends number>(a: T): T":             "number",
		"(): void; <T = boolean>(): T":                               "boolean",
		`(a: "x", b: string): void; <T>(a: T, b: T): T`:              "string",
		"<U>(a: U, b: () => 1): void; <T, U>(a: U, b: () => T): T[]": "1[]",
	} {
		p := typescript(t, "export const a: { "+signatures+" };")
		calls := p.names["a"].Value.Shape.Calls
		aligned, _ := p.relation().AlignTypeParameters(calls[1], calls[0])
		if got := notation.Type(p.language, aligned.Result); got != want {
			t.Errorf("%s: the result is %s, want %s", signatures, got, want)
		}
	}
}

func TestRunningOutOfStepsIsNotRemembered(t *testing.T) {
	p := typescript(t, "interface A { a: 1[] } interface B { a: 1[] } export const a: A; export const b: B;")
	r := p.relation()
	r.Count(5_000_000 - 2)
	if got := r.Fits(p.names["a"].Value, p.names["b"].Value); got != surface.Maybe {
		t.Errorf("with no steps left: got %s", words[got])
	}
	if r.Begin(); !r.Identical(p.names["a"].Value, p.names["b"].Value) {
		t.Error("they differ once there are steps again")
	}
}
