package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// abandonedAfter is how long a partial file may go unwritten before its process is taken for dead.
const abandonedAfter = 10 * time.Minute

// Entry is one file in the cache.
type Entry struct {
	// Kind is "artifact", "metadata" or "partial".
	Kind string `json:"kind"`
	Label
	Size int64     `json:"size"`
	Used time.Time `json:"used"`
	path string
}

// List returns the entries, the most recently used first.
func (c *Cache) List() ([]Entry, error) {
	entries, err := c.scan()
	for i := range entries {
		if entries[i].Kind == "artifact" {
			entries[i].Label, _ = readLabel(entries[i].path)
		}
	}
	return entries, err
}

func (c *Cache) scan() ([]Entry, error) {
	entries := []Entry{}
	for folder, kind := range map[string]string{artifacts: "artifact", metadata: "metadata"} {
		files, err := os.ReadDir(c.path(folder, ""))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, file := range files {
			info, err := file.Info()
			if err != nil || strings.HasSuffix(file.Name(), labelSuffix) {
				continue
			}
			entry := Entry{Kind: kind, Size: info.Size(), Used: info.ModTime().UTC(), path: c.path(folder, file.Name())}
			if strings.HasPrefix(file.Name(), partialPrefix) {
				entry.Kind = "partial"
			}
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return b.Used.Compare(a.Used) })
	return entries, nil
}

// Prune removes abandoned downloads, and the least recently used entries beyond the limit.
func (c *Cache) Prune(now time.Time) (freed int64, err error) {
	entries, err := c.scan()
	var total int64
	for _, entry := range entries {
		stale := now.Sub(entry.Used) > abandonedAfter
		if entry.Kind != "partial" {
			total += entry.Size
			stale = total > c.Limit
		}
		if stale {
			freed += entry.Size
			err = errors.Join(err, remove(entry.path))
		}
	}
	return freed, err
}

// Clean removes every entry. It leaves alone whatever else is in the folder.
func (c *Cache) Clean() (freed int64, err error) {
	entries, err := c.scan()
	if err != nil || c.Dir == "" {
		return 0, err
	}
	for _, entry := range entries {
		freed += entry.Size
	}
	err = errors.Join(os.RemoveAll(c.path(artifacts, "")), os.RemoveAll(c.path(metadata, "")))
	_ = os.Remove(filepath.Join(c.Dir, format))
	return freed, err
}

func remove(path string) error {
	_ = os.Remove(path + labelSuffix)
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
