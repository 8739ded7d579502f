package usage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// installedFolders hold other people's code, or what a tool has made of the user's.
var installedFolders = []string{"node_modules", "site-packages", ".git", ".yarn", ".tox", ".next", ".nuxt", ".svelte-kit", ".ipynb_checkpoints"}

type sourceFile struct {
	path     string
	language *Language
}

// walker lists the files of code under some folders, each once, through links too.
type walker struct {
	languages []*Language
	found     []sourceFile
	// seen holds real paths, and met counts the files and the folders that were found, even for a second time.
	seen map[string]bool
	met  int
	// links are walked last, so that a file is known by its own path.
	links []string
}

func (w *walker) walk(top string) error {
	w.links = []string{top}
	for i := 0; i < len(w.links); i++ {
		resolved, err := filepath.EvalSymlinks(w.links[i])
		if i > 0 && err != nil {
			// A link that leads nowhere holds no code.
			continue
		}
		if err == nil {
			resolved, err = filepath.Abs(resolved)
		}
		if err != nil {
			return err
		}
		info, err := os.Stat(resolved)
		if err == nil {
			err = w.visit(w.links[i], resolved, info.Mode())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(path, resolved string, mode fs.FileMode) error {
	if w.seen[resolved] {
		w.met++
		return nil
	}
	if !mode.IsDir() {
		if language := w.languageOf(path, mode); language != nil {
			w.found, w.seen[resolved] = append(w.found, sourceFile{path, language}), true
			w.met++
		}
		return nil
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		switch {
		case slices.Contains(installedFolders, entry.Name()) || !entry.Type().IsRegular() && isEnvironment(inner):
		case entry.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, inner)
		default:
			err = errors.Join(err, w.visit(inner, filepath.Join(resolved, entry.Name()), entry.Type()))
		}
	}
	return err
}

func isEnvironment(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "pyvenv.cfg"))
	return err == nil
}

func (w *walker) languageOf(path string, mode fs.FileMode) *Language {
	if !mode.IsRegular() {
		return nil
	}
	extension, first := filepath.Ext(path), ""
	if extension == "" {
		first = firstLine(path)
	}
	for _, language := range w.languages {
		isScript := strings.HasPrefix(first, "#!") && strings.Contains(first, language.Interpreter)
		if isScript || slices.Contains(language.Extensions, extension) || language.Notebooks && extension == notebookExtension {
			return language
		}
	}
	return nil
}

// firstLine is "" for a file that cannot be read, which cannot be run either.
func firstLine(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start := make([]byte, 200)
	n, _ := file.Read(start)
	line, _, _ := strings.Cut(string(start[:n]), "\n")
	return line
}
