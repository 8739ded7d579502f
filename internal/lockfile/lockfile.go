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
	Workspace = "workspace"
	Git       = "git"
	URL       = "URL"
	Patched   = "patch"
	Unpinned  = "not pinned"
)

// Lock is one lockfile.
type Lock struct {
	Ecosystem string
	Pins      []Pin
}

// Pin is one locked package.
type Pin struct {
	Name, Version string
	// Aliases are other names under which it is installed.
	Aliases []string
	// Digests are those of the artifacts that may be installed. Checksum is a hash that no download can be checked against, such as Yarn's.
	Digests  []digest.Digest
	Checksum string
	// Source is where the lockfile says that it comes from, without credentials.
	Source string
	// Foreign says why it is not from a registry.
	Foreign string
	// Peers are the ranges of its peer dependencies, and Folder is where it is installed, if the format says.
	Peers  map[string]string
	Folder string
	Direct bool
	File   string
	Line   int
}

// Reader gives a file's content by its path.
type Reader func(path string) ([]byte, error)

// document is a lockfile's text, with a reader for the files beside it.
type document struct {
	path, text string
	read       Reader
}

// neighbour is the text of a file beside the lockfile, or "".
func (d document) neighbour(name string) string {
	data, _ := d.read(path.Join(path.Dir(d.path), name))
	return textfile.Decode(data)
}

// IsLockfile reports whether a path has the name of a lockfile.
func IsLockfile(name string) bool { return EcosystemOf(name) != "" }

// EcosystemOf is the ecosystem whose lockfiles have such a path, or "".
func EcosystemOf(name string) string {
	base := path.Base(name)
	switch base {
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb":
		return npm
	case "uv.lock", "poetry.lock":
		return pypi
	}
	isRequirements := strings.Contains(base, "requirements") || path.Base(path.Dir(name)) == "requirements"
	if isRequirements && strings.HasSuffix(base, ".txt") || strings.HasPrefix(base, "pylock.") && strings.HasSuffix(base, ".toml") {
		return pypi
	}
	return ""
}

// Read recognises a lockfile by its content.
func Read(name string, read Reader) (*Lock, error) {
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	d := document{name, textfile.Decode(data), read}
	if err := d.checkConflicts(); err != nil {
		return nil, err
	}
	lock, err := d.parse()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	for i := range lock.Pins {
		pin := &lock.Pins[i]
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
		return nil, errors.New("it is Bun's binary format; write bun.lock with bun install --save-text-lockfile")
	case strings.TrimSpace(d.text) == "" && IsLockfile(d.path) && !strings.HasSuffix(d.path, ".txt"):
		return nil, errors.New("it is empty; have your installer write it again")
	case strings.TrimSpace(d.text) == "":
		return &Lock{}, nil
	case isJSON:
		return d.json()
	case starts("lockfileVersion:"):
		return d.pnpm()
	case starts("__metadata:"):
		return d.yarnBerry()
	case starts("# yarn lockfile v") || starts(`  version "`):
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
