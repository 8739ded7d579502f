package render

import (
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// lock gives the parts of the text's review. A page has room for all of each.
func (p *page) lock() object {
	var shown []entry
	listed := func(l listing) object {
		shown = append(shown, l.entries...)
		return object{"pkg": p.packageIDs[l.report], "items": mapped(l.entries, p.entry)}
	}
	isChange, rest := isUncited, restSentence(p.batch)
	if p.unfold {
		isChange, rest = func(f *report.Finding) bool { return !isSignal(f) }, ""
	}
	signals := mapped(signalListings(p.batch, isSignal, p.unfold), listed)
	changes := mapped(listings(p.batch, isChange, p.unfold), listed)
	return object{
		"table": mapped(p.batch.Packages, p.tableRow), "lines": p.usersLines(p.batch.Packages...),
		"signals": signals, "notes": safeLines(sharedNotes(p.batch)...),
		"changesTitle": changesTitle(p.batch), "changes": changes, "caveats": pageCaveats(shown),
		"noted": mapped(notedPackages(p.batch), func(r *report.Report) int { return p.packageIDs[r] }),
		"rest":  rest, "wayOut": pageWayOut(acceptances(p.batch)),
	}
}

func (p *page) tableRow(r *report.Report) object {
	level := countsOf(r).reached.Highest()
	if r.Locked.Error != "" {
		level = report.Breaking
	}
	return object{
		"pkg": p.packageIDs[r], "direct": r.Locked.Direct, "move": safetext.Line(move(r)), "workspaces": safetext.Line(workspaces(r, p.unfold)),
		"size": lineTotals(r.Summary), "level": level, "quiet": !p.unfold && len(p.batch.Packages) > longTable && slices.Contains([]string{addedFold, removedFold}, foldOf(r)),
	}
}

// usersLines gives the user's broken lines, and those to check.
func (p *page) usersLines(reports ...*report.Report) object {
	c := countsOf(reports...)
	return object{
		"brokenTitle": unlessZero(c.broken, c.brokenTitle()), "doubtsTitle": unlessZero(c.doubtful, c.doubtfulTitle()),
		"broken": mapped(brokenLines(reports...), func(line *brokenLine) object {
			return object{
				"file": safetext.Line(line.file), "line": line.line, "text": safetext.Line(line.text),
				"blames": mapped(line.blames, p.blame), "more": unlessZero(line.more, "and "+count(line.more, "more cause")),
			}
		}),
		"doubts": mapped(doubts(reports...), func(d doubt) object {
			return object{"places": safetext.Line(placeList(d.places, true)), "blame": p.blame(d.blame)}
		}),
	}
}

func (p *page) blame(b blame) object {
	return object{
		"finding": p.findingIDs[b.finding], "cause": safetext.Line(b.cause), "origin": safetext.Line(b.origin()),
		"now": safetext.Line(b.declaration(p.unfold)),
	}
}
