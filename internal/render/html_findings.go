package render

import (
	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// pageGroups gives the findings under their headings, and the caveats as rows of an id and a sentence.
func pageGroups(r *report.Report, unfold bool) (all []object, caveats [][]string) {
	var shown []entry
	items := func(findings []*report.Finding) []object {
		list := []object{}
		for _, e := range entries(findings, unfold) {
			shown, list = append(shown, e), append(list, pageEntry(e, unfold))
		}
		return list
	}
	all, caveats = []object{}, [][]string{}
	for _, g := range groups(r.Findings) {
		unread, others := splitUnread(g.findings)
		all = append(all, object{
			"title": safetext.Line(g.title(r)), "level": g.level, "folded": g.harmless() && !unfold, "items": items(others), "unread": items(unread),
		})
	}
	for _, caveat := range caveatsOf(shown) {
		caveats = append(caveats, []string{caveat.ID, caveat.Why})
	}
	return all, caveats
}

// pageEntry also holds every finding of an entry that has several, for the reader to unfold.
func pageEntry(e entry, whole bool) object {
	first := e.findings[0]
	var extra []string
	if len(first.Chain) > 0 {
		extra = append(extra, "loaded by "+chain(first))
	}
	extra = append(extra, usedAt(first, true)...)
	if first.Accepted {
		extra = append(extra, "accepted"+labelled(": ", first.Reason))
	}
	item := object{
		"rule": ruleAndCaveats(first), "tally": e.tally(), "examples": pageFindings(e.examples, whole),
		"others": safeLines(e.others...), "extra": safeLines(extra...),
	}
	if len(e.findings) > 1 {
		item["all"] = pageFindings(e.findings, true)
	}
	return item
}

func pageFindings(findings []*report.Finding, whole bool) (list []object) {
	for _, f := range findings {
		old, current := declarations(f, whole)
		list = append(list, object{
			"symbol": safetext.Line(f.Symbol), "message": safetext.Line(f.Message), "old": safetext.Line(old), "new": safetext.Line(current),
			"file": safetext.Line(f.File), "line": f.Line, "inOld": f.InOld, "place": safetext.Line(location(f)),
		})
	}
	return list
}
