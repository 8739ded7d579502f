package cli_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

func randomContent(random *rand.Rand) string {
	ending := []string{"\n", "\n", "\r\n"}[random.IntN(3)]
	var lines []string
	for range random.IntN(60) {
		lines = append(lines, []string{"", "}", "caf\xe9", fmt.Sprint("line ", random.IntN(200)), fmt.Sprint("-- other ", random.IntN(200))}[random.IntN(5)])
	}
	return strings.Join(lines, ending) + []string{ending, ending, "", "\x00\xff"}[random.IntN(4)]
}

func randomPair(random *rand.Rand) (old, current fixture.Files) {
	names := []string{"a.txt", "b", "dir/c d.txt", "dir/é.txt", `quo"te`, "tab\tname", "deep/er/e", "swap", "back\\slash"}
	old, current = fixture.Files{}, fixture.Files{}
	for _, name := range names {
		content := randomContent(random)
		lines := strings.SplitAfter(content, "\n")
		for range random.IntN(4) {
			at := random.IntN(len(lines))
			lines = slices.Replace(lines, at, min(at+random.IntN(3), len(lines)), fmt.Sprintln("edit", random.IntN(9)))
		}
		switch edited := strings.Join(lines, ""); random.IntN(8) {
		case 0:
			old[name] = content
		case 1:
			current[name] = content
		case 2:
			old[name], current[name+"/moved"] = content, edited
		case 3:
			old[name], current[name+"*"] = content, edited
		case 4:
			old[name+"*"], current[name+".new"] = "", ""
		case 5:
			old[name+"/inner"], current[name] = content, edited
		default:
			old[name], current[name] = content, edited
		}
	}
	return old, current
}

func TestAPatchGivesTheNewTree(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	w, random := newWorld(t), rand.New(rand.NewPCG(5, 6))
	ours, theirs := 0, 0
	for round := range 40 {
		old, current := randomPair(random)
		folder := t.TempDir()
		old.Write(folder + "/old")
		current.Write(folder + "/new")
		pair := []string{folder + "/old", folder + "/new"}
		ours, theirs = ours+fixture.ChangedLines(w.run(append(pair, "--numstat")...).stdout), theirs+fixture.GitChangedLines(pair[0], pair[1])
		patch := w.run(append(pair, "--format", "patch")...).stdout
		if err := fixture.GitApply(pair[0], patch); err != nil || !maps.Equal(fixture.ReadFolder(pair[0]), current) {
			t.Fatalf("round %d: %v\n%s", round, err, patch)
		}
	}
	if ours == 0 || ours*100 > theirs*105 {
		t.Errorf("%d lines changed, and git counts %d", ours, theirs)
	}
}

// A patch looks for noise only where a warning depends on it.
func TestAPatchWarnsOfAHookOnlyIfItReallyChanged(t *testing.T) {
	w := newWorld(t)
	release := func(version, code string) string {
		return w.save(version+".tgz", fixture.Files{
			"package.json": `{"name": "a", "version": "` + version + `", "scripts": {"postinstall": "node setup.js"}}`,
			"setup.js":     "const version = '" + version + "';\n" + code,
		}.Tarball("a", version))
	}
	old := release("1.0.0", "")
	if got := w.run(old, release("1.0.1", ""), "--format", "patch"); got.stderr != "" || !strings.Contains(got.stdout, "+const version") {
		t.Errorf("a new version alone gives %+v", got)
	}
	w.want(w.run(old, release("1.0.2", "other();\n"), "--format", "patch"), 0, "runs setup.js on install, which changed")
}

func TestWhatLinesCannotShow(t *testing.T) {
	w := newWorld(t)
	minified := strings.Repeat("call(1);", 250_000)
	old := w.save("old.tgz", fixture.Files{"min.js": minified + "good();" + minified, "text": "a\nb\n", "tool": "x", "image": "\x00a", "nul.js": "//\x00\n"}.Tarball("a", "1.0.0"))
	current := w.save("new.tgz", fixture.Files{
		"min.js": minified + "evil();" + minified, "text": "a\r\nb\r\n", "tool*": "x", "image": "\x00ab", "nul.js": "//\x00\nshown();\n",
		"addon": "\x7fELF\x00",
	}.Tarball("a", "1.0.0"))
	got := w.run(old, current)
	for _, want := range []string{
		"1:2000001 +evil();", "only the line endings changed, LF → CRLF", "now executable", "binary, 2 B → 3 B", "+shown();", "addon: new compiled code (ELF)",
	} {
		w.want(got, 0, want)
	}
	if len(got.stdout) > 4000 {
		t.Errorf("the report has %d bytes", len(got.stdout))
	}
}

func TestWheelsAsTheyAreReallyBuilt(t *testing.T) {
	w := newWorld(t)
	const empty = ",sha256=47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU,0\r\n"
	metadata := "metadata-version: 1.0\r\nNAME: Lib\r\nVersion: 1.0\r\nLicense: Caf\xe9\r\n  folded\r\nRequires-Dist: other (>=1)"
	sum := sha256.Sum256([]byte(metadata))
	wheel := w.save("lib.whl", fixture.Files{
		"a,b é.py": "", "lib/c.py": "", "lib/_vendor/x-9.dist-info/METADATA": "", "LIB-1.0.Dist-Info/METADATA": metadata, "LIB-1.0.Dist-Info/RECORD.jws": "{}",
		"LIB-1.0.Dist-Info/RECORD": "a,b é.py" + empty + `lib\c.py` + empty + `"lib/_vendor/x-9.dist-info/METADATA"` + empty +
			"lib-1.0.dist-info/METADATA,sha256=" + base64.URLEncoding.EncodeToString(sum[:]) + ",\r\nlib-1.0.dist-info/RECORD,,",
	}.Zip())
	w.want(w.run("verify", wheel), 0, "lists every file with its true hash")
	for _, want := range []string{"pypi Lib 1.0", "Caf\uFFFD", "other >=1"} {
		w.want(w.run("info", wheel), 0, want)
	}
}

func TestAnOddArchiveIsNeverSilent(t *testing.T) {
	w := newWorld(t)
	plain := fixture.Files{"package.json": "{}", "a.js": "1"}
	old, odd := w.save("old.tgz", plain.Tar("p")), w.save("odd.tgz", plain.With(fixture.Files{"./a.js": "2", "../b.js": "3"}).Tar("p"))
	for _, flag := range []string{"--stat", "--name-only", "--format=patch"} {
		got := w.run(old, odd, "--exit-code", flag)
		w.want(got, 1, "duplicate-entry")
		w.want(got, 1, "archive-oddity")
	}
}

// The first file outweighs the others and stays in memory, the second is read again, and the third keeps only its hunk.
func TestLargeFilesAmongSmallOnes(t *testing.T) {
	w := newWorld(t)
	side := func(word string) string {
		return w.save(word+".tgz", fixture.Files{
			"large": strings.Repeat("x", 9<<20) + word + "\n", "medium": strings.Repeat(word+"\n", 30_000), "sparse": strings.Repeat("same\n", 30_000) + word + " end\n",
		}.Tar("p"))
	}
	got := w.run(side("old"), side("new"), "--format", "patch")
	for _, want := range []string{"xold\n+xx", "xnew\ndiff", "-old\n+new\n", " same\n-old end\n+new end\n"} {
		w.want(got, 0, want)
	}
}
