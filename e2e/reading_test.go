//go:build e2e

package e2e

import (
	"math/rand/v2"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

// member gives one file of a release on npm.
func (u *user) member(name, version, file string) string {
	return u.run("tar", "-xOf", fetch(u.T, "npm", name, version), "package/"+file)
}

// reads gives the default text for two sets of files.
func (u *user) reads(old, current fixture.Files) string {
	return u.pkgdiff(0, fixture.Save(u.dir, "old.tar", old.Tar("package")), fixture.Save(u.dir, "new.tar", current.Tar("package")))
}

func TestEveryPlantedChangeShows(t *testing.T) {
	t.Parallel()
	u, random := newUser(t, nowhere), rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name, old, current, file string
		plants                   int
	}{
		{"preact", "10.24.2", "10.24.3", "dist/preact.js", 500},
		{"preact", "10.24.2", "10.24.3", "dist/preact.min.umd.js", 300},
		{"preact", "10.24.2", "10.24.3", "debug/dist/debug.mjs", 300},
		{"preact", "10.24.2", "10.24.3", "src/create-context.js", 40},
		{"react-dom", "18.2.0", "18.3.1", "cjs/react-dom-server.node.production.min.js", 150},
		{"react-dom", "18.2.0", "18.3.1", "cjs/react-dom.production.min.js", 40},
		{"@tanstack/query-core", "5.59.0", "5.59.20", "build/modern/queriesObserver.js", 150},
		{"@tanstack/query-core", "5.59.0", "5.59.20", "build/legacy/queryObserver.cjs", 400},
		{"milligram", "1.4.0", "1.4.1", "dist/milligram.min.css", 200},
	} {
		p := fixture.Plant(random, path.Ext(c.file), u.member(c.name, c.old, c.file), u.member(c.name, c.current, c.file), c.plants)
		output := u.reads(p.Old, p.New)
		if unseen := p.Unseen(output); len(unseen) > 0 || len(p.Plants) < c.plants {
			t.Errorf("%s: of %d plants, these do not show:\n%s", c.file, len(p.Plants), strings.Join(unseen, "\n"))
		}
		if strings.Contains(output, p.Control+"  modified") {
			t.Errorf("%s: a copy with no plant is not folded", c.file)
		}
	}
}

func TestMinifyingTwiceShowsNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	minifier := filepath.Join(u.unpack(fetch(t, "npm", "uglify-js", "3.19.3"), filepath.Join(u.dir, "uglify")), "bin", "uglifyjs")
	sides := [2]fixture.Files{{}, {}}
	for _, c := range [][4]string{
		{"vue", "3.5.12", "dist/vue.runtime.esm-browser.js", "--module"},
		{"react-dom", "18.3.1", "cjs/react-dom-server.node.development.js", "--no-module"},
		{"@tanstack/query-core", "5.59.20", "build/modern/queryObserver.js", "--module"},
	} {
		source := fixture.Save(u.dir, "source.js", []byte(u.member(c[0], c[1], c[2])))
		// Without its favourite letters, the minifier gives nearly every variable another name.
		for i, reserved := range []string{"[]", "[e,t,n,r]"} {
			sides[i][c[2]] = u.run("node", minifier, source, c[3], "--mangle", "reserved="+reserved)
		}
	}
	u.contains(u.reads(sides[0], sides[1]), "to read: no changed line", "3 files (the same code with other local names)")
}

func TestRealUpgradesAreShortAndShowTheirChanges(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	for _, c := range []struct {
		name, old, current string
		kB                 int
		change             string
	}{
		{"preact", "10.24.2", "10.24.3", 18, "subs.delete"},
		{"vue", "3.5.11", "3.5.12", 90, "vue v3.5.12"},
		{"react-dom", "18.2.0", "18.3.1", 90, "unmountComponentAtNode"},
		{"@tanstack/query-core", "5.59.0", "5.59.20", 60, "isFetchingOptimistic"},
	} {
		output := u.pkgdiff(0, fetch(t, "npm", c.name, c.old), fetch(t, "npm", c.name, c.current))
		if u.contains(output, c.change); len(output) > c.kB*1000 || strings.Contains(output, "not reprinted") {
			t.Errorf("%s takes %d bytes, or has a file that is not reprinted", c.name, len(output))
		}
	}
}
