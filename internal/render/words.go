package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// The phrases here are shared by the formats. They are raw text, which each format escapes.

func number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func title(r *report.Report) string {
	label := func(side *report.Side) string {
		return cmp.Or(strings.TrimSpace(side.Name+" "+side.Version), side.Artifact)
	}
	switch {
	case r.Old == nil || r.New == nil:
		return label(r.Subject())
	case r.Old.Name == r.New.Name && r.Old.Version != "" && r.New.Version != "":
		return label(r.Old) + " → " + r.New.Version
	case r.Old.Name == r.New.Name && r.Old.Version != "":
		return label(r.Old) + " → " + r.New.Artifact
	case r.Old.Version == "" && r.New.Version == "":
		return r.Old.Artifact + " → " + r.New.Artifact
	}
	return label(r.Old) + " → " + label(r.New)
}

func tally(counts report.Counts) string {
	var parts []string
	for i, n := range []int{counts.Breaking, counts.Risky, counts.Additive, counts.Info} {
		if n > 0 {
			parts = append(parts, number(n)+" "+string(report.Levels()[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// bumpSentence is as in "3 breaking, 12 additive: needs a major bump, and this is a patch".
func bumpSentence(r *report.Report) string {
	counts := countsOf(r)
	if r.Summary.FindingsLeftOut > 0 {
		return cmp.Or(counts.String(), "no finding") + "; --symbol leaves out " + number(r.Summary.FindingsLeftOut) + " more"
	}
	text := cmp.Or(counts.String(), "no change to the surface")
	if r.Bump == nil || len(r.Findings) == 0 {
		return text
	}
	if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Defect && f.Level == report.Breaking }) {
		return text + ": needs a fix, which no version number replaces"
	}
	if r.Bump.Calendar {
		return text
	}
	text += ": needs a " + r.Bump.Required + " bump"
	switch r.Bump.Declared {
	case report.BumpUnknown:
		return text
	case report.BumpNone:
		return text + ", and the version is the same"
	}
	text += ", and this is a " + r.Bump.Declared
	if counts.reached.Breaking+counts.unreached.Breaking > 0 && r.Bump.Announced && r.Bump.Declared != report.BumpMajor {
		text += ", which may break from " + r.Old.Version
	}
	return text
}

func outcome(ok bool, verdict *report.Verdict) string {
	switch {
	case ok:
		return "PASS"
	case verdict.Blind:
		return "UNDECIDED"
	}
	return "FAIL"
}

func totals(r *report.Report) string {
	if r.Summary.Files == 0 && r.Summary.Filtered == 0 {
		return "no file differs"
	}
	text := fmt.Sprintf("%s changed, +%s -%s", count(r.Summary.Files, "file"), number(r.Summary.Added), number(r.Summary.Deleted))
	noise := 0
	for i := range r.Files {
		if r.Files[i].Noise != "" {
			noise++
		}
	}
	if noise > 0 {
		text += "; noise in " + number(noise)
	}
	if r.Summary.Filtered > 0 {
		text += "; the filters leave out " + number(r.Summary.Filtered) + " more"
	}
	return text
}

func manifestChange(change report.ManifestChange) string {
	switch {
	case change.Old == "":
		return "added: " + change.New
	case change.New == "":
		return "removed: " + change.Old
	}
	return change.Old + " → " + change.New
}

// subject is what stands before a finding's message.
func subject(finding *report.Finding) string {
	if finding.Symbol == "" {
		return ""
	}
	return finding.Symbol + ": "
}

// messageAfter is the message of an entry's further example.
func messageAfter(first, finding *report.Finding) string {
	if finding.Message == first.Message {
		return "likewise"
	}
	return finding.Message
}

func ruleAndCaveats(finding *report.Finding) string {
	caveats := strings.Join(finding.Caveats, ", ")
	isLifted := func(id string) bool { return rule.FindCaveat(id).Ceiling.Rank() < finding.Level.Rank() }
	if slices.ContainsFunc(finding.Caveats, isLifted) {
		caveats += "; raised by the policy"
	}
	return finding.Rule + labelled("; ", caveats)
}

func location(finding *report.Finding) string {
	text := finding.File
	if finding.Line > 0 && text != "" {
		text += ":" + strconv.Itoa(finding.Line)
	}
	if finding.InOld && text != "" {
		text += " (old)"
	}
	return text
}

// displayPath writes a rename as "dir/{old → new}/name".
func displayPath(file *report.File) string {
	if file.Status != report.Renamed {
		return file.Path
	}
	old, current := strings.Split(file.OldPath, "/"), strings.Split(file.Path, "/")
	head, tail, shorter := 0, 0, min(len(old), len(current))
	for head < shorter-1 && old[head] == current[head] {
		head++
	}
	for head+tail < shorter-1 && old[len(old)-1-tail] == current[len(current)-1-tail] {
		tail++
	}
	middle := strings.Join(old[head:len(old)-tail], "/") + " → " + strings.Join(current[head:len(current)-tail], "/")
	if head+tail == 0 {
		return middle
	}
	return strings.Join(append(append(old[:head:head], "{"+middle+"}"), current[len(current)-tail:]...), "/")
}

func statusLetter(file *report.File) string { return strings.ToUpper(string(file.Status[:1])) }

// remarks says what the line counts cannot.
func remarks(file *report.File) []string {
	var all []string
	if file.Binary && !file.SameContent {
		kind, sizes := "binary, ", bytesize.Format(file.OldSize)+" → "+bytesize.Format(file.NewSize)
		if file.TooLarge {
			kind = "too large to diff as text, "
		}
		if file.Status == report.Added || file.Status == report.Deleted {
			sizes = bytesize.Format(file.OldSize + file.NewSize)
		}
		all = append(all, kind+sizes)
	} else if file.OldSize+file.NewSize == 0 {
		all = append(all, "empty")
	}
	switch {
	case file.OldMode == file.NewMode:
	case file.NewMode == report.ModeExecutable:
		all = append(all, "now executable")
	case file.NewMode == report.ModeLink:
		all = append(all, "now a link")
	case file.NewMode != "" && file.OldMode == report.ModeExecutable:
		all = append(all, "no longer executable")
	}
	if file.LineEndings != "" {
		all = append(all, "only the line endings changed, "+file.LineEndings)
	}
	if file.Noise != "" {
		all = append(all, "noise: "+file.Noise)
	}
	return all
}
