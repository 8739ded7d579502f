package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// manyNames is the number of added or removed names from which they are listed without their declarations.
const manyNames = 4

// group is the findings under one heading.
type group struct {
	level    report.Level
	unused   bool
	findings []*report.Finding
}

func (g group) title(r *report.Report) string {
	text := strings.ToUpper(string(g.level[:1])) + string(g.level[1:])
	if g.unused {
		text += ", not reached from " + r.UsedBy
	}
	return text + " (" + number(len(g.findings)) + ")"
}

func (g group) harmless() bool { return g.unused || g.level.Rank() < report.Risky.Rank() }

// groups follows the findings' sorted order.
func groups(findings []report.Finding) []group {
	var all []group
	for i := range findings {
		finding := &findings[i]
		if last := len(all) - 1; last < 0 || all[last].level != finding.Level || all[last].unused != finding.Unused() {
			all = append(all, group{level: finding.Level, unused: finding.Unused()})
		}
		all[len(all)-1].findings = append(all[len(all)-1].findings, finding)
	}
	return all
}

// splitUnread sets apart the findings that say what was not read, which are never folded away.
func splitUnread(findings []*report.Finding) (unread, others []*report.Finding) {
	for _, f := range findings {
		if f.Rule == rule.NotInspected.ID {
			unread = append(unread, f)
		} else {
			others = append(others, f)
		}
	}
	return unread, others
}

// entry is one cause, as text, Markdown and HTML say it.
type entry struct {
	// findings are all that it stands for, with the shortest symbol first.
	findings []*report.Finding
	// examples are those that are shown with their declarations. The first is the first of findings.
	examples []*report.Finding
	// others are lines that name further symbols, and count the rest.
	others []string
}

// tally is how many findings the entry stands for, if they are several.
func (e entry) tally() string {
	if len(e.findings) == 1 {
		return ""
	}
	return count(len(e.findings), "finding")
}

// cause is what findings have in common when they share an entry.
type cause struct {
	level                  report.Level
	rule, message, caveats string
	// standing is what the gate and the user's code make of a finding.
	standing   string
	edit, name string
	// alone is set for a finding that shares its entry with no other.
	alone *report.Finding
}

// entries folds sorted findings into one entry for each cause. With unfold, each finding is an entry.
func entries(findings []*report.Finding, unfold bool) []entry {
	causes := causesOf(findings, unfold)
	members := map[cause][]*report.Finding{}
	for i, f := range findings {
		members[causes[i]] = append(members[causes[i]], f)
	}
	for _, list := range members {
		slices.SortStableFunc(list, shorterPath)
	}
	var all []entry
	for i, f := range findings {
		if list := members[causes[i]]; list[0] == f {
			all = append(all, newEntry(list))
		}
	}
	return all
}

func causesOf(findings []*report.Finding, unfold bool) []cause {
	causes := make([]cause, len(findings))
	names := map[cause]map[string]bool{}
	for i, f := range findings {
		if unfold || f.Kind != report.KindAPI || f.Rule == rule.Unreadable.ID {
			causes[i].alone = f
			continue
		}
		causes[i] = causeOf(f)
		if isOneSided(f) && !isSampled(f) {
			// Names that come or go together are one cause only if one declaration or module holds them.
			causes[i].name = strings.TrimSuffix(f.Symbol, lastName(f.Symbol))
		}
		if names[causes[i]] == nil {
			names[causes[i]] = map[string]bool{}
		}
		names[causes[i]][lastName(f.Symbol)] = true
	}
	// A few names, or harmless ones, each get an entry, so that their declarations show.
	for i, f := range findings {
		isListed := len(names[causes[i]]) >= manyNames && f.Level.Rank() >= report.Risky.Rank()
		if isOneSided(f) && !isSampled(f) && !isListed {
			causes[i].name, causes[i].edit = lastName(f.Symbol), f.Old+f.New
		}
	}
	return causes
}

func isOneSided(f *report.Finding) bool { return (f.Old == "") != (f.New == "") }

func causeOf(f *report.Finding) cause {
	c := cause{
		level: f.Level, rule: f.Rule, caveats: strings.Join(f.Caveats, " "),
		standing: fmt.Sprintf("%t %t %t %q %v %v", f.Failing, f.Unused(), f.Accepted, f.Reason, f.Uses, f.PossibleUses),
	}
	if isSampled(f) {
		c.message = messageKind(f.Message)
	} else {
		c.message, c.edit = f.Message, editOf(f)
	}
	return c
}

// isSampled reports whether examples may stand for a finding whose change differs from theirs.
func isSampled(f *report.Finding) bool {
	return f.Level == report.Risky && len(f.Uses)+len(f.PossibleUses) == 0 && f.Rule != rule.NotInspected.ID
}

// messageKind is the opening of a message. The names and types that it quotes come later.
func messageKind(message string) string {
	const openingWords = 3
	if end := strings.IndexAny(message, ",;:"); end >= 0 {
		message = message[:end]
	}
	opening := strings.Fields(message)
	return strings.Join(opening[:min(len(opening), openingWords)], " ")
}

// editOf is the words that a finding's declaration lost and gained.
func editOf(f *report.Finding) string {
	switch {
	case f.Old == "" || f.New == "":
		return ""
	case f.Old == f.New:
		return f.Old
	}
	var edit strings.Builder
	for _, change := range changedWords([]byte(f.Old), []byte(f.New)) {
		fmt.Fprintf(&edit, "%q%q", f.Old[change[0].from:change[0].to], f.New[change[1].from:change[1].to])
	}
	return edit.String()
}

func shorterPath(a, b *report.Finding) int {
	steps := func(f *report.Finding) int { return strings.Count(f.Symbol, ".") + strings.Count(f.Symbol, "/") }
	return cmp.Or(steps(a)-steps(b), len(a.Symbol)-len(b.Symbol))
}

func newEntry(findings []*report.Finding) entry {
	first := findings[0]
	e := entry{findings: findings, examples: []*report.Finding{first}}
	if len(findings) == 1 {
		return e
	}
	if isSampled(first) {
		edit := editOf(first)
		differs := func(f *report.Finding) bool { return f.Message != first.Message || f.Old != f.New && editOf(f) != edit }
		if at := slices.IndexFunc(findings, differs); at >= 0 {
			e.examples = append(e.examples, findings[at])
		}
	}
	e.others = otherSymbols(e)
	return e
}

// caveatsOf explains each caveat of some entries once, in the order of the manual.
func caveatsOf(shown []entry) []*rule.Caveat {
	return slices.DeleteFunc(rule.AllCaveats(), func(c *rule.Caveat) bool {
		return !slices.ContainsFunc(shown, func(e entry) bool { return slices.Contains(e.findings[0].Caveats, c.ID) })
	})
}
