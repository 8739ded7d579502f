package typescript

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/pathmap"
	"pkgdiff/internal/surface"
)

// A variant names one kind of user of an entry point. It is the conditions of "exports" that the user's tool sets,
// with spaces between them and "import" or "require" last. Alone, those two mean Node.
const (
	nodeImport  = "import"
	nodeRequire = "require"
	// moduleSync is set by the versions of Node that can require an ES module.
	moduleSync = "module-sync"
)

func requires(variant string) bool {
	return variant[strings.LastIndexByte(variant, ' ')+1:] == nodeRequire
}

func conditionsOf(variant string) []string {
	conditions := append(strings.Fields(variant), "default")
	if variant == nodeImport || variant == nodeRequire || slices.Contains(conditions, moduleSync) {
		return append(conditions, "node")
	}
	return conditions
}

func isTypesCondition(key string) bool { return key == "types" || strings.HasPrefix(key, "types@") }

// otherVariants lists a variant for each path through an entry point's conditions, beside Node's two.
func otherVariants(target *jsontree.Node) (variants []string) {
	seen := map[string]bool{}
	var visit func(node *jsontree.Node, conditions []string, mode string)
	visit = func(node *jsontree.Node, conditions []string, mode string) {
		if node.Is(jsontree.String) {
			variant := cmp.Or(strings.Join(conditions, " "), "default") + " " + mode
			if !seen[variant] {
				variants, seen[variant] = append(variants, variant), true
			}
		}
		for _, item := range node.Items() {
			switch key := item.Key; {
			case node.Is(jsontree.Array) || key == "default" || isTypesCondition(key):
				visit(item, conditions, mode)
			case key == nodeImport || key == nodeRequire:
				visit(item, conditions, key)
			default:
				visit(item, append(slices.Clip(conditions), key), mode)
			}
		}
	}
	visit(target, nil, nodeImport)
	return variants
}

// conditional walks conditions in order, until find accepts a target. A null target ends the search.
func conditional(node *jsontree.Node, active func(string) bool, find func(target string) string) (found string, blocked bool) {
	if node.Is(jsontree.String) {
		return find(node.Text()), false
	}
	for _, item := range node.Items() {
		if node.Is(jsontree.Array) || active(item.Key) {
			if found, blocked = conditional(item, active, find); found != "" || blocked {
				return found, blocked
			}
		}
	}
	return "", node.Is(jsontree.Literal)
}

// mapped resolves a path through "exports" or "imports".
func (l *layout) mapped(table *pathmap.Map, subpath, variant string) entry {
	node, star := table.Target(subpath)
	findCode := func(target string) string { return l.first(strings.ReplaceAll(target, "*", star)) }
	findTypes := func(target string) string { return l.typesFor(strings.ReplaceAll(target, "*", star)) }
	conditions := conditionsOf(variant)
	runs := func(key string) bool { return slices.Contains(conditions, key) }
	checks := func(key string) bool {
		wanted, versioned := strings.CutPrefix(key, "types@")
		return runs(key) || key == "types" || versioned && l.suitsCompiler(wanted)
	}
	e := entry{subpath: subpath, variant: variant}
	if e.code, _ = conditional(node, runs, findCode); e.code == "" && runs("node") {
		conditions = append(conditions, moduleSync)
		e.code, _ = conditional(node, runs, findCode)
	}
	if e.types, _ = conditional(node, checks, findTypes); e.types == "" && e.code != "" {
		e.types = l.legacyTypes(subpath, false)
	}
	if e.isEmpty() && variant == nodeImport {
		// A path that only a browser or another runtime can load is still an entry point.
		e.code, _ = conditional(node, func(key string) bool { return key != nodeRequire }, findCode)
	}
	return e
}

// canRequire reports whether Node's require loads a path of "exports".
func (l *layout) canRequire(subpath string) bool {
	code := l.mapped(l.exportMap, subpath, nodeRequire).code
	if code != "" && !l.isESM(code) {
		return true
	}
	// A package that names an ES module under module-sync promises that require can load it.
	node, _ := l.exportMap.Target(subpath)
	promises := func(variant string) bool { return slices.Contains(strings.Fields(variant), moduleSync) }
	return code != "" && slices.ContainsFunc(otherVariants(node), promises)
}

// variants resolves a path of "exports" for Node, and for each other user who gets something else.
func (l *layout) variants(subpath string, budget *surface.Budget) (all []entry) {
	for _, variant := range []string{nodeImport, nodeRequire} {
		if e := l.mapped(l.exportMap, subpath, variant); !e.isEmpty() {
			all = append(all, e)
		}
	}
	node, _ := l.exportMap.Target(subpath)
	others := otherVariants(node)
	for _, variant := range others {
		if !budget.Spend(len(others)) {
			return nil
		}
		e := l.mapped(l.exportMap, subpath, variant)
		// A condition that leads to the sources of declared code is for the package's own build.
		isOwnSource := e.types != "" && !isDeclarationFile(e.types) && len(all) > 0 && isDeclarationFile(all[0].types)
		if !e.isEmpty() && !isOwnSource && !slices.ContainsFunc(all, e.readsSameFile) {
			all = append(all, e)
		}
	}
	if len(all) > 0 && l.canRequire(subpath) {
		for i := range all {
			all[i].synchronous = requires(all[i].variant)
		}
	}
	return all
}

// variantFor finds, among the entries of one path, the variant that serves a user. It gives "" if none does.
func (l *layout) variantFor(entries []entry, user string) (variant string) {
	if len(entries) == 0 {
		return ""
	}
	wanted := l.mapped(l.exportMap, entries[0].subpath, user)
	for _, e := range entries {
		if e.readsSameFile(wanted) && (variant == "" || requires(e.variant) == requires(user)) {
			variant = e.variant
		}
	}
	return variant
}
