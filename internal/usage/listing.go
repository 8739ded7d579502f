package usage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// listings rules out paths by the names in their folders. An import is looked for in many places, and is in few (bench, section "used").
// It is safe for concurrent use.
type listings struct{ folders sync.Map }

// lacks is true only of a path that is certainly not there.
func (l *listings) lacks(path string) bool {
	folder, name := filepath.Dir(path), filepath.Base(path)
	// A file system may take a letter in another case or form, so only plain names are ruled out.
	if folder == path || name == "." || name == ".." || strings.ContainsFunc(name, func(r rune) bool { return r >= '~' }) {
		return false
	}
	known, isListed := l.folders.Load(folder)
	if !isListed {
		if l.lacks(folder) {
			return true
		}
		known, _ = l.folders.LoadOrStore(folder, namesIn(folder))
	}
	names, _ := known.(map[string]bool)
	return names != nil && !names[strings.ToLower(name)]
}

// namesIn is nil for a folder that is there and cannot be listed.
func namesIn(folder string) map[string]bool {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	names := make(map[string]bool, len(entries))
	for _, entry := range entries {
		names[strings.ToLower(entry.Name())] = true
	}
	return names
}
