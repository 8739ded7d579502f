// Package npm speaks to npm registries, set up as the project's own installer is.
package npm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/git-pkgs/purl"

	"pkgdiff/internal/cache"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/version"
)

// Registry is the default registry and those of the scopes.
type Registry struct {
	setup     registry.Setup
	installer string
	settings  settings
	// addresses is keyed by scope, and by "" for all other packages.
	addresses map[string]registry.Address
	client    *registry.Client
}

// Open reads the settings of the project's installer.
func Open(setup registry.Setup) (registry.Registry, error) {
	return openFor(setup, installerOf(setup))
}

func openFor(setup registry.Setup, tool installer) (*Registry, error) {
	s := settings{}
	if err := tool.load(s, setup); err != nil {
		return nil, err
	}
	r := &Registry{setup: setup, installer: tool.name, settings: s, addresses: map[string]registry.Address{}}
	routes := s.routes()
	if setup.Override != "" {
		routes = map[string]setting{"": overriding(setup.Override, routes)}
	}
	for _, scope := range slices.Sorted(maps.Keys(routes)) {
		address, err := r.addressOf(scope, routes[scope])
		if err != nil {
			return nil, err
		}
		r.addresses[scope] = address
	}
	r.client = registry.NewClient(setup, r.network(setup))
	return r, nil
}

func (s settings) routes() map[string]setting {
	routes := map[string]setting{"": s["registry"]}
	if s.get("registry") == "" {
		routes[""] = setting{value: purl.DefaultRegistry("npm"), source: "the built-in default"}
	}
	for key, value := range s {
		if scope, isScoped := strings.CutSuffix(key, ":registry"); isScoped && strings.HasPrefix(scope, "@") {
			routes[scope] = value
		}
	}
	return routes
}

// overriding lets --registry use the login that the settings keep with the same address.
func overriding(address string, routes map[string]setting) setting {
	route := setting{value: address, source: "--registry"}
	wanted, err := registry.ParseAddress(address, "")
	for _, scope := range slices.Sorted(maps.Keys(routes)) {
		other, otherErr := registry.ParseAddress(routes[scope].value, "")
		if err == nil && otherErr == nil && wanted.String() == other.String() && wanted.Credential.Header == "" && route.credential.Header == "" {
			route.credential = routes[scope].credential
		}
	}
	return route
}

// addressOf parses a route, and says where it and its credential come from.
func (r *Registry) addressOf(scope string, route setting) (registry.Address, error) {
	address, err := registry.ParseAddress(route.value, route.source)
	if err != nil {
		return address, err
	}
	r.setup.Log("npm registry for %s: %s, from %s", cmp.Or(scope, "all packages"), address, route.source)
	credential, key := r.settings.credentialFor(address.URL)
	source := r.settings[key].source
	if scoped := hostKey(route.value) + ":" + scope + ":_authToken"; r.settings.get(scoped) != "" {
		credential, key, source = registry.Bearer(r.settings.get(scoped)), scoped, r.settings[scoped].source
		address.Credential = credential
	} else if route.credential.Header != "" {
		credential, key, source = route.credential, "the login for "+address.String(), r.installer+"'s settings"
		address.Credential = credential
	}
	if key != "" {
		r.setup.Log("npm credentials: %s, from %s", key, source)
		if strings.HasPrefix(credential.Secrets[0], "$") {
			r.setup.Warn("%s in %s names an environment variable that is not set", key, source)
		}
	}
	return address, nil
}

// From follows a registry's name, as in pnpm's "work:1.0.0".
func (r *Registry) From(origin registry.Origin) (registry.Registry, error) {
	if origin.Name == "" || r.setup.Override != "" {
		return r, nil
	}
	route, isKnown := r.settings[namedKey(origin.Name)]
	if !isKnown {
		return nil, fmt.Errorf("the lockfile takes it from the registry named %s, which no setting names; add that to pnpm-workspace.yaml, or give --registry", origin.Name)
	}
	address, err := registry.ParseAddress(route.value, route.source)
	named := *r
	named.addresses = map[string]registry.Address{"": address}
	return &named, err
}

// elsewhere says where settings that are not in use send a package, if that is another place.
func (r *Registry) elsewhere(name string) string {
	for _, setup := range r.setup.Unused() {
		for _, tool := range installers() {
			other, err := openFor(setup, tool)
			if err != nil || other.address(name).String() == r.address(name).String() {
				continue
			}
			scope, _, _ := strings.Cut(name, "/")
			if source := cmp.Or(other.settings[routeKey(scope)].source, other.settings["registry"].source); source != "" {
				return fmt.Sprintf("%s sends it to %s, but %s does not go by that here", source, other.address(name), r.installer)
			}
		}
	}
	return ""
}

func (r *Registry) network(setup registry.Setup) registry.Network {
	get := func(key string) string {
		if value := r.settings.get(key); value != "" && value != "null" && value != "false" {
			setup.Log("npm %s: from %s", key, r.settings[key].source)
			return strings.TrimSpace(value)
		}
		return ""
	}
	proxy, home := get("proxy"), r.addresses[""].URL
	prefix := "//" + registry.HostPort(home) + home.EscapedPath()
	return registry.Network{
		HTTPProxy: proxy, HTTPSProxy: cmp.Or(get("https-proxy"), proxy), NoProxy: strings.ReplaceAll(get("noproxy"), "\n", ","),
		CAFiles: []string{setup.ExpandHome(get("cafile")), setup.Getenv("NODE_EXTRA_CA_CERTS")}, CAText: get("ca"),
		CertFile: setup.ExpandHome(get(prefix + ":certfile")), KeyFile: setup.ExpandHome(get(prefix + ":keyfile")),
		Unverified: func(string) bool { return r.settings.get("strict-ssl") == "false" },
	}
}

func (r *Registry) address(name string) registry.Address {
	if scope, _, scoped := strings.Cut(name, "/"); scoped && r.addresses[scope].URL != nil {
		return r.addresses[scope]
	}
	return r.addresses[""]
}

// Addresses gives the one registry that a package's scope selects.
func (r *Registry) Addresses(name string) []string { return []string{r.address(name).String()} }

// Client carries the credentials of a package's registry.
func (r *Registry) Client(name string) *registry.Client {
	return r.client.WithCredential(r.settings.credentials(r.address(name)))
}

// Package fetches the full packument: the abbreviated one has no dates, scripts or licence.
func (r *Registry) Package(ctx context.Context, name string) (pkg *registry.Package, err error) {
	if !validName(name) {
		return nil, fmt.Errorf("%q is not the name of an npm package; a path must start with ./ or /", name)
	}
	home := r.address(name)
	address, err := url.Parse(home.String() + strings.Replace(name, "/", "%2f", 1))
	if err != nil {
		return nil, err
	}
	err = r.Client(name).Metadata(ctx, address, "application/json", func(document *cache.Document) error {
		pkg, err = parsePackument(name, home.URL, document.Body)
		return err
	})
	if status := (*registry.StatusError)(nil); errors.As(err, &status) && status.Missing() {
		return nil, &registry.NotFoundError{Name: name, Answers: []string{status.Error()}, Elsewhere: r.elsewhere(name)}
	}
	if err == nil && len(pkg.Releases) == 0 {
		return nil, &registry.NotFoundError{Name: name, Answers: []string{home.String() + " lists no versions, as it does for an unpublished package"}}
	}
	return pkg, err
}

func validName(name string) bool {
	parts := []string{name}
	if scoped, isScoped := strings.CutPrefix(name, "@"); isScoped {
		if parts = strings.Split(scoped, "/"); len(parts) != 2 {
			return false
		}
	}
	return !slices.ContainsFunc(parts, func(part string) bool {
		return strings.Trim(part, ".") == "" || strings.ContainsFunc(part, func(r rune) bool {
			return r <= ' ' || r > '~' || strings.ContainsRune(`/\?#%:@"<>|&=,;$`+"`", r)
		})
	})
}

// SplitSpec cuts "name@spec".
func SplitSpec(argument string) (name, spec string) {
	if at := strings.IndexByte(argument[min(1, len(argument)):], '@'); at >= 0 {
		return argument[:at+1], cmp.Or(argument[at+2:], "latest")
	}
	return argument, ""
}

// Resolve follows npm: a tag, an exact version, or else for a range the latest
// if it fits, and then the highest version that is not deprecated.
func (r *Registry) Resolve(pkg *registry.Package, spec string) *registry.Release {
	scheme := version.Semver{}
	tagged := func(tag string) *registry.Release {
		for _, release := range pkg.Releases {
			if release.Version == tag || slices.Contains(release.Tags, tag) {
				return release
			}
		}
		return nil
	}
	if release := tagged(cmp.Or(spec, "latest")); release != nil {
		return release
	}
	if exact, isExact := scheme.Parse(spec); isExact {
		return pkg.Highest(scheme, func(_ *registry.Release, v version.Version) bool { return v.Compare(exact) == 0 })
	}
	if spec == "latest" {
		spec = ""
	}
	wanted, isRange := scheme.ParseRange(spec)
	if !isRange {
		return nil
	}
	if latest := tagged("latest"); latest != nil && latest.Deprecated == "" {
		if v, valid := scheme.Parse(latest.Version); valid && (spec == "*" || wanted.Contains(v, false)) {
			return latest
		}
	}
	return cmp.Or(
		pkg.Highest(scheme, func(r *registry.Release, v version.Version) bool {
			return r.Deprecated == "" && wanted.Contains(v, false)
		}),
		pkg.Highest(scheme, func(_ *registry.Release, v version.Version) bool { return wanted.Contains(v, false) }),
	)
}

// Choose has no choice to make: a release is one tarball.
func (r *Registry) Choose(lists [][]registry.File, _ registry.Wish) ([]registry.File, error) {
	chosen := make([]registry.File, len(lists))
	for i, files := range lists {
		chosen[i] = files[0]
	}
	return chosen, nil
}
