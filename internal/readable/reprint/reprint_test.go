package reprint

import (
	"hash/maphash"
	"strings"
	"testing"
)

func compare(t *testing.T, name, old, current string) Comparison {
	t.Helper()
	var texts [2]*Text
	for i, source := range []string{old, current} {
		var err error
		if texts[i], err = Of([]byte(source), Options{Name: name}); err != nil {
			t.Fatalf("%s: %v", source, err)
		}
	}
	return Compare(texts[0], texts[1], 0, maphash.MakeSeed())
}

func shown(c Comparison) string {
	var text strings.Builder
	for _, hunk := range c.Hunks {
		for _, line := range hunk.Lines {
			text.WriteString(string(line.Mark) + string(line.Text))
		}
	}
	return text.String()
}

var alike = [][3]string{
	{"a.mjs", "function a(b,c){return b-c}export{a as f}", "function c(a,b){return a-b}export{c as f}"},
	{"a.mjs", "import{a}from'x';export{a}", "import{a as b}from'x';export{b as a}"},
	{"a.mjs", "import a,*as b from'x';export default class c extends a{m(){return c+b}}", "import b,*as c from'x';export default class a extends b{m(){return a+c}}"},
	{"a.mjs", "let{a,b=1,...c}=x;y({a,b,c})", "let{a:d,b:e=1,...f}=x;y({a:d,b:e,c:f})"},
	{"a.mjs", "x=class a{#b=1;static{var c=a}m(d){return#b in d&&d?.#b}}", "x=class d{#c=1;static{var a=d}m(b){return#c in b&&b?.#c}}"},
	{"a.mjs", "a:for(let b of x){try{continue a}catch(c){b(c)}}", "b:for(let a of x){try{continue b}catch(b){a(b)}}"},
	{"a.mjs", "{function a(){}a()}", "{function b(){}b()}"},
	{"a.mjs", "x=async a=>`${a}\n`+await a;y=function*b([c,,d]){yield*b(c,d)}", "x=async(b)=>`${b}\n`+await b;y=function*a([d,,c]){yield*a(d,c)}"},
	{"a.mjs", "function f(a){return a}function g(){eval(x)}", "function f(b){return b}function g(){eval(x)}"},
	{"a.js", "var a=require('x');a()", "var b=require('x');b()"},
	{"a.js", "!function(a){a()}(x)", "!function(b){b()}(x)"},
	{"a.js", "#!/bin/x\nif(a){b([1,2,],{c:1,},)}do x();while(y)z()", "#!/bin/x\nif (a) {\n  b([1, 2], { c: 1 });\n}\ndo x(); while (y);\nz();\n"},
	{"a.css", "a>b,c{color:red;margin:0 1px}", "a > b,\nc {\n  color: red;\n  margin: 0  1px;\n}\n"},
	{"a.json", `{"a":[1,2],"b":{}}`, "{\n  \"a\": [1, 2],\n  \"b\": { }\n}\n"},
}

func TestWhatMeansTheSameShowsNothing(t *testing.T) {
	for _, c := range alike {
		if got := shown(compare(t, c[0], c[1], c[2])); got != "" {
			t.Errorf("%s and %s differ:\n%s", c[1], c[2], got)
		}
	}
}

var different = map[string][3]string{
	"swapped arguments":             {"a.mjs", "function f(a,b){return g(a,b)}", "function f(a,b){return g(b,a)}"},
	"swapped parameters":            {"a.mjs", "function f(a,b){return a-b}", "function f(b,a){return a-b}"},
	"two variables become one":      {"a.mjs", "function f(a,b){a();b()}", "function f(a,b){a();a()}"},
	"a local becomes a global":      {"a.mjs", "function f(a){return a}", "function f(b){return a}"},
	"a name is captured":            {"a.mjs", "x=a=>b=>a", "x=a=>a=>a"},
	"another global":                {"a.mjs", "a()", "b()"},
	"a shorthand key":               {"a.mjs", "x=a=>({a})", "x=b=>({b})"},
	"a shorthand pattern":           {"a.mjs", "x=({a})=>a", "x=({b})=>b"},
	"a shorthand prototype":         {"a.mjs", "x=__proto__=>({__proto__})", "x=a=>({__proto__:a})"},
	"an imported name":              {"a.mjs", "import{a}from'x';a()", "import{b}from'x';b()"},
	"an exported name":              {"a.mjs", "let a;export{a}", "let b;export{b}"},
	"an exported variable":          {"a.mjs", "export let{k:a}=x", "export let{k:b}=x"},
	"an exported function":          {"a.mjs", "export function a(){}", "export function b(){}"},
	"eval":                          {"a.mjs", "function f(a){return()=>eval(x)}", "function f(b){return()=>eval(x)}"},
	"with":                          {"a.cjs", "function f(a){with(x)return a}", "function f(b){with(x)return b}"},
	"a script's globals":            {"a.js", "var a=1", "var b=1"},
	"a script that may be a module": {"a.js", "var a=1;typeof module<'u'&&(module.exports=a)", "var b=1;typeof module<'u'&&(module.exports=b)"},
	"a variable of the wrapper":     {"a.cjs", "var a;a.x=1", "var exports;exports.x=1"},
	"arguments":                     {"a.cjs", "function f(){var a;return a}", "function f(){var arguments;return arguments}"},
	"a function leaves its block":   {"a.cjs", "function f(){{function a(){}}a()}", "function f(){{function b(){}}a()}"},
	"and hides an outer name":       {"a.cjs", "let a;function f(){{function a(){}}a()}", "let b;function f(){{function a(){}}b()}"},
	"a variable in a catch":         {"a.cjs", "function f(){try{}catch(a){var a=1}return a}", "function f(){try{}catch(b){var b=1}return a}"},
	"a class expression's name":     {"a.mjs", "x=class a{m(){a()}}", "x=class b{m(){a()}}"},
	"a default before a variable":   {"a.mjs", "function f(a=b){var b}", "function f(a=c){var c}"},
	"a name that code can read":     {"a.mjs", "class Allow{};x(Allow)", "class Refuse{};x(Refuse)"},
	"another label":                 {"a.mjs", "a:for(;;)b:for(;;)break a", "a:for(;;)b:for(;;)break b"},
	"a line break after return":     {"a.mjs", "function f(){return x}", "function f(){return\nx}"},
	"the same within a comment":     {"a.mjs", "function f(){return/* */x}", "function f(){return/*\u2028*/x}"},
	"a line break before ++":        {"a.mjs", "a++\nb", "a\n++b"},
	"dead code":                     {"a.mjs", "if(!1)a(1)", "if(!1)a(2)"},
	"a comment":                     {"a.mjs", "a()//# sourceMappingURL=a", "a()//# sourceMappingURL=b"},
	"a comment before a bracket":    {"a.mjs", "a([/*1*/],{/*1*/})", "a([/*1*/],{/*2*/})"},
	"a directive that is none":      {"a.cjs", "'use strict';a()", ";'use strict';a()"},
	"a hole":                        {"a.mjs", "a=[1,]", "a=[1,,]"},
	"two signs":                     {"a.mjs", "a=- -b", "a=--b"},
	"a property of a number":        {"a.mjs", "a=1 .e5", "a=1.e5"},
	"space in a template":           {"a.mjs", "a=`\n b`", "a=`\n  b`"},
	"an equal constant":             {"a.mjs", "a=1+1", "a=2"},
	"a descendant":                  {"a.css", "a :hover{b:c}", "a:hover{b:c}"},
	"space in a sum":                {"a.css", "a{b:calc(1px + 2px)}", "a{b:calc(1px +2px)}"},
	"an empty custom property":      {"a.css", "a{--b: ;}", "a{--b:;}"},
	"the order of keys":             {"a.json", `{"a":1,"b":2}`, `{"b":2,"a":1}`},
	"a duplicate key":               {"a.json", `{"a":1}`, `{"a":2,"a":1}`},
	"digits beyond a float's":       {"a.json", `[10000000000000000001]`, `[10000000000000000002]`},
	"space within a string of JSON": {"a.json", `["a b"]`, `["a  b"]`},
}

func TestEveryChangeOfMeaningShows(t *testing.T) {
	for label, c := range different {
		for _, pair := range [][2]string{{c[1], c[2]}, {c[2], c[1]}} {
			var sides [2]string
			for line := range strings.Lines(shown(compare(t, c[0], pair[0], pair[1]))) {
				sides[strings.IndexByte("-+", line[0])] += line[1:]
			}
			if sides[0] == sides[1] {
				t.Errorf("%s: %s and %s read alike: %q", label, pair[0], pair[1], sides[0])
			}
		}
	}
}

func TestWhatCannotBeProvedIsRefused(t *testing.T) {
	for _, c := range [][2]string{
		{"a.js", "function f(){return a b}"}, {"a.js", "a<!--b"}, {"a.js", `function f(a){return \u0061}`}, {"a.js", "a=<b/>"},
		{"a.js", "a='\xff'"}, {"a.css", "a{b:c"}, {"a.css", "a{b:'c\n}"}, {"a.json", "{a:1}"}, {"a.js", strings.Repeat(" ", MaxSize+1)},
	} {
		if _, err := Of([]byte(c[1]), Options{Name: c[0]}); err == nil {
			t.Errorf("%.40q is reprinted", c[1])
		}
	}
}

func TestAChangeHasItsPlaceAndTheNewNames(t *testing.T) {
	c := compare(t, "a.mjs", "/*é*/\nfunction f(a,b){a('é');return a+b}", "function f(b,a){b('é');return b*a}")
	if got, want := shown(c), "-/*é*/ function f(b, a) {\n+function f(b, a) {\n-return b + a;\n+return b * a;\n"; got != want || c.Renamed != 2 {
		t.Errorf("%d names differ in:\n%s", c.Renamed, got)
	}
	lines := c.Hunks[1].Lines
	if old, current := lines[0].Detail.Old, lines[1].Detail.New; old.Line != 2 || old.Column != 24 || current.Line != 1 || current.Column != 24 {
		t.Errorf("the change is at %v and %v", old, current)
	}
}

func TestTwoOldVariablesNeverReadAlike(t *testing.T) {
	c := compare(t, "a.mjs", "function f(a,b){g(a,b);return a.first+a.second}", "function f(b){h();return b.first+b.second}")
	if got := shown(c); !strings.Contains(got, "-function f(b, b′) {") || !strings.Contains(got, "g(b, b′);") {
		t.Errorf("the old lines are:\n%s", got)
	}
}

func TestNamesThatEvalSeesAreToldFromOthers(t *testing.T) {
	for source, want := range map[string]bool{"function f(N){eval(x)}": true, "function f(N){with(x)y()}": true, "function f(N){}function g(){eval(x)}": false} {
		if c := compare(t, "a.cjs", strings.Replace(source, "N", "b", 1), strings.Replace(source, "N", "c", 1)); c.Exposed != want {
			t.Errorf("%s: exposed is %v", source, c.Exposed)
		}
	}
}

// A reprint must hold every byte of its source but for space, commas and what it adds.
func FuzzReprint(f *testing.F) {
	for _, c := range alike {
		f.Add(c[0], c[1], c[2])
	}
	for _, c := range different {
		f.Add(c[0], c[1], c[2])
	}
	f.Fuzz(func(t *testing.T, name, old, current string) {
		before, err := Of([]byte(old), Options{Name: name})
		if err != nil {
			return
		}
		if after, err := Of([]byte(current), Options{Name: name}); err == nil {
			Compare(before, after, 2, maphash.MakeSeed())
		}
		if got := shown(compare(t, name, old, old)); got != "" {
			t.Errorf("%q differs from itself:\n%s", old, got)
		}
		rest := shown(compare(t, name, "", old))
		for _, r := range old {
			if size, _ := trivia([]byte(string(r))); size > 0 || r == ',' {
				continue
			}
			var found bool
			if _, rest, found = strings.Cut(rest, string(r)); !found {
				t.Fatalf("the reprint of %q lacks %q", old, r)
			}
		}
	})
}
