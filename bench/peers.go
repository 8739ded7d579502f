package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"pkgdiff/internal/fixture"
)

func label(c [3]string) string { return c[0] + " " + c[1] + " → " + c[2] }

// The real pairs, each a name with an old and a new version.
var (
	generatedSDK = [3]string{"@pulumi/aws", "7.47.0", "7.48.0"}
	framework    = [3]string{"django", "5.0.7", "5.1"}
	manyFiles    = [3]string{"date-fns", "3.6.0", "4.1.0"}
	tarballPairs = [][3]string{
		{"lodash", "4.17.20", "4.17.21"}, {"react-dom", "18.2.0", "18.3.1"},
		generatedSDK, {"@pulumi/aws", "6.83.0", "7.2.0"}, {"typescript", "5.4.5", "5.5.4"}, manyFiles,
	}
	builtPairs = [][3]string{{"vue", "3.5.11", "3.5.12"}, {"prettier", "3.3.2", "3.3.3"}}
	wheelPairs = [][3]string{{"botocore", "1.34.100", "1.34.110"}, {"numpy", "1.26.3", "1.26.4"}}
)

// startTarget is the time within which pkgdiff --version should answer.
const startTarget = 20 * time.Millisecond

// unpackAndDiff gives each run a new folder, so that removing the last one is not timed.
func (b *bench) unpackAndDiff(unpack, old, current string) result {
	defer b.shell("rm -rf unpacked.*")
	return b.local("sh", "-c", fmt.Sprintf("cd $(mktemp -d unpacked.XXXXXX) && mkdir a b && "+unpack+" && "+unpack+" && git diff --no-index -M a b", old, "a", current, "b"))
}

func (b *bench) tarballs() {
	header("pair", "text", "patch", "`tar` + `git diff -M`", "`npm diff`")
	for _, c := range tarballPairs {
		old, current := b.fetch("npm", c[0], c[1]), b.fetch("npm", c[0], c[2])
		text, patch := b.local(b.binary, old, current), b.local(b.binary, old, current, "--format=patch")
		row(label(c), text.String(), patch.String(),
			b.unpackAndDiff("tar -xf %s -C %s", old, current).against(text, patch),
			b.local("npm", "diff", "--offline", "--diff="+old, "--diff="+current).against(text, patch))
	}
}

func (b *bench) wheels() {
	header("pair", "text", "patch", "`unzip` + `git diff -M`", "diffoscope")
	for _, c := range wheelPairs {
		old, current := b.fetch("pypi", c[0], c[1]), b.fetch("pypi", c[0], c[2])
		text, patch := b.local(b.binary, old, current), b.local(b.binary, old, current, "--format=patch")
		row(label(c), text.String(), patch.String(), b.unpackAndDiff("unzip -q %s -d %s", old, current).against(text, patch),
			b.local(filepath.Join(b.work, "peers/bin/diffoscope"), old, current).against(text, patch))
	}
}

func (b *bench) griffe() {
	script, err := filepath.Abs("bench/testdata/breakages.py")
	check(err)
	old, current := b.fetch("pypi", framework[0], framework[1]), b.fetch("pypi", framework[0], framework[2])
	// Neither side should be timed while the system writes the unpacked files out.
	b.shell(fmt.Sprintf("unzip -q %s -d a && unzip -q %s -d b && sync", old, current))
	defer b.shell("rm -rf a b")
	ours := b.local(b.binary, "api", old, current)
	header("pair", "`pkgdiff api`", "griffe, on unpacked files")
	row(label(framework), ours.String(), b.local(b.work+"/peers/bin/python", script, framework[0], "a", "b").beside(ours))
}

func (b *bench) start() {
	header("`pkgdiff --version`", "target")
	measured, outcome := b.local(b.binary, "--version"), "met"
	if measured.seconds > startTarget.Seconds() {
		outcome = "missed"
	}
	row(measured.time(), fmt.Sprintf("%d ms, %s", startTarget.Milliseconds(), outcome))
}

func (b *bench) publish(registry *fixture.Registry, name string, versions ...string) {
	for _, version := range versions {
		tarball := read(b.fetch("npm", name, version))
		registry.Publish(fixture.Manifest(tarball), tarball)
	}
}

func (b *bench) download() {
	registry, c := fixture.NewRegistry(), generatedSDK
	defer registry.Close()
	b.publish(registry, c[0], c[1], c[2])
	header("pair, from a loopback registry", "empty cache", "warm cache")
	row(label(c), b.measure(registry.URL, "sh", "-c", fmt.Sprintf("rm -rf cache && %s npm %s %s %s", b.binary, c[0], c[1], c[2])).String(),
		b.measure(registry.URL, b.binary, "npm", c[0], c[1], c[2]).String())
}

// lock moves 100 packages: the real upgrades of the end-to-end tests, under new names as often as it takes.
func (b *bench) lock() {
	registry := fixture.NewRegistry()
	defer registry.Close()
	var upgrades [][]string
	for line := range strings.Lines(string(read("e2e/testdata/upgrades.txt"))) {
		if fields := strings.Fields(line); fields[0] == "npm" {
			upgrades = append(upgrades, fields[1:])
		}
	}
	var locks [2][]string
	script, warm := "", "npm cache add"
	for i := range 100 {
		upgrade, name := upgrades[i%len(upgrades)], fmt.Sprint("package-", i)
		for side, version := range upgrade[1:] {
			tarball := read(b.fetch("npm", upgrade[0], version))
			manifest := fixture.Manifest(tarball)
			manifest["name"], manifest["version"] = name, version
			registry.Publish(manifest, tarball)
			warm += " " + name + "@" + version
			locks[side] = append(locks[side], fmt.Sprintf(`%q: {"version": %q}`, name, version))
		}
		script += fmt.Sprintf("npm diff --prefer-offline --diff=%s@%s --diff=%[1]s@%[3]s || exit 2\n", name, upgrade[1], upgrade[2])
	}
	for side, name := range []string{"old.json", "new.json"} {
		fixture.Save(b.scratch, name, []byte(`{"lockfileVersion": 1, "dependencies": {`+strings.Join(locks[side], ",")+"}}"))
	}
	peer := []string{"sh", fixture.Save(b.scratch, "each.sh", []byte(script))}
	if output, err := b.command(registry.URL, "sh", "-c", warm).CombinedOutput(); err != nil {
		check(fmt.Errorf("%w: %s", err, output))
	}
	start := time.Now()
	check(b.command(registry.URL, peer...).Run())
	theirs := result{seconds: time.Since(start).Seconds()}
	check(b.command(registry.URL, b.binary, "lock", "old.json", "new.json").Run())
	ours := b.measure(registry.URL, b.binary, "lock", "old.json", "new.json")
	header("100 packages, warm caches", "`npm diff` for each")
	row(ours.String(), theirs.against(ours))
}
