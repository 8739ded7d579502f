//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	devtools "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type page struct {
	*testing.T
	ctx context.Context
}

// writePage runs pkgdiff, and gives the address of its page.
func writePage(u *user, args ...string) string {
	path := filepath.Join(u.TempDir(), "report.html")
	u.pkgdiff(0, slices.Insert(slices.Clone(args), 1, "--format", "html", "-o", path)...)
	return "file://" + path
}

// newBrowser fails the test on any request beyond a page itself, and on any error in its script.
func newBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.WSURLReadTimeout(2*time.Minute),
		// A key that is pressed during an animated scroll may be lost.
		chromedp.Flag("disable-smooth-scrolling", true),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Getuid() == 0))
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(browser, chromedp.WithErrorf(t.Logf))
	ctx, cancel := context.WithTimeout(tab, 6*time.Minute)
	t.Cleanup(func() { cancel(); closeTab(); closeBrowser() })
	chromedp.ListenTarget(ctx, func(event any) {
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			url, _, _ := strings.Cut(event.Request.URL, "#")
			if isPage := strings.HasPrefix(url, "file:") && strings.HasSuffix(url, "/report.html"); !isPage && url != "data:," {
				t.Errorf("the page asked for %s", url)
			}
		case *runtime.EventExceptionThrown:
			t.Errorf("the page threw %v", event.ExceptionDetails)
		}
	})
	return ctx
}

// open loads a page in a window of some width, with nothing remembered.
func (p page) open(address string, width int64) {
	p.Helper()
	p.do(chromedp.Evaluate(`location.protocol == "file:" && localStorage.clear()`, nil), chromedp.Navigate("about:blank"),
		chromedp.EmulateViewport(width, 800), chromedp.Navigate(address))
	p.until("true")
}

func (p page) do(actions ...chromedp.Action) {
	p.Helper()
	if err := chromedp.Run(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

// shorthand is what a script of a test may use. topRow is the first line below the head of a file.
const shorthand = `const all = (s) => [...document.querySelectorAll(s)], one = (s) => all(s)[0], text = (s) => one(s)?.textContent ?? "",
	box = (s) => one(s).getBoundingClientRect(), inView = (s) => one(s) && box(s).top >= 0 && box(s).bottom <= innerHeight,
	topRow = () => all(".row").find((row) => row.getBoundingClientRect().bottom > box(".file").bottom + 1)?.dataset.at,
	light = (colour) => colour.match(/\d+/g).map((c, i) => ((c / 255 + 0.055) / 1.055) ** 2.4 * [0.2126, 0.7152, 0.0722][i]).reduce((a, b) => a + b, 0.05),
	contrast = (s, ground) => Math.exp(Math.abs(Math.log(light(getComputedStyle(one(s)).color) / light(getComputedStyle(one(ground)).backgroundColor))));`

func evaluate(code string, result any) chromedp.Action {
	return chromedp.Evaluate("(async () => {"+shorthand+code+"})()", result, func(e *runtime.EvaluateParams) *runtime.EvaluateParams { return e.WithAwaitPromise(true) })
}

func (p page) script(code string, result any) {
	p.Helper()
	p.do(evaluate(code, result))
}

// until waits for a screen that is drawn and meets a condition.
func (p page) until(condition string) {
	p.Helper()
	var err error
	for start := time.Now(); time.Since(start) < 30*time.Second; time.Sleep(20 * time.Millisecond) {
		var holds bool
		// A script fails if the browser is on its way to another screen.
		if err = chromedp.Run(p.ctx, evaluate(`return !!(one("main:not([aria-busy])") && (`+condition+"))", &holds)); holds {
			return
		}
	}
	var shown string
	p.script(`return location.hash + "\n" + one("main").innerText.replaceAll("\n", " | ")`, &shown)
	p.Fatalf("never true: %s (%v)\n%.1500s", condition, err, shown)
}

// reload waits for the new document itself, since chromedp takes a saved place for the end of loading.
func (p page) reload() {
	p.Helper()
	p.script("window.isStale = true", nil)
	p.do(devtools.Reload())
	p.until("!window.isStale")
}

// back presses the browser's Back.
func (p page) back(steps int) {
	p.Helper()
	p.do(chromedp.ActionFunc(func(ctx context.Context) error {
		at, entries, err := devtools.GetNavigationHistory().Do(ctx)
		if err != nil {
			return err
		}
		return devtools.NavigateToHistoryEntry(entries[int(at)-steps].ID).Do(ctx)
	}))
}

func (p page) click(selector string) {
	p.Helper()
	p.until(fmt.Sprintf("one(%q)", selector))
	p.do(chromedp.Click(selector, chromedp.ByQuery))
}

// press types keys, and waits for the screen that they lead to.
func (p page) press(keys, condition string) {
	p.Helper()
	for _, key := range keys {
		// A character must travel with its key, or a page that handles the key could not stop it.
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		p.do(down, up)
	}
	p.until(condition)
}

// drag selects from one element to another with the mouse.
func (p page) drag(from, to string) {
	p.Helper()
	var at [4]float64
	p.script(fmt.Sprintf("return [box(%q).left + 20, box(%[1]q).top + 8, box(%q).right - 20, box(%[2]q).top + 8]", from, to), &at)
	p.do(chromedp.MouseEvent(input.MousePressed, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.MouseMoved, at[2], at[3], chromedp.ButtonLeft),
		chromedp.MouseEvent(input.MouseReleased, at[2], at[3], chromedp.ButtonLeft, chromedp.ClickCount(1)))
}
