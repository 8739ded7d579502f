package typescript

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/textfile"
)

// maxDependencyDepth is how many packages are followed behind each other.
const maxDependencyDepth = 8

// modulesFolder holds a package's bundled dependencies, and starts the path that a report shows for any dependency's file.
const modulesFolder = "node_modules/"

// resolver finds the packages and the modules that one side's imports name.
type resolver struct {
	surface.Dependencies
	// shared is nil until a dependency is first asked for.
	shared *sharedReading
	// chosen holds this side's reading of each release.
	chosen map[*surface.Package]*extractor
	// outcomes says of each specifier why it was not read, or nil if it was.
	outcomes map[string]error
	// adopt is told of each package that the other side read, and that this side takes over.
	adopt func(*extractor)
}

// sharedReading is what both sides have read of dependencies. A declaration that both use is one symbol, which needs no comparing.
type sharedReading struct {
	readings map[*surface.Package][]*extractor
	// unbound holds the names in dependencies' types that nothing has led to yet.
	unbound map[*surface.Type]reference
	// reached holds the declarations whose names are all bound.
	reached map[*surface.Symbol]bool
}

// installed is the answer to one package's question for another.
type installed struct {
	*extractor
	err error
	// name and wanted are what the registry was asked for, if it was, and release is its answer.
	name, wanted string
	release      *surface.Package
}

func (r *resolver) begin() {
	if r.shared != nil {
		return
	}
	place := new(any)
	if r.Shared != nil {
		place = r.Shared()
	}
	if *place == nil {
		*place = &sharedReading{map[*surface.Package][]*extractor{}, map[*surface.Type]reference{}, map[*surface.Symbol]bool{}}
	}
	r.shared = (*place).(*sharedReading)
}

var nodeModules = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
	events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder sys
	timers tls trace_events tty url util v8 vm wasi worker_threads zlib`)

// splitSpecifier gives the package and the subpath of an import. The name is "" for a file, and for a module of the runtime.
func splitSpecifier(specifier string) (name, subpath string) {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		var inScope string
		inScope, rest, _ = strings.Cut(rest, "/")
		name += "/" + inScope
	}
	if name == "" || name[0] == '.' || name[0] == '#' || strings.Contains(name, ":") || slices.Contains(nodeModules, name) {
		return "", ""
	}
	return name, strings.TrimSuffix("./"+rest, "/")
}

// TypesPackage is the name under which others publish a package's declarations.
func TypesPackage(name string) string {
	return "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
}

var (
	errUndeclared = errors.New("the package that imports it does not depend on it; compare its own releases")
	errUntyped    = errors.New("it has no declarations for that import; compare its own releases")
	errNotFetched = errors.New("it was not fetched; api, check and diff --api do that with --deps")
)

// declarations finds the package that declares an import, and its entry file: the package itself, or else its @types.
func (r *resolver) declarations(from *extractor, specifier, variant string) (*extractor, string, error) {
	name, subpath := splitSpecifier(specifier)
	own := r.install(from, name, "")
	if own.err == nil {
		if types := own.typesOf(subpath, variant); types != "" {
			return own.extractor, types, nil
		}
	}
	// Users install the @types of a dependency themselves, where the manifest does not.
	fallback := ""
	if own.err == nil {
		fallback = "*"
	}
	described := r.install(from, TypesPackage(name), fallback)
	switch {
	case described.err == nil:
		if types := described.typesOf(subpath, variant); types != "" {
			return described.extractor, types, nil
		}
	case errors.Is(own.err, code.ErrNotInstalled) && !errors.Is(described.err, code.ErrNotInstalled),
		errors.Is(own.err, errUndeclared) && !errors.Is(described.err, errUndeclared):
		return nil, "", described.err
	}
	return nil, "", cmp.Or(own.err, errUntyped)
}

func (l *layout) typesOf(subpath, variant string) string {
	return cmp.Or(l.entryAt(subpath, variant).types, l.entryAt(subpath, nodeImport).types, l.entryAt(subpath, nodeRequire).types)
}

// install finds the package that another gets under a name: a bundled one, or else what the manifest's range gives.
func (r *resolver) install(from *extractor, name, fallbackRange string) *installed {
	r.begin()
	if known := from.installed[name]; known != nil {
		return known
	}
	found := &installed{}
	for holder := from; holder != nil && found.extractor == nil; holder = holder.bundledIn {
		found.extractor = holder.bundle(name)
	}
	if found.extractor == nil {
		r.fetch(from, name, fallbackRange, found)
	}
	from.installed[name] = found
	return found
}

// bundle gives the package that lies in this one's node_modules, or nil.
func (x *extractor) bundle(name string) *extractor {
	if known, looked := x.bundled[name]; looked {
		return known
	}
	folder := modulesFolder + name + "/"
	var inner *extractor
	if tree := x.tree.Within(folder); len(tree.Files) > 0 && x.depth < maxDependencyDepth {
		inner = newDependency(&surface.Package{Name: name, Tree: tree}, x.prefix+folder, x.depth+1)
		inner.bundledIn = x
	}
	x.bundled[name] = inner
	return inner
}

func newDependency(release *surface.Package, prefix string, depth int) *extractor {
	var root *jsontree.Node
	if file := release.Tree.Find("package.json"); file != nil {
		// Without its manifest, a package is read from its index.
		data, _ := file.Bytes()
		root, _ = jsontree.Parse(textfile.Decode(data))
	}
	x := newExtractor(release.Tree, root, release.Name)
	x.prefix, x.depth = prefix, depth
	return x
}

// fromElsewhere matches a range that is an address or a path. Those of a compared package are never followed.
var fromElsewhere = regexp.MustCompile(`[:/\\]|^\.|\.(tgz|tar|gz)$`)

func (r *resolver) fetch(from *extractor, name, fallbackRange string, found *installed) {
	wanted := fallbackRange
	fields := []string{"peerDependencies", "dependencies", "optionalDependencies"}
	if from.direct != nil {
		fields = append(fields, "devDependencies")
	}
	for _, field := range fields {
		if declared := from.manifest.Get(field).Get(name); declared != nil {
			wanted = cmp.Or(declared.Text(), "*")
		}
	}
	if aliased, isAlias := strings.CutPrefix(wanted, "npm:"); isAlias {
		name, wanted = aliased, "*"
		if at := strings.LastIndexByte(aliased, '@'); at > 0 {
			name, wanted = aliased[:at], aliased[at+1:]
		}
	}
	switch {
	case from.direct != nil:
		if found.release, found.err = from.direct.Open(name, wanted); found.err == nil {
			found.extractor = r.reading(found.release, 1)
		}
	case wanted == "":
		found.err = errUndeclared
	case fromElsewhere.MatchString(wanted):
		found.err = errors.New("it does not come from a registry; compare its own files")
	case r.Resolver == nil:
		found.err = errNotFetched
	case from.depth >= maxDependencyDepth:
		found.err = fmt.Errorf("it lies behind more than %d other dependencies; compare its own releases", maxDependencyDepth)
	default:
		found.name, found.wanted = name, wanted
		if found.release, found.err = r.Open(name, wanted); found.err == nil {
			found.extractor = r.reading(found.release, from.depth+1)
		}
	}
}

// reading takes over the other side's reading of a release, if all that it led to is the same for this side.
func (r *resolver) reading(release *surface.Package, depth int) *extractor {
	if known := r.chosen[release]; known != nil {
		return known
	}
	for _, theirs := range r.shared.readings[release] {
		if closure := map[*extractor]bool{}; r.agrees(theirs, closure) {
			for x := range closure {
				if x.release != nil {
					r.chosen[x.release] = x
				}
				r.adopt(x)
			}
			return theirs
		}
	}
	x := newDependency(release, modulesFolder+release.Name+"/", depth)
	x.release, r.chosen[release] = release, x
	r.shared.readings[release] = append(r.shared.readings[release], x)
	return x
}

// agrees reports whether this side installs the same releases for a package, and collects the packages on the way.
func (r *resolver) agrees(x *extractor, closure map[*extractor]bool) bool {
	if closure[x] {
		return true
	}
	closure[x] = true
	for _, name := range sortedKeys(x.installed) {
		theirs := x.installed[name]
		if theirs.name != "" {
			if ours, _ := r.Open(theirs.name, theirs.wanted); ours != theirs.release {
				return false
			}
		}
		if theirs.extractor != nil && !r.agrees(theirs.extractor, closure) {
			return false
		}
	}
	return true
}
