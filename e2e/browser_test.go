package e2e

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/voice-mcp/voice-mcp/internal/room"
)

// startUI runs `voice-mcp ui` until the test ends, and returns its link.
func startUI(t *testing.T, r *room.Room) string {
	t.Helper()
	cmd := r.Command("ui", "--no-open")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	link, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("ui printed no link: %v", err)
	}
	return strings.TrimSpace(link)
}

// browser is one tab of headless Chromium.
type browser struct {
	t    *testing.T
	room *room.Room
	ctx  context.Context
}

func openBrowser(t *testing.T, r *room.Room, link string) browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Env("HOME="+r.Home))
	ctx, quit := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	t.Cleanup(func() {
		if t.Failed() {
			text, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))
			t.Logf("the page:\n%s", text)
		}
	})
	b := browser{t, r, ctx}
	b.do(chromedp.EmulateViewport(1080, 680), chromedp.Navigate(link))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatalf("Chromium: %v", err)
	}
}

// holds evaluates an expression, in which $ finds an element.
func (b browser) holds(expression string) bool {
	holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("(($) => Boolean("+expression+"))((selector) => document.querySelector(selector))"))
	return err == nil && holds
}

func (b browser) await(expression string) {
	b.t.Helper()
	b.room.WaitFor(expression, func() bool { return b.holds(expression) })
}

// press works a control by keyboard alone.
func (b browser) press(selector, keys string) {
	b.t.Helper()
	b.await("($('" + selector + "')?.focus(), document.activeElement === $('" + selector + "'))")
	b.do(chromedp.KeyEvent(keys))
}

// photograph saves the page in both schemes, when VOICE_TEST_SCREENSHOTS names a folder.
func (b browser) photograph(name string) {
	b.t.Helper()
	folder := os.Getenv("VOICE_TEST_SCREENSHOTS")
	if folder == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		var png []byte
		if err == nil {
			png, err = chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name+"-"+scheme+".png"), png, 0o600)
		}
		if err != nil {
			b.t.Fatal(err)
		}
	}
}
