// Package lockfile reads the packages that a lockfile pins, with a file for each format.
package lockfile

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/digest"
	"pkgdiff/internal/textfile"
)

// The ecosystems that the formats belong to.
const (
	npm  = "npm"
	pypi = "pypi"
)

// The reasons for which a pin is not from a registry.
const (
	Local    = "workspace"
	Git      = "git"
	URL      = "URL"
	Patched  = "patch"
	Unpinned = "not pinned"
	Tool     = "a runtime or tool"
)

// Lock is one lockfile.
type Lock struct {
	Ecosystem string
	Pins      []Pin
	// Workspaces and Nodes say which importer gets which pin, as far as the format does.
	Workspaces []Workspace
	Nodes      []Node
	// Remote lists the addresses that a requirements file includes. They are never followed.
	Remote []string
	format string
}

// Pin is one locked package.
type Pin struct {
	Name, Version string
	// Aliases are other names under which it is installed.
	Aliases []string
	// Digests are those of the artifacts that may be installed. Checksum is a hash that no download can be checked against, such as Yarn's.
	Digests  []digest.Digest
	Checksum string
	// Artifacts are the names of those files, where the format gives them.
	Artifacts []string
	// Patch stands for the content of the project's own patch to the package.
	Patch string
	// Registry is the name that the installer's settings give to its registry, where the lockfile has one.
	Registry string
	// Source is where the lockfile says that it comes from, without credentials.
	Source string
	// Foreign says why it is not from a registry.
	Foreign string
	// Peers are the ranges of its peer dependencies, and Folder is where it is installed, if the format says.
	Peers  map[string]string
	Folder string
	// Group is the set of packages that it is installed with, where the format pins each set apart.
	Group string
	// Direct says that some workspace of the project depends on it.
	Direct bool
	// Format names the kind of lockfile, since each has its own way with addresses and hashes.
	Format string
	File   string
	Line   int
}

// Reader gives a file's content by its path.
type Reader func(path string) ([]byte, error)

// Tree is the files around a lockfile.
type Tree struct {
	Read Reader
	// Find lists the folders, from a given one, that hold a file of some name. Without it, the
	// formats that do not record their workspaces have only a root.
	Find func(folder, name string) []string
}

// document is a lockfile's text, with a reader for the files beside it.
type document struct {
	path, text string
	tree       Tree
}

// neighbour is the text of a file beside the lockfile, or "".
func (d document) neighbour(name string) string {
	data, _ := d.tree.Read(path.Join(path.Dir(d.path), name))
	return textfile.Decode(data)
}

// Read is Lock for a tree that cannot be listed.
func Read(name string, read Reader) (*Lock, error) { return Tree{Read: read}.Lock(name) }

// Lock recognises a lockfile by its content.
func (t Tree) Lock(name string) (*Lock, error) {
	data, err := t.Read(name)
	if err != nil {
		return nil, err
	}
	d := document{name, textfile.Decode(data), t}
	if err := d.checkConflicts(); err != nil {
		return nil, err
	}
	lock, err := d.parse()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	lock.markDirect()
	for i := range lock.Pins {
		pin := &lock.Pins[i]
		pin.Format = lock.format
		pin.Source, pin.Version = withoutSecrets(pin.Source), withoutSecrets(pin.Version)
		if pin.File == "" {
			pin.File = name
		}
	}
	return lock, nil
}

func (d document) checkConflicts() error {
	if at := strings.Index("\n"+d.text, "\n<<<<<<<"); at >= 0 {
		return fmt.Errorf("%s:%d has a merge-conflict marker; resolve the conflict first", d.path, textfile.LineAt(d.text, at))
	}
	return nil
}

func (d document) parse() (*Lock, error) {
	starts := func(prefix string) bool { return strings.Contains("\n"+d.text, "\n"+prefix) }
	switch isJSON := strings.HasPrefix(strings.TrimSpace(d.text), "{"); {
	case strings.HasSuffix(d.path, ".lockb"):
		return nil, errors.New(binaryBun)
	case strings.TrimSpace(d.text) == "" && IsLockfile(d.path) && !strings.HasSuffix(d.path, ".txt"):
		return nil, errors.New("it is empty; have your installer write it again")
	case strings.TrimSpace(d.text) == "":
		return &Lock{}, nil
	case quotedPnpmVersion.MatchString(d.text):
		return d.pnpm()
	case isJSON:
		return d.json()
	case starts("lockfileVersion:"):
		return d.pnpm()
	case starts("__metadata:"):
		return d.yarnBerry()
	case starts("# yarn lockfile v") || starts(`  version "`) || starts(`  "version" "`):
		return d.yarnClassic()
	case slices.ContainsFunc([]string{"[[package]]", "[[packages]]", "[metadata]", "lock-version", "version = "}, starts):
		return d.toml()
	}
	return d.requirements()
}

func unknownVersion(format, version string) error {
	return fmt.Errorf("it is %s of the unknown version %s; a newer pkgdiff may read it", format, version)
}

func withoutSecrets(source string) string {
	address, err := url.Parse(source)
	if err != nil || address.Host == "" {
		return source
	}
	if address.User.Username() != "git" {
		address.User = nil
	}
	if !strings.HasPrefix(address.Scheme, "git") {
		address.RawQuery = ""
	}
	return address.String()
}

func digests(candidates ...string) []digest.Digest {
	if best := digest.Strongest(candidates...); best != "" {
		return []digest.Digest{best}
	}
	return nil
}
