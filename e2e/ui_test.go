package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

// unnamedControl finds a visible control that a screen reader could not name.
const unnamedControl = `[...document.querySelectorAll('button, input, select, canvas')].some((control) =>
	control.checkVisibility() && !(control.ariaLabel || control.labels?.length || control.matches('button') && control.textContent))`

func TestThePageWalksThroughSetUpByKeyboard(t *testing.T) {
	r := newRoom(t)
	settings := r.WriteFile(".config/voice-mcp/config.toml", "# my own note\nbeep = true # keep\n")
	fileHas := func(path, text string) func() bool {
		return func() bool {
			content, err := os.ReadFile(path)
			return err == nil && strings.Contains(string(content), text)
		}
	}
	page := openBrowser(t, r, startUI(t, r))
	step := func(panel string) {
		t.Helper()
		page.await("$('#" + panel + "').checkVisibility() && $('#tour').checkVisibility()")
		if page.holds(unnamedControl) {
			t.Errorf("a control in %s has no name", panel)
		}
		page.photograph("tour-" + panel)
		page.press("#next", kb.Enter)
	}

	page.press("[data-key=vad_threshold]", kb.ArrowRight)
	r.WaitFor("the threshold to be saved", fileHas(settings, "vad_threshold = 0.55"))
	if r.MicOpen() {
		t.Error("the microphone is open before its test was asked for")
	}
	page.press("#meter", kb.Enter)
	r.WaitMic(true)
	r.Say(testvoice.Say(t, "Please show me the change."), room.Normal)
	page.await("$('#saved').textContent.includes('heard')")
	step("microphone")
	r.WaitMic(false)

	page.press("#voice-am_michael", " ")
	r.WaitFor("the voice to be saved", fileHas(settings, "am_michael"))
	page.press("#preview", kb.Enter)
	page.await("$('#orb').dataset.activity === 'speaking'")
	step("voice")
	page.await("/kokoro\\s*Installed/.test($('#model-rows').innerText) && $('#model-rows').innerText.includes('setup-models')")
	step("models")

	cursor := filepath.Join(r.Home, ".cursor", "mcp.json")
	page.press("#client-cursor", kb.Enter)
	page.await("document.activeElement.textContent === 'Uninstall'")
	if !fileHas(cursor, `"voice"`)() {
		t.Error("Cursor's file lacks the server")
	}
	page.do(chromedp.KeyEvent(kb.Enter))
	page.await("document.activeElement.textContent === 'Install'")
	if fileHas(cursor, `"voice"`)() {
		t.Error("Cursor's file still has the server")
	}
	step("clients")

	r.WaitFor("the tour to be remembered", fileHas(filepath.Join(r.Home, ".local/state/voice-mcp/ui-toured"), ""))
	page.do(chromedp.Reload())
	page.await("$('main').checkVisibility() && !$('#tour').checkVisibility()")
	if !fileHas(settings, "# my own note\nbeep = true # keep\n")() {
		t.Error("saving lost the comments of the settings file")
	}

	page.press("#meter", kb.Enter)
	r.WaitMic(true)
	page.press("#mute-mic", kb.Enter)
	r.WaitMic(false)
	page.await("$('#problem').textContent.includes('muted')")
}

func TestThePageShowsAndStopsAConversation(t *testing.T) {
	r := newRoom(t)
	speech := testvoice.Say(t, "Please show me the change.")
	link := startUI(t, r)
	page := openBrowser(t, r, link)
	page.press("#skip", kb.Enter)
	project := func(name string) *room.Client {
		cmd := r.Command("serve")
		cmd.Dir = filepath.Dir(r.WriteFile(name+"/.keep", ""))
		return r.Connect("claude-code", cmd, nil)
	}
	billing, website := project("billing"), project("website")

	call := billing.Start("converse", room.Args{"text": "The parser is fixed. What next?"})
	page.await("$('#orb').dataset.activity === 'speaking' && $('#detail').textContent === 'billing · reply'")
	promptOf(t, r, call)
	page.await("$('#orb').dataset.activity === 'listening'")
	r.Say(speech, room.Normal)
	wantSaid(t, call.Wait(), "Please show me the change.")
	page.await("/^You to billing\\s+Please show me the change/.test($('#captions li.user:last-child')?.innerText)")

	billing.Call("speak", room.Args{"text": "All 214 tests pass, and the coverage has not changed. I can open a pull request now, or look at the slow query first."})
	website.Call("speak", room.Args{"text": "The preview build is ready.", "kind": "completion"})
	page.await("$('#orb').dataset.activity === 'speaking' && $('#queue').innerText.includes('website · completion')")
	page.press("#tab-microphone", kb.ArrowRight)
	page.await("$('#voice').checkVisibility()")
	page.photograph("conversation")

	project("<img src=x>").Call("speak", room.Args{"text": "Use `<b>bold</b>` & less."})
	page.await("$('#queue').innerText.includes('img src') && !$('#live img') && $('#queue li:last-child').children.length === 1")
	page.press("#stop", kb.Enter)
	page.await("$('#orb').dataset.activity === 'idle' && !$('#queue li')")

	base, _, _ := strings.Cut(link, "#")
	page.do(chromedp.EmulateViewport(360, 220), chromedp.Navigate(base+"?compact"))
	page.press("#mute-speaker", kb.Enter)
	page.await("$('#mute-speaker').ariaPressed === 'true' && !$('#setup').checkVisibility() && document.documentElement.scrollHeight <= 220")
	page.photograph("compact")
	if reply := billing.Call("speak", room.Args{"text": "Hello."}); !strings.HasPrefix(reply.Text, "Not spoken") {
		t.Errorf("the page's mute did not reach the agent:\n%v", reply)
	}
}

func TestThePageRefusesStrangers(t *testing.T) {
	r := newRoom(t)
	base, token, _ := strings.Cut(startUI(t, r), "#")
	post := func(route, secret, body string, change func(*http.Request)) (int, string) {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, base+route, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Authorization", "Bearer "+secret)
		if change != nil {
			change(request)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		answer, _ := io.ReadAll(response.Body)
		return response.StatusCode, strings.Trim(string(answer), "\"\n")
	}
	_, key := post("key", token, "", nil)
	for _, c := range []struct {
		name, route, secret, body string
		change                    func(*http.Request)
		want                      int
	}{
		{"the key", "api/stop", key, "{}", nil, http.StatusOK},
		{"the token again", "key", token, "", nil, http.StatusUnauthorized},
		{"the token as a key", "api/stop", token, "{}", nil, http.StatusUnauthorized},
		{"no key", "api/stop", "", "{}", nil, http.StatusUnauthorized},
		{"a foreign Origin", "api/stop", key, "{}", func(r *http.Request) { r.Header.Set("Origin", "http://example.test") }, http.StatusForbidden},
		{"a foreign Host", "api/stop", key, "{}", func(r *http.Request) { r.Host = "example.test" }, http.StatusForbidden},
		{"a setting that names a program", "api/setting", key, `{"key":"player","value":"true"}`, nil, http.StatusBadRequest},
	} {
		if got, answer := post(c.route, c.secret, c.body, c.change); got != c.want {
			t.Errorf("%s: %d %s, want %d", c.name, got, answer, c.want)
		}
	}
}
