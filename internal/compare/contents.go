package compare

import (
	"fmt"
	"io"
	"sync"

	"pkgdiff/internal/diff"
	"pkgdiff/internal/readable"
	"pkgdiff/internal/report"
)

// Contents gives the hunks and the bytes of the files that reports list.
// It reads from the compared artifacts, so it is good only until they are closed.
type Contents struct {
	// lock is needed since several pairs may be compared at once.
	lock   sync.RWMutex
	byFile map[*report.File]*diff.File
}

func (c *Contents) add(listed []report.File, sources []*diff.File) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.byFile == nil {
		c.byFile = make(map[*report.File]*diff.File, len(listed))
	}
	for i, source := range sources {
		c.byFile[&listed[i]] = source
	}
}

func (c *Contents) find(file *report.File) (*diff.File, error) {
	c.lock.RLock()
	defer c.lock.RUnlock()
	found, kept := c.byFile[file]
	if !kept {
		return nil, fmt.Errorf("the content of %s was not kept", file.Path)
	}
	return found, nil
}

// Hunks gives a file's changed lines with their context.
func (c *Contents) Hunks(file *report.File) ([]report.Hunk, error) {
	found, err := c.find(file)
	if err != nil {
		return nil, err
	}
	return found.Hunks()
}

// LendHunks is like Hunks, but they are good only during the call of use.
func (c *Contents) LendHunks(file *report.File, use func([]report.Hunk) error) error {
	found, err := c.find(file)
	if err != nil {
		return err
	}
	return found.LendHunks(use)
}

// Reading gives the views of a report's files. It studies every changed text, so a renderer asks once.
func (c *Contents) Reading(r *report.Report, unfold bool) (*report.Reading, error) {
	var options diff.Options
	files := make([]readable.File, len(r.Files))
	for i := range r.Files {
		found, err := c.find(&r.Files[i])
		if err != nil {
			return nil, err
		}
		files[i], options = readable.File{Listed: &r.Files[i], Source: found}, *found.Options
	}
	return readable.Read(files, options, unfold)
}

// CopyOld writes the old bytes of a file that was not added.
func (c *Contents) CopyOld(w io.Writer, file *report.File) error {
	found, err := c.find(file)
	if err != nil {
		return err
	}
	return found.Change.Old.CopyTo(w)
}

// CopyNew writes the new bytes of a file that was not deleted.
func (c *Contents) CopyNew(w io.Writer, file *report.File) error {
	found, err := c.find(file)
	if err != nil {
		return err
	}
	return found.Change.New.CopyTo(w)
}
