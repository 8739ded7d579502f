package typescript

import (
	"strings"

	"pkgdiff/internal/surface"
)

func language() *surface.Language {
	supertypes := map[string][]string{
		"Array": {"ReadonlyArray"}, "ReadonlyArray": {"Iterable", "ArrayLike"}, "Promise": {"PromiseLike"},
		"Set": {"ReadonlySet"}, "ReadonlySet": {"Iterable"}, "Map": {"ReadonlyMap"},
		"Generator": {"IterableIterator"}, "IterableIterator": {"Iterable", "Iterator"},
		"AsyncGenerator": {"AsyncIterableIterator"}, "AsyncIterableIterator": {"AsyncIterable", "AsyncIterator"},
		"Buffer": {"Uint8Array"}, "buffer.Buffer": {"Buffer"}, "Uint8Array": {"ArrayBufferView", "ArrayLike", "Iterable"},
		"ArrayBuffer": {"ArrayBufferLike"}, "File": {"Blob"}, "string": {"String"}, "number": {"Number"}, "boolean": {"Boolean"},
		"TypeError": {"Error"}, "RangeError": {"Error"}, "SyntaxError": {"Error"}, "AggregateError": {"Error"},
	}
	for name := range strings.FieldsSeq(`Iterable Iterator ArrayLike PromiseLike ReadonlyMap AsyncIterable AsyncIterator WeakMap WeakSet
		ArrayBufferView ArrayBufferLike Blob Error Date RegExp URL URLSearchParams Function AbortSignal Request Response Headers events.EventEmitter`) {
		supertypes[name] = nil
	}
	return &surface.Language{
		Supertypes: supertypes,
		Inherited: map[string][]string{
			"":                    {"toString", "valueOf", "constructor"},
			"Error":               {"name", "message", "stack", "cause"},
			"events.EventEmitter": strings.Fields("on once off emit addListener removeListener removeAllListeners prependListener prependOnceListener listeners"),
		},
		Variances: variances(),
		Selectors: map[string]surface.Selector{
			"Partial": surface.MakesOptional, "Pick": surface.TakesMembers, "Omit": surface.KeepsWhole, "Required": surface.KeepsWhole,
			"Readonly": surface.KeepsWhole, "NonNullable": surface.KeepsWhole, "NoInfer": surface.KeepsWhole,
			"Exclude": surface.KeepsWhole, "Extract": surface.KeepsWhole,
		},
		Error: "Error", Unofficial: unofficial, Root: "default", Evaluate: evaluate, Opaque: isFilter,
		Protocols: []string{"Iterable", "AsyncIterable", "ArrayLike", "PromiseLike", "ArrayBufferLike"},
		Nothing:   []string{"null", "undefined"}, Absent: "undefined", Void: "undefined", Boolean: "boolean",
		AnyObject: "object", AnyValue: "Object", AnyFunction: "Function", TupleLists: map[string]string{"": "Array", "readonly": "ReadonlyArray"},
		ExplicitTypeArguments: true, Brackets: "<>", Arrow: ": ",
	}
}

func unofficial(name string, ofClass bool) bool {
	return len(name) > 1 && (ofClass && strings.HasPrefix(name, "_") || strings.HasSuffix(name, "_"))
}

func variances() map[string][]surface.Direction {
	const in, out = surface.In, surface.Out
	all := map[string][]surface.Direction{
		"Record": {in, out}, "Pick": {out, in}, "Exclude": {out, in}, "Parameters": {in}, "ConstructorParameters": {in},
	}
	for name := range strings.FieldsSeq(`Partial Required Readonly Omit Extract NonNullable NoInfer Awaited ReturnType InstanceType
		Uppercase Lowercase Capitalize Uncapitalize ThisType`) {
		all[name] = nil
	}
	return all
}
