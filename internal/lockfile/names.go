package lockfile

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/textfile"
)

func matchesAny(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(name))
		return matches
	})
}

// IsLockfile reports whether a path has the name of a lockfile.
func IsLockfile(name string) bool { return EcosystemOf(name) != "" }

// EcosystemOf is the ecosystem whose lockfiles have such a path, or "".
func EcosystemOf(name string) string {
	switch {
	case matchesAny(name, "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "pnpm-lock.*.yaml", "yarn.lock", "bun.lock", "bun.lockb"):
		return npm
	case matchesAny(name, "uv.lock", "*.py.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml", "pylock.*.toml"), IsRequirements(name):
		return pypi
	}
	return ""
}

// IsRequirements reports whether a path has the name of a requirements file.
func IsRequirements(name string) bool {
	inFolder := path.Base(path.Dir(name)) == "requirements" && path.Ext(name) == ".txt"
	// Helm's old lockfile shares a name with Rye's, so a name that ends in .lock is known by its content.
	return inFolder || matchesAny(name, "*requirements*.txt")
}

// MayBeIncluded reports whether a requirements file may include a file. The words of any other, such as a token's,
// would be printed as the names of packages.
func MayBeIncluded(name string) bool {
	return matchesAny(strings.ToLower(name), "*.txt", "*.in", "*.pip", "*.lock", "*requirements*", "*constraints*")
}

// ReadsOthers reports whether what a lockfile pins can change while the file itself does not.
func ReadsOthers(name string) bool { return IsRequirements(name) || path.Base(name) == "bun.lock" }

// Kind is what pkgdiff makes of a file in a repository. The zero value is a file that pins nothing.
type Kind struct {
	Readable bool
	// Unread says why a lockfile is not read, and Ecosystem is set if it can pin npm or Python packages.
	Unread, Ecosystem string
}

var exactPin = regexp.MustCompile(`(?m)^[A-Za-z0-9][\w.-]*(\[[^]\n]*\])?==\d`)

// KindOf goes by a file's name, and by its content where the name leaves it open.
func (t Tree) KindOf(name string) Kind {
	const unknown = "pkgdiff does not read this kind of lockfile"
	switch {
	case matchesAny(name, "bun.lockb"):
		return Kind{Unread: binaryBun, Ecosystem: npm}
	case IsLockfile(name):
		return Kind{Readable: true}
	case matchesAny(name, "deno.lock", "shrinkwrap.yaml", "vlt-lock.json", "aube-lock.yaml"):
		return Kind{Unread: unknown, Ecosystem: npm}
	case matchesAny(name, "pixi.lock", "*conda-lock.yml", "*conda-lock.yaml", "conda-*.lock", "pex.lock", "*.pex.lock"):
		return Kind{Unread: unknown, Ecosystem: pypi}
	case matchesAny(name, "Cargo.lock", "go.sum", "Package.resolved", "*.lockfile", "*.lock.*", "*-lock.json", "*-lock.yaml", "*-lock.yml", "*.locked"):
		return Kind{Unread: unknown}
	case !matchesAny(name, "*.lock", "*.txt", "*.pip"):
		return Kind{}
	}
	lock, err := t.Lock(name)
	if err == nil && slices.ContainsFunc(lock.Pins, func(pin Pin) bool { return pin.Foreign == "" }) {
		return Kind{Readable: true}
	}
	isLock := path.Ext(name) == ".lock"
	if data, _ := t.Read(name); err != nil && (isLock || strings.Contains(name, "requirements") || strings.Contains(name, "constraints")) && exactPin.MatchString(textfile.Decode(data)) {
		return Kind{Unread: err.Error(), Ecosystem: pypi}
	}
	if isLock && err != nil {
		return Kind{Unread: unknown}
	}
	return Kind{}
}
