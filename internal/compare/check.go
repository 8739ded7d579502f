package compare

import (
	"context"
	"errors"
	"fmt"
	"path"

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

// Artifact compares a local artifact with its baseline.
func (c *Checker) Artifact(ctx context.Context, path string) (*report.Report, error) {
	artifacts, err := c.Loader.Open(ctx, source.Ref{Path: path})
	if err != nil {
		return nil, err
	}
	current := artifacts[0]
	c.opened = append(c.opened, current)
	var ref source.Ref
	if c.Against != "" {
		if ref, err = source.Against(c.Against, current); err == nil {
			err = c.Loader.Pin(&ref)
		}
		ref.Registry = c.Registry
	} else {
		ref, err = c.Loader.Baseline(ctx, current, c.Registry)
	}
	if errors.Is(err, source.ErrNoBaseline) {
		r := report.New(current.Ecosystem.Name)
		r.New, r.Findings = &current.Side, []report.Finding{rule.FirstRelease.At(current.Manifest.Path, 1, current.Side.Name, err.Error())}
		return r, nil
	} else if err != nil {
		return nil, err
	}
	old, err := c.Loader.OpenBeside(ctx, ref, current)
	if err != nil {
		return nil, err
	}
	c.opened = append(c.opened, old)
	return Pair(ctx, old, current, c.Options)
}

// Each compares several local artifacts with their baselines.
func (c *Checker) Each(ctx context.Context, paths []string) (*report.Batch, error) {
	batch := &report.Batch{Schema: report.Schema, Notes: []string{}}
	for _, path := range paths {
		r, err := c.Artifact(ctx, path)
		if err != nil {
			return nil, err
		}
		batch.Packages = append(batch.Packages, r)
	}
	return batch, nil
}
