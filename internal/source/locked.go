package source

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"pkgdiff/internal/digest"
	"pkgdiff/internal/registry"
)

// lockedFiles leaves out the files whose name or digest shows that a lockfile does not allow them.
func lockedFiles(ref Ref, release *registry.Release) ([]registry.File, error) {
	files := slices.DeleteFunc(slices.Clone(release.Files), func(file registry.File) bool {
		isNamed := slices.ContainsFunc(ref.Artifacts, func(name string) bool { return strings.EqualFold(name, file.Name) })
		return len(ref.Artifacts) > 0 && !isNamed && !slices.ContainsFunc(ref.Digests, file.Digest.Equal)
	})
	if len(files) == 0 && len(release.Files) > 0 {
		return nil, fmt.Errorf("the index has none of the files that the lockfile lists for %s %s: it has %s, and not %s; use the index that it was locked against, or lock again",
			release.Name, release.Version, release.Files[0].Name, ref.Artifacts[0])
	}
	if len(ref.Digests) == 0 || len(files) == 1 {
		return files, nil
	}
	files = slices.DeleteFunc(files, func(file registry.File) bool {
		alike := func(d digest.Digest) bool { return d.Algorithm() == file.Digest.Algorithm() }
		return slices.ContainsFunc(ref.Digests, alike) && !slices.ContainsFunc(ref.Digests, file.Digest.Equal)
	})
	if len(files) == 0 {
		return nil, lockMismatch(release.Name + " " + release.Version)
	}
	return files, nil
}

func lockMismatch(what string) error {
	return fmt.Errorf("the registry's %s does not match the lockfile's hash; find out which of the two changed", what)
}

// matchLock hashes the content again for a lockfile that uses another algorithm than the registry.
func matchLock(ref Ref, file registry.File, content *os.File, sum digest.Digest) (err error) {
	for _, allowed := range ref.Digests {
		if allowed.Algorithm() != sum.Algorithm() {
			if sum, err = allowed.Of(whole(content)); err != nil {
				return err
			}
		}
		if allowed.Equal(sum) {
			return nil
		}
	}
	if len(ref.Digests) > 0 {
		return lockMismatch(file.Name)
	}
	return nil
}
