package node

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"pkgdiff/internal/load"
	"pkgdiff/internal/load/node/script"
	"pkgdiff/internal/rule"
)

func (x *inspection) checkDependency(from visit, imported script.Import, specifier string) {
	name, subpath := splitSpecifier(specifier)
	if x.root.declared[name] || x.root.ownerOf(from.file).declared[name] {
		if from.by != bundler {
			x.checkOpened(from, imported, name, subpath)
		}
		return
	}
	fault := load.Fault{Rule: rule.UndeclaredImport, Missing: name}
	reason := "which is not a dependency"
	switch {
	case x.previous != nil && x.previous.root.declared[name]:
		reason = "which is no longer a dependency"
	case x.Manifest.Value("devDependencies", name) != "":
		reason = "which is only in devDependencies"
	case from.by == bundler && strings.ContainsAny(name[:1], "$~"):
		// No package has such a name, so it is an alias that a framework sets up.
		fault.Caveats = rule.MayBeProvided
	default:
		fault.Caveats = x.hookCaveat(specifier)
	}
	fault.Message = fmt.Sprintf("%s %s, %s", verb(imported), name, reason)
	x.addAt(from, imported.Line, fault)
}

// open gives a dependency whose range has changed, if it can be had. An unchanged range installs the same release for both sides.
func (x *inspection) open(name string) *folder {
	wanted := x.Manifest.Value("dependencies", name)
	if x.Resolver == nil || wanted == "" || strings.ContainsAny(wanted, ":/") {
		return nil
	}
	if x.previous != nil && x.previous.Manifest.Value("dependencies", name) != wanted {
		x.suspects[name] = true
	}
	if opened, asked := x.opened[name]; asked || !x.suspects[name] {
		return opened
	}
	x.opened[name] = nil
	found, err := x.Resolver.Open(name, wanted)
	if err == nil {
		x.opened[name] = newFolder(newLayout(found.Tree), "")
	} else if x.previous != nil {
		x.Notes = append(x.Notes, fmt.Sprintf("whether %s %s can be loaded was not checked: %v", name, wanted, err))
	}
	return x.opened[name]
}

// checkOpened says whether a dependency offers what is asked of it, in a form that the importer can load.
func (x *inspection) checkOpened(from visit, imported script.Import, name, subpath string) {
	dependency := x.open(name)
	if dependency == nil {
		return
	}
	specifier := name + subpath[1:]
	release := strings.TrimSpace(name + " " + dependency.fields["version"].Text())
	target, offered := dependency.placeOf(subpath, from.by, imported.Required)
	if !offered && dependency.exports != nil {
		synchronous, _ := mapped(dependency.exports, subpath, append(from.by.conditions(imported.Required), "module-sync"))
		target, offered = place{path.Join(".", synchronous), exactly}, synchronous != ""
	}
	_, offeredToImport := dependency.placeOf(subpath, from.by, false)
	file := dependency.find(target.path, target.how)
	x.err = cmp.Or(x.err, dependency.err)
	switch {
	case !offered && offeredToImport:
		message := fmt.Sprintf("requires %s, which %s offers only to import", specifier, release)
		x.addAt(from, imported.Line, load.Fault{Rule: rule.RequiresESM, Missing: specifier, Message: message})
	case !offered || file == "" && subpath != "." && dependency.fields["scripts"].Get("install") == nil:
		message := fmt.Sprintf("%s %s, which %s does not offer", verb(imported), specifier, release)
		x.addAt(from, imported.Line, load.Fault{Rule: rule.MissingFile, Missing: specifier, Message: message})
	case imported.Required && file != "" && isScript(file) && dependency.formatOf(file) == esModule:
		x.requiresModule(from, imported, specifier, false)
	}
}
