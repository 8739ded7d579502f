package load

import (
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/rule"
)

// maxSteps bounds the search for entries that an old fault has spread to. Past it, only each fault's first entry is compared.
const maxSteps = 5_000_000

// history is the faults of the old release, by what stays the same when lines move and chunks are renamed.
type history struct {
	*graph
	faults  map[identity][]*Fault
	entries map[string]bool
	steps   int
}

type identity struct{ rule, missing, key, entry string }

func identify(fault *Fault) identity {
	if fault.Needs != "" {
		return identity{rule: fault.Rule.ID, entry: fault.Entry}
	}
	if fault.Pervasive {
		return identity{rule: fault.Rule.ID, key: fault.Key, entry: fault.Entry}
	}
	return identity{fault.Rule.ID, withoutHash(fault.Missing), withoutHash(fault.Key), fault.Entry}
}

// hashed matches the last word of a file's name, where bundlers put a digest of the content.
var hashed = regexp.MustCompile(`[-./]([\w$-]{8}|[0-9a-f]{6,})(\.[cm]?js)\b`)

// withoutHash leaves a word in lower case alone, since it is more likely a name.
func withoutHash(name string) string {
	return hashed.ReplaceAllStringFunc(name, func(end string) string {
		dot := strings.LastIndexByte(end, '.')
		if word := end[1:dot]; word == strings.ToLower(word) && !strings.ContainsAny(word, "0123456789") {
			return end
		}
		return end[:1] + "#" + end[dot:]
	})
}

func newHistory(g *graph) *history {
	h := &history{graph: g, faults: map[identity][]*Fault{}, entries: map[string]bool{}}
	for _, group := range g.groups() {
		id := identify(group[0])
		h.faults[id] = append(h.faults[id], group...)
	}
	for _, entry := range g.Entries {
		h.entries[entry.Name] = true
	}
	return h
}

// regression finds an entry that a group of faults newly hurts.
// A fault that the old release had counts only where it has spread to an entry that was free of it.
func (h *history) regression(current *graph, group []*Fault) (way route, isNew bool) {
	first := group[0]
	same := h.faults[identify(first)]
	if first.Needs != "" {
		same = slices.DeleteFunc(slices.Clone(same), func(old *Fault) bool { return CompareVersions(old.Needs, first.Needs) < 0 })
	}
	way = current.firstRoute(first)
	switch {
	case len(same) == 0 && (!way.entry.Extra || h.entries[way.entry.Name] || h.steps > maxSteps):
		return way, true
	case first.Entry != "" || first.Rule.IsRise():
		return way, len(same) == 0
	case h.steps > maxSteps:
		return way, h.entries[way.entry.Name] && way.entry.Name != h.firstRoute(same[0]).entry.Name
	}
	before, after := h.upstreamOf(same), current.upstreamOf(group)
	h.steps += before.steps + after.steps
	hurt, surelyHurt := map[string]bool{}, map[string]bool{}
	for _, i := range before.entries {
		entry := h.Entries[i]
		hurt[entry.Name], surelyHurt[entry.Name] = true, surelyHurt[entry.Name] || entry.Caveats == 0
	}
	for _, i := range after.entries {
		entry := current.Entries[i]
		isWorse := !hurt[entry.Name] || entry.Caveats == 0 && !surelyHurt[entry.Name]
		if h.entries[entry.Name] && isWorse {
			return after.routeFrom(entry), true
		}
	}
	// Only new extras reach it. No program uses those yet, and one that does may bring the package.
	if first.Rule == rule.UndeclaredImport && !slices.ContainsFunc(after.entries, func(i int) bool { return !current.Entries[i].Extra }) {
		way.entry.Caveats |= rule.MayBeProvided
	}
	return way, len(same) == 0
}
