package archive

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
)

// settle turns the archive's own names into sorted, unique paths under the package's root.
func (b *builder) settle(format Format, markers []string) error {
	depth := b.rootDepth(format, markers)
	for i := range b.oddity {
		if rest, ok := strip(b.oddity[i].Path, depth); ok {
			b.oddity[i].Path = rest
		}
	}
	kept := b.files[:0]
	for _, file := range b.files {
		rest, inside := strip(file.Path, depth)
		var err error
		switch {
		case strings.Contains(file.Path, "..") && slices.Contains(strings.FieldsFunc(file.Path, isSeparator), ".."):
			err = b.leaveOut(file, "has a path that climbs out of the package")
		case !inside:
			err = b.leaveOut(file, "lies outside the package's root folder")
		default:
			if strings.HasPrefix(file.Path, "/") {
				b.odd(rest, "has an absolute path")
			}
			file.Path = rest
			kept = append(kept, file)
		}
		if err != nil {
			return err
		}
	}
	sortByPath(kept)
	b.files = kept
	if err := b.dropDuplicates(); err != nil {
		return err
	}
	b.noteCollisions()
	return nil
}

// sortByPath keeps the entries of one name in their order. It does without a stable sort, which is slow on long lists.
func sortByPath(files []*File) {
	type entry struct {
		path  string
		index int
		file  *File
	}
	entries := make([]entry, len(files))
	for i, file := range files {
		entries[i] = entry{file.Path, i, file}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(strings.Compare(a.path, b.path), a.index-b.index) })
	for i := range entries {
		files[i] = entries[i].file
	}
}

func isSeparator(r rune) bool { return r == '/' || r == '\\' }

// leaveOut reports an entry with a digest of its content, so that a change to it still shows.
func (b *builder) leaveOut(file *File, why string) error {
	hash := sha256.New()
	err := file.CopyTo(hash)
	b.odd(file.Path, fmt.Sprintf("%s, and is not installed (%d bytes, sha256 %.6x)", why, file.Size, hash.Sum(nil)))
	return err
}

// dropDuplicates keeps the last entry of each name, as installers do.
func (b *builder) dropDuplicates() error {
	unique := b.files[:0]
	for i, file := range b.files {
		if i+1 == len(b.files) || b.files[i+1].Path != file.Path {
			unique = append(unique, file)
			continue
		}
		same, err := Equal(file, b.files[i+1])
		if err != nil {
			return err
		}
		detail := "appears more than once with different content; the last one is installed and shown"
		if same {
			detail = "appears more than once with the same content"
		}
		b.oddity = append(b.oddity, Oddity{Path: file.Path, Detail: detail, Duplicate: true})
	}
	b.files = unique
	return nil
}

func (b *builder) noteCollisions() {
	folded := make(map[string]string, len(b.files))
	lastFolder := ""
	for _, file := range b.files {
		key := strings.ToLower(file.Path)
		if other, taken := folded[key]; taken {
			b.odd(file.Path, "differs from "+other+" only by letter case, so one replaces the other on macOS and Windows")
		}
		folded[key] = file.Path
		if folder := key[:max(strings.LastIndexByte(key, '/'), 0)]; folder != lastFolder {
			lastFolder = folder
			if other, taken := folded[folder]; taken && strings.HasPrefix(file.Path, other) {
				b.odd(other, "is both a file and a folder")
			}
		}
	}
}

// rootDepth is the number of leading folders that are no part of a file's path.
func (b *builder) rootDepth(format Format, markers []string) int {
	marked := func(depth int) bool {
		return slices.ContainsFunc(b.files, func(file *File) bool {
			if !slices.Contains(markers, path.Base(file.Path)) {
				return false
			}
			rest, ok := strip(file.Path, depth)
			return ok && !strings.Contains(rest, "/")
		})
	}
	switch {
	case format == Tar && b.sharedFolder(1) && !marked(1) && b.sharedFolder(2) && marked(2):
		return 2
	case format == Tar && (b.sharedFolder(1) || marked(1) && !marked(0)):
		return 1
	case format != Tar && b.sharedFolder(1) && marked(1):
		return 1
	}
	return 0
}

// sharedFolder reports whether all files lie in one folder at the given depth.
func (b *builder) sharedFolder(depth int) bool {
	if len(b.files) == 0 {
		return false
	}
	parts := strings.SplitAfterN(b.files[0].Path, "/", depth+1)
	if len(parts) <= depth {
		return false
	}
	prefix := strings.Join(parts[:depth], "")
	return !slices.ContainsFunc(b.files, func(file *File) bool { return !strings.HasPrefix(file.Path, prefix) })
}

// strip removes leading folders whatever their names, as npm does, and cleans the rest.
func strip(name string, depth int) (string, bool) {
	for range depth {
		_, rest, found := strings.Cut(name, "/")
		if !found {
			return "", false
		}
		name = rest
	}
	name = path.Clean(strings.TrimLeft(name, "/"))
	return name, name != "."
}
