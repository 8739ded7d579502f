package typescript

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// unreadPackages collects the dependencies that a surface leads to, and that could not be read.
type unreadPackages struct {
	reasons               map[string]error
	reexported, mentioned map[string]bool
	// standIns gives the package of each name that a file exports from one of them.
	standIns map[*surface.Symbol]string
}

func (u *unreadPackages) explain(name string, reason error) {
	if u.reasons[name] == nil {
		u.reasons[name] = reason
	}
}

// findReexported marks the packages whose names users can import from the modules.
func (u *unreadPackages) findReexported(modules []*surface.Module) {
	if len(u.standIns) == 0 {
		return
	}
	var queue []*surface.Symbol
	for _, module := range modules {
		queue = append(queue, module.Root)
	}
	seen := map[*surface.Symbol]bool{}
	for next := 0; next < len(queue); next++ {
		s := queue[next]
		if name, isUnread := u.standIns[s]; isUnread {
			u.reexported[name] = true
		}
		if len(s.Exports) > 0 && !seen[s] {
			seen[s] = true
			for _, export := range s.Exports {
				queue = append(queue, export.Symbol)
			}
		}
	}
}

func sortedKeys[T any](items map[string]T) []string { return slices.Sorted(maps.Keys(items)) }

// findings gives one for each package whose names are re-exported, and one for all that types only mention.
func (u *unreadPackages) findings(m *manifest.Manifest) (all []report.Finding) {
	at := func(name, symbol, message string) report.Finding {
		return rule.NotInspected.At(m.Path, m.Line(manifest.Dependencies, name, m.Value(manifest.Dependencies, name)), symbol, message)
	}
	for _, name := range sortedKeys(u.reexported) {
		all = append(all, at(name, name, fmt.Sprintf("what is re-exported from it was not read: %v", u.reasons[name])))
	}
	var names []string
	byReason := map[string][]string{}
	for _, name := range sortedKeys(u.mentioned) {
		if !u.reexported[name] {
			reason := fmt.Sprint(u.reasons[name])
			names, byReason[reason] = append(names, name), append(byReason[reason], name)
		}
	}
	if len(names) == 0 {
		return all
	}
	var parts []string
	for _, reason := range sortedKeys(byReason) {
		parts = append(parts, strings.Join(byReason[reason], ", ")+" ("+reason+")")
	}
	return append(all, at(names[0], manifest.Dependencies, "types are compared only by name if they are from "+strings.Join(parts, ", or from ")))
}

// noteUninspected says once, for each kind, which of the package's advertised files show only a part of their surface.
func (x *extractor) noteUninspected(computed []string) {
	var inferring []string
	line := 0
	for _, f := range x.public {
		if f.inferredAt > 0 {
			if inferring = append(inferring, f.path); line == 0 {
				line = int(f.inferredAt)
			}
		}
	}
	x.notInspected(inferring, line, "types that are left to the compiler are not compared; compare builds that have declarations")
	x.notInspected(computed, 1, "exports that are computed, or are data, are not compared; pkgdiff diff shows the file's changes")
}

func (x *extractor) notInspected(files []string, line int, message string) {
	if len(files) > 1 {
		message = fmt.Sprintf("here and in %d more, %s", len(files)-1, message)
	}
	if len(files) > 0 {
		x.problems = append(x.problems, rule.NotInspected.At(files[0], line, files[0], message))
	}
}

// noteFaults names the first file of each dependency that cannot be parsed.
func (x *extractor) noteFaults(files map[*file]bool) {
	first := map[string]*file{}
	for f := range files {
		if known := first[f.owner.prefix]; len(f.faults) > 0 && (known == nil || f.path < known.path) {
			first[f.owner.prefix] = f
		}
	}
	for _, prefix := range sortedKeys(first) {
		f := first[prefix]
		x.notInspected([]string{f.path}, int(f.faults[0].line), "part of a dependency cannot be read: "+f.faults[0].message)
	}
}

// computesExports reports whether an entry point with no declarations has names that only running it would show.
func computesExports(code string, root *surface.Symbol) bool {
	holdsNames := isScript(code) || strings.HasSuffix(code, ".json") || strings.HasSuffix(code, ".node")
	isExplained := slices.ContainsFunc(root.Exports, func(e surface.Export) bool { return strings.HasPrefix(e.Name, "* from ") })
	return holdsNames && root.Has(surface.Open) && !isExplained
}
