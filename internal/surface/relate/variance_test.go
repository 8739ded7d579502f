package relate_test

import (
	"testing"

	"pkgdiff/internal/surface"
)

func TestArgumentVariance(t *testing.T) {
	p := typescript(t, `import { View } from "frame";
		export interface Gives<T> { get(): T[]; put(value: T): void }
		export interface Takes<T> { put: (value: T) => void }
		export interface Handles<T> { put(value: T): void }
		export interface Even<T> { odd: Odd<T>; value: T }
		export interface Odd<T> { send: (even: Even<T>) => void }
		export interface Left<T> { right: Right<T>; put: (value: T) => void }
		export interface Right<T> { left: Left<T> }
		export interface Unused<T> {}
		export type Tests<T> = T extends true ? 1 : 2;
		export type Keeps<T> = T extends null ? never : T;
		export type Keys<T> = keyof T;
		export type Copy<T> = { [K in keyof T]: T[K] };
		export type Table<K> = Record<K, 1>;
		export type Shown<T> = View<T>;`)
	want := map[string]surface.Direction{
		"Gives": surface.Out, "Takes": surface.In, "Handles": surface.In, "Even": surface.Both, "Odd": surface.Both, "Left": surface.In,
		"Right": surface.In, "Unused": surface.Out, "Keeps": surface.Out, "Keys": surface.In, "Copy": surface.Out, "Table": surface.In,
		// Zero is for unknown.
		"Tests": 0, "Shown": 0,
	}
	for first := range want {
		r := p.relation()
		r.ArgumentVariance(&surface.Type{Op: surface.Ref, Decl: p.names[first]}, 0)
		for name, direction := range want {
			got, known := r.ArgumentVariance(&surface.Type{Op: surface.Ref, Decl: p.names[name]}, 0)
			if known != (direction != 0) || known && got != direction {
				t.Errorf("%s after %s: got %v, %v, want %v", name, first, got, known, direction)
			}
		}
	}
}

func TestAPythonCollectionGrowsWithItsItems(t *testing.T) {
	p := python(t, "a: dict[str, int]")
	if got, known := p.relation().ArgumentVariance(p.names["a"].Value, 1); got != surface.Out || !known {
		t.Errorf("got %v, %v", got, known)
	}
}
