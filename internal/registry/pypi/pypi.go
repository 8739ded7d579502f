// Package pypi speaks the Simple API to Python indexes, set up as the project's own installer is.
package pypi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/cache"
	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/version"
)

const accept = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"

// Registry is a list of indexes. The first that has a package wins.
type Registry struct {
	setup  registry.Setup
	config *config
	client *registry.Client
	// locked is the address that a lockfile gives, which only chooses among the configured ones.
	locked string
}

// Open reads the settings of the project's installer.
func Open(setup registry.Setup) (registry.Registry, error) {
	c, err := loadConfig(setup, managerOf(setup))
	if err != nil {
		return nil, err
	}
	return &Registry{setup: setup, config: c, client: registry.NewClient(setup, c.network)}, nil
}

// From asks first the configured index that has a lockfile's address, if there is one.
func (r *Registry) From(origin registry.Origin) (registry.Registry, error) {
	preferring := *r
	preferring.locked = origin.Address
	return &preferring, nil
}

// Addresses lists the indexes in the order in which they are asked.
func (r *Registry) Addresses(name string) []string {
	var addresses []string
	for _, index := range r.config.indexesFor(name, r.locked) {
		addresses = append(addresses, index.String())
	}
	return addresses
}

// Client carries each index's credentials to that index.
func (r *Registry) Client(string) *registry.Client { return r.client }

// Package moves on to the next index only when one lacks the name: an outage must not swap in a namesake from elsewhere.
func (r *Registry) Package(ctx context.Context, name string) (*registry.Package, error) {
	normal := pyreq.NormalName(name)
	if normal == "" || strings.Trim(normal, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return nil, fmt.Errorf("%q is not the name of a Python package; a path must start with ./ or /", name)
	}
	missing := &registry.NotFoundError{Name: name}
	var refusal *registry.StatusError
	for _, index := range r.config.indexesFor(name, r.locked) {
		files, err := r.list(ctx, index, normal)
		status := (*registry.StatusError)(nil)
		errors.As(err, &status)
		switch pkg := group(normal, index.String(), files); {
		case status != nil && (status.Missing() || slices.Contains(index.absentOn, status.Status)):
			missing.Answers = append(missing.Answers, status.Error())
		case status != nil && slices.Contains(index.passedOver, status.Status):
			refusal = cmp.Or(refusal, status)
		case err != nil:
			return nil, err
		case len(pkg.Releases) == 0:
			missing.Answers = append(missing.Answers, index.String()+" lists no wheel or sdist for it")
		default:
			if refusal != nil {
				r.warnOfRefusal(refusal, pkg)
			}
			return pkg, nil
		}
	}
	// The index that refused may have the package, so it cannot be called unpublished.
	if refusal != nil {
		return nil, fmt.Errorf("no other index has %s, and %w", name, refusal)
	}
	missing.Elsewhere = r.elsewhere(name)
	return nil, missing
}

// warnOfRefusal speaks once, since an index that refuses one absent name refuses them all.
func (r *Registry) warnOfRefusal(refusal *registry.StatusError, pkg *registry.Package) {
	r.config.refused.Do(func() {
		r.setup.Warn("%s answered %d, so %s is taken from %s, as your installer would", refusal.URL, refusal.Status, pkg.Name, pkg.Registry)
	})
}

func (r *Registry) list(ctx context.Context, index index, name string) (files []listed, err error) {
	if index.folder != "" {
		if registry.Holds(index.folder, name) {
			err = fmt.Errorf("%s is in the index on disk at %s, which pkgdiff does not read; give the paths of its files", name, index.folder)
		}
		return nil, err
	}
	err = r.client.Metadata(ctx, index.URL.JoinPath(name+"/"), accept, func(document *cache.Document) (err error) {
		files, err = parseProject(document)
		return err
	})
	return files, err
}

// elsewhere names an index that was not asked, and that other settings or the lockfile have for a package.
func (r *Registry) elsewhere(name string) string {
	asked := r.Addresses(name)
	for _, setup := range r.setup.Unused() {
		tools := []*manager{nil}
		for _, m := range managers() {
			tools = append(tools, &m)
		}
		for _, tool := range tools {
			other, err := loadConfig(setup, tool)
			if err != nil {
				continue
			}
			for _, i := range other.indexesFor(name, "") {
				if !slices.Contains(asked, i.String()) && i.source != publicIndex().source {
					return fmt.Sprintf("%s sends it to %s, but %s does not go by that here", i.source, i.Address, r.config.installer)
				}
			}
		}
	}
	return ""
}

// SplitSpec cuts "name==1.0" or "name>=1,<2", and takes "name@1.0" too.
func SplitSpec(argument string) (name, spec string) {
	at := strings.IndexAny(argument, "<>=!~@")
	if at <= 0 {
		return argument, ""
	}
	name, _, _ = strings.Cut(argument[:at], "[")
	spec = strings.TrimPrefix(argument[at:], "@")
	if pinned := strings.TrimLeft(spec, "= "); spec != pinned && !strings.ContainsAny(pinned, "*,") {
		spec = pinned
	}
	return strings.TrimSpace(name), spec
}

// Resolve follows pip: a yanked release needs an exact pin, and a pre-release
// needs a range that names one, or that nothing else fits.
func (r *Registry) Resolve(pkg *registry.Package, spec string) *registry.Release {
	scheme := version.PEP440{}
	pinned := strings.TrimLeft(spec, "= ")
	for _, release := range pkg.Releases {
		if release.Version == pinned {
			return release
		}
	}
	_, isPin := scheme.Parse(pinned)
	if spec == "latest" {
		spec = ""
	}
	wanted, valid := scheme.ParseRange(spec)
	if !valid {
		return nil
	}
	highest := func(prereleases, yanked bool) *registry.Release {
		return pkg.Highest(scheme, func(release *registry.Release, v version.Version) bool {
			return (yanked || release.Yanked == "") && wanted.Contains(v, prereleases)
		})
	}
	return cmp.Or(highest(false, false), highest(true, isPin))
}
