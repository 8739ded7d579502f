package python

import (
	"errors"
	"slices"
	"strings"

	pymanifest "pkgdiff/internal/manifest/python"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/surface/code"
)

// An import does not name its distribution, and to open them all would download the whole lockfile.
// So those whose names are like the import's are tried, and last, for the user's own imports, all that the upgrade changes.

// distributions knows which of the installed ones have been opened.
type distributions struct {
	installed code.Installed
	// spellings gives the name that reports use, and byWord the distributions that may hold a module of some name.
	spellings map[string]string
	byWord    map[string][]string
	// opened holds the outcome for each, and searched the words that have been looked for.
	opened   map[string]error
	searched map[string]bool
	// unreadFor lists the distributions that may hold a top-level module, and could not be opened.
	unreadFor  map[string][]string
	hasChanged bool
}

func newDistributions(installed code.Installed) distributions {
	d := distributions{
		installed: installed, spellings: map[string]string{}, byWord: map[string][]string{},
		opened: map[string]error{}, searched: map[string]bool{}, unreadFor: map[string][]string{},
	}
	for _, name := range slices.Concat(installed.Names, installed.Changed) {
		d.spellings[pyreq.NormalName(name)] = name
	}
	for _, name := range installed.Names {
		name = pyreq.NormalName(name)
		for _, word := range wordsOf(name) {
			d.byWord[word] = append(d.byWord[word], name)
		}
	}
	return d
}

// described names the distribution that one of stubs is for.
func described(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(name, "types-"), "-stubs")
}

// squashed spells a module's name and a distribution's alike.
func squashed(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// wordsOf lists the usual names of a distribution's modules: its own, its parts, and those without their customary affixes.
func wordsOf(name string) (words []string) {
	name = described(name)
	_, afterFirst, _ := strings.Cut(name, "-")
	for _, word := range append(strings.Split(name, "-"), squashed(name), squashed(afterFirst)) {
		words = append(words, word, strings.TrimPrefix(word, "py"), strings.TrimSuffix(word, "py"), strings.TrimRight(word, "s0123456789"))
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// namesakes lists the distributions that are named just as a module is, or else those with a name like it.
func (d *distributions) namesakes(module string, exactly bool) []string {
	word := squashed(module)
	return slices.DeleteFunc(slices.Clone(d.byWord[word]), func(name string) bool { return (squashed(described(name)) == word) != exactly })
}

// download gets some distributions side by side, since they are then asked for one at a time.
func (p *project) download(names []string) {
	const downloads = 4
	_ = parallel.Limit(downloads, len(names), func(i int) error {
		_, _ = p.installed.Direct.Open(names[i], "")
		return nil
	})
}

func (p *project) prefetch(files []*module) {
	var names []string
	seen := map[string]bool{}
	for _, m := range files {
		for _, name := range m.importedPaths {
			if top := topOf(name); !seen[top] && !p.standard[top] {
				names, seen[top] = append(names, p.namesakes(top, true)...), true
			}
		}
	}
	p.download(names)
}

// open adds the modules of a distribution, together with those of its stubs.
func (p *project) open(name string) error {
	if err, tried := p.opened[name]; tried || p.spellings[name] == "" {
		return err
	}
	p.opened[name] = p.add(name)
	for _, companion := range []string{described(name), "types-" + name, name + "-stubs"} {
		_ = p.open(companion)
	}
	return p.opened[name]
}

func (p *project) add(name string) error {
	found, err := p.installed.Direct.Open(name, "")
	if errors.Is(err, code.ErrNotInstalled) {
		return nil
	}
	if err != nil {
		return err
	}
	manifest, err := pymanifest.Read(found.Tree)
	if err != nil {
		return err
	}
	p.budget.Allow(found.Tree.Size())
	installed := pymanifest.Installer(found.Tree, manifest)
	for _, file := range found.Tree.Files {
		placed := *file
		placed.Path = installedFolder + p.spellings[name] + "/" + file.Path
		p.addFile(installed(file.Path), &placed)
	}
	return nil
}

// search opens the distributions that may hold a module, whose last part is a word.
func (p *project) search(module, word string) {
	if p.searched[module] {
		return
	}
	p.searched[module] = true
	var unread []string
	for _, exactly := range []bool{true, false} {
		for _, name := range p.namesakes(word, exactly) {
			if p.open(name) != nil {
				unread = append(unread, name)
			}
		}
		if m := p.modules[module]; m != nil && m.file != nil && len(p.namesakes(word, true)) > 0 {
			break
		}
	}
	if m := p.modules[module]; m == nil || m.file == nil {
		p.noteFailures(topOf(module), unread)
	}
}

func (p *project) noteFailures(top string, unread []string) {
	for _, name := range unread {
		p.unreadFor[top], p.program.Unread[p.spellings[name]] = append(p.unreadFor[top], p.spellings[name]), p.opened[name]
	}
}

func (p *project) findInstalled(name string) *module {
	if p.standard[topOf(name)] {
		return nil
	}
	prefix := ""
	for word := range strings.SplitSeq(name, ".") {
		// Only a namespace can have modules from another distribution, which may be named after any part.
		p.search(prefix+word, word)
		if m := p.modules[prefix+word]; m != nil && m.file != nil || len(prefix) > maxNamespace {
			break
		}
		prefix += word + "."
	}
	return p.modules[name]
}

// maxNamespace is how long a dotted name of namespace packages may be.
const maxNamespace = 100

// openChanged is the last resort, for a module whose name says nothing of its distribution's.
func (p *project) openChanged() {
	if p.hasChanged {
		return
	}
	p.hasChanged = true
	p.download(p.installed.Changed)
	for _, name := range p.installed.Changed {
		// One that fails is reported with its own comparison.
		_ = p.open(pyreq.NormalName(name))
	}
}

// isNamesake reports whether an installed module is named after its distribution, and so is no stray folder of tests or tools.
func (p *project) isNamesake(m *module) bool {
	return slices.Contains(p.byWord[squashed(topOf(m.name))], pyreq.NormalName(p.program.PackageOf(m.root.File)))
}
