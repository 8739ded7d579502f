//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"pkgdiff/internal/fixture"
)

type page struct {
	*testing.T
	ctx context.Context
}

// openPage fails the test on any request beyond the page itself, and on any error in its script.
func openPage(u *user, args ...string) page {
	path := filepath.Join(u.home, "report.html")
	u.pkgdiff(0, append(args, "--format", "html", "-o", path)...)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.WindowSize(1280, 800), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Getuid() == 0))
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(tab, 4*time.Minute)
	u.Cleanup(func() { cancel(); closeTab(); closeBrowser() })
	chromedp.ListenTarget(ctx, func(event any) {
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if url := event.Request.URL; !strings.HasPrefix(url, "file://"+path) && !strings.HasPrefix(url, "data:") {
				u.Errorf("the page asked for %s", url)
			}
		case *runtime.EventExceptionThrown:
			u.Errorf("the page threw %v", event.ExceptionDetails)
		}
	})
	p := page{u.T, ctx}
	p.do(chromedp.Navigate("file://" + path))
	return p
}

func (p page) do(actions ...chromedp.Action) {
	p.Helper()
	if err := chromedp.Run(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func (p page) until(condition string) {
	p.Helper()
	for range 300 {
		var holds bool
		if p.do(chromedp.Evaluate("{ const all = (s) => document.querySelectorAll(s), text = (s) => all(s)[0]?.textContent ?? ''; !!("+condition+") }", &holds)); holds {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	p.Fatalf("never true: %s", condition)
}

func (p page) click(selector string) { p.do(chromedp.Click(selector, chromedp.ByQuery)) }

func TestThePage(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror="document.title=1"><\/script><!--`
	u := newUser(t, nowhere)
	old := fixture.Files{"index.d.ts": "export declare function run(task: string): void;\n", "a.js.map": `{"version":3,"mappings":"A"}`}
	current := fixture.Files{"index.d.ts": "export declare function run(task: number): void;\n", "a.js.map": `{"version":3,"mappings":"B"}`, "<b>.js": strings.ReplaceAll(markup, `\`, "") + "\n"}
	p := openPage(u, "check", "--fail-on", "never", fixture.Save(u.home, "a.tgz", old.Tarball("sdk", "1.0.0")), fixture.Save(u.home, "b.tgz", current.Tarball("sdk", "1.0.1")))
	p.until(`text("main").includes("needs a major bump") && all("#tree a").length == 4`)
	p.click(".finding a")
	p.until(`text(".row.target .add mark") == "number" && all(".keyword").length > 0`)
	p.click("#view")
	p.until(`all(".split .row .del").length == 1 && all(".split .row").length == 1`)
	p.do(chromedp.KeyEvent("k"))
	p.until(`text(".file").includes("noise: source map") && all(".row").length == 0`)
	p.click(".unfold")
	p.until(`all(".row").length > 0`)
	p.do(chromedp.KeyEvent("k"))
	p.until(fmt.Sprintf(`text(".file strong") == "<b>.js" && text(".add") == '%s' && all("img, b").length == 0 && document.title != "1"`, markup))
	p.do(chromedp.SendKeys("#filter", "package.j\r", chromedp.ByQuery), chromedp.KeyEvent("j"))
	p.until(`all("#tree a").length == 1 && text(".file strong") == "package.json"`)
	p.do(chromedp.Evaluate(`window.paper = getComputedStyle(document.body).backgroundColor`, nil))
	p.click("#theme")
	p.until(`getComputedStyle(document.body).backgroundColor != window.paper`)
}

func TestALargePageLaysOutOnlyWhatIsShown(t *testing.T) {
	t.Parallel()
	p := openPage(newUser(t, nowhere), "--api", fetch(t, "npm", "@pulumi/aws", "6.83.0"), fetch(t, "npm", "@pulumi/aws", "7.2.0"))
	p.until(`all(".finding").length > 0 && all("body :not(script)").length < 10000`)
	p.do(chromedp.SendKeys("#filter", "types/input.d.ts\r", chromedp.ByQuery), chromedp.KeyEvent("j"))
	p.until(`text(".file strong") == "types/input.d.ts" && all(".row").length > 100 && all(".row").length < 1000`)
	p.do(chromedp.Evaluate(`window.rows = document.querySelectorAll(".row").length; document.querySelector("main").scrollTop = 1e9`, nil))
	p.until(`all(".row").length > window.rows`)
}
