package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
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
	p.line(span{bold | s, outcome(ok, verdict)}, span{bold, ": " + verdict.Reason}, span{faint, " [--fail-on " + verdict.FailOn + "]"})
}

// group is the findings under one heading.
type group struct {
	level    report.Level
	unused   bool
	findings []*report.Finding
}

func (g group) title(r *report.Report) string {
	text := strings.ToUpper(string(g.level[:1])) + string(g.level[1:])
	if g.unused {
		text += ", not reached from " + r.UsedBy
	}
	return text + " (" + number(len(g.findings)) + ")"
}

func (g group) harmless() bool { return g.unused || g.level.Rank() < report.Risky.Rank() }

// groups follows the findings' sorted order.
func groups(findings []report.Finding) []group {
	var all []group
	for i := range findings {
		finding := &findings[i]
		if last := len(all) - 1; last < 0 || all[last].level != finding.Level || all[last].unused != finding.Unused() {
			all = append(all, group{level: finding.Level, unused: finding.Unused()})
		}
		all[len(all)-1].findings = append(all[len(all)-1].findings, finding)
	}
	return all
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
	for _, g := range groups(findings) {
		p.line()
		p.say(bold|levelStyle(g.level), g.title(r))
		failing := slices.ContainsFunc(g.findings, func(f *report.Finding) bool { return f.Failing })
		if !p.All && !failing && (g.unused || g.harmless() && len(g.findings) > longList) {
			p.countByModule(g.findings)
			continue
		}
		module := ""
		for _, finding := range g.findings {
			if moduleOf(finding) != module {
				module = moduleOf(finding)
				p.say(cyan, "  "+module)
			}
			p.finding(finding)
		}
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

func (p *printer) finding(f *report.Finding) {
	subject := ""
	if f.Symbol != "" {
		subject = f.Symbol + ": "
	}
	p.line(span{plain, "    "}, span{bold, subject}, span{plain, f.Message}, span{faint, "  " + strings.TrimSpace("["+f.Rule+"] "+location(f))})
	old, current := f.Old, f.New
	if !p.All {
		old, current = safetext.ClipPair(old, current, longText)
	}
	if old != "" && f.Old != f.New {
		p.say(red, "      - "+old)
	}
	if current != "" && f.Old != f.New {
		p.say(green, "      + "+current)
	}
	if len(f.Chain) > 0 {
		p.line(span{yellow, "      loaded by "}, span{plain, p.clip(chain(f))})
	}
	for _, id := range f.Caveats {
		p.say(faint, "      "+id+": "+rule.FindCaveat(id).Why)
	}
	for i, use := range f.Uses {
		if i == maxUses && !p.All {
			p.say(faint, "      and "+count(len(f.Uses)-i, "more line"))
			break
		}
		p.line(span{yellow, "      used at "}, span{plain, use.File + ":" + strconv.Itoa(use.Line)})
	}
	if f.Accepted {
		p.say(faint, strings.TrimSuffix("      accepted: "+f.Reason, ": "))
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

func (p *printer) clip(text string) string {
	if p.All {
		return text
	}
	return safetext.Clip(text, longText)
}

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
