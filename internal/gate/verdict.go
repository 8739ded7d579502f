package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// Judge applies the policy to a report, and writes the verdict into it.
func (p *Policy) Judge(r *report.Report, now time.Time) {
	scope := ""
	if r.Locked != nil {
		scope = r.Subject().Name
	}
	p.judge(r, scope, now)
}

// judge suggests acceptances for the package that scope names, or for any if that is empty.
func (p *Policy) judge(r *report.Report, scope string, now time.Time) {
	var failing, blind, young []*report.Finding
	accepted := 0
	p.markSurface(r)
	p.markAge(r, now)
	for i := range r.Findings {
		r.Findings[i].Failing = false
		// An analysis may have given a finding with no caveats a level of its own.
		if finding := &r.Findings[i]; len(finding.Caveats) > 0 || p.Levels.Rules[finding.Rule] != "" {
			finding.Level = p.Levels.Level(rule.Find(finding.Rule), finding.Caveats)
		}
	}
	report.SortFindings(r.Findings)
	if r.Bump != nil {
		if p.isCalendar(r) {
			r.Bump = &report.Bump{Declared: r.Bump.Declared, Calendar: true}
		}
		r.Bump.Require(r.Findings)
	}
	for i := range r.Findings {
		switch finding := &r.Findings[i]; {
		case p.accept(finding, r.Subject().Name, now):
			accepted++
		case rule.StopsAGate(finding) && (r.Locked == nil || p.FailOn != Never || finding.Rule == rule.NoDate.ID):
			finding.Failing, blind = true, append(blind, finding)
		case finding.Rule == rule.TooNew.ID:
			finding.Failing, young = true, append(young, finding)
		case !finding.Unused() && p.fails(finding, r.Bump):
			finding.Failing, failing = true, append(failing, finding)
		}
	}
	ok := len(failing)+len(blind)+len(young) == 0
	r.OK, r.Verdict = &ok, &report.Verdict{FailOn: p.FailOn, MinAge: p.MinAge.Text, Blind: len(blind) > 0, Accept: suggest(slices.Concat(blind, failing, young), scope)}
	switch {
	case len(blind) > 0:
		r.Verdict.Reason = "the gate could not look: " + strings.TrimPrefix(blind[0].Symbol+": "+blind[0].Message, ": ")
	case len(failing) > 0:
		r.Verdict.NeedsFix = slices.ContainsFunc(failing, func(f *report.Finding) bool { return f.Defect })
		r.Verdict.Reason = p.whyFailed(r, len(failing))
		if p.FailOn == Semver && r.Bump != nil && !r.Verdict.NeedsFix {
			r.Verdict.PassingVersion = r.Bump.Breaking
		}
	case len(young) > 0:
		r.Verdict.Reason = young[0].Symbol + " is not yet " + p.MinAge.Text + " old"
	default:
		r.Verdict.Reason = p.whyPassed(r)
	}
	if accepted > 0 {
		r.Verdict.Reason += fmt.Sprintf(" (%d accepted)", accepted)
	}
}

func (p *Policy) accept(finding *report.Finding, pkg string, now time.Time) bool {
	for _, a := range p.candidates(finding.Symbol) {
		if !a.expired(now) && a.covers(finding, pkg) {
			a.used, finding.Accepted, finding.Reason = true, true, cmp.Or(finding.Reason, a.Reason)
		}
	}
	return finding.Accepted
}

func (p *Policy) fails(finding *report.Finding, bump *report.Bump) bool {
	switch p.FailOn {
	case Semver:
		return finding.Level == report.Breaking && (finding.Defect || bump == nil || !bump.Announced)
	case Breaking, Risky:
		return finding.Level.Rank() >= report.Level(p.FailOn).Rank()
	case Any:
		return finding.Level != report.Info
	}
	return false
}

// OnlyReports is true of a policy that nothing fails.
func (p *Policy) OnlyReports() bool { return p.FailOn == Never && p.MinAge.Least == 0 }

func (p *Policy) threshold() string {
	return map[string]string{Semver: "breaking", Breaking: "breaking", Risky: "risky or breaking", Any: "above info"}[p.FailOn]
}

func (p *Policy) whyFailed(r *report.Report, count int) string {
	subject := fmt.Sprintf("%d findings are %s", count, p.threshold())
	if count == 1 {
		subject = "1 finding is " + p.threshold()
	}
	switch {
	case p.FailOn != Semver:
		return subject
	case r.Verdict.NeedsFix:
		return subject + ", and no version announces a package that does not load"
	case p.isCalendar(r):
		return subject + ", and no calendar version announces a break"
	case r.Bump != nil && r.Bump.Declared == report.BumpUnknown && r.Bump.Breaking != "":
		return subject + ", and there is no new version to announce a break; give it with --new-version"
	case r.Bump == nil || r.Bump.Declared == report.BumpUnknown:
		return subject + ", and there are no versions to announce a break"
	}
	return fmt.Sprintf("%s, and %s → %s does not announce a break", subject, r.Old.Version, r.New.Version)
}

func (p *Policy) whyPassed(r *report.Report) string {
	if p.OnlyReports() {
		return "this gate only reports"
	}
	if p.FailOn == Never {
		return "nothing is too new"
	}
	qualifier := ""
	for i := range r.Findings {
		switch finding := &r.Findings[i]; {
		case finding.Rule == rule.FirstRelease.ID:
			return "there is no baseline, so nothing was compared"
		case finding.Accepted:
			qualifier = "other "
		case p.FailOn == Semver && finding.Level == report.Breaking && !finding.Unused():
			return fmt.Sprintf("%s → %s announces its breaking changes", r.Old.Version, r.New.Version)
		}
	}
	if r.UsedBy != "" {
		return fmt.Sprintf("no %sfinding that reaches %s is %s", qualifier, r.UsedBy, p.threshold())
	}
	return fmt.Sprintf("no %sfinding is %s", qualifier, p.threshold())
}

// Leftovers describes the acceptances that have expired or that matched nothing.
func (p *Policy) Leftovers(now time.Time) []string {
	notes := p.unusedBoundaries()
	for _, a := range p.Acceptances {
		if a.expired(now) {
			notes = append(notes, fmt.Sprintf("the acceptance of %s expired on %s, and no longer counts", a, a.Until))
		} else if !a.used {
			notes = append(notes, fmt.Sprintf("the acceptance of %s is unused: it matched no finding", a))
		}
	}
	return notes
}

// JudgeBatch judges each report. The batch passes when all do, and all could be read.
func (p *Policy) JudgeBatch(batch *report.Batch, now time.Time) {
	failed, unread := 0, 0
	verdict := &report.Verdict{FailOn: p.FailOn, MinAge: p.MinAge.Text}
	for _, r := range batch.Packages {
		p.judge(r, r.Subject().Name, now)
		if r.Locked != nil && r.Locked.Error != "" {
			*r.OK, r.Verdict.Blind, r.Verdict.Reason = false, true, r.Locked.Error
		}
		if r.Verdict.Blind {
			unread++
		} else if !*r.OK {
			failed++
		}
	}
	total, stops := len(batch.Packages), p.judgeUnread(batch, now)
	switch {
	case len(stops) > 0:
		verdict.Reason = fmt.Sprintf("the gate could not look at %s; once you have reviewed it, pass --accept %s:%s", strings.Join(stops, ", "), rule.Unreadable.ID, stops[0])
		if failed+unread > 0 {
			verdict.Reason += fmt.Sprintf("; also, %d of %d packages did not pass", failed+unread, total)
		}
	case unread > 0:
		verdict.Reason = fmt.Sprintf("%d of %d packages could not be compared in full", unread, total)
		if failed > 0 {
			verdict.Reason += fmt.Sprintf(", and %d failed", failed)
		}
	case failed > 0:
		verdict.Reason = fmt.Sprintf("%d of %d packages failed", failed, total)
	case p.OnlyReports():
		verdict.Reason = "this gate only reports"
	default:
		verdict.Reason = fmt.Sprintf("%d of %d packages passed", total, total)
	}
	verdict.Blind = unread+len(stops) > 0
	batch.OK, batch.Verdict = failed == 0 && !verdict.Blind, verdict
	batch.Notes = append(slices.Insert(batch.Notes, 0, whichFailed(batch)...), p.Leftovers(now)...)
}

// whichFailed names the packages of a check that did not pass. A lockfile's review has its table for that.
func whichFailed(batch *report.Batch) []string {
	var names []string
	for _, r := range batch.Packages {
		if name := cmp.Or(r.Subject().Name, r.Subject().Artifact); !*r.OK && r.Locked == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 || len(batch.Packages) == 1 {
		return nil
	}
	return []string{"did not pass: " + strings.Join(names, ", ")}
}

// judgeUnread notes each lockfile that was not read, and lists those that stop the gate.
func (p *Policy) judgeUnread(batch *report.Batch, now time.Time) (stops []string) {
	var notes, others []string
	for i := range batch.Unread {
		file := &batch.Unread[i]
		if file.Ecosystem == "" {
			others = append(others, file.File)
			continue
		}
		finding := rule.Unreadable.At(file.File, 1, file.File, file.Reason)
		file.Accepted = p.accept(&finding, "", now)
		notes = append(notes, file.File+" has changed, and was not read in full: "+file.Reason)
		if !file.Accepted && !p.OnlyReports() && !slices.Contains(stops, file.File) {
			stops = append(stops, file.File)
		}
	}
	if len(others) > 0 {
		notes = append(notes, "changed, and of no kind that pkgdiff reads: "+strings.Join(others, ", "))
	}
	batch.Notes = slices.Insert(batch.Notes, 0, notes...)
	return stops
}
