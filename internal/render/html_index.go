package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// page numbers a batch's packages, files and findings, so that its data can refer to them.
type page struct {
	batch    *report.Batch
	contents Contents
	unfold   bool
	readings map[*report.Report]*report.Reading
	// views are those of all packages, in the order of reading.
	views      []*report.View
	packageIDs map[*report.Report]int
	fileIDs    map[*report.File]int
	findingIDs map[*report.Finding]int
	// holders gives the changed file that a finding points into.
	holders map[*report.Finding]*report.File
	// withContext is the files whose unchanged lines the page holds.
	withContext map[*report.File]bool
	compressors sync.Pool
}

func newPage(batch *report.Batch, contents Contents, unfold bool) (*page, error) {
	p := &page{
		batch: batch, contents: contents, unfold: unfold,
		readings: map[*report.Report]*report.Reading{}, holders: map[*report.Finding]*report.File{},
		packageIDs: map[*report.Report]int{}, fileIDs: map[*report.File]int{}, findingIDs: map[*report.Finding]int{},
	}
	for i, r := range batch.Packages {
		reading := &report.Reading{}
		if len(r.Files) > 0 {
			var err error
			if reading, err = contents.Reading(r, unfold); err != nil {
				return nil, err
			}
		}
		p.packageIDs[r], p.readings[r] = i, reading
		for _, view := range reading.Views {
			p.fileIDs[view.File], p.views = len(p.views), append(p.views, view)
		}
		p.placeFindings(r)
	}
	p.withContext = p.chooseContext(pageContext)
	return p, nil
}

func (p *page) placeFindings(r *report.Report) {
	old, current := map[string]*report.File{}, map[string]*report.File{}
	for i := range r.Files {
		file := &r.Files[i]
		if file.Status != report.Added {
			old[cmp.Or(file.OldPath, file.Path)] = file
		}
		if file.Status != report.Deleted {
			current[file.Path] = file
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		p.findingIDs[f] = len(p.findingIDs)
		holder := current[f.File]
		if f.InOld || holder == nil && f.Line == 0 {
			holder = old[f.File]
		}
		if holder != nil {
			p.holders[f] = holder
		}
	}
}

func (p *page) isLock() bool { return p.batch.Verdict != nil && isLock(p.batch) }

func (p *page) title() string {
	switch {
	case p.batch.Verdict == nil:
		return safetext.Line(title(p.batch.Packages[0]))
	case p.isLock():
		return safetext.Line(lockTotals(p.batch))
	}
	return count(len(p.batch.Packages), "package")
}

// index is all that the page says, but for the lines of its files.
func (p *page) index() object {
	index := object{
		"title": p.title(), "verdict": pageVerdict(p.batch.OK, p.batch.Verdict), "notes": safeLines(p.batch.Notes...),
		"packages": mapped(p.batch.Packages, p.pack), "lock": nil,
	}
	if p.isLock() {
		index["lock"] = p.lock()
	}
	return index
}

func pageVerdict(ok bool, verdict *report.Verdict) any {
	if !isGate(ok, verdict) {
		return nil
	}
	return object{"outcome": outcome(ok, verdict), "reason": safetext.Line(verdict.Reason)}
}

func pageWayOut(verdict *report.Verdict) any {
	if verdict == nil || verdict.Accept == "" {
		return nil
	}
	return object{"title": safetext.Line(wayOut(verdict)), "lines": mapped(strings.Split(verdict.Accept, "\n"), safetext.Line)}
}

// pack gives one package.
func (p *page) pack(r *report.Report) object {
	amount, folds := toRead(p.readings[r])
	findings := mapped(findingsThat(r, func(*report.Finding) bool { return true }), p.finding)
	groups, caveats := p.groups(r)
	return object{
		"key": packageKey(r), "digest": pairDigest(r), "name": safetext.Line(r.Subject().Name), "title": safetext.Line(title(r)),
		"verdict": pageVerdict(r.OK != nil && *r.OK, r.Verdict), "wayOut": pageWayOut(r.Verdict),
		"facts": packageFacts(r), "standing": packageStanding(r), "notes": safeLines(r.Notes...),
		"toRead": amount, "folds": safeLines(folds...), "releaseNotes": pageNotes(r.ReleaseNotes),
		"manifest": mapped(r.Manifest, func(change report.ManifestChange) []string {
			return mapped([]string{change.Field, change.Key, change.Old, change.New}, safetext.Line)
		}),
		"lines": p.usersLines(r), "findings": findings, "groups": groups, "caveats": caveats,
		"files": mapped(p.readings[r].Views, pageListing),
	}
}

// packageKey names a package in links, as in "zod@3.23.8..4.0.5".
func packageKey(r *report.Report) string {
	var versions []string
	for _, side := range []*report.Side{r.Old, r.New} {
		if side != nil {
			versions = append(versions, cmp.Or(side.Version, side.Artifact))
		}
	}
	return safetext.Line(r.Subject().Name + "@" + strings.Join(versions, ".."))
}

// pairDigest tells pairs apart, so that a file counts as viewed only while it has the same change.
func pairDigest(r *report.Report) string {
	sum := sha256.New()
	for _, side := range []*report.Side{r.Old, r.New} {
		if side != nil {
			fmt.Fprintln(sum, side.Name, side.Version, side.Digest)
		}
	}
	// A folder has no digest.
	for i := range r.Files {
		if r.Subject().Digest == "" {
			fmt.Fprintln(sum, r.Files[i])
		}
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

func packageFacts(r *report.Report) []string {
	var facts []string
	if r.Old != nil && r.New != nil && r.New.Artifact != "" {
		facts = append(facts, r.Old.Artifact+" → "+r.New.Artifact)
	}
	if r.Locked == nil || r.Summary.Files > 0 {
		facts = append(facts, totals(r))
	}
	if r.Locked != nil {
		facts = append(facts, labelled("in ", workspaces(r, true)), r.Locked.Command)
	}
	return safeLines(facts...)
}

func packageStanding(r *report.Report) string {
	if r.Bump != nil && r.Locked == nil {
		return safetext.Line(bumpSentence(r))
	}
	return safetext.Line(standing(r).text)
}

// pageListing is what the tree and the head of a file say.
func pageListing(view *report.View) object {
	file := view.File
	// The page's counts are already those to read.
	remarks := slices.DeleteFunc(viewRemarks(view), func(remark string) bool { return remark == countsToRead(view) })
	listing := object{
		"path": safetext.Line(file.Path), "label": safetext.Line(displayPath(file)), "status": statusLetter(file),
		"added": view.Added, "deleted": view.Deleted, "remarks": safetext.Line(strings.Join(remarks, "; ")), "fold": "",
	}
	if view.Fold != "" {
		listing["added"], listing["deleted"], listing["fold"] = file.Added, file.Deleted, foldPhrase(view.Fold)
	} else if folderMove(file) != "" {
		listing["fold"] = "moved unchanged"
	}
	return listing
}

func pageNotes(notes *report.ReleaseNotes) any {
	if notes == nil {
		return nil
	}
	lines, _ := noteLines(notes)
	return object{
		"summary": safetext.Line(notesSummary(notes)), "compare": notes.Compare, "remark": guessRemark(notes),
		"lines": mapped(lines, func(n noteLine) object {
			return object{"label": safetext.Line(n.label()), "text": safetext.Line(n.Text), "breaking": n.Breaking}
		}),
	}
}
