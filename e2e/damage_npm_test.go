//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/fixture"
)

// npmVictim is a real package, with what Node was seen to load of it.
type npmVictim struct {
	*rand.Rand
	files  fixture.Files
	loaded []string
}

// npmDamage gives the files that it changes, with "" for one that it deletes. It gives nil where it does not apply.
type npmDamage func(v npmVictim) fixture.Files

var (
	moduleSyntax  = regexp.MustCompile(`(?m)^(import|export)[ {*]`)
	relativeFrom  = regexp.MustCompile(`(?m)^(?:import|export) .* from ['"]\.[^'"]*(\.m?js)['"]`)
	namedImport   = regexp.MustCompile(`(?m)^import \{ ?(\w+)[^}]*\} from ['"]\.`)
	exportKeyword = regexp.MustCompile(`(?m)^(export )(?:function|const|class) `)
	exportLine    = regexp.MustCompile(`(?m)^(exports\.\w+ = \w+;)$`)
)

func (v npmVictim) choose(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[v.IntN(len(names))]
}

func (v npmVictim) named(pattern string) []string {
	wanted := regexp.MustCompile(pattern)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v.files)), func(name string) bool { return !wanted.MatchString(name) })
}

// script mostly picks a file that Node loads, and sometimes any.
func (v npmVictim) script() string {
	if v.IntN(4) == 0 {
		return v.choose(v.named(`\.[cm]?js$`))
	}
	return v.choose(v.loaded)
}

// replace changes the first group of one match of a pattern, in a file that Node loads.
func (v npmVictim) replace(pattern *regexp.Regexp, with string) fixture.Files {
	name := v.choose(slices.DeleteFunc(slices.Clone(v.loaded), func(name string) bool { return !pattern.MatchString(v.files[name]) }))
	if name == "" {
		return nil
	}
	matches := pattern.FindAllStringSubmatchIndex(v.files[name], -1)
	at := matches[v.IntN(len(matches))]
	return fixture.Files{name: v.files[name][:at[2]] + with + v.files[name][at[3]:]}
}

// add puts one of two lines at the top of a script: the first to CommonJS, and the second to an ES module.
func (v npmVictim) add(common, module string) fixture.Files {
	name := v.script()
	if moduleSyntax.MatchString(v.files[name]) {
		common = module
	}
	top := len(regexp.MustCompile(`^(#!.*\n)?`).FindString(v.files[name]))
	return fixture.Files{name: v.files[name][:top] + common + "\n" + v.files[name][top:]}
}

func (v npmVictim) editManifest(edit func(fields map[string]json.RawMessage) bool) fixture.Files {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(v.files["package.json"]), &fields) != nil || !edit(fields) {
		return nil
	}
	text, _ := json.Marshal(fields)
	return fixture.Files{"package.json": string(text)}
}

var npmDamages = map[string]npmDamage{
	"a script is deleted": func(v npmVictim) fixture.Files { return fixture.Files{v.script(): ""} },
	"another file is deleted": func(v npmVictim) fixture.Files {
		return fixture.Files{v.choose(slices.DeleteFunc(v.named(`(?i)\.(json|txt|md|map)$|licen`), func(name string) bool { return name == "package.json" })): ""}
	},
	"a name changes case": func(v npmVictim) fixture.Files {
		name := v.script()
		folder, base := path.Split(name)
		if other := folder + strings.ToUpper(base[:2]) + base[2:]; other != name {
			return fixture.Files{name: "", other: v.files[name]}
		}
		return nil
	},
	"a script is cut short": func(v npmVictim) fixture.Files {
		name := v.script()
		return fixture.Files{name: v.files[name][:1+v.IntN(len(v.files[name]))]}
	},
	"a chunk is imported": func(v npmVictim) fixture.Files {
		return v.add(`require("./chunk-7QK2.js");`, `import "./chunk-7QK2.js";`)
	},
	"a package is imported": func(v npmVictim) fixture.Files { return v.add(`require("not-declared");`, `import "not-declared";`) },
	"a package is tried": func(v npmVictim) fixture.Files {
		return v.add(`try { require("not-declared") } catch (e) {}`, `import("not-declared").catch(function () {});`)
	},
	"a package is imported lazily": func(v npmVictim) fixture.Files {
		return v.add(`function later$() { require("not-declared") }`, `function later$() { return import("not-declared") }`)
	},
	"a data file is read": func(v npmVictim) fixture.Files {
		return v.add(`require("fs").readFileSync(require("path").join(__dirname, "words.txt"));`,
			`import { readFileSync as read$ } from "fs"; read$(new URL("words.txt", import.meta.url));`)
	},
	"the formats are mixed":   func(v npmVictim) fixture.Files { return v.add(`export {};`, `module.exports.extra = 1;`) },
	"an extension is dropped": func(v npmVictim) fixture.Files { return v.replace(relativeFrom, "") },
	"an import is misspelt":   func(v npmVictim) fixture.Files { return v.replace(namedImport, "misspelt$") },
	"export is dropped":       func(v npmVictim) fixture.Files { return v.replace(exportKeyword, "") },
	"an export is dropped":    func(v npmVictim) fixture.Files { return v.replace(exportLine, "") },
	"the type is swapped": func(v npmVictim) fixture.Files {
		return v.editManifest(func(fields map[string]json.RawMessage) bool {
			swapped := map[bool]string{true: `"commonjs"`, false: `"module"`}[string(fields["type"]) == `"module"`]
			fields["type"] = json.RawMessage(swapped)
			return true
		})
	},
	"a dependency is dropped": func(v npmVictim) fixture.Files {
		return v.editManifest(func(fields map[string]json.RawMessage) bool {
			var ranges map[string]string
			if json.Unmarshal(fields["dependencies"], &ranges) != nil || len(ranges) == 0 {
				return false
			}
			delete(ranges, v.choose(slices.Sorted(maps.Keys(ranges))))
			fields["dependencies"], _ = json.Marshal(ranges)
			return true
		})
	},
}
