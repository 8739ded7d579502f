package load

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
)

// graph answers which entries reach a fault, and how.
type graph struct {
	*Result
	// first holds, for each node that is reached, how the most public entry gets there.
	first     map[string]arrival
	importers map[string][]importer
	entriesAt map[string][]int
}

// arrival is the last import on a shortest way from an entry to a node.
type arrival struct {
	entry, depth int
	importer
}

// importer is a node with one of its imports.
type importer struct {
	from string
	by   Import
}

// route is how an entry gets to a fault.
type route struct {
	entry Entry
	chain []report.Use
	fault *Fault
}

func newGraph(result *Result) *graph {
	g := &graph{Result: result, first: map[string]arrival{}}
	for i, entry := range result.Entries {
		if _, seen := g.first[entry.Node]; seen {
			continue
		}
		g.first[entry.Node] = arrival{entry: i}
		for queue := []string{entry.Node}; len(queue) > 0; queue = queue[1:] {
			for _, next := range result.Imports[queue[0]] {
				if _, seen := g.first[next.Node]; !seen {
					g.first[next.Node] = arrival{i, g.first[queue[0]].depth + 1, importer{queue[0], next}}
					queue = append(queue, next.Node)
				}
			}
		}
	}
	return g
}

// groups gathers the faults that make one finding, each group from its most public fault.
// Groups that need a newer runtime come before those that need an older one.
func (g *graph) groups() [][]*Fault {
	var faults []*Fault
	for i := range g.Faults {
		if _, reached := g.first[g.Faults[i].Node]; reached || g.Faults[i].Entry != "" {
			faults = append(faults, &g.Faults[i])
		}
	}
	slices.SortStableFunc(faults, func(a, b *Fault) int {
		x, y := g.first[a.Node], g.first[b.Node]
		return cmp.Or(CompareVersions(b.Needs, a.Needs), x.entry-y.entry, x.depth-y.depth)
	})
	var groups [][]*Fault
	places := map[[5]string]int{}
	for _, fault := range faults {
		key := [5]string{fault.Rule.ID, fault.Missing, fault.Key, fault.Needs, fault.Entry}
		if fault.Needs != "" {
			key[1], key[2] = "", ""
		} else if fault.Pervasive {
			key[1] = ""
		}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], fault)
	}
	return groups
}

// maxChain is how many imports of a chain are kept, from the fault backwards.
const maxChain = 100

func (g *graph) firstRoute(fault *Fault) route {
	if fault.Entry != "" {
		return route{entry: Entry{Name: fault.Entry}, fault: fault}
	}
	way := route{entry: g.Entries[g.first[fault.Node].entry], fault: fault}
	for at := g.first[fault.Node]; at.depth > 0 && len(way.chain) < maxChain; at = g.first[at.from] {
		way.chain = append(way.chain, report.Use{File: at.by.File, Line: at.by.Line})
	}
	slices.Reverse(way.chain)
	return way
}

// upstream is the nodes that lead to some faults.
type upstream struct {
	// onward gives each node's next import towards a fault, and faults the nodes where those end.
	onward  map[string]Import
	faults  map[string]*Fault
	entries []int
	steps   int
}

func (g *graph) upstreamOf(faults []*Fault) upstream {
	g.reverse()
	u := upstream{onward: map[string]Import{}, faults: map[string]*Fault{}, steps: len(faults)}
	var queue []string
	for _, fault := range faults {
		if u.faults[fault.Node] == nil {
			u.faults[fault.Node], queue = fault, append(queue, fault.Node)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		u.entries = append(u.entries, g.entriesAt[queue[0]]...)
		u.steps += len(g.importers[queue[0]]) + len(g.entriesAt[queue[0]])
		for _, before := range g.importers[queue[0]] {
			if _, seen := u.onward[before.from]; !seen && u.faults[before.from] == nil {
				u.onward[before.from], queue = before.by, append(queue, before.from)
			}
		}
	}
	slices.Sort(u.entries)
	return u
}

func (u upstream) routeFrom(entry Entry) route {
	way, node := route{entry: entry}, entry.Node
	for ; u.faults[node] == nil; node = u.onward[node].Node {
		way.chain = append(way.chain, report.Use{File: u.onward[node].File, Line: u.onward[node].Line})
	}
	way.fault, way.chain = u.faults[node], way.chain[max(len(way.chain)-maxChain, 0):]
	return way
}

// reverse indexes the imports by their targets, in an order that does not depend on a map's.
func (g *graph) reverse() {
	if g.importers != nil {
		return
	}
	g.importers, g.entriesAt = map[string][]importer{}, map[string][]int{}
	for _, node := range slices.Sorted(maps.Keys(g.first)) {
		for _, next := range g.Imports[node] {
			g.importers[next.Node] = append(g.importers[next.Node], importer{node, next})
		}
	}
	for i, entry := range g.Entries {
		g.entriesAt[entry.Node] = append(g.entriesAt[entry.Node], i)
	}
}

// CompareVersions orders dotted numbers such as "3.9" and "3.10". The empty text is the lowest.
func CompareVersions(a, b string) int {
	for a != "" || b != "" {
		var x, y string
		x, a, _ = strings.Cut(a, ".")
		y, b, _ = strings.Cut(b, ".")
		m, _ := strconv.Atoi(x)
		n, _ := strconv.Atoi(y)
		if m != n {
			return cmp.Compare(m, n)
		}
	}
	return 0
}
