package node

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/load"
	"pkgdiff/internal/load/node/script"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// destination is what a specifier leads to. At most one field is set, and none for what cannot be known.
type destination struct {
	place
	builtin string
	// dependency is a specifier that leads out of the package.
	dependency string
	// unmapped says which table of the manifest does not offer the specifier.
	unmapped string
}

// locate resolves a specifier as far as the manifests say, without looking for the file.
func (x *inspection) locate(from visit, specifier string, required bool) destination {
	if from.by == bundler || !required {
		specifier = withoutQuery(specifier)
	}
	owner := x.root.ownerOf(from.file)
	if replaced := owner.browser[specifier]; replaced != nil && from.by == bundler && !isRelative(specifier) {
		from.file, specifier = path.Join(owner.path, manifestName), replaced.Text()
	}
	scope := x.root.scopeOf(from.file)
	if strings.HasPrefix(specifier, "#") {
		if scope.imports == nil {
			return destination{unmapped: "imports"}
		}
		switch specifier, _ = mapped(scope.imports, specifier, from.by.conditions(required)); {
		case specifier == "":
			return destination{unmapped: "imports"}
		case isRelative(specifier):
			return destination{place: place{path.Join(scope.path, specifier), exactly}}
		}
	}
	switch {
	case isRelative(specifier):
		return destination{place: place{beside(from.file, specifier), from.by.search(required)}}
	case isBuiltin(specifier):
		return destination{builtin: specifier}
	case specifier == "" || strings.ContainsAny(specifier, ":!"):
		// An address, another runtime's module, or a bundler's loader.
		return destination{}
	case path.IsAbs(specifier):
		return destination{place: place{specifier, exactly}}
	}
	name, subpath := splitSpecifier(specifier)
	provider := x.root.bundled(from.file, name)
	if name == scope.fields["name"].Text() && scope.exports != nil {
		provider = scope
	} else if provider == nil && name == x.Manifest.Name && !x.root.declared[name] {
		// An installed package finds itself in the node_modules folder that holds it.
		provider = x.root
	}
	if provider == nil {
		return destination{dependency: specifier}
	}
	if target, offered := provider.placeOf(subpath, from.by, required); offered {
		return destination{place: target}
	}
	return destination{unmapped: "exports"}
}

// withoutQuery reads a relative specifier as the address that it is in an ES module.
func withoutQuery(specifier string) string {
	if at := strings.IndexAny(specifier, "?#"); at > 0 {
		specifier = specifier[:at]
	}
	if plain, err := url.PathUnescape(specifier); err == nil {
		return plain
	}
	return specifier
}

func verb(imported script.Import) string {
	if imported.Required {
		return "requires"
	}
	return "imports"
}

func (x *inspection) followImport(from visit, imported script.Import) {
	switch to := x.locate(from, imported.Specifier, imported.Required); {
	case to.path != "":
		x.followFile(from, imported, to.place)
	case to.builtin != "":
		x.checkBuiltin(from, imported, to.builtin)
	case to.dependency != "":
		x.checkDependency(from, imported, to.dependency)
	case to.unmapped != "":
		message := fmt.Sprintf("%s %s, for which %q has no target", verb(imported), imported.Specifier, to.unmapped)
		x.addAt(from, imported.Line, load.Fault{Rule: rule.MissingFile, Missing: imported.Specifier, Message: message})
	}
}

// forBrowser applies the table in the "browser" field. It reports false for a file that the table leaves out.
func (x *inspection) forBrowser(from visit, target place) (place, bool) {
	owner := x.root.ownerOf(from.file)
	if from.by != bundler || len(owner.browser) == 0 {
		return target, true
	}
	replaced := cmp.Or(owner.browser["/"+target.path], owner.browser["/"+x.root.find(target.path, target.how)])
	if replaced == nil {
		return target, true
	}
	return place{path.Join(owner.path, replaced.Text()), likeBundler}, replaced.Is(jsontree.String) && isRelative(replaced.Text())
}

func (x *inspection) followFile(from visit, imported script.Import, target place) {
	target, isUsed := x.forBrowser(from, target)
	if !isUsed {
		return
	}
	file := x.root.find(target.path, target.how)
	if file == "" && isRelative(imported.Specifier) && target.how == exactly {
		if file = x.root.find(target.path, likeBundler); file != "" {
			message := fmt.Sprintf("imports %s, and an ES module must name the file in full: %s", imported.Specifier, file)
			x.addAt(from, imported.Line, load.Fault{Rule: rule.MissingExtension, Missing: file, Pervasive: true, Message: message})
		}
	}
	if file == "" {
		if fault := x.absent(target, verb(imported)); !x.isProvidedElsewhere(target.path, fault) {
			fault.Caveats |= x.hookCaveat(target.path)
			x.addAt(from, imported.Line, fault)
		}
		return
	}
	to := visit{file, from.by}
	if imported.Replaced {
		// Another loader reads about as freely as a bundler.
		to.by = bundler
	}
	x.Imports[from.node()] = append(x.Imports[from.node()], load.Import{File: from.file, Line: imported.Line, Node: to.node()})
	x.want(to)
	x.named = append(x.named, namedImport{from, imported, file})
}

// isProvidedElsewhere is true for an add-on that is built on install, and for a file of a dependency that is installed alongside.
func (x *inspection) isProvidedElsewhere(name string, fault load.Fault) bool {
	if fault.Caveats&rule.MadeOnInstall != 0 && (path.Ext(name) == ".node" || strings.HasPrefix(name, "build/")) {
		return true
	}
	sibling, isOutside := strings.CutPrefix(name, "../")
	sibling, _ = splitSpecifier(sibling)
	return isOutside && x.root.declared[sibling]
}

// checkKind says whether Node can load a file of this kind in this way.
func (x *inspection) checkKind(from visit, imported script.Import, file string) {
	fault := load.Fault{Rule: rule.WrongFormat, Missing: file}
	switch extension := path.Ext(file); {
	case extension == ".json" && !imported.Required && !imported.Attributed:
		fault.Message = "imports " + file + ` without with { type: "json" }`
	case !isScript(file) && !isSource(file) && !imported.Required && !slices.Contains([]string{".json", ".wasm"}, extension):
		fault.Key, fault.Pervasive, fault.Level = "asset", true, report.Risky
		fault.Message = "imports " + file + ", which only a bundler can load"
	case imported.Required && x.isModule(file) && x.root.formatOf(file) == esModule:
		x.requiresModule(from, imported, file, x.script(file).Awaits)
		return
	default:
		return
	}
	x.addAt(from, imported.Line, fault)
}

func (x *inspection) requiresModule(from visit, imported script.Import, name string, awaits bool) {
	level, isFault := x.floor.levelWithout(requireModuleSince)
	message := "requires " + name + ", which is an ES module, and Node before 20.19 and 22.12 cannot"
	if awaits {
		level, isFault, message = report.Breaking, true, "requires "+name+", which is an ES module with a top-level await"
	}
	if isFault {
		x.addAt(from, imported.Line, load.Fault{Rule: rule.RequiresESM, Level: level, Missing: name, Message: message})
	}
}
