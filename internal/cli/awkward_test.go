package cli_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/safetext"
)

var awkward = map[string]string{
	"terminal escapes": "\x1b]0;x\a\x1b[2J\u009b1m\rMARK",
	"bidirectional":    "\u202eMARK\u2066\u200b",
	"markup":           "</script><img src=MARK> ``` `|\\| @MARK [MARK](x) *MARK*",
	"workflow command": "\n::error::MARK\n  ::stop-commands::MARK ##[error]MARK",
	"leading command":  "::error::MARK",
	"invalid UTF-8":    "\xff\xc3MARK",
}

// stockAwkward puts a text in every field that a package, its registry or a lockfile controls.
func stockAwkward(w *world, text string) [][]string {
	encoded, _ := json.Marshal(text)
	quoted := string(encoded)
	w.publish("1.0.0", fixture.Files{"index.d.ts": "export declare const kept: 1;\nexport declare function f(a: " + quoted + "): { " + quoted + ": 1 };\n", "old " + text: "same\n", "a.js": text + "\n"})
	manifest := strings.ReplaceAll(`{"name": "sdk", "version": "1.0.1", "description": T, "license": T, "bin": {T: T}, "engines": {T: T},
		"scripts": {"install": T, T: T}, "dependencies": {T: T, "url": "https://example.com/x"}, "exports": {".": "./index.js"}}`, "T", quoted)
	tarball := fixture.Files{
		"package.json": manifest, "index.d.ts": "export declare const kept: 1;\nexport declare function f(a: 1): {};\n",
		text: text + "\n", "new " + text: "same\n", "a.js": text + "\nchanged " + text + "\n", "../" + text: "",
	}.Tarball("", "")
	entry := fixture.Manifest(tarball)
	entry["deprecated"], entry["tag"], entry["_npmUser"], entry["peerDependencies"] = text, text, map[string]any{"name": text}, map[string]any{text: text}
	w.Publish(entry, tarball)
	w.Upload("lib-1.0.tar.gz", fixture.Files{"lib.py": "def f(a): ...\n"}.Sdist("lib", "1.0"), map[string]any{"yanked": text})
	old := w.save("old.whl", fixture.Files{"lib.py": "def f(a=1): ...\n"}.Wheel("lib", "1"))
	current := w.save("new.whl", fixture.Files{
		"lib.py": "def f(a='''" + text + "'''): ...\n", text + ".pth": text, "RECORD": text, "entry_points.txt": "[" + text + "]\n" + text + " = " + text,
		"METADATA": "Requires-Dist: " + text + "\n",
	}.Wheel("lib", "2"+strings.ReplaceAll(text, "/", "")))
	lock := func(name, entries string) string {
		return w.save(name, []byte(`{"lockfileVersion": 1, "dependencies": {`+entries+"}}"))
	}
	locks := []string{lock("a.json", `"sdk": {"version": "1.0.0"}`), lock("b.json", fmt.Sprintf(`"sdk": {"version": "1.0.1"}, %s: {"version": %[1]s}, "x": {"version": %[1]s, "resolved": %[1]s}`, quoted))}

	pair := []string{"npm", "sdk", "1.0.0", "1.0.1"}
	var runs [][]string
	for _, format := range []string{"text", "json", "markdown", "github", "sarif", "html"} {
		for _, args := range [][]string{
			append([]string{"diff", "--api"}, pair...), append([]string{"api"}, pair...), append([]string{"check", "--fail-on=any"}, pair...),
			{"diff", "--api", old, current}, {"check", "--fail-on=any", "--each", current, "--against", old}, append([]string{"lock", "--fail-on=any"}, locks...),
		} {
			runs = append(runs, append(args, "--format", format))
		}
	}
	for _, args := range [][]string{
		{"versions", "npm", "sdk"}, {"versions", "pypi", "lib"}, {"info", "npm", "sdk", "1.0.1"}, {"info", current}, {"ls", "npm", "sdk", "1.0.1"},
		{"ls", "--tree", current}, {"verify", "npm", "sdk", "1.0.1"}, {"verify", current}, {"history", "--symbol=f", "npm", "sdk", "1.0.0", "1.0.1"},
		append([]string{"--numstat"}, pair...), append([]string{"--name-only"}, pair...), append([]string{"--name-status"}, pair...), {"npm", "sdk", "no-such-tag"},
	} {
		runs = append(runs, append(slices.Clone(args), "--format", "text"), append(args, "--format", "json"))
	}
	return runs
}

var (
	ownCommand = regexp.MustCompile(`^::(error|warning|notice) (file=[^:,]*,line=\d+,)?title=[^:,]*::`)
	fence      = regexp.MustCompile("^(```+)(toml|diff)\n")
	ticks      = regexp.MustCompile("`+")
)

// outsideCode drops Markdown's code blocks and spans, where nothing is markup.
func outsideCode(markdown string) (prose string) {
	open := ""
	for line := range strings.Lines(markdown) {
		if open != "" {
			if strings.HasPrefix(strings.TrimLeft(line, " "), open) {
				open = ""
			}
			continue
		}
		if found := fence.FindStringSubmatch(line); found != nil {
			open = found[1]
			continue
		}
		cells := []string{line}
		if strings.HasPrefix(line, "|") {
			cells = strings.Split(strings.ReplaceAll(line, `\|`, ""), "|")
		}
		for _, cell := range cells {
			runs, at := ticks.FindAllStringIndex(cell, -1), 0
			for i := 0; i < len(runs); i++ {
				if k := slices.IndexFunc(runs[i+1:], func(r []int) bool { return r[1]-r[0] == runs[i][1]-runs[i][0] }); k >= 0 {
					prose, at, i = prose+cell[at:runs[i][0]], runs[i+1+k][1], i+1+k
				}
			}
			prose += cell[at:]
		}
	}
	return prose
}

func harm(format, output string) string {
	switch {
	case !utf8.ValidString(output):
		return "invalid UTF-8"
	case strings.ContainsFunc(output, func(r rune) bool {
		return r < ' ' && r != '\n' && r != '\t' || r >= 0x7F && r < 0xA0 || safetext.Hidden(r)
	}):
		return "a control character"
	case strings.Contains(output, "##["):
		return "a workflow command"
	case format == "markdown" && strings.Contains(outsideCode(output), "MARK"), format == "html" && strings.Contains(output, "<img"):
		return "markup"
	case (format == "json" || format == "sarif") && output != "" && !json.Valid([]byte(output)):
		return "broken JSON"
	}
	for line := range strings.Lines(output) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") && (format != "github" || !ownCommand.MatchString(line)) {
			return "a workflow command"
		}
	}
	return ""
}

func TestAwkwardTextStaysText(t *testing.T) {
	for name, text := range awkward {
		t.Run(name, func(t *testing.T) {
			w, shown := newWorld(t), 0
			runs := stockAwkward(w, text)
			for _, args := range runs {
				got := w.run(args...)
				if problem := harm(args[len(args)-1], got.stdout) + harm("text", got.stderr); problem != "" {
					t.Errorf("%q prints %s:\n%.3000q\n%q", args, problem, got.stdout, got.stderr)
				}
				shown += min(strings.Count(got.stdout+got.stderr, "MARK"), 1)
			}
			if shown < len(runs)*9/10 {
				t.Errorf("the text shows in only %d of %d runs", shown, len(runs))
			}
		})
	}
}

func TestMarkdownIsCutWithTheBreaksKept(t *testing.T) {
	w := newWorld(t)
	var many strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&many, "export declare const addedName%d: %d;\n", i, i)
	}
	w.publish("1.0.0", fixture.Files{"index.d.ts": "export declare function zebra(a: 1): void;"})
	w.publish("1.0.1", fixture.Files{"index.d.ts": many.String()})
	got := w.run("check", "npm", "sdk", "--format", "markdown")
	w.want(got, 1, "`zebra`: function removed")
	if w.want(got, 1, "Cut to fit GitHub's limit"); len(got.stdout) > 65536 || strings.Count(got.stdout, "<details>") != strings.Count(got.stdout, "</details>") {
		t.Errorf("the comment has %d bytes, or an open element", len(got.stdout))
	}
}
