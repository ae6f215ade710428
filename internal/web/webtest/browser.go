// Package webtest has what the dashboard's tests share: a browser, and a mock of an OpenID Connect provider.
package webtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/slipway/slipway/internal/verify"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 2 * time.Minute

// The widths of a laptop and of a phone.
const (
	Wide   = 1280
	Narrow = 390
)

// FindChromium returns the browser that SLIPWAY_CHROMIUM names, or else one on PATH.
func FindChromium() (path string, err error) {
	if named := os.Getenv("SLIPWAY_CHROMIUM"); named != "" {
		return exec.LookPath(named)
	}
	for _, name := range []string{"chromium-browser", "google-chrome", "chromium"} {
		if path, err = exec.LookPath(name); err == nil {
			break
		}
	}
	return path, err
}

// Launch returns a context whose first use starts a browser with an empty profile. It reaches only 127.0.0.1, and accepts any certificate there.
func Launch(ctx context.Context, chromium string) (context.Context, context.CancelFunc) {
	ctx, stop := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.IgnoreCertErrors,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, closeTab := chromedp.NewContext(ctx)
	return ctx, func() { closeTab(); stop() }
}

// Tab is the one tab of a browser.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// StartBrowser skips the test if there is no Chromium, unless one was asked for by name.
func StartBrowser(t *testing.T) Tab {
	t.Helper()
	chromium, err := FindChromium()
	if err != nil && os.Getenv("SLIPWAY_CHROMIUM") == "" {
		t.Skip("there is no Chromium on PATH; install one, or name it in SLIPWAY_CHROMIUM")
	}
	verify.NoError(t, err)
	ctx, stop := Launch(context.Background(), chromium)
	t.Cleanup(stop)
	verify.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(Wide, 800)))
	return Tab{t, ctx}
}

// In is the same tab for a subtest.
func (b Tab) In(t *testing.T) Tab { return Tab{t, b.ctx} }

// Do runs steps of chromedp.
func (b Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	verify.NoError(b.t, chromedp.Do(ctx, steps...))
}

// Go follows a link, and does not wait for its page.
func (b Tab) Go(address string) {
	b.t.Helper()
	b.Has(fmt.Sprintf("location.assign(%q)", address), "undefined")
}

// Resize sets the window's width.
func (b Tab) Resize(width int64) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, 800))
}

func (b Tab) await(expression, want string, isMet func(got, want string) bool) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if err == nil && isMet(got, want) {
			return
		}
		if time.Now().After(deadline) {
			page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.href + '\\n' + document.body.innerText"))
			b.t.Fatalf("%s is %q (%v), want %q, at %.3000s", expression, got, err, want, page)
		}
	}
}

// Has waits until an expression has a value.
func (b Tab) Has(expression, want string) {
	b.t.Helper()
	b.await(expression, want, func(got, want string) bool { return got == want })
}

// Shows waits until the first element that matches has each of words.
func (b Tab) Shows(selector string, words ...string) {
	b.t.Helper()
	for _, want := range words {
		b.await(fmt.Sprintf("document.querySelector(%q)?.textContent", selector), want, strings.Contains)
	}
}

// Lists waits until the texts of the elements that match are want, joined by commas.
func (b Tab) Lists(selector, want string) {
	b.t.Helper()
	b.Has(fmt.Sprintf("[...document.querySelectorAll(%q)].map((element) => element.textContent)", selector), want)
}

// Counts waits until so many elements match.
func (b Tab) Counts(selector string, want int) {
	b.t.Helper()
	b.Has(fmt.Sprintf("document.querySelectorAll(%q).length", selector), fmt.Sprint(want))
}

// Sees waits until all of an element is in the window, without scrolling to it.
func (b Tab) Sees(selector string) {
	b.t.Helper()
	b.Has(fmt.Sprintf("((box) => box.width > 0 && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)"+
		"(document.querySelector(%q).getBoundingClientRect())", selector), "true")
}

// Click waits for an element, and clicks it.
func (b Tab) Click(selector string) {
	b.t.Helper()
	b.Has(fmt.Sprintf("document.querySelector(%q) !== null", selector), "true")
	b.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Press types keys.
func (b Tab) Press(keys string) {
	b.t.Helper()
	b.Do(chromedp.KeyEvent(keys))
}

// Search presses the slash as one event, as a keyboard does, so that the page can keep it from being typed.
func (b Tab) Search(text string) {
	b.t.Helper()
	b.Counts("#filter", 1)
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"})
	verify.NoError(b.t, err)
	b.Press(text)
}

// TabTo presses Tab until an element has the focus.
func (b Tab) TabTo(selector string) {
	b.t.Helper()
	b.Has(fmt.Sprintf("document.querySelector(%q) !== null", selector), "true")
	for range 200 {
		b.Press("\t")
		arrived, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf("document.activeElement.matches(%q)", selector)))
		if verify.NoError(b.t, err); arrived {
			return
		}
	}
	b.t.Fatalf("Tab does not reach %s", selector)
}

// Confirms clicks a button, waits for its question, and agrees.
func (b Tab) Confirms(button, question string) {
	b.t.Helper()
	b.Click(button)
	b.Shows("dialog[open]", question)
	b.Click("#yes")
	b.Counts("dialog[open]", 0)
}
