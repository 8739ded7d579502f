package upgrade

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/report"
)

// Changes is what differs between the old lockfiles and the new.
type Changes struct {
	Moves []Move
	// Unread lists what may pin packages, has changed, and cannot be read.
	Unread []report.Unread
	Notes  []string
}

// Between compares two lockfiles on disk.
func Between(oldPath, newPath string) (*Changes, error) {
	disk := lockfile.Tree{Read: os.ReadFile, Find: findOnDisk}
	before, errOld := disk.Lock(filepath.ToSlash(oldPath))
	after, errNew := disk.Lock(filepath.ToSlash(newPath))
	if err := cmp.Or(errOld, errNew); err != nil {
		return nil, err
	}
	changes := &Changes{}
	moves, err := changes.compare(before, after, newPath)
	if changes.Moves = moves; !hasWorkspaces(before, after) {
		for i := range moves {
			moves[i].Workspaces = nil
		}
	}
	return changes, err
}

func findOnDisk(folder, name string) (found []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(inner string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() && (entry.Name() == ".git" || isInstalled(inner+"/")):
			return fs.SkipDir
		case entry.Name() == name:
			found = append(found, path.Dir(inner))
		}
		return nil
	})
	return found
}

func hasWorkspaces(locks ...*lockfile.Lock) bool {
	return slices.ContainsFunc(locks, func(lock *lockfile.Lock) bool {
		return slices.ContainsFunc(lock.Workspaces, func(w lockfile.Workspace) bool { return w.Folder != "." })
	})
}

// compare gives the moves between two locks, and keeps what it has to say of their remote includes.
func (c *Changes) compare(before, after *lockfile.Lock, name string) ([]Move, error) {
	if before.Ecosystem != "" && after.Ecosystem != "" && before.Ecosystem != after.Ecosystem {
		return nil, fmt.Errorf("one lockfile is for %s and the other for %s; give two of one project", before.Ecosystem, after.Ecosystem)
	}
	known := map[string]bool{}
	for _, address := range before.Remote {
		known[address] = true
	}
	for _, address := range after.Remote {
		if known[address] {
			c.Notes = append(c.Notes, name+" includes "+address+", as it did before; an address is never followed")
			continue
		}
		reason := "it now includes " + address + ", and an address is never followed; commit a copy, and include that"
		c.Unread = append(c.Unread, report.Unread{File: name, Reason: reason, Ecosystem: after.Ecosystem})
	}
	return Moves(ecosystem.Published(cmp.Or(before.Ecosystem, after.Ecosystem)), before, after)
}

// SinceBase compares the working tree with the commit at which it left a git ref, in the given lockfiles or else in all that changed.
func SinceBase(ctx context.Context, ref string, paths []string) (*Changes, error) {
	r, err := openRepository(ctx, ref)
	if err != nil {
		return nil, err
	}
	defer r.close()
	changes := &Changes{}
	var files []*file
	if len(paths) > 0 {
		files, err = r.named(paths)
	} else {
		files, changes.Unread, err = r.changedLockfiles()
	}
	if err != nil {
		return nil, err
	}
	projects, err := r.projects(withoutIncluded(files))
	if err != nil {
		return nil, err
	}
	if err := changes.addProjects(r, projects); err != nil {
		return nil, err
	}
	switch {
	case r.unrelated && len(changes.Moves)+len(changes.Unread) > 0:
		return nil, fmt.Errorf("this shallow clone does not reach the commit at which the branch left %s, so changes to %[1]s would count as the branch's; "+
			"run git fetch --unshallow, or give actions/checkout fetch-depth: 0", ref)
	case len(files)+len(changes.Unread) == 0:
		changes.Notes = append(changes.Notes, "no lockfile differs from "+ref)
	}
	return changes, nil
}

func (c *Changes) addProjects(r *repository, projects []*project) error {
	folders, monorepo := map[string]bool{}, false
	for _, p := range projects {
		before, after, root := p.lock(0), p.lock(1), cmp.Or(p.roots[1], p.roots[0])
		olds, news := p.paths(0, r.fromHere), p.paths(1, r.fromHere)
		moves, err := c.compare(before, after, cmp.Or(news, olds))
		if err != nil {
			return err
		}
		if olds != "" && news != "" && olds != news {
			c.Notes = append(c.Notes, "comparing "+olds+" at the base with "+news)
		}
		// A lockfile that stays beside a new one still has its packages.
		if len(p.files[0]) > 0 && !slices.ContainsFunc(p.files[0], func(f *file) bool { return r.changed[f.path] || slices.Contains(p.files[1], f) }) {
			moves = slices.DeleteFunc(moves, func(m Move) bool { return m.New == nil })
		}
		for _, move := range moves {
			for i, folder := range move.Workspaces {
				move.Workspaces[i] = path.Join(root, folder)
			}
			if move.root = root; move.Workspaces == nil && !hasWorkspaces(before, after) {
				move.Workspaces = []string{root}
			}
			c.Moves, folders[root] = append(c.Moves, move), true
		}
		monorepo = monorepo || hasWorkspaces(before, after)
	}
	c.Moves = joinAcrossFiles(withoutRepeats(c.Moves))
	if !monorepo && len(folders) < 2 {
		for i := range c.Moves {
			c.Moves[i].Workspaces = nil
		}
	}
	return nil
}

// withoutRepeats lists once the move of a pin that several files include.
func withoutRepeats(moves []Move) (kept []Move) {
	places := map[string]int{}
	for _, move := range moves {
		pin := cmp.Or(move.New, move.Old)
		key := fmt.Sprintln(pin.File, pin.Line, pin.Name, pin.Version, move.New == nil)
		if move.Old != nil {
			key += move.Old.Version + " " + move.Warning
		}
		if at, repeated := places[key]; repeated {
			kept[at].Workspaces = sortedSet(append(kept[at].Workspaces, move.Workspaces...))
		} else {
			places[key], kept = len(kept), append(kept, move)
		}
	}
	return kept
}

// joinAcrossFiles makes one move of a pin that leaves one of a project's requirements files for another.
func joinAcrossFiles(moves []Move) (joined []Move) {
	key := func(m Move, pin *lockfile.Pin) string {
		return strings.Join([]string{m.root, pin.Format, pin.Name}, "\x00")
	}
	left, arrived := map[string]Move{}, map[string]bool{}
	for _, move := range moves {
		if move.New == nil && move.Old.Format == lockfile.Requirements {
			left[key(move, move.Old)] = move
		} else if move.Old == nil {
			arrived[key(move, move.New)] = true
		}
	}
	for _, move := range moves {
		k := key(move, cmp.Or(move.New, move.Old))
		from, hasLeft := left[k]
		switch {
		case hasLeft && move.Old == nil:
			move.Old, move.Locks[0] = from.Old, from.Locks[0]
			if move.Warning = cmp.Or(warning(move, nil), move.Warning); !move.changesSomething() {
				continue
			}
		case hasLeft && arrived[k] && move.Old == from.Old && move.New == nil:
			continue
		}
		joined = append(joined, move)
	}
	return joined
}
