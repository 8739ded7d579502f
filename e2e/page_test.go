//go:build e2e

package e2e

import (
	"fmt"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"pkgdiff/internal/fixture"
)

const (
	wide, narrow = 1280, 390
	pageMarkup   = `<img src=x onerror="document.title=1"></script><!--`
)

func numberedLines(format string, from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&text, format+"\n", n)
	}
	return text.String()
}

// pagePair is two releases with a file for each thing that the page does.
func pagePair() (old, current []byte) {
	side := func(word, parameter, local string) fixture.Files {
		repeated := numberedLines("step(%d);", 1, 99) + "notify(\"the " + word + " wording of a message\");\n" + numberedLines("step(%d);", 101, 200)
		return fixture.Files{
			"index.d.ts":     "export declare function run(\n" + numberedLines("  // remark %d", 2, 20) + "  " + parameter + "): void;\nexport declare const " + word + ": 1;\n",
			"index.js":       "",
			"src/notify.js":  repeated,
			"dist/notify.js": "\"use strict\";\n" + repeated,
			"src/two.txt":    word + " one\n" + word + " two\n",
			"src/wide.txt":   numberedLines("row %d", 1, 10) + word + "\n" + numberedLines("row %d", 12, 70000),
			"dist/a.min.js":  strings.ReplaceAll(numberedLines("exports.f%d=function("+local+"){return "+local+"+1};", 1, 40), "\n", "") + "exports.last=" + word + "Value;",
			"dist/a.js.map":  `{"version":3,"mappings":"` + word + `"}`,
			"package.json":   `{"name": "sdk", "version": "1.0.0", "scripts": {"test": "` + strings.Repeat(word+"/", 30) + `index.js"}}`,
		}
	}
	before, after := side("former", "task: string", "a"), side("latter", "", "b")
	after["package.json"] = strings.Replace(after["package.json"], "1.0.0", "1.0.1", 1)
	after["<b>:1.js"] = pageMarkup + "\n"
	after["src/added.txt"] = numberedLines("line %d", 1, 70000)
	return before.Tarball("sdk", "1.0.0"), after.Tarball("sdk", "1.0.1")
}

func TestThePage(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	old, current := pagePair()
	pair := []string{"--api", fixture.Save(u.home, "a.tgz", old), fixture.Save(u.home, "b.tgz", current)}
	address, browser := writePage(u, pair...), newBrowser(t)
	feature := func(name, hash string, width int64, drive func(page)) {
		t.Run(name, func(t *testing.T) {
			p := page{t, browser}
			p.open(address+hash, width)
			drive(p)
		})
	}
	feature("each edit once", "", wide, eachEditOnce)
	feature("minified code", "#/dist/a.min.js", wide, func(p page) {
		p.until(`all(".add").length == 1 && /^1:\d+exports.last = latterValue;$/.test(one(".add").parentElement.textContent)`)
		p.press("u", `text(".notes").includes("plain diff") && text(".add").includes("function(b)")`)
	})
	feature("all", "", wide, func(p page) {
		p.open(writePage(u, append(slices.Clone(pair), "--all")...)+"#/dist/notify.js", wide)
		p.until(`text(".add mark") == "latter" && !one(".folds") && !one(".also")`)
	})
	feature("text stays text", "#/%3Cb%3E%3A1.js", wide, func(p page) {
		p.until(fmt.Sprintf(`text(".file strong") == "<b>:1.js" && text(".add") == %q`, pageMarkup))
		p.press("/<img\r", `text(".hit") == "<img" && !one("img, b") && document.title != "1"`)
	})
	feature("search", "", wide, searching)
	feature("context", "#/src/notify.js", wide, expanding)
	feature("findings", "", wide, func(p page) {
		p.click(`.finding a[href="#/index.d.ts:R1"]`)
		p.until(`text(".target .code") == "export declare function run(" && text(".target .cards").includes("breaking") && one(".keyword")`)
		p.script(`window.stop1 = text("#stop")`, nil)
		p.press("n", `text("#stop") != stop1 && one(".cards")`)
		p.press("p", `text("#stop") == stop1 && location.hash == "#/index.d.ts:R1"`)
	})
	feature("links", "#/src/added.txt:R60001", wide, func(p page) {
		p.until(`text(".target .code") == "line 60001" && inView(".target") && all(".row").length < 1000`)
		p.click(`.number[href$="R60003"]`)
		p.until(`location.hash == "#/src/added.txt:R60003" && text(".target .code") == "line 60003"`)
		p.press("l", `location.hash == "#/src/added.txt:" + topRow()`)
		filtered := writePage(u, append(slices.Clone(pair), "--", "src/wide.txt")...)
		p.open(filtered+"#/src/wide.txt:60001", wide)
		p.until(`text(".target .code") == "row 60001" && inView(".target")`)
		p.open(filtered+"#/src/added.txt", wide)
		p.until(`text("h2") == "src/added.txt is not on this page"`)
	})
	feature("viewed", "#/src/notify.js", wide, func(p page) {
		p.press("v", `text(".file strong") != "src/notify.js" && text("#progress").startsWith("1 of")`)
		p.reload()
		p.click("#tree .viewed")
		p.until(`text(".file strong") == "src/notify.js" && one("#viewed").checked`)
		p.click("#viewed")
		p.until(`text("#progress").startsWith("0 of") && !one(".viewed")`)
	})
	feature("place", "#/src/wide.txt:R30000", wide, keepingThePlace)
	feature("keyboard", "", wide, func(p page) {
		p.press("fadded\rj", `text(".file strong") == "src/added.txt" && all("#tree a").length == 1`)
		p.press(kb.ArrowDown, `one("main").scrollTop > 10`)
		p.press(kb.PageDown, `one("main").scrollTop > 300`)
		p.press(" ", `one("main").scrollTop > 1000`)
		p.press("f\t\t\t\t", `document.activeElement == one("main")`)
		p.press("?", `one("#keys:popover-open")`)
	})
	feature("copying one side", "#/src/two.txt", wide, func(p page) {
		p.press("s", `all(".split .row").length == 2`)
		p.drag(`[data-at="R1"] .add`, `[data-at="R2"] .add`)
		p.until(`String(getSelection()).includes("latter two") && !String(getSelection()).includes("former")`)
	})
	feature("contrast", "#/dist/a.js.map", wide, func(p page) {
		p.until(`contrast(".folded:not([aria-current])", "nav") > 4.5`)
		p.press("d", `one(":root.dark") && contrast(".folded:not([aria-current])", "nav") > 4.5`)
	})
	feature("nothing is hidden", "", wide, func(p page) { plantedChangesShow(p, u) })
	feature("narrow", "", narrow, func(p page) {
		p.until(`one("nav").hidden && one(".manifest .plus") && all("main *, header *").every((e) => e.getBoundingClientRect().right <= innerWidth)`)
		p.click("#files")
		p.click(`#tree a[href="#/package.json"]`)
		p.until(`one("nav").hidden && one(".add") && box("main").width == innerWidth && one("main").scrollWidth == one("main").clientWidth`)
	})
	feature("lockfile", "", wide, func(p page) { reviewingALockfile(p, old, current) })
	feature("real findings", "", wide, func(p page) {
		p.open(writePage(u, "--api", fetch(t, "pypi", "pulumi-nomad", "2.4.0a1728107515"), fetch(t, "pypi", "pulumi-nomad", "2.4.0a1729057953")), wide)
		for stop := 1; stop <= 12; stop++ {
			p.press("n", fmt.Sprintf(`text("#stop").startsWith("Findings %d/") && one(".target .cards") &&
				all(".target .number").some((number) => number.hash == location.hash)`, stop))
		}
	})
	feature("a large SDK", "", wide, func(p page) {
		p.open(writePage(u, "--api", fetch(t, "npm", "@pulumi/aws", "6.83.0"), fetch(t, "npm", "@pulumi/aws", "7.2.0")), wide)
		readingALargeSDK(p)
	})
}

func eachEditOnce(p page) {
	p.until(`/To read: [\d,]+ changed lines/.test(text("main")) && text("main").includes("1 file (source map)")`)
	p.click(`#tree a[href="#/src/notify.js"]`)
	p.until(`text(".also") == "also at dist/notify.js:101"`)
	p.click(".also a")
	p.until(`text(".file strong") == "dist/notify.js" && text(".target mark") == "latter"`)
	p.click(`#tree a[href="#/dist/a.js.map"]`)
	p.until(`text("main").includes("folded (noise: source map)") && !one(".row")`)
	p.click(".unfold")
	p.until(`text(".add mark") == "latter"`)
}

// plantedChangesShow puts changes that look like none beside a minifier's new letters.
func plantedChangesShow(p page, u *user) {
	plants := map[string][3]string{
		"swapped":   {"return g(a,b)", "return g(y,x)", "g(y, x)"},
		"global":    {"return a", "return a", "return a;"},
		"shorthand": {"return{a}", "return{x}", "{ x: x }"},
		"eval":      {"return eval(s)", "return eval(s)", "function last(x, y)"},
		"return":    {"return a", "return\nx", "return;"},
		"dead":      {"if(!1)g(1)", "if(!1)g(2)", "g(2)"},
	}
	old := fixture.Files{"setup.js": "install(\"other@1.0.0\");\n"}
	current := fixture.Files{"setup.js": "install(\"other@1.0.1\");\n"}
	shows := map[string]string{"setup.js": "other@1.0.1"}
	bundle := func(a, b, last string) string {
		line := fmt.Sprintf("export function f%%d(%s,%s){return %[1]s-%[2]s}", a, b)
		return strings.ReplaceAll(numberedLines(line, 1, 20), "\n", "") + "export function last(" + a + "," + b + "){" + last + "}"
	}
	for name, plant := range plants {
		name += ".mjs"
		old[name], current[name], shows[name] = bundle("a", "b", plant[0]), bundle("x", "y", plant[1]), plant[2]
	}
	args := []string{fixture.Save(u.home, "c.tgz", old.Tarball("lib", "1.0.0")), fixture.Save(u.home, "d.tgz", current.Tarball("lib", "1.0.1"))}
	outputs := []string{u.pkgdiff(0, args...), u.pkgdiff(0, append(args, "--format", "markdown")...)}
	p.open(writePage(u, args...), wide)
	for name, change := range shows {
		p.click(fmt.Sprintf(`#tree a[href="#/%s"]`, name))
		p.until(fmt.Sprintf(`text(".file strong") == %q && all(".add").length < 3 && all(".add").some((line) => line.textContent.includes(%q))`, name, change))
		for _, output := range outputs {
			if !regexp.MustCompile(`(?m)^[ \d:]*\+.*` + regexp.QuoteMeta(change)).MatchString(output) {
				p.Errorf("no added line has %q in:\n%s", change, output)
			}
		}
	}
}

func searching(p page) {
	p.press("/LATTER WORDING\r", `text("h2").includes("2 changed lines in 2 files") && text("main").includes("folded")`)
	p.press("n", `text(".file strong") == "src/notify.js" && one(".target .hit") && text("#stop") == "Matches 1/2"`)
	p.press("n", `text(".file strong") == "dist/notify.js" && one(".target .hit")`)
	p.press(kb.Escape, `!one(".hit") && text("#stop") == "Findings"`)
	p.press("/line 69999\r", `all(".match").length == 1`)
}

func expanding(p page) {
	p.until(`all(".row").length == 8`)
	p.click(".gap .up")
	p.until(`text(".row .code") == "step(77);"`)
	p.press("\r", `text(".row .code") == "step(57);"`)
	p.reload()
	p.until(`text(".row .code") == "step(57);"`)
	p.press("e", `!one(".gap") && text(".row .code") == "step(1);"`)
}

func keepingThePlace(p page) {
	var row string
	p.press("e", `!one(".gap") && inView(".target")`)
	p.script(`one("main").scrollTop += 510; await new Promise((done) => setTimeout(done, 300)); return topRow()`, &row)
	same := fmt.Sprintf("topRow() == %q", row)
	p.press("sd", `one(".split") && `+same)
	p.reload()
	p.until(`one(".split") && getComputedStyle(document.body).backgroundColor != "rgb(255, 255, 255)" && ` + same)
	p.press("o", `one("h2")`)
	p.back(1)
	p.until(`one(".split") && ` + same)
}

func reviewingALockfile(p page, old, current []byte) {
	registry := fixture.NewRegistry()
	server := httptest.NewServer(registry)
	defer server.Close()
	u := newUser(p.T, server.URL)
	hooked := fixture.Files{"package.json": `{"name": "hooked", "version": "1.0.0", "scripts": {"postinstall": "node a.js"}}`, "a.js": "\n"}
	for _, tarball := range [][]byte{old, current, hooked.Tarball("hooked", "1.0.0")} {
		registry.Publish(fixture.Manifest(tarball), tarball)
	}
	fixture.Files{
		"a.json":     `{"lockfileVersion": 1, "dependencies": {"sdk": {"version": "1.0.0"}}}`,
		"b.json":     `{"lockfileVersion": 1, "dependencies": {"sdk": {"version": "1.0.1"}, "hooked": {"version": "1.0.0"}}}`,
		"app/use.ts": "import { run } from \"sdk\";\nrun(\"build\");\n",
	}.Write(u.home)
	args := []string{"lock", "a.json", "b.json", "--used-by", "app"}
	totals, _, _ := strings.Cut(u.pkgdiff(0, args...), "\n")
	p.open(writePage(u, args...), wide)
	p.until(fmt.Sprintf(`text("h2") == %q && all(".packages a").length == 2 && text(".source").includes('run("build");') &&
		/^Packages,\d+ broken lines? in 1 file,Signals/.test(all(".part > summary").map((title) => title.textContent))`, totals))
	p.press("fsdk two\rj", `text(".owner") == "sdk 1.0.0 → 1.0.1" && location.hash == "#/sdk@1.0.0..1.0.1/src/two.txt"`)
	p.click(".owner")
	p.until(`text("h2") == "sdk 1.0.0 → 1.0.1" && one(".listed")`)
}

func readingALargeSDK(p page) {
	p.until(`one("#tree summary .dot.breaking") && one(".finding") && all("body :not(script)").length < 10000`)
	var offset float64
	p.script(`one("main").scrollTop = 20000; await new Promise((done) => setTimeout(done, 500));
		const top = all(".finding").find((one) => one.getBoundingClientRect().top > 50);
		sessionStorage.top = top.textContent; return top.getBoundingClientRect().top`, &offset)
	for range 5 {
		p.press("j", `one(".row") && !one(".folded[aria-current]") && inView("#filter")`)
	}
	p.back(5)
	p.until(fmt.Sprintf(`all(".finding").some((one) => one.textContent == sessionStorage.top && Math.abs(one.getBoundingClientRect().top - %f) < 2)`, offset))
	p.script(`all("#tree details:not([open]) > summary")[3].click(); window.opened = all("#tree details[open]")`, nil)
	p.press("j", `one(".row") && opened.every((folder) => folder.isConnected && folder.open) && all("#tree .name").every((name) => name.scrollWidth <= name.clientWidth)`)
	p.press("ftypes/input.d.ts\rj", `text(".file strong") == "types/input.d.ts" && all(".row").length > 50 && all(".row").length < 1000`)
	p.script(`window.rows = all(".row").length; one("main").scrollTop = 1e9`, nil)
	p.until(`all(".row").length > window.rows`)
}
