package webtest

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"github.com/slipway/slipway/internal/verify"
)

// runAxe sets axeFound to a line for each serious or critical problem.
const runAxe = `(window.axeFound = undefined, void axe.run({ resultTypes: ["violations"] }).then(({ violations }) => (window.axeFound = violations
	.filter(({ impact }) => impact === "serious" || impact === "critical")
	.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html, failureSummary }) => [id, html, failureSummary].join(": "))).join("\n")), (error) => (window.axeFound = String(error))))`

// Inspect checks the page at both widths and in both themes. It must fit the window. If SLIPWAY_AXE is the path
// of axe.min.js, that must find no serious problem of accessibility. If SLIPWAY_SCREENSHOTS is a folder, it gets a picture of each.
func (b Tab) Inspect(name string) {
	b.t.Helper()
	axe, pictures := os.Getenv("SLIPWAY_AXE"), os.Getenv("SLIPWAY_SCREENSHOTS")
	if axe != "" {
		script, err := os.ReadFile(axe)
		verify.NoError(b.t, err)
		_, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf("if (!window.axe) {%s\n}; true", script)))
		verify.NoError(b.t, err)
	}
	for _, width := range []int64{Narrow, Wide} {
		b.Resize(width)
		b.Has("document.documentElement.scrollWidth <= innerWidth", "true")
		for _, theme := range []string{"dark", "light"} {
			b.Has(fmt.Sprintf("document.documentElement.dataset.theme = %q", theme), theme)
			look := fmt.Sprintf("%s-%d-%s", name, width, theme)
			if axe != "" {
				b.Has(runAxe, "undefined")
				b.Has("typeof axeFound", "string")
				if found, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("axeFound")); err != nil || found != "" {
					b.t.Errorf("axe found in %s (%v):\n%s", look, err, found)
				}
			}
			if pictures != "" {
				picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
				verify.NoError(b.t, err)
				verify.NoError(b.t, os.WriteFile(filepath.Join(pictures, look+".png"), picture, 0o600))
			}
		}
	}
}
