package compare

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
)

// Each compares several local packages with their baselines. A workspace's root stands for its members.
func (c *Checker) Each(ctx context.Context, paths []string) (*report.Batch, error) {
	batch := &report.Batch{Schema: report.Schema, Notes: []string{}}
	all, private, err := c.openEach(ctx, paths)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("there is nothing to check, since these are private: %s; check one by itself, without --each", strings.Join(private, ", "))
	}
	if len(private) > 0 {
		batch.Notes = append(batch.Notes, "private, and so not checked: "+strings.Join(private, ", "))
	}
	open := c.baseline
	if len(source.Paths([]string{c.Against}, false)) > 0 && !strings.HasPrefix(c.Against, source.GitPrefix) {
		olds, _, err := c.openEach(ctx, []string{c.Against})
		if err != nil {
			return nil, err
		}
		open = func(_ context.Context, current *source.Artifact) (*source.Artifact, error) {
			return c.namesake(olds, current)
		}
		for _, old := range olds {
			if _, err := c.namesake(all, old); err != nil {
				batch.Notes = append(batch.Notes, fmt.Sprintf("%s is in %s, and not among the packages that were checked", old.Side.Name, c.Against))
			}
		}
	}
	for _, current := range all {
		r, err := c.compare(ctx, current, open)
		if err != nil {
			return nil, err
		}
		batch.Packages = append(batch.Packages, r)
	}
	return batch, nil
}

func (c *Checker) openEach(ctx context.Context, paths []string) (all []*source.Artifact, private []string, err error) {
	var seen []os.FileInfo
	for _, given := range paths {
		members := source.Members(given)
		for _, member := range members {
			info, _ := os.Stat(member)
			if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			a, err := c.Loader.OpenProject(ctx, member)
			if err != nil {
				return nil, nil, err
			}
			c.opened, seen = append(c.opened, a), append(seen, info)
			switch isRoot := member == given && len(members) > 1; {
			case isRoot && (a.Side.Name == "" || a.Standing().Private):
			case a.Standing().Private:
				private = append(private, a.Side.Name+" ("+a.Side.Artifact+")")
			default:
				all = append(all, a)
			}
		}
	}
	return all, private, nil
}

// namesake finds the package of one name among others, and prefers the same kind of file.
func (c *Checker) namesake(others []*source.Artifact, a *source.Artifact) (*source.Artifact, error) {
	normal := a.Ecosystem.NormalName
	named := slices.DeleteFunc(slices.Clone(others), func(other *source.Artifact) bool {
		return other.Ecosystem != a.Ecosystem || normal(other.Side.Name) != normal(a.Side.Name)
	})
	if len(named) == 0 {
		return nil, fmt.Errorf("%w: %s has no package %s", source.ErrNoBaseline, c.Against, a.Side.Name)
	}
	// Wheels of one release differ in their platforms, which end their names.
	likeness := func(other *source.Artifact) int {
		x, y, n := other.Manifest.FileName, a.Manifest.FileName, 0
		for n < min(len(x), len(y)) && x[len(x)-1-n] == y[len(y)-1-n] {
			n++
		}
		return n
	}
	found := slices.MaxFunc(named, func(x, y *source.Artifact) int { return likeness(x) - likeness(y) })
	for _, other := range named {
		if other.Side.Version != found.Side.Version {
			return nil, fmt.Errorf("both %s and %s are %s; leave one of them", found.Side.Artifact, other.Side.Artifact, a.Side.Name)
		}
	}
	return found, nil
}
