// Package pypi speaks the Simple API to Python indexes, set up as the user's own pip or uv is.
package pypi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"pkgdiff/internal/cache"
	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/version"
)

const accept = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"

// Registry is a list of indexes. The first that has a package wins.
type Registry struct {
	config *config
	client *registry.Client
}

// Open reads pip's and uv's settings.
func Open(setup registry.Setup) (registry.Registry, error) {
	c, err := loadConfig(setup)
	if err != nil {
		return nil, err
	}
	return &Registry{c, registry.NewClient(setup, c.network)}, nil
}

// Addresses lists the indexes in the order in which they are asked.
func (r *Registry) Addresses(name string) []string {
	var addresses []string
	for _, index := range r.config.indexesFor(name) {
		addresses = append(addresses, index.String())
	}
	return addresses
}

// Client carries each index's credentials to that index.
func (r *Registry) Client(string) *registry.Client { return r.client }

// Package moves on to the next index only on a 404: an outage must not swap in a namesake from elsewhere.
func (r *Registry) Package(ctx context.Context, name string) (*registry.Package, error) {
	normal := pyreq.NormalName(name)
	if normal == "" || strings.Trim(normal, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return nil, fmt.Errorf("%q is not the name of a Python package; a path must start with ./ or /", name)
	}
	missing := &registry.NotFoundError{Name: name}
	for _, index := range r.config.indexesFor(name) {
		var files []listed
		err := r.client.Metadata(ctx, index.URL.JoinPath(normal+"/"), accept, func(document *cache.Document) (err error) {
			files, err = parseProject(document)
			return err
		})
		status := (*registry.StatusError)(nil)
		switch pkg := group(normal, index.String(), files); {
		case errors.As(err, &status) && status.Missing():
			missing.Answers = append(missing.Answers, status.Error())
		case err != nil:
			return nil, err
		case len(pkg.Releases) == 0:
			missing.Answers = append(missing.Answers, index.String()+" lists no wheel or sdist for it")
		default:
			return pkg, nil
		}
	}
	return nil, missing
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
