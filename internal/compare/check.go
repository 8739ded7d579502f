package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
)

// Checker makes the reports that a gate judges. It keeps their artifacts open until it is closed.
type Checker struct {
	Loader  *source.Loader
	Options Options
	// Against replaces the baseline, and Registry where it is looked for.
	Against, Registry string
	// OldVersion and NewVersion, if set, replace those of local artifacts.
	OldVersion, NewVersion string
	WorkDir                string

	opened []*source.Artifact
}

// Close frees the artifacts.
func (c *Checker) Close() { source.Close(c.opened...) }

// Pair takes over two artifacts. Two bare paths may come from a glob such as dist/*, so they must be releases of one package.
func (c *Checker) Pair(ctx context.Context, old, current *source.Artifact, barePaths bool) (*report.Report, error) {
	c.opened = append(c.opened, old, current)
	const advice = "; to check each against its own published baseline, use --each"
	normal, a, b := current.Ecosystem.NormalName, old.Side, current.Side
	switch {
	case !barePaths:
	case a.Name != "" && b.Name != "" && normal(a.Name) != normal(b.Name):
		return nil, fmt.Errorf("%s and %s are different packages%s", a.Artifact, b.Artifact, advice)
	case path.Ext(old.Manifest.FileName) != path.Ext(current.Manifest.FileName),
		a.Version == b.Version && old.Manifest.FileName != current.Manifest.FileName:
		return nil, fmt.Errorf("%s and %s are different kinds of file, and not an old and a new release%s", a.Artifact, b.Artifact, advice)
	}
	return Pair(ctx, old, current, c.Options)
}

// Artifact compares a local artifact or a project's folder with its baseline.
func (c *Checker) Artifact(ctx context.Context, path string) (*report.Report, error) {
	current, err := c.Loader.OpenProject(ctx, path)
	if err != nil {
		return nil, err
	}
	c.opened = append(c.opened, current)
	if members := current.Standing().Members; len(members) > 0 && current.Standing().Private {
		return nil, fmt.Errorf("%s is the private root of a workspace; check its packages with --each", current.Side.Artifact)
	}
	return c.compare(ctx, current, c.baseline)
}

func (c *Checker) compare(ctx context.Context, current *source.Artifact, open func(context.Context, *source.Artifact) (*source.Artifact, error)) (*report.Report, error) {
	// A folder beside it is all that could excuse it from being packed, so that is asked again below.
	if err := cmp.Or(current.CheckBuilt(current), current.SetVersion("--new-version", c.NewVersion)); err != nil {
		return nil, err
	}
	old, err := open(ctx, current)
	if old != nil {
		c.opened = append(c.opened, old)
	}
	if errors.Is(err, source.ErrNoBaseline) {
		r := report.New(current.Ecosystem.Name)
		r.New, r.Findings = &current.Side, []report.Finding{rule.FirstRelease.At(current.Manifest.Path, 1, current.Side.Name, err.Error())}
		return r, nil
	} else if err != nil {
		return nil, err
	}
	if err := cmp.Or(old.CheckBuilt(current), current.CheckBuilt(old), old.SetVersion("--old-version", c.OldVersion)); err != nil {
		return nil, err
	}
	current.TakeVersionFromHead(ctx, old.Side.Version)
	unstated := assumeUnstated(old, current)
	r, err := Pair(ctx, old, current, c.Options)
	if err != nil {
		return nil, err
	}
	if len(unstated) > 0 {
		r.Notes = append(r.Notes, "only a build gives its "+strings.Join(unstated, ", ")+"; check the built file to compare those")
	}
	if strings.HasPrefix(c.Against, source.GitPrefix) {
		noteUntracked(r, old, current)
	}
	if old.Project.Publishes == nil {
		dropLocalRanges(r, current)
	}
	return r, nil
}

// noteUntracked names the published code that a commit cannot have, and whose changes therefore do not show.
func noteUntracked(r *report.Report, old, current *source.Artifact) {
	lacking := slices.DeleteFunc(slices.Clone(current.Project.Untracked), func(name string) bool { return old.Tree.Find(name) != nil })
	if len(lacking) == 0 {
		return
	}
	which := lacking[0]
	if len(lacking) > 1 {
		which += fmt.Sprintf(" and %d more", len(lacking)-1)
	}
	r.Notes = append(r.Notes, "git ignores "+which+", so a break there cannot show; leave out --against to compare with the published release")
}

// assumeUnstated takes the fields that either project leaves to its build to be unchanged, and lists them.
func assumeUnstated(old, current *source.Artifact) []string {
	old.Manifest.Assume(current.Manifest, slices.DeleteFunc(slices.Clone(old.Project.Unstated), func(field string) bool {
		return slices.Contains(current.Project.Unstated, field)
	}))
	current.Manifest.Assume(old.Manifest, current.Project.Unstated)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Project.Unstated, current.Project.Unstated))))
}

// baseline opens what the user named, or else the published release.
func (c *Checker) baseline(ctx context.Context, current *source.Artifact) (*source.Artifact, error) {
	if ref, isCommitted := strings.CutPrefix(c.Against, source.GitPrefix); isCommitted {
		return c.Loader.OpenCommitted(ctx, ref, current)
	}
	old, err := c.uncommitted(ctx, current)
	if err != nil && c.Against != "" {
		err = source.Respell(ctx, err, c.Against, current)
	}
	return old, err
}

func (c *Checker) uncommitted(ctx context.Context, current *source.Artifact) (*source.Artifact, error) {
	address := c.Registry
	if address == "" && c.Loader.Setup.Override == "" {
		address = c.Loader.OwnRegistry(c.WorkDir, current)
	}
	var ref source.Ref
	var err error
	if c.Against == "" {
		ref, err = c.Loader.Baseline(ctx, current, address)
	} else if ref, err = source.Against(c.Against, current); err == nil {
		err = c.Loader.Pin(&ref)
	}
	if err != nil {
		return nil, err
	}
	if ref.Registry = address; ref.Path != "" {
		return c.Loader.OpenProjectBeside(ctx, ref.Path, current)
	}
	return c.Loader.OpenBeside(ctx, ref, current)
}

// dropLocalRanges leaves out the changes to dependencies whose published range is not known yet.
func dropLocalRanges(r *report.Report, current *source.Artifact) {
	var names []string
	r.Manifest = slices.DeleteFunc(r.Manifest, func(change report.ManifestChange) bool {
		isLocal := slices.ContainsFunc(current.Project.LocalRanges, func(start string) bool { return strings.HasPrefix(change.New, start) })
		if isLocal = isLocal && change.Old != ""; isLocal && !slices.Contains(names, change.Key) {
			names = append(names, change.Key)
		}
		return isLocal
	})
	r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool {
		return slices.ContainsFunc(current.Project.LocalRanges, func(start string) bool { return strings.HasPrefix(f.New, start) }) &&
			(f.Rule == rule.URLDependency.ID || f.Kind == report.KindManifest && slices.Contains(names, f.Symbol))
	})
	if len(names) > 0 {
		r.Notes = append(r.Notes, "publishing replaces the ranges of "+strings.Join(names, ", ")+"; check the packed file to compare those")
	}
	r.Bump.Require(r.Findings)
}
