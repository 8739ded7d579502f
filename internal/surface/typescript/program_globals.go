package typescript

import (
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// methods gives types to the standard members through which a package's values travel in a user's code.
const methods = `
interface ReadonlyArray<T> {
	at(index: number): T | undefined
	concat(...items: any[]): T[]
	entries(): IterableIterator<[number, T]>
	every(test: (item: T, index: number, all: T[]) => unknown): boolean
	filter(test: (item: T, index: number, all: T[]) => unknown): T[]
	find(test: (item: T, index: number, all: T[]) => unknown): T | undefined
	findIndex(test: (item: T, index: number, all: T[]) => unknown): number
	findLast(test: (item: T, index: number, all: T[]) => unknown): T | undefined
	flatMap<U>(change: (item: T, index: number, all: T[]) => U | readonly U[]): U[]
	forEach(visit: (item: T, index: number, all: T[]) => void): void
	includes(item: T, from?: number): boolean
	indexOf(item: T, from?: number): number
	join(separator?: string): string
	map<U>(change: (item: T, index: number, all: T[]) => U): U[]
	reduce<U>(add: (sum: U, item: T, index: number, all: T[]) => any, first?: U): U
	slice(from?: number, to?: number): T[]
	some(test: (item: T, index: number, all: T[]) => unknown): boolean
	toReversed(): T[]
	toSorted(order?: (a: T, b: T) => number): T[]
	values(): IterableIterator<T>
}
interface Array<T> {
	pop(): T | undefined
	push(...items: T[]): number
	reverse(): T[]
	shift(): T | undefined
	sort(order?: (a: T, b: T) => number): T[]
	splice(from: number, count?: number, ...items: T[]): T[]
	unshift(...items: T[]): number
}
interface PromiseLike<T> { then<U = T>(done?: ((value: T) => U) | null, failed?: ((reason: any) => any) | null): Promise<Awaited<U>> }
interface Promise<T> { catch<U = never>(failed?: (reason: any) => U): Promise<T | Awaited<U>>; finally(after?: () => void): Promise<T> }
interface ReadonlySet<T> { forEach(visit: (item: T, again: T) => void): void; values(): IterableIterator<T> }
interface Set<T> { add(item: T): Set<T>; delete(item: T): boolean }
interface ReadonlyMap<K, V> {
	entries(): IterableIterator<[K, V]>
	forEach(visit: (value: V, key: K) => void): void
	keys(): IterableIterator<K>
	values(): IterableIterator<V>
}
interface Map<K, V> { set(key: K, value: V): Map<K, V>; delete(key: K): boolean }
interface String {
	endsWith(end: string, length?: number): boolean
	includes(part: string, from?: number): boolean
	localeCompare(other: string, ...options: any[]): number
	padEnd(length: number, fill?: string): string
	padStart(length: number, fill?: string): string
	replace(pattern: any, by: any): string
	replaceAll(pattern: any, by: any): string
	slice(from?: number, to?: number): string
	split(separator: any, limit?: number): string[]
	startsWith(start: string, from?: number): boolean
	substring(from: number, to?: number): string
	toLowerCase(): string
	toUpperCase(): string
	trim(): string
}
interface Number { toFixed(digits?: number): string }
`

// globals declares the standard values that take a package's values or pass them on. Each has more members than it lists.
const globals = `
declare const Promise: {
	new <T>(start: (resolve: (value?: T | PromiseLike<T>) => void, reject: (reason?: any) => void) => void): Promise<T>
	resolve<T>(value?: T): Promise<Awaited<T>>
	all<T extends readonly unknown[]>(values: T): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }>
	race<T>(values: Iterable<T>): Promise<Awaited<T>>
}
declare const Array: {
	from<T>(items: Iterable<T>): T[]
	from<T, U>(items: Iterable<T>, change: (item: T, index: number) => U): U[]
	from(items: any, change?: any): any[]
}
declare const Object: {
	entries<T>(object: { [key: string]: T }): [string, T][]
	entries(object: any): [string, any][]
	freeze<const T>(object: T): T
	values<T>(object: { [key: string]: T }): T[]
	values(object: any): any[]
}
declare const Math: {
	abs(x: number): number; ceil(x: number): number; floor(x: number): number; round(x: number): number; trunc(x: number): number
	max(...all: number[]): number; min(...all: number[]): number
}
declare const JSON: { parse(text: string, revive?: any): any; stringify(value: any, ...options: any[]): string }
declare const Date: { new (value?: number | string | Date, ...more: number[]): Date; now(): number; parse(text: string): number }
declare const Error: { new (message?: string, options?: any): Error; (message?: string, options?: any): Error }
declare const Map: { new <K, V>(entries?: Iterable<readonly [K, V]> | null): Map<K, V> }
declare const Set: { new <T>(items?: Iterable<T> | null): Set<T> }
declare const URL: { new (address: string | URL, base?: string | URL): URL }
declare const String: { (value?: any): string }
declare const Number: { (value?: any): number; parseFloat(text: string): number; parseInt(text: string, base?: number): number }
declare function parseInt(text: string, base?: number): number
declare function parseFloat(text: string): number
declare function encodeURIComponent(part: string | number | boolean): string
`

// dialect also gives the scope of the standard values.
func dialect() (code.Dialect, *scope) {
	values, types := &file{path: "globals.d.ts"}, &file{path: "library.d.ts"}
	values.parse(globals)
	types.parse(methods)
	for _, value := range values.scope.locals {
		value.Value.Shape.Bases = []*surface.Type{surface.Named(surface.External, "typeof "+value.Name)}
	}
	return code.Dialect{
		Methods: types.scope.locals, Awaited: "PromiseLike", Promised: "Promise", Item: "Iterable", AsyncItem: "AsyncIterable",
		List: "Array", Number: "number", Attributes: "props", Supplied: []string{"key", "ref"}, Described: importName,
	}, values.scope
}
