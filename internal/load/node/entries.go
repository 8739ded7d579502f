package node

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/load"
	"pkgdiff/internal/pathmap"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// entry is a subpath as Node loads it for one kind of user.
type entry struct {
	subpath  string
	required bool
	file     string
	caveats  rule.Caveats
}

// offer is a path that the manifest lets programs import.
type offer struct {
	subpath string
	// line is that of the manifest.
	line    int
	caveats rule.Caveats
}

func (x *inspection) addEntries() {
	if x.root.exports == nil {
		x.addMain()
	} else if x.floor.lacks(exportsSince) != "" {
		// A missing main is for checkOffers to judge, since only old tools meet it.
		if file := x.root.find("./", likeRequire); file != "" && !x.isModule(file) {
			x.enter(x.name("."), visit{file, anyNode}, 0)
		}
	}
	x.checkExportKeys()
	for _, o := range x.offers() {
		x.addExport(o)
	}
	for _, field := range []string{"module", "browser"} {
		if node := x.root.fields[field]; node.Text() != "" && x.root.exports == nil {
			x.addTarget(offer{subpath: ".", line: int(node.Line)}, field, place{path.Join(".", node.Text()), likeBundler}, bundler)
		}
	}
}

func (x *inspection) addMain() {
	main := x.root.fields["main"]
	file := x.root.find("./", likeRequire)
	x.servesNode["."] = file != "" || main.Text() != ""
	switch {
	case file != "":
		x.enter(x.name("."), visit{file, x.nodeFor(file)}, 0)
		x.entries = append(x.entries, entry{subpath: ".", required: x.root.formatOf(file) != esModule, file: file})
	case main.Text() != "":
		x.addTarget(offer{subpath: ".", line: int(main.Line)}, "main", place{path.Join(".", main.Text()), likeRequire}, anyNode)
	}
}

// nodeFor leaves out the versions of Node that have no ES modules at all, for a file that is one.
func (x *inspection) nodeFor(file string) loader {
	if x.root.formatOf(file) == esModule {
		return x.exportsLoader()
	}
	return anyNode
}

func (x *inspection) exportsLoader() loader {
	if x.floor.lacks(exportsSince) != "" {
		return laterNode
	}
	return anyNode
}

func (x *inspection) addExport(o offer) {
	taken := map[string]bool{"": true}
	add := func(conditions []string, by loader) string {
		target, line := mapped(x.root.exports, o.subpath, conditions)
		if !taken[target] && !isDeclaration(target) {
			taken[target], o.line = true, line
			x.servesNode[o.subpath] = x.servesNode[o.subpath] || by != bundler
			x.addTarget(o, "exports", place{path.Join(".", target), exactly}, by)
			isRefused := by != bundler && !strings.HasPrefix(target, "./") && !hasFallbacks(x.root.exports, o.subpath)
			if isRefused && x.root.has(path.Clean(target)) {
				x.addRefused(o, target, fmt.Sprintf(`"exports" names %s, and Node refuses a target that does not start with ./`, target))
			}
		}
		return path.Join(".", target)
	}
	for _, required := range []bool{true, false} {
		if file := add(anyNode.conditions(required), x.exportsLoader()); x.root.has(file) {
			x.entries = append(x.entries, entry{o.subpath, required, file, o.caveats})
		}
	}
	add(bundler.conditions(false), bundler)
	add(bundler.conditions(true), bundler)
	// Only a recent Node takes this condition, so the oldest one's limits do not hold.
	add(append(anyNode.conditions(true), "module-sync"), bundler)
}

// hasFallbacks is true where a path's targets have a list, in which Node passes over those that it refuses.
func hasFallbacks(table *pathmap.Map, subpath string) bool {
	node, _ := table.Target(subpath)
	return holdsList(node)
}

func holdsList(node *jsontree.Node) bool {
	return node.Is(jsontree.Array) || slices.ContainsFunc(node.Items(), holdsList)
}

// checkExportKeys finds a condition that stands among paths, for which Node refuses the whole table.
func (x *inspection) checkExportKeys() {
	items := x.root.fields["exports"].Items()
	isPath := func(item *jsontree.Node) bool { return strings.HasPrefix(item.Key, ".") }
	at := slices.IndexFunc(items, func(item *jsontree.Node) bool { return !isPath(item) })
	if at >= 0 && slices.ContainsFunc(items, isPath) {
		key := items[at].Key
		x.addRefused(offer{subpath: ".", line: int(items[at].Line)}, key, fmt.Sprintf(`"exports" has %q among its paths, so Node refuses all of it`, key))
	}
}

func (x *inspection) addRefused(o offer, what, message string) {
	x.add(load.Fault{
		Rule: rule.MissingFile, Entry: x.name(o.subpath), File: manifestName, Line: o.line, Missing: what, Caveats: o.caveats, Message: message,
	})
}

func (x *inspection) addTarget(o offer, field string, target place, by loader) {
	if by == bundler && x.servesNode[o.subpath] {
		o.caveats |= rule.BundlerOnly
	}
	if file := x.root.find(target.path, target.how); file != "" {
		x.enter(x.name(o.subpath), visit{file, by}, o.caveats)
		return
	}
	fault := x.absent(target, fmt.Sprintf("%q names", field))
	fault.Entry, fault.File, fault.Line = x.name(o.subpath), manifestName, o.line
	fault.Caveats |= o.caveats
	x.add(fault)
}

func (x *inspection) enter(name string, v visit, caveats rule.Caveats) {
	x.Entries = append(x.Entries, load.Entry{Name: name, Node: v.node(), Extra: strings.HasPrefix(name, x.name("./")), Caveats: caveats})
	x.want(v)
}

// offers lists the paths of "exports", the main one first and those of patterns last.
func (x *inspection) offers() []offer {
	if x.root.exports == nil {
		return nil
	}
	all, seen := []offer{{subpath: "."}}, map[string]bool{}
	items := x.root.exports.Items()
	for _, item := range items {
		if strings.HasPrefix(item.Key, "./") && !strings.Contains(item.Key, "*") && !strings.HasSuffix(item.Key, "/") {
			all, seen[item.Key] = append(all, offer{subpath: item.Key}), true
		}
	}
	for _, item := range items {
		if !strings.HasPrefix(item.Key, "./") || !strings.Contains(item.Key, "*") {
			continue
		}
		for _, o := range x.expand(item) {
			if !seen[o.subpath] && x.budget.Spend(surface.SymbolSteps) {
				all, seen[o.subpath] = append(all, o), true
			}
		}
	}
	return all
}

// expand lists the paths that a pattern gives, from the scripts that its targets match.
func (x *inspection) expand(pattern *jsontree.Node) (all []offer) {
	keyPrefix, _, _ := strings.Cut(pattern.Key, "*")
	for _, required := range []bool{true, false} {
		prefix, suffix, isPattern := strings.Cut(pick(pattern, anyNode.conditions(required)).Text(), "*")
		// A pattern that opens the whole package offers its tests and tools too, which are no entry points.
		if !isPattern || prefix == "./" && keyPrefix == "./" && x.root.exports.Lists(".") {
			continue
		}
		var caveats rule.Caveats
		if prefix == keyPrefix {
			caveats = rule.DeepImport
		}
		prefix = strings.TrimPrefix(prefix, "./")
		files := x.Tree.WithPrefix(prefix)
		if !x.budget.Spend(len(files)) {
			return nil
		}
		for _, file := range files {
			star, matches := strings.CutSuffix(file.Path[len(prefix):], suffix)
			if matches && star != "" && isScript(file.Path) && path.Ext(file.Path) != "" && x.root.ownerOf(file.Path) == x.root {
				all = append(all, offer{subpath: strings.Replace(pattern.Key, "*", star, 1), caveats: caveats | x.incidental(pattern, star)})
			}
		}
	}
	return all
}

// incidental marks a path that a pattern matches only for some of its users, or far down in its folder.
func (x *inspection) incidental(pattern *jsontree.Node, star string) rule.Caveats {
	isAbsent := func(required bool) bool {
		target := pick(pattern, anyNode.conditions(required)).Text()
		return target != "" && !x.root.has(path.Join(".", strings.ReplaceAll(target, "*", star)))
	}
	if strings.Contains(star, "/") || slices.ContainsFunc([]bool{true, false}, isAbsent) {
		return rule.DeepImport
	}
	return 0
}

// absent explains why a path leads to no file. The message starts with who asks for it.
func (x *inspection) absent(target place, asker string) load.Fault {
	name := path.Clean(target.path)
	fault := load.Fault{Rule: rule.MissingFile, Missing: name, Message: fmt.Sprintf("%s %s, which is not in the package", asker, name)}
	if other := x.root.findInAnyCase(target.path, target.how); other != "" {
		fault.Rule, fault.Message = rule.WrongCase, fmt.Sprintf("%s %s, and the file is %s", asker, name, other)
	} else if x.buildsOnInstall() && (x.previous == nil || x.previous.root.find(target.path, target.how) == "") {
		fault.Caveats = rule.MadeOnInstall
	}
	return fault
}

func (x *inspection) buildsOnInstall() bool {
	value := func(name string) string { return x.Manifest.Value("scripts", name) }
	return cmp.Or(value("preinstall"), value("install"), value("postinstall")) != "" || x.root.has("binding.gyp")
}
