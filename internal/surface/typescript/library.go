package typescript

import (
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/surface"
)

// library outlines the standard types. A member with no type is known only by its name, and a
// member called `more` says that the list is not whole. A class is fitted by no other built-in type but its heirs.
const library = `
interface Iterable<T, R = any, N = any> { [Symbol.iterator](): Iterator<T, R, N> }
interface AsyncIterable<T, R = any, N = any> { [Symbol.asyncIterator](): AsyncIterator<T, R, N> }
interface Iterator<T, R = any, N = any> { next(value?: N): IteratorResult<T, R>; return?; throw? }
interface AsyncIterator<T, R = any, N = any> { next(value?: N): Promise<IteratorResult<T, R>>; return?; throw? }
interface IterableIterator<T, R = any, N = any> extends Iterator<T, R, N>, Iterable<T, R, N> { [Symbol.iterator](): IterableIterator<T, R, N> }
interface AsyncIterableIterator<T, R = any, N = any> extends AsyncIterator<T, R, N>, AsyncIterable<T, R, N> {
	[Symbol.asyncIterator](): AsyncIterableIterator<T, R, N>
}
class Generator<T = unknown, R = any, N = any> extends IterableIterator<T, R, N> { return; throw }
class AsyncGenerator<T = unknown, R = any, N = any> extends AsyncIterableIterator<T, R, N> { return; throw }
interface PromiseLike<T> { then(done?: ((value: T) => any) | null, failed?: ((reason: any) => any) | null): PromiseLike<any> }
class Promise<T> extends PromiseLike<T> { catch; finally; [Symbol.toStringTag]: string }
interface ArrayLike<T> { readonly length: number; readonly [n: number]: T }
interface ReadonlyArray<T> extends ArrayLike<T>, Iterable<T> {
	at; concat; entries; every; filter; find; findIndex; findLast; findLastIndex; flat; flatMap; forEach; includes; indexOf; join; keys
	lastIndexOf; map; reduce; reduceRight; slice; some; toLocaleString; toReversed; toSorted; toSpliced; values; with
}
class Array<T> extends ReadonlyArray<T> { copyWithin; fill; pop; push; reverse; shift; sort; splice; unshift }
interface ReadonlySet<T> extends Iterable<T> { readonly size: number; has(value: T): boolean; entries; forEach; keys; values }
class Set<T> extends ReadonlySet<T> { add; clear; delete; [Symbol.toStringTag]: string }
interface ReadonlyMap<K, V> extends Iterable<[K, V]> {
	readonly size: number; get(key: K): V | undefined; has(key: K): boolean; entries; forEach; keys; values
}
class Map<K, V> extends ReadonlyMap<K, V> { clear; delete; set; [Symbol.toStringTag]: string }
class WeakSet<T> { add; delete; has; [Symbol.toStringTag]: string }
class WeakMap<K, V> { delete; get; has; set; [Symbol.toStringTag]: string }
interface String extends ArrayLike<string>, Iterable<string> {
	anchor; at; big; blink; bold; charAt; charCodeAt; codePointAt; concat; endsWith; fixed; fontcolor; fontsize; includes; indexOf; italics
	lastIndexOf; link; localeCompare; match; matchAll; normalize; padEnd; padStart; repeat; replace; replaceAll; search; slice; small; split
	startsWith; strike; sub; substr; substring; sup; toLocaleLowerCase; toLocaleUpperCase; toLowerCase; toUpperCase; trim; trimEnd; trimStart
}
class Number { toExponential; toFixed; toLocaleString; toPrecision }
class BigInt { toLocaleString; [Symbol.toStringTag]: string }
class Boolean { valueOf(): boolean }
class Symbol { readonly description: string | undefined; [Symbol.toStringTag]: string }
class Object {}
class Function { readonly name: string; readonly length: number; prototype: any; arguments: any; apply; bind; call; caller }
interface Error { name: string; message: string; stack?: string; cause?: unknown }
class TypeError extends Error {}
class RangeError extends Error {}
class SyntaxError extends Error {}
class AggregateError extends Error { errors: any[] }
class Date {
	getDate; getDay; getFullYear; getHours; getMilliseconds; getMinutes; getMonth; getSeconds; getTime(): number; getTimezoneOffset
	getUTCDate; getUTCDay; getUTCFullYear; getUTCHours; getUTCMilliseconds; getUTCMinutes; getUTCMonth; getUTCSeconds
	setDate; setFullYear; setHours; setMilliseconds; setMinutes; setMonth; setSeconds; setTime
	setUTCDate; setUTCFullYear; setUTCHours; setUTCMilliseconds; setUTCMinutes; setUTCMonth; setUTCSeconds
	toDateString; toISOString(): string; toJSON; toLocaleDateString; toLocaleString; toLocaleTimeString; toTimeString; toUTCString
}
class RegExp {
	readonly source: string; readonly flags: string; lastIndex: number; test(text: string): boolean
	compile; dotAll; exec; global; hasIndices; ignoreCase; multiline; sticky; unicode; unicodeSets
}
class ArrayBuffer {
	readonly byteLength: number; detached; maxByteLength; resizable; resize; slice; transfer; transferToFixedLength; [Symbol.toStringTag]: string
}
class SharedArrayBuffer { readonly byteLength: number; slice; [Symbol.toStringTag]: string; more }
interface ArrayBufferView<B = ArrayBufferLike> { readonly buffer: B; readonly byteLength: number; readonly byteOffset: number }
class DataView<B = ArrayBufferLike> extends ArrayBufferView<B> { getUint8; setUint8; more }
interface Uint8Array<B = ArrayBufferLike> extends ArrayBufferView<B>, ArrayLike<number>, Iterable<number> {
	BYTES_PER_ELEMENT; at; copyWithin; entries; every; fill; filter; find; findIndex; findLast; findLastIndex; forEach; includes; indexOf; join
	keys; lastIndexOf; map; reduce; reduceRight; reverse; set; slice; some; sort; subarray; toLocaleString; toReversed; toSorted; values; with
	[Symbol.toStringTag]: string
}
class Buffer<B = ArrayBufferLike> extends Uint8Array<B> { readUInt8; more }
class Blob { readonly size: number; readonly type: string; arrayBuffer; bytes; slice; stream; text }
class File extends Blob { readonly name: string; readonly lastModified: number; readonly webkitRelativePath: string }
class URL {
	hash: string; host: string; hostname: string; href: string; readonly origin: string; password: string; pathname: string
	port: string; protocol: string; search: string; readonly searchParams: URLSearchParams; username: string; toJSON
}
class URLSearchParams extends Iterable<[string, string]> { readonly size: number; append; delete; entries; forEach; get; getAll; has; keys; set; sort; values }
class Headers extends Iterable<[string, string]> { append; delete; entries; forEach; get; getSetCookie; has; keys; set; values }
class FormData { append; delete; get; getAll; has; set; more }
class AbortSignal { readonly aborted: boolean; readonly reason: any; addEventListener; dispatchEvent; onabort; removeEventListener; throwIfAborted }
class AbortController { readonly signal: AbortSignal; abort }
class Request { readonly url: string; readonly method: string; readonly headers: Headers; clone; more }
class Response { readonly url: string; readonly ok: boolean; readonly status: number; readonly headers: Headers; clone; more }
class ReadableStream<T = any> { readonly locked: boolean; cancel; getReader; pipeThrough; pipeTo; tee; more }
class EventEmitter { emit; on; once; removeListener; more }
`

// declareLibrary gives a language the standard types, and makes each primitive an heir of its wrapper.
func declareLibrary(l *surface.Language) {
	f := &file{path: "library.d.ts"}
	f.parse(library)
	declared := maps.Clone(f.scope.locals)
	for _, decl := range declared {
		shape := decl.Type.Shape
		for _, member := range shape.Members {
			if member.Name == "more" {
				decl.Flags |= surface.Open
			}
			if member.Value == nil {
				member.Value = surface.Named(surface.External, decl.Name+"."+member.Name)
			}
		}
		shape.Members = slices.DeleteFunc(shape.Members, func(member *surface.Symbol) bool { return member.Name == "more" })
	}
	// This one is imported, and so is known by its module.
	declared["EventEmitter"].Name = "events.EventEmitter"
	for _, decl := range declared {
		l.Declare(decl)
	}
	for name := range strings.FieldsSeq("String Number BigInt Boolean Symbol") {
		shape := &surface.Shape{Bases: []*surface.Type{surface.Named(surface.External, name)}}
		l.Declare(&surface.Symbol{Name: strings.ToLower(name), Kind: surface.Class, Type: &surface.Type{Op: surface.Object, Shape: shape}})
	}
}
