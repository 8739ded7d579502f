package upgrade

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/lockfile"
)

// project is the lockfiles that one project had, and those that it has.
type project struct {
	files [2][]*file
	// roots are its old and its new folder.
	roots [2]string
}

// lock joins one side's lockfiles.
func (p *project) lock(side int) *lockfile.Lock {
	joined := &lockfile.Lock{}
	for _, f := range p.files[side] {
		inner, _ := below(p.roots[side], f.folder())
		joined.Include(f.locks[side], inner)
	}
	return joined
}

func (p *project) paths(side int, shown func(string) string) string {
	var names []string
	for _, f := range p.files[side] {
		names = append(names, shown(f.path))
	}
	return strings.Join(names, ", ")
}

func (f *file) ecosystem() string { return cmp.Or(f.locks[1], f.locks[0]).Ecosystem }

// isPartial reports whether a lockfile may hold only a part of a project's packages, as a requirements file does.
func (f *file) isPartial() bool {
	pins := cmp.Or(f.locks[1], f.locks[0]).Pins
	return len(pins) == 0 || pins[0].Format == lockfile.Requirements
}

// covers reports whether a lockfile has a folder for its own, or for one of its workspaces.
func (f *file) covers(side int, folder string) bool {
	inner, isBelow := below(f.folder(), folder)
	isThere := func(w lockfile.Workspace) bool { return w.Folder == inner }
	return isBelow && (inner == "." || slices.ContainsFunc(f.locks[side].Workspaces, isThere))
}

// projects pairs lockfiles. One that is on a single side looks for its counterpart in its own folder or in a
// workspace root above it, then among the others that are alone, and then among the unchanged ones.
func (r *repository) projects(files []*file) (all []*project, err error) {
	var alone [2][]*file
	owners, steps := map[*file]*project{}, 0
	for _, f := range files {
		if f.locks[0] != nil && f.locks[1] != nil {
			owners[f] = &project{[2][]*file{{f}, {f}}, [2]string{f.folder(), f.folder()}}
			all = append(all, owners[f])
		}
	}
	start := func(host *file, side int) *project {
		if owners[host] == nil {
			owners[host] = &project{roots: [2]string{host.folder(), host.folder()}}
			owners[host].files[side], all = []*file{host}, append(all, owners[host])
		}
		return owners[host]
	}
	for _, f := range files {
		if owners[f] != nil {
			continue
		}
		if steps += len(files); steps > maxSteps {
			return nil, errTooEntangled
		}
		side := slices.IndexFunc(f.locks[:], func(lock *lockfile.Lock) bool { return lock != nil })
		if host := hostOf(f, side, files); host != nil {
			owners[f] = start(host, 1-side)
			owners[f].files[side] = append(owners[f].files[side], f)
		}
	}
	for _, f := range files {
		for side, lock := range f.locks {
			if owners[f] == nil && lock != nil {
				alone[side] = append(alone[side], f)
			}
		}
	}
	for _, pair := range pairAlike(pinNames(alone[0], 0), pinNames(alone[1], 1), &steps) {
		p := &project{}
		for side, at := range pair {
			if at != absent {
				p.files[side], p.roots[side] = []*file{alone[side][at]}, alone[side][at].folder()
			}
		}
		r.addUnchanged(p)
		all = append(all, p)
	}
	if steps > maxSteps {
		return nil, errTooEntangled
	}
	return all, nil
}

// hostOf finds the lockfile that stands, on the other side, for the folder of one that is on a single side.
func hostOf(f *file, side int, files []*file) (host *file) {
	for _, other := range files {
		if other == f || other.locks[1-side] == nil || other.ecosystem() != f.ecosystem() || !other.covers(1-side, f.folder()) {
			continue
		}
		// Requirements files stand side by side, and a lockfile that was there all along does not replace a new one.
		isAlone := other.locks[side] == nil
		if other.isPartial() && (f.isPartial() || !isAlone) || f.isPartial() && !isAlone && side == 1 {
			continue
		}
		if host == nil || isAlone && host.locks[side] != nil {
			host = other
		}
	}
	return host
}

func pinNames(files []*file, side int) (all []map[string]bool) {
	for _, f := range files {
		names := map[string]bool{}
		for _, pin := range f.locks[side].Pins {
			names[f.ecosystem()+" "+pin.Name] = true
		}
		all = append(all, names)
	}
	return all
}

// addUnchanged gives a lockfile with no counterpart the unchanged one beside it, which a change of installer often leaves behind.
func (r *repository) addUnchanged(p *project) {
	side := slices.IndexFunc(p.files[:], func(files []*file) bool { return files == nil })
	if side < 0 || p.files[1-side][0].isPartial() {
		return
	}
	f := p.files[1-side][0]
	for _, base := range slices.Sorted(maps.Keys(r.folders[side])) {
		name := path.Join(f.folder(), base)
		if !r.files[side][name] || r.changed[name] || lockfile.EcosystemOf(name) != f.ecosystem() || strings.HasSuffix(name, ".py.lock") {
			continue
		}
		// One that cannot be read is no part of this change, and only a worse guide than none.
		if other, err := r.open(name); err == nil {
			p.files[side], p.roots[side] = append(p.files[side], other), f.folder()
		}
	}
}
