package render

import (
	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

func (p *page) finding(f *report.Finding) object {
	old, current := declarations(f, p.unfold)
	item := object{
		"level": f.Level, "unused": f.Unused(), "rule": ruleAndCaveats(f), "place": safetext.Line(location(f)),
		"symbol": safetext.Line(f.Symbol), "message": safetext.Line(f.Message), "old": safetext.Line(old), "new": safetext.Line(current),
	}
	if file := p.holders[f]; file != nil {
		item["spot"] = p.spot(report.Place{File: file, Position: report.Position{Line: f.Line}, InOld: f.InOld})
	}
	return item
}

// spot gives a place as a file's number and a line, as in "R12", "L3" or "R1:870".
func (p *page) spot(place report.Place) object {
	at := "R" + position(place.Position)
	if place.Line == 0 {
		at = ""
	} else if place.InOld {
		at = "L" + position(place.Position)
	}
	return object{"file": p.fileIDs[place.File], "at": at}
}

// groups gives the findings under their headings, and the caveats that they name.
func (p *page) groups(r *report.Report) (all []object, caveats [][]string) {
	var shown []entry
	items := func(findings []*report.Finding) []object {
		list := entries(findings, p.unfold)
		shown = append(shown, list...)
		return mapped(list, p.entry)
	}
	all = mapped(groups(r.Findings), func(g group) object {
		unread, others := splitUnread(g.findings)
		return object{
			"title": safetext.Line(g.title(r)), "level": g.level, "folded": g.harmless() && !p.unfold, "items": items(others), "unread": items(unread),
		}
	})
	return all, pageCaveats(shown)
}

// pageCaveats gives rows of an id and a sentence.
func pageCaveats(shown []entry) [][]string {
	rows := [][]string{}
	for _, caveat := range caveatsOf(shown) {
		rows = append(rows, []string{caveat.ID, caveat.Why})
	}
	return rows
}

func (p *page) entry(e entry) object {
	first := e.findings[0]
	var extra []string
	if len(first.Chain) > 0 {
		extra = append(extra, "loaded by "+chain(first))
	}
	extra = append(extra, usedAt(first, true)...)
	if first.Accepted {
		extra = append(extra, "accepted"+labelled(": ", first.Reason))
	}
	id := func(f *report.Finding) int { return p.findingIDs[f] }
	return object{
		"tally": e.tally(), "examples": mapped(e.examples, id), "all": mapped(e.findings, id),
		"others": safeLines(e.others...), "extra": safeLines(extra...),
	}
}
