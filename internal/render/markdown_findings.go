package render

import (
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

func findingSections(r *report.Report, unfold bool) (sections []*section) {
	var shown []entry
	items := func(findings []*report.Finding) (all []string) {
		for _, e := range entries(findings, unfold) {
			shown, all = append(shown, e), append(all, entryItems(e)...)
		}
		return all
	}
	for _, g := range groups(r.Findings) {
		if !g.harmless() {
			findings, hooks := hooksFirst(g.findings)
			s := listSection(g.title(r), g.level.Rank(), items(findings))
			s.essential, s.reserved = hooks, hooks+reservedItems
			sections = append(sections, s)
			continue
		}
		unread, others := splitUnread(g.findings)
		summary := strings.Replace(g.title(r), " from "+r.UsedBy+" (", " (", 1)
		urgency := min(g.level.Rank(), report.Additive.Rank())
		if len(others) == 0 {
			sections = append(sections, listSection(summary, report.Risky.Rank(), items(unread)))
			continue
		}
		sections = append(sections, folded(summary, urgency, "", items(others)), listSection("Of those, not inspected", report.Risky.Rank(), items(unread)))
	}
	return append(sections, caveatSection(shown))
}

func acceptSection(verdict *report.Verdict) *section {
	if verdict == nil || verdict.Accept == "" {
		return &section{}
	}
	block := "```toml\n" + verdict.Accept + "```\n"
	if strings.Count(block, "\n") > 2*longList {
		return folded(wayOut(verdict), report.Risky.Rank(), "", []string{block})
	}
	return &section{items: []string{wayOut(verdict) + "\n\n" + block + "\n"}, urgency: report.Risky.Rank()}
}

func caveatSection(shown []entry) *section {
	var caveats []string
	for _, caveat := range caveatsOf(shown) {
		caveats = append(caveats, "- "+caveat.ID+": "+caveat.Why+"\n")
	}
	return listSection("Caveats", report.Risky.Rank(), caveats)
}

func listSection(title string, urgency int, items []string) *section {
	return &section{open: "**" + title + "**\n\n", close: "\n", items: items, urgency: urgency}
}

// entryItems makes an item of each line of further symbols, so that a long list can be cut short.
func entryItems(e entry) []string {
	first := e.findings[0]
	item := "- " + statement(first) + " (" + ruleAndCaveats(first) + labelled(", ", code(location(first))) + ")" + labelled(", ", e.tally()) + "\n"
	for i, f := range e.examples {
		indent := "  "
		if i > 0 {
			item, indent = item+"  - "+statement(f)+"\n", "    "
		}
		old, current := declarations(f, false)
		if code(old) != "" {
			item += indent + "- was " + code(old) + "\n"
		}
		if code(current) != "" {
			item += indent + "- now " + code(current) + "\n"
		}
	}
	if len(first.Chain) > 0 {
		item += "  - loaded by " + code(safetext.Clip(chain(first), longText)) + "\n"
	}
	for _, line := range usedAt(first, false) {
		item += "  - " + code(line) + "\n"
	}
	if first.Accepted {
		item += "  - accepted" + labelled(": ", prose(first.Reason)) + "\n"
	}
	items := []string{item}
	for _, line := range e.others {
		items = append(items, "  - also "+code(line)+"\n")
	}
	return items
}

func statement(f *report.Finding) string {
	return strings.TrimPrefix(code(f.Symbol)+": ", ": ") + prose(f.Message)
}
