package node

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/load"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

func isDeclaration(name string) bool {
	return strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".d.mts") || strings.HasSuffix(name, ".d.cts")
}

// declarationsOf finds the file from which TypeScript takes the types of a target of "exports".
func (l *layout) declarationsOf(target string) string {
	target = path.Join(".", target)
	extension := path.Ext(target)
	stem, flavour := strings.TrimSuffix(target, extension), strings.Trim(extension, ".jtsx")
	names := []string{stem + ".d." + flavour + "ts", stem + "." + flavour + "ts", stem + ".tsx"}
	if isDeclaration(target) {
		names = []string{target}
	}
	if at := slices.IndexFunc(names, l.has); at >= 0 {
		return names[at]
	}
	return ""
}

// exportedTypes gives the declarations that TypeScript finds through "exports", or "".
func (f *folder) exportedTypes(subpath string, required bool) string {
	node, star := f.exports.Target(subpath)
	conditions := append(anyNode.conditions(required), "types")
	for _, item := range node.Items() {
		if strings.HasPrefix(item.Key, "types@") {
			conditions = append(conditions, item.Key)
		}
	}
	find := func(target string) string { return f.declarationsOf(strings.ReplaceAll(target, "*", star)) }
	if target, _ := pickWhere(node, conditions, func(target string) bool { return find(target) != "" }); target != nil {
		return find(target.Text())
	}
	return ""
}

// legacyTypes gives the main declarations for a TypeScript that does not read "exports", or "".
func (f *folder) legacyTypes() string {
	for _, name := range []string{f.fields["types"].Text(), f.fields["typings"].Text(), f.fields["main"].Text(), "index"} {
		if name == "" {
			continue
		}
		for _, target := range []string{name, name + ".js", name + "/index.js"} {
			if found := f.declarationsOf(target); found != "" && path.Ext(target) != "" {
				return found
			}
		}
	}
	return ""
}

// checkTypes finds declarations that the manifest names, and that "exports" hides from a user who gets the code.
func (x *inspection) checkTypes() {
	named := cmp.Or(x.root.fields["types"], x.root.fields["typings"])
	types := x.root.legacyTypes()
	// In a comparison the surface says that the declarations are gone.
	if x.previous == nil && named.Text() != "" && types == "" && x.root.fields["typesVersions"] == nil {
		fault := x.absent(place{path.Join(".", named.Text()), exactly}, `"types" names`)
		fault.Entry, fault.File, fault.Line = x.name("."), manifestName, int(named.Line)
		if x.root.exports != nil && x.root.exportedTypes(".", false) != "" {
			fault.Level = report.Risky
		}
		x.add(fault)
	}
	if x.root.exports == nil || named.Text() == "" || types == "" {
		return
	}
	for _, e := range x.entries {
		if e.subpath != "." || !isScript(e.file) || x.root.exportedTypes(".", e.required) != "" {
			continue
		}
		// A user who could not require the code has no use for its types.
		if e.required && x.root.formatOf(e.file) == esModule {
			continue
		}
		x.add(load.Fault{
			Rule: rule.TypesHidden, Entry: x.name("."), Missing: types, Pervasive: true, File: manifestName, Line: int(x.root.exports.Line),
			Message: `"exports" gives ` + e.file + ` no "types" condition, so a TypeScript that reads "exports" does not find ` + types,
		})
	}
}

func (f *folder) offersManifest() bool {
	target, offered := f.placeOf("./"+manifestName, anyNode, true)
	return offered && target.path == manifestName
}

// checkOffers finds what the manifest gave to tools, and no longer does.
func (x *inspection) checkOffers() {
	now, before := x.root, x.previous.root
	if now.exports == nil {
		return
	}
	add := func(fault load.Fault) {
		fault.Entry, fault.File, fault.Line = cmp.Or(fault.Entry, x.name(".")), manifestName, int(now.exports.Line)
		x.add(fault)
	}
	if before.offersManifest() && !now.offersManifest() {
		fault := load.Fault{Rule: rule.ManifestHidden, Entry: x.name("./" + manifestName), Message: `"exports" no longer offers it`}
		if before.exports == nil || !before.exports.Lists("./"+manifestName) {
			fault.Caveats = rule.DeepImport
		}
		add(fault)
	}
	// An entry point that is gone for everybody is a change of the surface.
	if !slices.ContainsFunc(x.entries, func(e entry) bool { return e.subpath == "." }) {
		return
	}
	if before.find("./", likeRequire) != "" && now.find("./", likeBundler) == "" {
		add(load.Fault{Rule: rule.FallbackDropped, Missing: "main", Message: `a tool that does not read "exports" no longer finds the code`})
	}
	hasTypes := cmp.Or(now.exportedTypes(".", false), now.exportedTypes(".", true)) != ""
	if hasTypes && before.legacyTypes() != "" && now.legacyTypes() == "" && now.fields["typesVersions"] == nil {
		add(load.Fault{Rule: rule.FallbackDropped, Missing: "types", Message: "TypeScript no longer finds the declarations under moduleResolution node10"})
	}
}
