package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

// ship publishes a package of any files, and saves its tarball.
func (w *world) ship(name, version, fields string, files fixture.Files) string {
	manifest := fmt.Sprintf(`{"name": %q, "version": %q%s}`, name, version, fields)
	tarball := files.With(fixture.Files{"package.json": manifest}).Tarball(name, version)
	w.Publish(fixture.Manifest(tarball), tarball)
	return w.save(name+version+".tgz", tarball)
}

var (
	soundFiles  = fixture.Files{"index.js": "\nexports.size = require('./size');", "size.js": "module.exports = 1;"}
	brokenFiles = soundFiles.With(fixture.Files{"size.js": "\n\nmodule.exports = require('ruler');"})
)

func TestNoVersionAnnouncesADefect(t *testing.T) {
	w := newWorld(t)
	old := w.ship("sdk", "1.0.0", "", soundFiles)
	w.save("app/main.js", []byte("require('other');"))
	for _, version := range []string{"1.0.1", "2.0.0"} {
		current := w.ship("sdk", version, "", brokenFiles)
		got := w.run("check", old, current)
		for _, text := range []string{"sdk ruler", "size.js:3", "require('ruler')", "loaded by index.js:2 → size.js", "fix the package"} {
			w.want(got, 1, text)
		}
		if output := fmt.Sprint(got); strings.Contains(output, "release this as") || strings.Contains(output, "major bump") {
			t.Errorf("a version is offered as the way out: %s", output)
		}
		w.want(w.run("check", old, current, "--format", "json"), 1, `"required": "patch"`)
		w.want(w.run("check", old, current, "--format", "markdown"), 1, "index.js:2 → size.js")
		w.want(w.run("check", old, current, "--format", "html"), 1, "loaded by index.js:2")
		w.want(w.run("check", old, current, "--used-by", w.home+"/app"), 1, "sdk ruler")
		w.want(w.run("check", old, current, "--accept", "undeclared-import:sdk ruler"), 0, "accepted")
	}
}

func TestVerifyListsFaultsAndFailsOnlyIfStrict(t *testing.T) {
	w := newWorld(t)
	w.want(w.run("verify", w.ship("sdk", "1.0.0", "", soundFiles), "--strict"), 0, "every entry point")
	broken := w.ship("sdk", "1.0.1", `, "types": "gone.d.ts"`, brokenFiles)
	w.want(w.run("verify", broken), 0, "sdk ruler")
	w.want(w.run("verify", broken, "--strict"), 1, "sdk gone.d.ts")
	w.want(w.run("verify", broken, "--format", "json"), 0, `"rule": "undeclared-import"`)
}

func TestNewPackageInALockfileHasItsFaultsAsRisks(t *testing.T) {
	w := newWorld(t)
	w.ship("sdk", "1.0.0", "", brokenFiles)
	old := w.save("old/package-lock.json", []byte(`{"lockfileVersion": 3, "packages": {"": {}}}`))
	current := w.save("new/package-lock.json", []byte(`{"lockfileVersion": 3, "packages": {"": {}, "node_modules/sdk": {"version": "1.0.0"}}}`))
	w.want(w.run("lock", old, current, "--fail-on", "breaking"), 0, "")
	w.want(w.run("lock", old, current, "--fail-on", "risky"), 1, "sdk ruler")
}

func TestDependencyBecomesESMOnly(t *testing.T) {
	w := newWorld(t)
	w.ship("ruler", "1.0.0", "", fixture.Files{"index.js": "module.exports = 1;"})
	w.ship("ruler", "2.0.0", `, "type": "module"`, fixture.Files{"index.js": "export default 1;"})
	w.ship("ruler", "2.1.0", `, "type": "module"`, fixture.Files{"index.js": "export default 2;"})
	w.ship("ruler", "3.0.0", `, "exports": {"import": "./index.mjs"}`, fixture.Files{"index.mjs": "export default 1;"})
	for i, wanted := range []string{"^1", "~2.0", "~2.1", "^3", "^9"} {
		w.ship("sdk", fmt.Sprint("1.0.", i), `, "engines": {"node": ">=18"}, "dependencies": {"ruler": "`+wanted+`"}`, brokenFiles)
	}
	w.want(w.run("check", "npm", "sdk", "1.0.0", "1.0.1"), 1, "[requires-esm]")
	w.want(w.run("check", "npm", "sdk", "1.0.0", "1.0.1", "--deps=false"), 0, "")
	w.want(w.run("check", "npm", "sdk", "1.0.1", "1.0.2"), 0, "")
	w.want(w.run("check", "npm", "sdk", "1.0.0", "1.0.3"), 1, "only to import")
	w.want(w.run("check", "npm", "sdk", "1.0.0", "1.0.4"), 0, "was not checked")
}

func TestFaultsOfTextThatCasesCannotHold(t *testing.T) {
	w := newWorld(t)
	const bin = `, "bin": {"tool": "tool.js"}`
	old := w.ship("sdk", "1.0.0", bin, soundFiles.With(fixture.Files{"tool.js": "#!/usr/bin/env node\n"}))
	current := w.ship("sdk", "1.0.1", bin, soundFiles.With(fixture.Files{"tool.js": "#!/usr/bin/env node\r\n"}))
	w.want(w.run("check", old, current, "--fail-on", "risky"), 1, "carriage return")
	// A script that neither release lets pkgdiff parse is named in a note.
	unread := soundFiles.With(fixture.Files{"size.js": "module.exports = <b />;"})
	w.want(w.run("check", w.ship("sdk", "1.1.0", "", unread), w.ship("sdk", "1.1.1", "", unread)), 0, "size.js were followed in neither release")
}
