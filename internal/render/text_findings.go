package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
)

const (
	// longList is the number of harmless findings from which they are only counted.
	longList = 12
	// maxUses is how many of the user's lines are shown for one finding.
	maxUses = 5
	// longText is where a declaration or a summary is cut.
	longText = 400
)

func (p *printer) verdict(ok bool, verdict *report.Verdict) {
	s := red
	if ok {
		s = green
	}
	p.line(span{bold | s, outcome(ok, verdict)}, span{bold, ": " + verdict.Reason}, span{faint, " [--fail-on " + verdict.FailOn + labelled(" --min-age ", verdict.MinAge) + "]"})
}

func moduleOf(finding *report.Finding) string { return cmp.Or(finding.Module, string(finding.Kind)) }

func (p *printer) findings(r *report.Report) {
	findings := r.Findings
	if p.View != FindingsOnly {
		// The manifest section has just said these.
		findings = slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool {
			return f.Level == report.Info && strings.HasPrefix(f.Rule, "dependency-")
		})
	}
	var shown []entry
	for _, g := range groups(findings) {
		p.line()
		p.say(bold|levelStyle(g.level), g.title(r))
		listed := g.findings
		unread, others := splitUnread(g.findings)
		failing := slices.ContainsFunc(others, func(f *report.Finding) bool { return f.Failing })
		isLong := g.harmless() && len(others) > longList
		if !p.All && !failing && len(others) > 0 && (g.unused || isLong) {
			p.countByModule(others)
			listed = unread
		}
		module := ""
		for _, e := range entries(listed, p.All) {
			if moduleOf(e.findings[0]) != module {
				module = moduleOf(e.findings[0])
				p.say(cyan, "  "+module)
			}
			p.entry(e)
			shown = append(shown, e)
		}
	}
	p.footnotes(shown)
}

// footnotes explains once what the entries only name.
func (p *printer) footnotes(shown []entry) {
	if caveats := caveatsOf(shown); len(caveats) > 0 {
		p.heading("Caveats")
		for _, caveat := range caveats {
			p.line(span{plain, "  " + caveat.ID + ": "}, span{faint, caveat.Why})
		}
	}
	if slices.ContainsFunc(shown, func(e entry) bool { return len(e.findings) > 1 }) {
		p.line()
		p.say(faint, "Findings of one cause share an entry; --all lists each.")
	}
}

func (p *printer) countByModule(findings []*report.Finding) {
	counts := map[string]int{}
	var modules []string
	for _, finding := range findings {
		if counts[moduleOf(finding)]++; counts[moduleOf(finding)] == 1 {
			modules = append(modules, moduleOf(finding))
		}
	}
	slices.SortStableFunc(modules, func(a, b string) int { return counts[b] - counts[a] })
	var rows [][]span
	for _, module := range modules[:min(len(modules), longList/2)] {
		rows = append(rows, []span{{plain, number(counts[module])}, {cyan, "in " + module}})
	}
	p.table(rows, 0)
	if more := len(modules) - len(rows); more > 0 {
		p.say(faint, "  and more in "+count(more, "other module")+"; --all lists them")
	} else {
		p.say(faint, "  --all lists them")
	}
}

func (p *printer) entry(e entry) {
	first := e.findings[0]
	tally := ""
	if e.tally() != "" {
		tally = " (" + e.tally() + ")"
	}
	p.line(span{plain, "    "}, span{bold, subject(first)}, span{plain, first.Message}, span{bold, tally},
		span{faint, "  " + strings.TrimSpace("["+ruleAndCaveats(first)+"] "+location(first))})
	for i, f := range e.examples {
		if i > 0 {
			p.line(span{plain, "      "}, span{bold, subject(f)}, span{plain, messageAfter(first, f)}, span{faint, labelled("  ", location(f))})
		}
		old, current := declarations(f, p.All)
		if old != "" {
			p.say(red, "      - "+old)
		}
		if current != "" {
			p.say(green, "      + "+current)
		}
	}
	lead := "      also "
	for _, line := range e.others {
		p.line(span{faint, lead}, span{plain, line})
		lead = strings.Repeat(" ", len(lead))
	}
	if len(first.Chain) > 0 {
		p.line(span{yellow, "      loaded by "}, span{plain, p.clip(chain(first))})
	}
	for _, line := range usedAt(first, p.All) {
		p.say(yellow, "      "+line)
	}
	if first.Accepted {
		p.say(faint, strings.TrimSuffix("      accepted: "+first.Reason, ": "))
	}
}

// chain writes the imports that lead to a finding.
func chain(f *report.Finding) string {
	var steps []string
	for _, step := range f.Chain {
		steps = append(steps, step.File+":"+strconv.Itoa(step.Line))
	}
	return strings.Join(append(steps, f.File), " → ")
}

func (p *printer) clip(text string) string { return p.clipTo(text, longText) }

func wayOut(verdict *report.Verdict) string {
	if verdict.NeedsFix {
		return "To pass, fix the package, or take a release that loads. If a finding does no harm, add to .pkgdiff.toml:"
	}
	if verdict.PassingVersion != "" {
		return fmt.Sprintf("To pass, release this as %s, or add to .pkgdiff.toml:", verdict.PassingVersion)
	}
	return "To pass once you have read them, add to .pkgdiff.toml:"
}

func (p *printer) waysOut(r *report.Report) {
	if r.Verdict == nil || r.Verdict.Accept == "" {
		return
	}
	p.heading(wayOut(r.Verdict))
	p.line()
	for line := range strings.Lines(r.Verdict.Accept) {
		p.say(plain, strings.TrimSuffix(line, "\n"))
	}
}
