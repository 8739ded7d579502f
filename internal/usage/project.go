// Package usage says which lines of a user's own code an upgrade breaks.
//
// The code is checked against the old packages and against the new ones (package check). A use that fitted
// and no longer does is a broken line, and is put under the finding that explains it.
package usage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/parallel"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/textfile"
)

// Language is how the code that imports one ecosystem's packages is found and read.
type Language struct {
	// Extensions are those of its files, and Interpreter is the word in the first line of a script that has none.
	Extensions  []string
	Interpreter string
	// Notebooks is true if it is the language of Jupyter's notebooks.
	Notebooks bool
	Read      code.Reader
}

// Project is the code in some folders.
type Project struct {
	// Folders names them as the user did.
	Folders string
	sources map[*Language][]code.Source
}

// Read reads some folders or files. With none it returns nil.
func Read(ctx context.Context, folders []string, languages []*Language) (*Project, error) {
	if folders = slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return folder == "" }); len(folders) == 0 {
		return nil, nil
	}
	w := &walker{languages: languages, seen: map[string]bool{}}
	for _, folder := range folders {
		before := w.met
		if err := w.walk(filepath.Clean(folder)); err != nil {
			return nil, fmt.Errorf("--used-by: %w", err)
		}
		if w.met == before {
			return nil, fmt.Errorf("--used-by: there is no JavaScript, TypeScript or Python in %s; name the folder of your own code", folder)
		}
	}
	texts := make([]string, len(w.found))
	err := parallel.Each(len(texts), func(i int) (err error) {
		if texts[i], err = readSource(w.found[i].path); err != nil {
			return fmt.Errorf("--used-by: %w", err)
		}
		return ctx.Err()
	})
	p := &Project{Folders: filepath.ToSlash(strings.Join(folders, ", ")), sources: map[*Language][]code.Source{}}
	for i, f := range w.found {
		p.sources[f.language] = append(p.sources[f.language], code.Source{Path: filepath.ToSlash(f.path), Text: texts[i]})
	}
	return p, err
}

func readSource(path string) (string, error) {
	text, err := textfile.Read(path)
	if err == nil && filepath.Ext(path) == notebookExtension {
		return notebookCode(path, text)
	}
	return text, err
}

// Within is the part of a project under a folder, or all of it if none is.
func (p *Project) Within(folder string, language *Language) *Project {
	top, _ := filepath.Abs(folder)
	inside := slices.DeleteFunc(slices.Clone(p.sources[language]), func(s code.Source) bool {
		path, _ := filepath.Abs(s.Path)
		relative, err := filepath.Rel(top, path)
		return err != nil || !filepath.IsLocal(relative)
	})
	if len(inside) == 0 {
		return p
	}
	return &Project{Folders: p.Folders, sources: map[*Language][]code.Source{language: inside}}
}

func (p *Project) in(language *Language) *code.Project {
	var listed listings
	return &code.Project{
		Sources: p.sources[language],
		Read: func(path string) (string, bool) {
			if listed.lacks(filepath.FromSlash(path)) {
				return "", false
			}
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				return "", false
			}
			text, err := textfile.Read(path)
			return text, err == nil
		},
		Glob: func(pattern string) []string {
			paths, _ := filepath.Glob(pattern)
			for i, path := range paths {
				paths[i] = filepath.ToSlash(path)
			}
			return paths
		},
	}
}
