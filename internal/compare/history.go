package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/registry"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
)

// Historian compares each release in a range with the one before it.
type Historian struct {
	Loader  *source.Loader
	Options Options
	// Symbol, if set, keeps only the releases that changed it.
	Symbol      string
	Prereleases bool
	Progress    func(done, total int)
}

// History opens each release once. One that cannot be opened is a row with its error, and the next is compared across it.
func (h *Historian) History(ctx context.Context, from, to source.Ref) (*report.History, error) {
	releases, err := h.between(ctx, from, to)
	if err != nil {
		return nil, err
	}
	history := &report.History{Schema: report.Schema, Ecosystem: from.Ecosystem.Name, Name: releases[0].Name, Releases: []report.Step{}, Compared: len(releases) - 1}
	from.Spec, from.Previous = releases[0].Version, false
	first, err := h.Loader.Open(ctx, from)
	if err != nil {
		return nil, err
	}
	previous := first[0]
	defer func() { previous.Close() }()
	for i, release := range releases[1:] {
		h.Progress(i, history.Compared)
		step := report.Step{Version: release.Version, Previous: previous.Side.Version, Published: release.Published, Findings: []report.Finding{}}
		from.Spec = release.Version
		var r *report.Report
		current, err := h.Loader.OpenBeside(ctx, from, previous)
		if err == nil {
			r, err = Pair(ctx, previous, current, h.Options)
			previous.Close()
			previous = current
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			step.Error = err.Error()
		case !h.fill(&step, r):
			continue
		}
		history.Releases = append(history.Releases, step)
	}
	return history, nil
}

func (h *Historian) between(ctx context.Context, from, to source.Ref) ([]*registry.Release, error) {
	pkg, err := h.Loader.Package(ctx, from)
	if err != nil {
		return nil, err
	}
	var ends [2]int
	for i, ref := range []source.Ref{from, to} {
		release, err := h.Loader.Resolve(ctx, ref)
		if err != nil {
			return nil, err
		}
		ends[i] = slices.Index(pkg.Releases, release)
	}
	if from.Previous {
		return h.recent(from, pkg.Releases[:ends[1]+1]), nil
	}
	first, last := pkg.Releases[ends[0]], pkg.Releases[ends[1]]
	if ends[0] >= ends[1] {
		return nil, fmt.Errorf("%s does not come before %s; give the older version first", first.Version, last.Version)
	}
	isPre := func(release *registry.Release) bool {
		v, _ := from.Ecosystem.Scheme.Parse(release.Version)
		return v.Prerelease
	}
	return slices.DeleteFunc(slices.Clone(pkg.Releases[ends[0]:ends[1]+1]), func(release *registry.Release) bool {
		return isPre(release) && !h.Prereleases && release != first && release != last && (!isPre(first) || !isPre(last))
	}), nil
}

// recent keeps the end of a list of releases, for a history with no start.
func (h *Historian) recent(ref source.Ref, releases []*registry.Release) []*registry.Release {
	const steps = 10
	last := releases[len(releases)-1]
	releases = slices.DeleteFunc(slices.Clone(releases), func(release *registry.Release) bool {
		v, valid := ref.Ecosystem.Scheme.Parse(release.Version)
		return release != last && (!valid || v.Prerelease && !h.Prereleases)
	})
	return releases[max(len(releases)-steps-1, 0):]
}

// fill reports whether the step passes the filters. One that could not be read in full always does.
func (h *Historian) fill(step *report.Step, r *report.Report) bool {
	filtered, unread := h.Symbol != "" || len(h.Options.Filter.Include) > 0, false
	var kept []report.Finding
	for _, finding := range r.Findings {
		switch {
		case rule.Blinds(finding.Rule) && (h.Symbol != "" || finding.Rule == rule.Unreadable.ID):
			unread, step.Findings = true, append(step.Findings, finding)
		case finding.Rule == rule.NoSurface.ID:
		case !filtered || (h.Symbol == "" || concerns(finding.Symbol, h.Symbol)) && h.Options.Filter.Selects(finding.File):
			kept = append(kept, finding)
		}
	}
	if step.Summary, step.Counts = r.Summary, report.Count(slices.Concat(kept, step.Findings)); h.Symbol != "" {
		step.Findings = append(step.Findings, kept...)
	}
	return !filtered || unread || h.Symbol != "" && len(kept) > 0 || h.Symbol == "" && r.Summary.Files > 0
}

// concerns matches whole names anywhere in a path, and also a change to what holds the wanted name.
func concerns(symbol, wanted string) bool {
	dots := strings.NewReplacer("/", ".", ":", ".")
	symbol, wanted = "."+dots.Replace(symbol)+".", "."+dots.Replace(wanted)+"."
	for i := 1; i < len(wanted); i++ {
		if wanted[i] == '.' && strings.HasSuffix(symbol, wanted[:i+1]) {
			return true
		}
	}
	return strings.Contains(symbol, wanted)
}
