package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/report"
)

// file is a lockfile of a repository. The side that lacks it has no lock.
type file struct {
	path  string
	locks [2]*lockfile.Lock
	// opened holds the files that reading it asked for, on each side.
	opened [2]map[string]bool
}

func (r *repository) open(name string) (f *file, err error) {
	f = &file{path: name, opened: [2]map[string]bool{{}, {}}}
	for side := range f.locks {
		if !r.files[side][name] {
			continue
		}
		lock, failure := r.tree(side, func(other string) { f.opened[side][other] = true }).Lock(name)
		if failure != nil {
			err = cmp.Or(err, fmt.Errorf("%s%w", []string{"at the base, ", ""}[side], failure))
			continue
		}
		for i := range lock.Pins {
			lock.Pins[i].File = r.fromHere(lock.Pins[i].File)
		}
		f.locks[side] = lock
	}
	return f, err
}

// named opens the lockfiles that the user listed. One that git ignores counts too.
func (r *repository) named(paths []string) (files []*file, err error) {
	for _, name := range paths {
		name = r.fromRoot(name)
		if _, err := r.readWorking(name); err == nil || !r.files[0][name] {
			r.files[1][name] = true
		}
		f, err := r.open(name)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// changedLockfiles opens each lockfile that changed, or that reads a file which did.
func (r *repository) changedLockfiles() (files []*file, unread []report.Unread, err error) {
	opened := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(r.changed)) {
		switch kind := r.kindOf(name); {
		case kind.Readable:
			f, err := r.open(name)
			if err != nil {
				return nil, nil, err
			}
			files, opened[name] = append(files, f), true
		case kind.Unread != "":
			unread = append(unread, report.Unread{File: name, Reason: kind.Unread, Ecosystem: kind.Ecosystem})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.files[1])) {
		if opened[name] || !lockfile.IsLockfile(name) || !lockfile.ReadsOthers(name) && !r.isChanged(name) || r.changed[name] {
			continue
		}
		f, err := r.open(name)
		if !slices.ContainsFunc(slices.Collect(maps.Keys(f.opened[1])), r.isChanged) {
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		files = append(files, f)
	}
	for i := range unread {
		unread[i].File = r.fromHere(unread[i].File)
	}
	return files, unread, nil
}

// kindOf goes by the working tree. A file that is gone, or has lost its pins, goes by the base.
func (r *repository) kindOf(name string) (kind lockfile.Kind) {
	for _, side := range []int{1, 0} {
		if r.files[side][name] && kind == (lockfile.Kind{}) {
			kind = r.tree(side, func(string) {}).KindOf(name)
		}
	}
	if kind.Readable && !lockfile.IsLockfile(name) {
		// A file that is known by its content may have been something else before.
		if _, err := r.open(name); err != nil {
			return lockfile.Kind{Unread: err.Error(), Ecosystem: "pypi"}
		}
	}
	return kind
}

// withoutIncluded leaves out the files whose pins are read as part of another.
func withoutIncluded(files []*file) (kept []*file) {
	files = slices.Clone(files)
	reach := func(f *file) int { return len(f.opened[0]) + len(f.opened[1]) }
	slices.SortStableFunc(files, func(a, b *file) int { return reach(b) - reach(a) })
	covered := [2]map[string]bool{{}, {}}
	for _, f := range files {
		isCovered := func(side int) bool { return f.locks[side] == nil || covered[side][f.path] }
		if isCovered(0) && isCovered(1) {
			continue
		}
		kept = append(kept, f)
		for side := range covered {
			maps.Copy(covered[side], f.opened[side])
		}
	}
	slices.SortFunc(kept, func(a, b *file) int { return cmp.Compare(a.path, b.path) })
	return kept
}

// folder is that of the project which the lockfile belongs to.
func (f *file) folder() string { return projectFolder(f.path) }

// projectFolder looks past the folder in which a project keeps its requirements files.
func projectFolder(name string) string {
	for folder := path.Dir(name); folder != path.Dir(folder); folder = path.Dir(folder) {
		if path.Base(folder) == "requirements" && (path.Ext(name) == ".txt" || folder == path.Dir(name)) {
			return path.Dir(folder)
		}
	}
	return path.Dir(name)
}
