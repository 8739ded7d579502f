package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pkgdiff/internal/report"
)

// abandonedAfter is how long a partial file may go unwritten before its process is taken for dead.
const abandonedAfter = 10 * time.Minute

type stored struct {
	report.CacheEntry
	path string
}

// List returns the entries, the most recently used first.
func (c *Cache) List() ([]report.CacheEntry, error) {
	entries, err := c.scan()
	list := make([]report.CacheEntry, len(entries))
	for i, entry := range entries {
		// Only an artifact has a label.
		label, _ := readLabel(entry.path)
		entry.Name, entry.Registry, entry.Digest = label.Name, label.Registry, label.Digest
		list[i] = entry.CacheEntry
	}
	return list, err
}

func (c *Cache) scan() (entries []stored, err error) {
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
			entry := stored{report.CacheEntry{Kind: kind, Size: info.Size(), Used: info.ModTime().UTC()}, c.path(folder, file.Name())}
			if strings.HasPrefix(file.Name(), partialPrefix) {
				entry.Kind = "partial"
			}
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b stored) int { return b.Used.Compare(a.Used) })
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
