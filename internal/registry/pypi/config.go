package pypi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/git-pkgs/purl"

	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/registry"
)

// setting is a value with the file or variable that gave it.
type setting struct{ value, source string }

// declared is an index as a tool's settings give it.
type declared struct {
	setting
	// name is uv's name for it, which selects credentials and pinned packages.
	name string
	// explicit indexes serve only the packages pinned to them.
	explicit, isDefault bool
}

type index struct {
	registry.Address
	declared
}

type config struct {
	indexes []index
	// pinned maps a package to the name of its only index.
	pinned  map[string]string
	netrc   []machine
	network registry.Network
}

func loadConfig(setup registry.Setup) (*config, error) {
	pip, err := loadPip(setup)
	if err != nil {
		return nil, err
	}
	uv, pinned, err := loadUV(setup)
	if err != nil {
		return nil, err
	}
	c := &config{pinned: pinned, netrc: loadNetrc(setup)}
	for _, d := range order(setup, pip, uv) {
		address, err := registry.ParseAddress(d.value, d.source)
		if err != nil {
			return nil, err
		}
		if address.Credential.Header == "" && d.name != "" {
			address.Credential = uvCredential(setup, d.name)
		}
		if d.source == "--registry" {
			address = withConfiguredCredential(address, setup, pip, uv)
		}
		c.indexes = append(c.indexes, index{address, d})
		setup.Log("Python index: %s, from %s", address, d.source)
		if address.Credential.Header != "" {
			setup.Log("Python credentials for %s: from the index's settings", address)
		} else if c.credential(address.URL).Header != "" {
			setup.Log("Python credentials for %s: from netrc", address)
		}
	}
	c.network = c.networkOf(setup, pip)
	return c, nil
}

// order asks extra indexes before the public one, so that a private package wins over a namesake.
func order(setup registry.Setup, pip pipSettings, uv []declared) []declared {
	if setup.Override != "" {
		return []declared{{setting: setting{setup.Override, "--registry"}}}
	}
	var all, defaults []declared
	for _, d := range slices.Concat(pip.indexes(true), uv, pip.indexes(false)) {
		if d.isDefault {
			defaults = append(defaults, d)
		} else {
			all = append(all, d)
		}
	}
	if len(defaults) == 0 {
		root := strings.TrimSuffix(purl.DefaultRegistry("pypi"), "/")
		defaults = []declared{{setting: setting{root + "/simple", "the built-in default"}}}
	}
	// An index that the user named as the main one is asked first, as pip lists it.
	if defaults[0].name == "" && defaults[0].source != "the built-in default" && len(uv) == 0 {
		return append(defaults[:1], all...)
	}
	return append(all, defaults[0])
}

// withConfiguredCredential lets --registry use the password that the settings give for the same origin.
func withConfiguredCredential(address registry.Address, setup registry.Setup, pip pipSettings, uv []declared) registry.Address {
	for _, d := range slices.Concat(pip.indexes(true), uv, pip.indexes(false)) {
		other, err := registry.ParseAddress(d.value, d.source)
		if err == nil && address.Credential.Header == "" && registry.SameOrigin(other.URL, address.URL) {
			if address.Credential = other.Credential; other.Credential.Header == "" && d.name != "" {
				address.Credential = uvCredential(setup, d.name)
			}
		}
	}
	return address
}

func (c *config) networkOf(setup registry.Setup, pip pipSettings) registry.Network {
	for _, key := range []string{"proxy", "cert", "client-cert", "trusted-host"} {
		if pip[key].value != "" {
			setup.Log("pip %s: from %s", key, pip[key].source)
		}
	}
	trusted := strings.Fields(pip["trusted-host"].value + " " + setup.Getenv("UV_INSECURE_HOST"))
	identity := setup.ExpandHome(cmp.Or(pip["client-cert"].value, setup.Getenv("SSL_CLIENT_CERT")))
	return registry.Network{
		HTTPProxy: pip["proxy"].value, HTTPSProxy: pip["proxy"].value,
		CAFiles:  []string{setup.ExpandHome(pip["cert"].value), setup.Getenv("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), setup.Getenv("SSL_CERT_FILE")},
		CertFile: identity, KeyFile: identity, Credential: c.credential,
		Unverified: func(host string) bool {
			return slices.Contains(trusted, host) || slices.Contains(trusted, (&url.URL{Host: host}).Hostname())
		},
	}
}

func (c *config) indexesFor(name string) []index {
	wanted := c.pinned[pyreq.NormalName(name)]
	if at := slices.IndexFunc(c.indexes, func(i index) bool { return wanted != "" && i.name == wanted }); at >= 0 {
		return c.indexes[at : at+1]
	}
	return slices.DeleteFunc(slices.Clone(c.indexes), func(i index) bool { return i.explicit })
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
