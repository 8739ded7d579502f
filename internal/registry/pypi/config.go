package pypi

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/purl"

	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/registry"
)

// setting is a value with the file or variable that gave it.
type setting struct{ value, source string }

// declared is an index as a tool's settings give it. One with no address stands for the default index.
type declared struct {
	setting
	// name is the tool's name for it, which selects credentials and pinned packages.
	name string
	// explicit indexes serve only the packages pinned to them, and none serves those that match excluded.
	explicit, isDefault bool
	excluded            []string
	login               registry.Credential
	// absentOn lists the statuses that the user says mean "no such package", and passedOver those that may.
	absentOn, passedOver []int
	caFile               string
	unverified           bool
}

// forbidden is what some indexes answer for every name that they lack.
func forbidden() []int { return []int{http.StatusForbidden} }

func login(user, password string) registry.Credential {
	if user == "" && password == "" {
		return registry.Credential{}
	}
	return registry.Basic(user, password)
}

func publicIndex() declared {
	return declared{setting: setting{strings.TrimSuffix(purl.DefaultRegistry("pypi"), "/") + "/simple", "the built-in default"}}
}

type index struct {
	registry.Address
	declared
	// folder is set for an index on disk.
	folder string
}

type config struct {
	installer string
	indexes   []index
	pinned    map[string][]string
	netrc     []machine
	network   registry.Network
	refused   sync.Once
}

// loadConfig reads the settings of a manager, or with nil those of pip and uv.
func loadConfig(setup registry.Setup, m *manager) (*config, error) {
	pip, pipErr := loadPip(setup)
	uv, uvErr := loadUV(setup)
	if err := cmp.Or(pipErr, uvErr); err != nil {
		return nil, err
	}
	c := &config{installer: "pip or uv", pinned: uv.pinned, netrc: loadNetrc(setup)}
	known := slices.Concat(pip.indexes(true), uv.indexes, pip.indexes(false))
	if usesUV(setup) {
		// uv reads nothing of pip's, so those settings only fill its gaps.
		known = slices.Concat(uv.indexes, pip.indexes(true), pip.indexes(false))
	}
	inUse := order(known, len(uv.indexes) > 0)
	if m != nil {
		own, err := m.load(setup, projectRoot(setup))
		if err != nil {
			return nil, err
		}
		if len(own.indexes) > 0 {
			inUse = withDefault(own.indexes, known)
			c.installer, c.pinned, known = m.name, own.pinned, append(own.indexes, known...)
		}
	}
	if setup.Override != "" {
		inUse = []declared{overriding(setup.Override, known)}
	}
	for _, d := range inUse {
		if err := c.add(setup, d); err != nil {
			return nil, err
		}
	}
	c.network = c.networkOf(setup, pip)
	return c, nil
}

func (c *config) add(setup registry.Setup, d declared) error {
	if folder := folderOf(d); folder != "" {
		address := registry.Address{URL: &url.URL{Scheme: "file", Path: filepath.ToSlash(folder)}}
		c.indexes = append(c.indexes, index{address, d, folder})
		return nil
	}
	address, err := d.address()
	if err != nil {
		return err
	}
	for _, m := range c.netrc {
		isHost := strings.EqualFold(m.host, address.URL.Host) || strings.EqualFold(m.host, address.URL.Hostname()) || m.host == ""
		if address.User != "" && address.User == m.login && isHost {
			address.Credential, address.User = registry.Basic(m.login, m.password), ""
		}
	}
	c.indexes = append(c.indexes, index{Address: address, declared: d})
	setup.Log("Python index: %s, from %s", address, d.source)
	if address.Credential.Header != "" {
		setup.Log("Python credentials for %s: from the index's settings", address)
	} else if c.credential(address.URL).Header != "" {
		setup.Log("Python credentials for %s: from netrc", address)
	}
	return nil
}

// address prefers a whole login in the URL to the one that is kept beside it.
func (d declared) address() (registry.Address, error) {
	address, err := registry.ParseAddress(d.value, d.source)
	if d.login.Header != "" && (address.Credential.Header == "" || address.User != "") {
		address.Credential, address.User = d.login, ""
	}
	return address, err
}

// folderOf is the folder of an index on disk, or "".
func folderOf(d declared) string {
	if d.source == "--registry" {
		return ""
	}
	if address, err := url.Parse(d.value); err == nil && address.Scheme == "file" {
		return filepath.FromSlash(cmp.Or(address.Path, address.Opaque))
	}
	if filepath.IsAbs(d.value) {
		return d.value
	}
	if beside := filepath.Dir(d.source); d.value != "" && registry.Holds(beside, d.value) {
		return filepath.Join(beside, d.value)
	}
	return ""
}

func defaultOf(known []declared) declared {
	if at := slices.IndexFunc(known, func(d declared) bool { return d.isDefault }); at >= 0 {
		return known[at]
	}
	return publicIndex()
}

// order asks extra indexes before the public one, so that a private package wins over a namesake.
func order(known []declared, hasUVIndexes bool) []declared {
	main := defaultOf(known)
	extra := slices.DeleteFunc(slices.Clone(known), func(d declared) bool { return d.isDefault })
	// An index that the user named as the main one is asked first, as pip lists it.
	if main.isDefault && !hasUVIndexes {
		return append([]declared{main}, extra...)
	}
	return append(extra, main)
}

// withDefault gives the place of a manager's public index to the default one, which may be a mirror.
func withDefault(own, known []declared) []declared {
	all := slices.Clone(own)
	for i, d := range own {
		if d.value == "" {
			all[i] = defaultOf(known)
			all[i].name, all[i].explicit, all[i].excluded = d.name, d.explicit, d.excluded
		}
	}
	return all
}

// overriding lets --registry use the password that the settings give for the same origin.
func overriding(text string, known []declared) declared {
	override := declared{setting: setting{text, "--registry"}}
	address, err := override.address()
	for _, d := range known {
		other, otherErr := d.address()
		if err == nil && otherErr == nil && override.login.Header == "" && registry.SameOrigin(other.URL, address.URL) {
			override.login = other.Credential
		}
	}
	return override
}

func (c *config) networkOf(setup registry.Setup, pip pipSettings) registry.Network {
	for _, key := range []string{"proxy", "cert", "client-cert", "trusted-host"} {
		if pip[key].value != "" {
			setup.Log("pip %s: from %s", key, pip[key].source)
		}
	}
	trusted := strings.Fields(pip["trusted-host"].value + " " + setup.Getenv("UV_INSECURE_HOST"))
	authorities := []string{setup.ExpandHome(pip["cert"].value), setup.Getenv("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), setup.Getenv("SSL_CERT_FILE")}
	for _, i := range c.indexes {
		if authorities = append(authorities, setup.ExpandHome(i.caFile)); i.unverified {
			trusted = append(trusted, i.URL.Host)
		}
	}
	identity := setup.ExpandHome(cmp.Or(pip["client-cert"].value, setup.Getenv("SSL_CLIENT_CERT")))
	return registry.Network{
		HTTPProxy: pip["proxy"].value, HTTPSProxy: pip["proxy"].value,
		CAFiles:  authorities,
		CertFile: identity, KeyFile: identity, Credential: c.credential,
		Unverified: func(host string) bool {
			return slices.Contains(trusted, host) || slices.Contains(trusted, (&url.URL{Host: host}).Hostname())
		},
	}
}

// indexesFor lists the indexes that serve a package. One at the address that a lockfile gives comes first.
func (c *config) indexesFor(name, locked string) []index {
	name = pyreq.NormalName(name)
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	}
	var wanted []string
	for pattern, names := range c.pinned {
		if matches(pattern) {
			wanted = append(wanted, names...)
		}
	}
	isWanted := func(i index) bool {
		return slices.ContainsFunc(wanted, func(name string) bool { return strings.EqualFold(name, i.name) })
	}
	isPinned := slices.ContainsFunc(c.indexes, isWanted)
	var first, rest []index
	for _, i := range c.indexes {
		switch {
		case strings.TrimSuffix(i.String(), "/") == strings.TrimSuffix(locked, "/"):
			first = append(first, i)
		case isPinned && isWanted(i), !isPinned && !i.explicit && !slices.ContainsFunc(i.excluded, matches):
			rest = append(rest, i)
		}
	}
	return append(first, rest...)
}

// credential prefers the index whose path holds the URL. A netrc entry names no port,
// so it serves only the origins of the indexes and hosts that have no index.
func (c *config) credential(u *url.URL) registry.Credential {
	var found registry.Credential
	longest, isIndex, besideIndex := -1, false, false
	for _, i := range c.indexes {
		same := registry.SameOrigin(i.URL, u)
		isIndex = isIndex || same
		besideIndex = besideIndex || i.URL.Hostname() == u.Hostname()
		length := 0
		if strings.HasPrefix(u.Path, i.URL.Path) {
			length = len(i.URL.Path)
		}
		if same && i.Credential.Header != "" && length > longest {
			found, longest = i.Credential, length
		}
	}
	if longest >= 0 {
		return found
	}
	secure := u.Scheme == "https"
	for _, m := range c.netrc {
		withPort := strings.EqualFold(m.host, u.Host) && (isIndex || secure)
		withoutPort := strings.EqualFold(m.host, u.Hostname()) && (isIndex || secure && !besideIndex)
		byDefault := m.host == "" && isIndex
		if withPort || withoutPort || byDefault {
			return registry.Basic(m.login, m.password)
		}
	}
	return found
}
