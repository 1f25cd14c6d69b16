package explorer_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cil/cil/internal/explorer"
	"github.com/cil/cil/internal/testenv"
)

// A tab is the page in a real browser.
type tab struct {
	ctx context.Context
	t   testing.TB
}

func openBrowser(t testing.TB) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Chromium(t)), chromedp.WindowSize(1280, 800),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // It does not start as root otherwise.
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) press(keys ...string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// evaluate returns the value of an expression as text.
func (b tab) evaluate(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)", chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// sees waits until the visible elements that a selector finds, joined by |, contain some text.
func (b tab) sees(selector, want string) {
	b.t.Helper()
	expression := fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent).join('|')`, selector)
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(25 * time.Millisecond) {
		got := b.evaluate(expression)
		if strings.Contains(got, want) {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s shows %q, want %q", selector, got, want)
		}
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func TestPage(t *testing.T) {
	ctx, s := openBrowser(t), serveShop(t)
	tab{ctx, t}.do(chromedp.Navigate(s.OneTimeURL()))
	tab{ctx, t}.sees("h1", "Main()")
	for _, c := range []struct {
		name, address string
		test          func(tab)
	}{
		{"keys", "shop/06000002", browseByKeys},
		{"views", "shop/06000001", visitViews},
		{"markup", "shop/06000004", readMarkupAsText},
		{"layout", "shop/06000001", layOutRandomGraphs},
		{"playground", "playground", useThePlayground},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := tab{ctx, t}
			b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(s.URL()+"#"+c.address))
			c.test(b)
		})
	}
}

// BenchmarkFirstView times opening the core library in a browser that is already running, until a method shows.
func BenchmarkFirstView(b *testing.B) {
	page := tab{openBrowser(b), b}
	page.do(chromedp.Navigate("about:blank"))
	for b.Loop() {
		s := serve(b, explorer.Options{Files: []string{filepath.Join(testenv.Framework(b), "System.Private.CoreLib.dll")}})
		page.do(chromedp.Navigate(s.URL() + "#System.Private.CoreLib/06001000"))
		page.sees("#view .code", ".method")
		page.sees("[aria-selected=true] > .row", "(")
	}
}

func browseByKeys(b tab) {
	b.sees("#view .code", "WriteLine")
	b.press("v", kb.ArrowDown, kb.ArrowDown)
	b.sees("#tip dd", "int32|int32")
	b.sees("#tip b", "call")
	b.press(kb.ArrowDown, kb.Enter)
	b.sees("#heading", "stockStockShelf`1MTake(T) : T")
	b.sees("[aria-selected=true] > .row", "Take(T) : T")
	b.press("5")
	b.sees("#view .entry", "Main()")

	b.press("/")
	b.press("till.brok", kb.Enter)
	b.sees("#view [data-label=IL_0005] + .finding", "needs int32")
	b.sees("[aria-selected=true] > .row", "Broken")
	b.press("t", kb.ArrowDown, kb.ArrowDown, kb.Enter)
	b.sees("h1", "Sum(int32)")
	b.evaluate("history.back()")
	b.sees("h1", "Broken()")
}

func visitViews(b tab) {
	b.sees("#view .code", "brtrue.s")
	b.click("#view [data-label=IL_000c] .label")
	b.sees("#view .cursor", "IL_0002")
	b.press("2")
	b.sees("#view .csharp", "public static int Sum(int n)")
	b.press("3")
	b.sees("#view .block", "IL_000e:  ldloc.0")
	expect(b.t, "arrows", b.evaluate("document.querySelectorAll('.graph path').length"), "4")
	b.press("4")
	b.sees("#view .mnemonic", "ret")
	b.press("6")
	b.sees("#view tr.cursor", "Sum")
}

func readMarkupAsText(b tab) {
	b.sees("h1", "<img src=x onerror=alert(1)>")
	b.sees("#view .string", `"<script>alert(1)</script>`)
	b.sees("#tree", "<img src=x")
	expect(b.t, "elements", b.evaluate("document.querySelectorAll('#browse img, #browse script').length"), "0")
	expect(b.t, "the policy", b.evaluate("(async () => { document.body.innerHTML = 'x' })().catch(e => e.name)"), "TypeError")
}

// No two boxes overlap, and each edge runs from its one box to its other.
func layOutRandomGraphs(b tab) {
	script, err := os.ReadFile("testdata/layout.js")
	if err != nil {
		b.t.Fatal(err)
	}
	expect(b.t, "faults", b.evaluate(string(script)), "none in 200 graphs")
}

func useThePlayground(b tab) {
	b.sees("#painted", "Shop.Till")
	b.evaluate("text.select()")
	b.press(".assembly p {} .method static int32 M() { .entrypoint .locals init (int32 x)\r", "ldc.i4.6 ldc.i4.7\r", "mull")
	b.sees("#problems", "line 3unknown instruction mull")
	b.sees("#painted u", "mull")
	b.press(kb.Backspace, " dup stloc x ret }")
	b.sees("#problems", "verifies")

	b.click("#run")
	b.sees("#status", "exit status 42")
	b.click("#trace")
	b.sees("#counter", "1 / 7")
	b.press(kb.ArrowRight, kb.ArrowRight, kb.ArrowRight)
	b.sees(".popped span, .pushed span", "6|7|42")
	b.sees("#painted .cursor", "mul")
	b.press(kb.ArrowRight, kb.ArrowRight)
	b.sees(".fact.cursor", "x = 42")
	b.press(kb.ArrowLeft)
	b.sees(".fact", "x = 0")
}
