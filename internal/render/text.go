package render

import (
	"fmt"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// report reads from the top down: the verdict, the artifacts, the manifest, the findings, the files, the hunks.
func (p *printer) report(r *report.Report) error {
	if p.View >= Numstat {
		p.names(r)
		return nil
	}
	reading, err := p.reading(r)
	if err != nil {
		return err
	}
	if r.Verdict != nil {
		p.verdict(*r.OK, r.Verdict)
	}
	if r.Bump != nil && p.View == FindingsOnly {
		p.say(bold, bumpSentence(r))
		p.line()
	}
	p.header(r)
	p.amountToRead(reading)
	if p.View != FindingsOnly {
		p.releaseNotes(r.ReleaseNotes)
		p.manifest(r.Manifest)
		if r.Bump != nil {
			p.heading(bumpSentence(r))
		}
	}
	p.usersLines(p.roomy(), r)
	p.findings(r)
	p.waysOut(r)
	if p.View == FindingsOnly || len(r.Files) == 0 {
		return nil
	}
	if reading == nil {
		p.fileList(statEntries(r.Files))
		return nil
	}
	p.fileList(listEntries(reading.Views))
	return p.views(reading.Views)
}

func (p *printer) header(r *report.Report) {
	p.line(span{faint, r.Ecosystem + " "}, span{bold, title(r)})
	var rows [][]span
	for i, side := range []*report.Side{r.Old, r.New} {
		if side == nil {
			continue
		}
		facts := count(side.Files, "file")
		if side.Size > 0 {
			facts += ", " + bytesize.Format(side.Size)
		}
		rows = append(rows, []span{{faint, []string{"old", "new"}[i]}, {plain, side.Artifact}, {plain, facts}, {faint, safetext.Clip(side.Digest, 19)}})
	}
	p.table(rows)
	p.origins(r)
	if p.View != FindingsOnly || r.Summary.Files > 0 {
		p.say(plain, "  "+totals(r))
	}
	p.notes(r.Notes)
}

func (p *printer) origins(r *report.Report) {
	old, current := r.Old, r.Subject()
	if old == nil {
		old = current
	}
	switch {
	case old.Registry != "" && current.Registry != "" && old.Registry != current.Registry:
		p.say(faint, "  old from "+old.Registry+", new from "+current.Registry)
	case old.Registry != "":
		p.say(faint, "  from "+old.Registry)
	case current.Registry != "":
		p.say(faint, "  from "+current.Registry)
	}
	if old.OtherArtifacts+current.OtherArtifacts > 0 {
		p.say(faint, fmt.Sprintf("  not compared: %s of the old release and %d of the new; --dist and --tag choose",
			count(old.OtherArtifacts, "other file"), current.OtherArtifacts))
	}
}

// names prints git's lists for scripts.
func (p *printer) names(r *report.Report) {
	for i := range r.Files {
		file := &r.Files[i]
		name, old := quotePath(file.Path, false), quotePath(file.OldPath, false)
		renamed := file.Status == report.Renamed
		if renamed && p.View == Numstat {
			name = old + " => " + name
		}
		switch {
		case p.View == NameOnly:
			fmt.Fprintln(p.out, name)
		case p.View == NameStatus && renamed:
			fmt.Fprintf(p.out, "R%03d\t%s\t%s\n", file.Similarity, old, name)
		case p.View == NameStatus:
			fmt.Fprintf(p.out, "%s\t%s\n", statusLetter(file), name)
		case file.Binary:
			fmt.Fprintf(p.out, "-\t-\t%s\n", name)
		default:
			fmt.Fprintf(p.out, "%d\t%d\t%s\n", file.Added, file.Deleted, name)
		}
	}
}
