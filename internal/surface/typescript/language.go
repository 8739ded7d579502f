package typescript

import (
	"slices"
	"strings"

	"pkgdiff/internal/surface"
)

func language() *surface.Language {
	l := &surface.Language{
		Supertypes: map[string][]string{}, BuiltIns: map[string]*surface.Symbol{},
		Inherited: map[string][]string{
			"":                    {"toString", "valueOf", "constructor"},
			"Error":               {"name", "message", "stack", "cause"},
			"events.EventEmitter": strings.Fields("on once off emit addListener removeListener removeAllListeners prependListener prependOnceListener listeners"),
		},
		Variances: variances(),
		Selectors: map[string]surface.Selector{
			"Partial": surface.MakesOptional, "Pick": surface.TakesMembers, "Omit": surface.DropsMembers, "Required": surface.KeepsWhole,
			"Readonly": surface.KeepsWhole, "NonNullable": surface.KeepsWhole, "NoInfer": surface.KeepsWhole,
			"Exclude": surface.KeepsWhole, "Extract": surface.KeepsWhole,
		},
		Collection: "Iterable", Text: "string", Error: "Error", Unofficial: unofficial, Root: "default", Evaluate: evaluate, Opaque: isFilter,
		Relate: relate, Bound: bound, Cases: cases, Covers: covers, Length: length,
		Nothing: []string{"null", "undefined"}, Absent: "undefined", Void: "undefined", Boolean: "boolean",
		AnyObject: "object", AnyValue: "Object", AnyFunction: "Function", TupleLists: map[string]string{"": "Array", "readonly": "ReadonlyArray"},
		ExplicitTypeArguments: true, Brackets: "<>", Arrow: ": ",
	}
	declareLibrary(l)
	return l
}

func unofficial(name string, ofClass bool) bool {
	// A key that is some symbol of the package's own is one that programs do not have.
	if key, isComputed := strings.CutPrefix(name, "["); isComputed {
		isIndex := slices.Contains([]string{"string]", "number]", "symbol]"}, key) || strings.HasPrefix(key, "`")
		return ofClass && !isIndex && !strings.HasPrefix(key, "Symbol.")
	}
	return len(name) > 1 && (ofClass && strings.HasPrefix(name, "_") || strings.HasSuffix(name, "_"))
}

func variances() map[string][]surface.Direction {
	const in, out = surface.In, surface.Out
	all := map[string][]surface.Direction{
		"Record": {in, out}, "Pick": {out, in}, "Exclude": {out, in}, "Parameters": {in}, "ConstructorParameters": {in},
		"IteratorResult": {out, out},
	}
	for name := range strings.FieldsSeq(`Partial Required Readonly Omit Extract NonNullable NoInfer Awaited ReturnType InstanceType
		Uppercase Lowercase Capitalize Uncapitalize ThisType`) {
		all[name] = nil
	}
	for name := range strings.FieldsSeq("Iterable Iterator IterableIterator Generator") {
		all[name], all["Async"+name] = []surface.Direction{out, out, in}, []surface.Direction{out, out, in}
	}
	return all
}

// isFilter marks the standard functions on types that do not grow with their arguments.
func isFilter(t *surface.Type) bool {
	return isUtility(t, "Omit", "Pick", "Exclude", "Extract", "Record", "Parameters", "ConstructorParameters")
}
