package compare

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
)

// Each compares several local packages with their baselines. A workspace's root stands for its members.
func (c *Checker) Each(ctx context.Context, paths []string) (*report.Batch, error) {
	found, err := c.openEach(ctx, paths)
	if err != nil {
		return nil, err
	}
	batch := &report.Batch{Schema: report.Schema, Notes: append([]string{}, found.notes...)}
	if len(found.public) == 0 {
		reasons := append([]string{"these are private: " + listed(slices.Concat(found.roots, found.private))}, found.notes...)
		return nil, fmt.Errorf("there is nothing to check, since %s; name the packages' folders, or check a private one without --each", strings.Join(reasons, ", and "))
	}
	if len(found.private) > 0 {
		batch.Notes = append(batch.Notes, "private, and so not checked: "+listed(found.private))
	}
	open, departed := c.baseline, []string(nil)
	ref, isCommitted := strings.CutPrefix(c.Against, source.GitPrefix)
	if len(source.Paths([]string{c.Against}, false)) > 0 && !isCommitted {
		olds, err := c.openEach(ctx, []string{c.Against})
		if err != nil {
			return nil, source.Respell(ctx, err, c.Against, found.public[0])
		}
		open = func(_ context.Context, current *source.Artifact) (*source.Artifact, error) {
			return c.namesake(olds.public, current)
		}
		for _, old := range olds.public {
			if _, err := c.namesake(found.public, old); errors.Is(err, source.ErrNoBaseline) {
				departed = append(departed, old.Side.Name)
			}
		}
	}
	for _, current := range found.public {
		r, err := c.compare(ctx, current, open)
		if err != nil {
			return nil, err
		}
		batch.Packages = append(batch.Packages, r)
	}
	if isCommitted {
		if departed, err = source.Departed(ctx, ref, paths, found.public); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Compact(departed) {
		batch.Notes = append(batch.Notes, fmt.Sprintf("%s is in %s, and not among the packages that were checked", name, c.Against))
	}
	return batch, nil
}

// packages are what some paths stand for. Roots are those that only hold a workspace.
type packages struct {
	public, private, roots []*source.Artifact
	notes                  []string
}

func (c *Checker) openEach(ctx context.Context, paths []string) (*packages, error) {
	var seen []os.FileInfo
	found := &packages{}
	for _, given := range paths {
		members, notes := source.Members(given)
		found.notes = append(found.notes, notes...)
		for _, member := range members {
			info, _ := os.Stat(member)
			if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			a, err := c.Loader.OpenProject(ctx, member)
			if err != nil {
				return nil, err
			}
			c.opened, seen = append(c.opened, a), append(seen, info)
			switch isRoot := member == given && len(members) > 1; {
			case isRoot && (a.Side.Name == "" || a.Standing().Private):
				found.roots = append(found.roots, a)
			case a.Standing().Private:
				found.private = append(found.private, a)
			default:
				found.public = append(found.public, a)
			}
		}
	}
	return found, nil
}

func listed(all []*source.Artifact) string {
	names := make([]string, len(all))
	for i, a := range all {
		names[i] = strings.TrimSpace(a.Side.Name + " (" + a.Side.Artifact + ")")
	}
	return strings.Join(names, ", ")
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
