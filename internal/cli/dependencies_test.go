package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

// release publishes a package with one declaration file, and returns its tarball.
func (w *world) release(name, version, fields, declarations string) []byte {
	manifest := fmt.Sprintf(`{"name": %q, "version": %q%s}`, name, version, fields)
	tarball := fixture.Files{"package.json": manifest, "index.d.ts": declarations}.Tarball(name, version)
	w.Publish(fixture.Manifest(tarball), tarball)
	return tarball
}

func (w *world) requested(text string) (count int) {
	for _, request := range w.Requests() {
		if strings.Contains(request.URL.Path, text) {
			count++
		}
	}
	return count
}

// publishFacade publishes two releases of sdk that only re-export core, whose second release loses a name.
func (w *world) publishFacade(oldRange, newRange string) (old, current string) {
	w.release("core", "1.0.0", "", "export declare function start(): void;\nexport declare function pause(): void;")
	w.release("core", "1.1.0", "", "export declare function start(): void;")
	facade := func(version, wanted string) string {
		return w.save(version+".tgz", w.release("sdk", version, `, "dependencies": {"core": "`+wanted+`"}`, `export * from "core";`))
	}
	return facade("1.0.0", oldRange), facade("1.0.1", newRange)
}

func TestDependencyIsRead(t *testing.T) {
	w := newWorld(t)
	old, current := w.publishFacade("1.0.0", "1.1.0")
	w.want(w.run("check", old, current), 2, "no-surface")
	w.want(w.run("api", old, current, "--all"), 0, "--deps")
	if count := len(w.Requests()); count > 0 {
		t.Errorf("a pair of local files caused %d requests", count)
	}
	w.want(w.run("api", old, current, "--deps", "--offline", "--all"), 0, "not-inspected")
	w.want(w.run("check", old, current, "--deps"), 1, "pause")
	w.want(w.run("diff", old, current, "--api", "--deps"), 0, "function removed")
	w.want(w.run("check", "npm", "sdk", "1.0.0", "1.0.1"), 1, "pause")
	w.want(w.run("check", "npm", "sdk", "1.0.0", "1.0.1", "--deps=false"), 2, "no-surface")
	w.Close()
	w.want(w.run("check", "npm", "sdk", "1.0.0", "1.0.1", "--offline"), 1, "pause")
}

func TestUnchangedRangeAddsNoFinding(t *testing.T) {
	w := newWorld(t)
	old, current := w.publishFacade("^1.0.0", "^1.0.0")
	w.want(w.run("check", old, current, "--deps", "--fail-on", "risky"), 0, "")
	if count := w.requested("/core-"); count != 1 {
		t.Errorf("core was downloaded %d times", count)
	}
}

func TestLockfilePinsDependencies(t *testing.T) {
	w := newWorld(t)
	w.release("base", "1.0.0", "", "export declare function start(): void;\nexport declare function pause(): void;")
	w.release("base", "1.1.0", "", "export declare function start(): void;")
	w.release("core", "1.0.0", `, "dependencies": {"base": "^1"}`, `export * from "base";`)
	lock := func(sdk, base string) string {
		w.release("sdk", sdk, `, "dependencies": {"core": "^1"}`, `export * from "core";`)
		const layout = `{"lockfileVersion": 3, "packages": {"": {}, "node_modules/sdk": {"version": %q},
			"node_modules/core": {"version": "1.0.0"}, "node_modules/base": {"version": %q}}}`
		return w.save(sdk+"/package-lock.json", fmt.Appendf(nil, layout, sdk, base))
	}
	// The same release of core stands for other names on each side.
	w.want(w.run("lock", lock("1.0.0", "1.0.0"), lock("1.0.1", "1.1.0"), "--format", "json"), 0, `"node_modules/base/index.d.ts"`)
}

func TestDependencyThatCannotBeHad(t *testing.T) {
	w := newWorld(t)
	fields := `, "dependencies": {"gone": "^1", "linked": "` + w.URL + `/elsewhere.tgz", "renamed": "npm:real@^2"}, "peerDependencies": {"untyped": "*"}`
	const imports = `export * from "gone"; import { A } from "linked"; import { B } from "renamed"; import { C } from "untyped";`
	w.release("real", "2.0.0", "", "export type B = string;")
	w.release("@types/untyped", "1.0.0", "", "export type C = number;")
	untyped := fixture.Files{"index.js": ""}.Tarball("untyped", "1.0.0")
	w.Publish(fixture.Manifest(untyped), untyped)
	w.release("sdk", "1.0.0", fields, imports+"export declare function f(a: A, b: B, c: C): void;")
	w.release("sdk", "1.0.1", fields, imports+"export declare function f(a: A, b: string, c: number): void;")
	got := w.run("check", "npm", "sdk", "1.0.0", "1.0.1", "--fail-on", "risky", "--format", "json")
	w.want(got, 0, `"gone"`)
	w.want(got, 0, "linked (it does not come from a registry")
	if w.requested("elsewhere") > 0 {
		t.Error("an address in a compared package was followed")
	}
}

func TestChainOfDependenciesEnds(t *testing.T) {
	w := newWorld(t)
	link := func(name, version string, next int) {
		w.release(name, version, fmt.Sprintf(`, "dependencies": {"link%d": "1"}`, next), fmt.Sprintf(`export * from "link%d"; export declare const a%[1]d: 1;`, next))
	}
	for i := range 12 {
		link(fmt.Sprint("link", i), "1.0.0", i+1)
	}
	link("sdk", "1.0.0", 0)
	link("sdk", "1.0.1", 0)
	w.want(w.run("check", "npm", "sdk", "1.0.0", "1.0.1", "--format", "json"), 0, "more than 8 other dependencies")
}
