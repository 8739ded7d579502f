// Package usage reads a user's own code for what it imports, and for the members that it names.
// Where it cannot tell how far a use goes, it says that the use goes everywhere.
package usage

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/textfile"
)

// Project is a folder of code.
type Project struct {
	Folder             string
	javascript, python surface.Program
}

// JavaScript is the project's JavaScript and TypeScript.
func (p *Project) JavaScript() *surface.Program { return &p.javascript }

// Python is the project's Python.
func (p *Project) Python() *surface.Program { return &p.python }

func (p *Project) readerOf(path string) (*surface.Program, func(*file, string)) {
	switch filepath.Ext(path) {
	case ".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx":
		return &p.javascript, readJavaScript
	case ".vue", ".svelte", ".astro":
		return &p.javascript, readComponent
	case ".py", ".pyi":
		return &p.python, readPython
	}
	return nil, nil
}

// Read reads a folder or a file. With no folder it returns nil.
func Read(ctx context.Context, folder string) (*Project, error) {
	if folder == "" {
		return nil, nil
	}
	p := &Project{Folder: filepath.ToSlash(folder)}
	paths, err := p.list(folder)
	if err != nil {
		return nil, fmt.Errorf("--used-by: %w", err)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("--used-by: there is no JavaScript, TypeScript or Python in %s; name the folder of your own code", folder)
	}
	files := make([]file, len(paths))
	err = parallel.Each(len(paths), func(i int) error {
		text, err := textfile.Read(paths[i])
		if err != nil {
			return fmt.Errorf("--used-by: %w", err)
		}
		_, read := p.readerOf(paths[i])
		files[i] = file{path: filepath.ToSlash(paths[i]), Program: surface.Program{Members: map[string][]report.Use{}}}
		read(&files[i], text)
		return ctx.Err()
	})
	p.javascript.Members, p.python.Members = map[string][]report.Use{}, map[string][]report.Use{}
	for i := range files {
		if program, _ := p.readerOf(paths[i]); err == nil {
			program.Files++
			program.References, program.Dynamic = append(program.References, files[i].References...), append(program.Dynamic, files[i].Dynamic...)
			for name, uses := range files[i].Members {
				program.Members[name] = append(program.Members[name], uses...)
			}
		}
	}
	return p, err
}

// list passes over installed packages, which are not the user's code.
func (p *Project) list(folder string) (paths []string, err error) {
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		// The separator makes the walk enter a folder that is itself a link.
		folder += string(filepath.Separator)
	}
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != folder {
			_, notEnvironment := os.Stat(filepath.Join(path, "pyvenv.cfg"))
			if notEnvironment == nil || slices.Contains([]string{"node_modules", "site-packages", ".git", ".yarn", ".tox"}, entry.Name()) {
				return filepath.SkipDir
			}
		}
		if program, _ := p.readerOf(path); program != nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}

// file is what one file uses.
type file struct {
	path string
	surface.Program
	// bound maps a local name to what it was imported as.
	bound map[string][]surface.Reference
}

func (f *file) at(line int32) report.Use { return report.Use{File: f.path, Line: int(line)} }

func (f *file) refer(base surface.Reference, line int32, escapes bool, names ...string) surface.Reference {
	reference := surface.Reference{Module: base.Module, Path: slices.Concat(base.Path, names), Escapes: escapes, At: f.at(line)}
	f.References = append(f.References, reference)
	return reference
}

func (f *file) bind(local string, reference surface.Reference) {
	if f.bound == nil {
		f.bound = map[string][]surface.Reference{}
	}
	if len(f.bound[local]) < 16 {
		f.bound[local] = append(f.bound[local], reference)
	}
}

func (f *file) mention(name string, line int32) {
	f.Members[name] = append(f.Members[name], f.at(line))
}
