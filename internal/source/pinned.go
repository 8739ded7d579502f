package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/lockfile"
)

// Locked is the version word for what the project's lockfile pins.
const Locked = "locked"

// Pin replaces the word Locked in references that the user typed.
func (l *Loader) Pin(refs ...*Ref) error {
	for _, ref := range refs {
		if ref.Spec != Locked || ref.Name == "" {
			continue
		}
		pin, err := projectPin(l.Setup.WorkDir, *ref)
		if err != nil {
			return err
		}
		l.Setup.Log("%s:%d locks %s at %s", pin.File, pin.Line, pin.Name, pin.Version)
		ref.Spec, ref.Exact = pin.Version, true
	}
	return nil
}

// nearestLockfiles lists those of the first folder that has any, from the working directory up to the repository's root.
func nearestLockfiles(workDir, ecosystem string) (paths []string) {
	for folder := workDir; ; folder = filepath.Dir(folder) {
		for _, inner := range []string{folder, filepath.Join(folder, "requirements")} {
			entries, _ := os.ReadDir(inner)
			for _, entry := range entries {
				if name := filepath.Join(inner, entry.Name()); !entry.IsDir() && lockfile.EcosystemOf(filepath.ToSlash(name)) == ecosystem {
					paths = append(paths, name)
				}
			}
		}
		if len(paths) > 0 || folder == filepath.Dir(folder) || exists(filepath.Join(folder, ".git")) {
			return paths
		}
	}
}

func projectPin(workDir string, ref Ref) (lockfile.Pin, error) {
	paths := nearestLockfiles(workDir, ref.Ecosystem.Name)
	if len(paths) == 0 {
		return lockfile.Pin{}, fmt.Errorf("%q needs a lockfile for %s, and there is none in %s or above it; run this in your project, or give a version", Locked, ref.Ecosystem.Name, workDir)
	}
	read := func(name string) ([]byte, error) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(workDir, name)
		}
		return os.ReadFile(name)
	}
	var pins []lockfile.Pin
	for i := range paths {
		if short, err := filepath.Rel(workDir, paths[i]); err == nil {
			paths[i] = short
		}
		lock, err := lockfile.Read(filepath.ToSlash(paths[i]), read)
		if err != nil {
			return lockfile.Pin{}, err
		}
		for _, pin := range lock.Pins {
			if ref.Ecosystem.NormalName(pin.Name) == ref.Ecosystem.NormalName(ref.Name) {
				pins = append(pins, pin)
			} else if slices.Contains(pin.Aliases, ref.Name) {
				return pin, fmt.Errorf("%s installs %s under the name %s; ask for %s", pin.File, pin.Name, ref.Name, pin.Name)
			}
		}
	}
	if len(pins) == 0 {
		return lockfile.Pin{}, fmt.Errorf("%s is not pinned in %s; check its name, or give a version", ref.Name, strings.Join(paths, " or "))
	}
	return onePin(pins)
}

// onePin prefers an exact pin to a range, and the project's own dependency to the copies that other packages bring.
func onePin(pins []lockfile.Pin) (lockfile.Pin, error) {
	for _, isWorse := range []func(lockfile.Pin) bool{
		func(pin lockfile.Pin) bool { return pin.Foreign == lockfile.Unpinned },
		func(pin lockfile.Pin) bool { return !pin.Direct },
	} {
		if better := slices.DeleteFunc(slices.Clone(pins), isWorse); len(better) > 0 {
			pins = better
		}
	}
	var places []string
	seen := map[string]bool{}
	for _, pin := range pins {
		if !seen[pin.Version] {
			seen[pin.Version], places = true, append(places, fmt.Sprintf("%s at %s:%d", pin.Version, pin.File, pin.Line))
		}
	}
	switch pin := pins[0]; {
	case len(places) > 1:
		return pin, fmt.Errorf("%s is locked at several versions: %s; give the one that you mean", pin.Name, strings.Join(places, ", "))
	case pin.Foreign != "":
		return pin, fmt.Errorf("%s:%d locks no release of %s from a registry (%s); give a version or a path", pin.File, pin.Line, pin.Name, pin.Foreign)
	}
	return pins[0], nil
}
