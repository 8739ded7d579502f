package render

import (
	"bufio"
	"fmt"
	"math"
	"strings"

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
	if r.Verdict != nil {
		p.verdict(*r.OK, r.Verdict)
	}
	if r.Bump != nil && p.View == FindingsOnly {
		p.say(bold, bumpSentence(r))
		p.line()
	}
	p.header(r)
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
	p.stats(r.Files)
	var files []*report.File
	for i := range r.Files {
		if file := &r.Files[i]; p.showsHunks(file) {
			files = append(files, file)
		}
	}
	return inOrder(p.out, files, func(out *bufio.Writer, file *report.File) error {
		return (&printer{out, p.contents, p.palette, p.Options}).file(file)
	})
}

func (p *printer) showsHunks(file *report.File) bool {
	folded := file.Noise != "" || file.LineEndings != ""
	return p.View == Full && file.Added+file.Deleted > 0 && (p.All || !folded)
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

func (p *printer) manifest(changes []report.ManifestChange) {
	if len(changes) == 0 {
		return
	}
	p.heading("Manifest")
	var rows [][]span
	for _, change := range changes {
		s := plain
		if change.Old == "" {
			s = green
		} else if change.New == "" {
			s = red
		}
		rows = append(rows, []span{{faint, change.Field}, {bold, change.Key}, {s, manifestChange(change)}})
	}
	p.table(rows)
}

const barWidth = 20

func (p *printer) stats(files []report.File) {
	p.heading("Files")
	largest, folded, widths := 1, false, [2]int{}
	for i := range files {
		if file := &files[i]; file.Noise == "" {
			largest = max(largest, file.Added+file.Deleted)
		}
		widths = [2]int{max(widths[0], len(number(files[i].Added))), max(widths[1], len(number(files[i].Deleted)))}
	}
	for i := range files {
		file := &files[i]
		added, deleted, name := span{green, "+" + number(file.Added)}, span{red, "-" + number(file.Deleted)}, plain
		plus, minus := bar(file, largest)
		if file.Noise != "" {
			added.style, deleted.style, name = faint, faint, faint
			folded = true
		}
		if file.Binary {
			added.text, deleted.text = "", ""
		}
		added.text, deleted.text = fmt.Sprintf(" %*s", widths[0]+1, added.text), fmt.Sprintf(" %*s ", widths[1]+1, deleted.text)
		note := ""
		if all := remarks(file); len(all) > 0 {
			note = "  (" + strings.Join(all, "; ") + ")"
		}
		p.line(span{name, "  " + statusLetter(file)}, added, deleted,
			span{green, strings.Repeat("+", plus)}, span{red, strings.Repeat("-", minus)},
			span{name, strings.Repeat(" ", min(largest, barWidth)-plus-minus+1) + displayPath(file)}, span{faint, note})
	}
	if folded && !p.All && p.View == Full {
		p.say(faint, "  --all prints the hunks of noise too")
	}
}

// bar scales by the square root, so that one huge file does not flatten all the others.
func bar(file *report.File, largest int) (plus, minus int) {
	total := file.Added + file.Deleted
	if file.Noise != "" || total == 0 {
		return 0, 0
	}
	if largest <= barWidth {
		return file.Added, file.Deleted
	}
	width := min(total, max(2, int(barWidth*math.Sqrt(float64(total)/float64(largest)))))
	plus = min(max(width*file.Added/total, min(file.Added, 1)), width-min(file.Deleted, 1))
	return plus, width - plus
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
