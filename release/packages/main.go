// Command packages wraps goreleaser's binaries as an npm package and as platform wheels.
package main

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"pkgdiff/internal/fixture"
)

const summary = "Show what changed between two releases of an npm or PyPI package"

//go:embed launcher.js
var launcher string

// platforms gives, for Go's name of a platform, Node's and the wheel's. A static binary suits glibc and musl alike.
var platforms = map[string]struct{ node, wheel string }{
	"linux/amd64":   {"linux-x64", "manylinux2014_x86_64.musllinux_1_1_x86_64"},
	"linux/arm64":   {"linux-arm64", "manylinux2014_aarch64.musllinux_1_1_aarch64"},
	"darwin/amd64":  {"darwin-x64", "macosx_12_0_x86_64"},
	"darwin/arm64":  {"darwin-arm64", "macosx_12_0_arm64"},
	"windows/amd64": {"win32-x64", "win_amd64"},
	"windows/arm64": {"win32-arm64", "win_arm64"},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: packages DIST")
	}
	if err := build(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func build(dist string) error {
	var release struct{ Version string }
	var artifacts []struct{ Name, Path, Goos, Goarch, Type string }
	if err := cmp.Or(readJSON(filepath.Join(dist, "metadata.json"), &release), readJSON(filepath.Join(dist, "artifacts.json"), &artifacts)); err != nil {
		return err
	}
	checksums, err := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	if err != nil {
		return err
	}
	save := func(name string, data []byte) {
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(fixture.Save(dist, name, data))
	}
	npm := fixture.Files{
		"launcher.js*": launcher,
		"package.json": fmt.Sprintf(`{"name": "pkgdiff", "version": %q, "description": %q, "bin": {"pkgdiff": "launcher.js"}}`, release.Version, summary),
	}
	for _, artifact := range artifacts {
		if artifact.Type != "Binary" {
			continue
		}
		binary, err := os.ReadFile(artifact.Path)
		if err != nil {
			return err
		}
		platform := platforms[artifact.Goos+"/"+artifact.Goarch]
		npm[platform.node+"/"+artifact.Name+"*"] = string(binary)
		save(wheel(strings.Replace(release.Version, "-", ".", 1), platform.wheel, artifact.Name, binary))
	}
	save("pkgdiff-"+release.Version+".tgz", npm.Tarball("pkgdiff", release.Version))
	return os.WriteFile(filepath.Join(dist, "checksums.txt"), checksums, 0o644)
}

// wheel carries the binary as a script, so that no Python runs before it.
func wheel(version, platform, name string, binary []byte) (string, []byte) {
	tags := ""
	for one := range strings.SplitSeq(platform, ".") {
		tags += "Tag: py3-none-" + one + "\n"
	}
	return "pkgdiff-" + version + "-py3-none-" + platform + ".whl", fixture.Files{
		"pkgdiff-" + version + ".data/scripts/" + name + "*": string(binary),
		"METADATA": "Summary: " + summary + "\n",
		"WHEEL":    "Wheel-Version: 1.0\nGenerator: pkgdiff\nRoot-Is-Purelib: false\n" + tags,
	}.Wheel("pkgdiff", version)
}
