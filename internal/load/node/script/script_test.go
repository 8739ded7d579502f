package script

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestEachFeatureIsFoundAtItsLine(t *testing.T) {
	for source, want := range map[string]*Feature{
		"a?.b": optionalChain, "a?.[0]": optionalChain, "a?.()": optionalChain, "a ?? b": nullishCoalescing, "a ??= b": nullishAssignment,
		"a ||= b": orAssignment, "a &&= b": andAssignment, "a ** 2": exponent, "1_000": numberSeparator, "1n": bigInteger,
		"/a/s": dotAllFlag, "/a/d": indicesFlag, "/a/v": unicodeSetsFlag, "try {} catch {}": bareCatch, "f(...a)": spreadItems,
		"class A { b = 1 }": classField, "class A { #b() {} }": privateMethod, "class A { static {} }": staticBlock,
		"class A { #b; c(d) { return #b in d } }": privateBrandCheck, "x = { ...a }": objectSpread, "await a": topLevelAwait,
		"async function* f() {}": asyncIteration, `import a from "a" with { type: "json" }`: importAttributes,
	} {
		text := "// a?.b ?? c\n'a ** b';\n" + source
		s := Read(text, false)
		at := slices.IndexFunc(s.Features, func(u Use) bool { return u.Feature == want })
		if at < 0 || s.Features[at].Line != 3 && want.mark != "" || s.Features[at].Line < 2 {
			t.Errorf("%s: want %s, got %v, %v", source, want.Name, s.Features, s.Problem)
		}
	}
}

func TestCommonJSExports(t *testing.T) {
	for source, want := range map[string]string{
		`exports.a = 1; module.exports.b = exports.a; exports["c"] = 1`:                   "a b c",
		`module.exports = { a, b() {}, "c": 1, ...require("./d") }`:                       "a b c ./d",
		`Object.defineProperty(exports, "a", {}); __exportStar(require("./b"), exports)`:  "a ./b",
		`var t = {}; fill(t, { a: () => a }); module.exports = wrap(t)`:                   "a",
		`var t = {}; fill(t, { a: () => a }); more(t, b); module.exports = wrap(t)`:       "a open",
		`var m = require("./a"); Object.keys(m).forEach(function (k) { exports[k] = 1 })`: "./a",
		`function f() {} f.a = 1; module.exports = f`:                                     "a open",
		`(function (f) { f(exports) })(function (e) { e.a = 1 })`:                         "a open",
		`exports[name] = 1`: "open",
		`register(module)`:  "open",
		`if (require.main === module && typeof exports) exports.a = 1`: "a",
	} {
		exports := Read(source, false).Exports
		got := append(slices.Sorted(maps.Keys(exports.Names)), exports.Stars...)
		if exports.Open {
			got = append(got, "open")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestDeepCodeIsUncheckedAndNotInvalid(t *testing.T) {
	for _, source := range []string{
		"var " + strings.Repeat("[", 20*maxDepth), "a" + strings.Repeat("+a", 2*maxDepth), strings.Repeat("(", 5000) + "a" + strings.Repeat(")", 5000),
	} {
		if problem := Read(source, false).Problem; problem == nil || problem.Invalid {
			t.Errorf("%.20s: got %v", source, problem)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`(function (r, f) { typeof exports === "object" ? f(exports, require("a")) : f(r) })(this, function (e) { e.a = 1 })`,
		"import a, { b as c } from './d.js'; export * as e from 'f'; export const { g, ...h } = await import(`./i`); new URL('j', import.meta.url)",
		"class A extends require('b') { static #c = 1; static { fs.readFileSync(`${__dirname}/d`) } }; module.exports = { A, ...e }",
	} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, module bool) {
		for _, imported := range Read(text, module).Imports {
			if imported.Line < 1 || imported.Line > 1+strings.Count(text, "\n") {
				t.Errorf("%q is at line %d", imported.Specifier, imported.Line)
			}
		}
	})
}
