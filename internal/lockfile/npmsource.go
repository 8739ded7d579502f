package lockfile

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
)

// splitAt cuts "name@rest", where the name may have a scope.
func splitAt(text string) (name, rest string) {
	if at := strings.IndexByte(text[min(1, len(text)):], '@'); at >= 0 {
		return text[:at+1], text[at+2:]
	}
	return text, ""
}

// classify records a pin's source, and sets Foreign unless that is the registry's own tarball.
func (p *Pin) classify(source string) {
	p.Source = source
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(source, prefix) })
	}
	switch {
	case source == "":
	case has("git", "ssh:", "bitbucket:") || strings.Contains(source, ".git#") || strings.Contains(source, "#commit="):
		p.Foreign = Git
	case has("patch:"):
		p.Foreign = Patched
	case !has("http:", "https:"):
		p.Foreign = Local
	case !p.namedIn(source):
		p.Foreign = URL
	}
}

// namedIn reports whether an address has the pin's name and version, as a registry's tarballs do.
func (p *Pin) namedIn(address string) bool {
	plain, _ := url.PathUnescape(address)
	tarball := path.Base(p.Name) + "-" + p.Version + ".tgz"
	hasVersion := strings.Contains(plain, tarball) || strings.Contains(plain, "/"+p.Version+"/") || strings.Contains(plain, "/"+p.Version+".tgz")
	return hasVersion && strings.Contains(plain, "/"+p.Name+"/")
}

func (p *Pin) installedAs(name string) {
	if name != p.Name && !slices.Contains(p.Aliases, name) {
		p.Aliases = append(p.Aliases, name)
	}
}

var dependencyFields = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}

// declared lists the dependencies of a manifest, each as a name and a range.
func declared(manifest *jsontree.Node) (all [][2]string) {
	for _, field := range dependencyFields {
		for _, item := range manifest.Get(field).Items() {
			all = append(all, [2]string{item.Key, item.Text()})
		}
	}
	return all
}

var exactVersion = regexp.MustCompile(`^\d+\.\d+\.\d+([-+][\w.+-]+)?$`)

func isExact(version string) bool { return exactVersion.MatchString(version) }

// peersOf reads the peer ranges of an entry, or gives nil.
func peersOf(entry *jsontree.Node) (peers map[string]string) {
	for _, item := range entry.Get("peerDependencies").Items() {
		if peers == nil {
			peers = map[string]string{}
		}
		peers[item.Key] = item.Text()
	}
	return peers
}
