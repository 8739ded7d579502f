// Command packages wraps goreleaser's binaries as an npm package and as platform wheels.
package main

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const summary = "Show what changed between two releases of an npm or PyPI package"

//go:embed launcher.js
var launcher []byte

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
	packages := map[string][]byte{}
	manifest := fmt.Appendf(nil, `{"name": "pkgdiff", "version": %q, "description": %q, "bin": {"pkgdiff": "launcher.js"}}`, release.Version, summary)
	npm := []file{{"package.json", plain, manifest}, {"launcher.js", executable, launcher}}
	pythonVersion := strings.Replace(release.Version, "-", ".", 1)
	for _, artifact := range artifacts {
		if artifact.Type != "Binary" {
			continue
		}
		binary, err := os.ReadFile(artifact.Path)
		if err != nil {
			return err
		}
		platform := platforms[artifact.Goos+"/"+artifact.Goarch]
		npm = append(npm, file{platform.node + "/" + artifact.Name, executable, binary})
		wheelName := "pkgdiff-" + pythonVersion + "-py3-none-" + platform.wheel + ".whl"
		packages[wheelName], err = packZip(wheelFiles(pythonVersion, platform.wheel, artifact.Name, binary))
		if err != nil {
			return err
		}
	}
	packages["pkgdiff-"+release.Version+".tgz"], err = packTarball(npm)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		path := filepath.Join(dist, name)
		if err := os.WriteFile(path, packages[name], 0o644); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(packages[name]), name)
		fmt.Println(path)
	}
	return os.WriteFile(filepath.Join(dist, "checksums.txt"), checksums, 0o644)
}

// wheelFiles carries the binary as a script, so that no Python runs before it.
func wheelFiles(version, platform, name string, binary []byte) []file {
	metadata := "Metadata-Version: 2.1\nName: pkgdiff\nVersion: " + version + "\nSummary: " + summary + "\n"
	wheel := "Wheel-Version: 1.0\nGenerator: pkgdiff\nRoot-Is-Purelib: false\n"
	for one := range strings.SplitSeq(platform, ".") {
		wheel += "Tag: py3-none-" + one + "\n"
	}
	info := "pkgdiff-" + version + ".dist-info/"
	files := []file{
		{"pkgdiff-" + version + ".data/scripts/" + name, executable, binary},
		{info + "METADATA", plain, []byte(metadata)},
		{info + "WHEEL", plain, []byte(wheel)},
	}
	var record []byte
	for _, f := range files {
		sum := sha256.Sum256(f.content)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", f.path, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.content))
	}
	record = append(record, info+"RECORD,,\n"...)
	return append(files, file{info + "RECORD", plain, record})
}
