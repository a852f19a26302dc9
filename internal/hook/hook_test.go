package hook

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const (
	permission = `{"hook_event_name":"PermissionRequest","session_id":"a","tool_name":"Bash","tool_input":{"command":"ls"}}`
	question   = `{"hook_event_name":"PermissionRequest","session_id":"a","tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"Which port?"}]}}`
	ourTool    = `{"hook_event_name":"PermissionRequest","session_id":"a","tool_name":"mcp__voice__listen"}`
	reminder   = `{"hook_event_name":"Notification","session_id":"a","notification_type":"permission_prompt"}`
	idle       = `{"hook_event_name":"Notification","session_id":"a","notification_type":"idle_prompt"}`
	stop       = `{"hook_event_name":"Stop","session_id":"a","last_assistant_message":"## Done\n\nAll tests pass.\n\nDetails follow."}`
)

func read(t *testing.T, input string) Event {
	t.Helper()
	event, err := Read(strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func TestWhatIsSaid(t *testing.T) {
	phrase, message := config.Settings{HookFinished: "phrase"}, config.Settings{HookFinished: "message"}
	for name, c := range map[string]struct {
		input          string
		settings       config.Settings
		text, language string
	}{
		"permission":         {permission, phrase, "shop needs your input.", "en"},
		"question":           {question, phrase, "shop: Which port?", ""},
		"reminder":           {reminder, phrase, "shop needs your input.", "en"},
		"our own tool":       {ourTool, phrase, "", ""},
		"our plugin's tool":  {strings.Replace(ourTool, "voice", "plugin_voice_voice", 1), phrase, "", ""},
		"other notification": {`{"hook_event_name":"Notification","notification_type":"auth_success"}`, phrase, "", ""},
		"other event":        {`{"hook_event_name":"SubagentStop"}`, phrase, "", ""},
		"finished":           {stop, phrase, "shop finished.", "en"},
		"finished, off":      {stop, config.Settings{HookFinished: "off"}, "", ""},
		"finished, message":  {stop, message, "shop: All tests pass.", ""},
		"no message":         {`{"hook_event_name":"Stop","last_assistant_message":null}`, message, "shop finished.", "en"},
		"Codex's notify":     {`{"type":"agent-turn-complete","last-assistant-message":"Built."}`, message, "shop: Built.", ""},
		"BOM, odd field":     {"\uFEFF" + `{"session_id":7,"hook_event_name":"Stop"}`, phrase, "shop finished.", "en"},
		"Japanese system":    {stop, config.Settings{SystemLanguage: "ja-JP"}, "shopが完了しました。", "ja-JP"},
		"no translation":     {stop, config.Settings{Language: "fi"}, "shop finished.", "en"},
	} {
		t.Run(name, func(t *testing.T) {
			got, ok := read(t, c.input).Announce("shop", c.settings)
			if ok != (c.text != "") || got.Speech.Text != c.text || got.Language != c.language {
				t.Errorf("got %+v, %v; want %q in %q", got, ok, c.text, c.language)
			}
		})
	}
}

func TestOnlyAFinishGivesWayToTheAgentsOwnSpeech(t *testing.T) {
	end, _ := read(t, stop).Announce("shop", config.Settings{})
	if end.Speech.Kind != conversation.KindCompletion || end.Speech.UnlessSpokeWithin == 0 {
		t.Errorf("a finish is %+v", end.Speech)
	}
	prompt, _ := read(t, permission).Announce("shop", config.Settings{})
	if prompt.Speech.Kind != conversation.KindQuestion || prompt.Speech.UnlessSpokeWithin != 0 {
		t.Errorf("a prompt is %+v", prompt.Speech)
	}
}

func TestOpeningEndsWithASentence(t *testing.T) {
	long := strings.Repeat("word ", 60)
	for message, want := range map[string]string{
		"```go\nx := 1\n\ny := 2\n```\nFixed\r\nit.":  "Fixed it.",
		"| a |\n|---|\n| 1 |\n\n- Fixed it\n- Tested": "Fixed it",
		"See main.go. It is v1.2! " + long + "not.":   "See main.go. It is v1.2!",
		long + "not. More.":                           long + "not.",
		long + long + "not.":                          "",
		"直しました。" + strings.Repeat("あ", 100) + "。":     "直しました。",
	} {
		if got := opening(message); got != want {
			t.Errorf("opening(%q) = %q, want %q", message, got, want)
		}
	}
}

func TestBadInputIsRefusedWithoutQuotingIt(t *testing.T) {
	for input, cause := range map[string]string{
		"": "JSON", "secret": "JSON", `"secret"`: "JSON", `{"cwd":"secret`: "JSON",
		`{"a":"` + strings.Repeat("x", maxEventSize): "16 MB",
	} {
		if _, err := Read(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.20q gave %v", input, err)
		}
	}
}

func TestOnePromptIsClaimedOnce(t *testing.T) {
	for name, c := range map[string]struct {
		first, second string
		later         time.Duration
		isNews        bool
	}{
		"installed twice":       {stop, stop, time.Second, false},
		"reminder":              {question, reminder, 6 * time.Second, false},
		"reminder overtakes":    {reminder, permission, time.Second, false},
		"idle after a finish":   {stop, idle, time.Minute, false},
		"the next prompt":       {permission, permission, 10 * time.Second, true},
		"a question next":       {permission, question, time.Second, true},
		"a queued dialog":       {permission, reminder, time.Minute, true},
		"finish after a prompt": {permission, stop, time.Second, true},
		"our tool, unanswered":  {ourTool, reminder, 6 * time.Second, true},
		"another session":       {stop, strings.Replace(stop, `"a"`, `"b"`, 1), 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			folder, now := t.TempDir(), time.Now()
			if _, err := read(t, c.first).Claim(t.Context(), folder, now); err != nil {
				t.Fatal(err)
			}
			if got, err := read(t, c.second).Claim(t.Context(), folder, now.Add(c.later)); got != c.isNews || err != nil {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}

func TestOneOfManyAtOnceWinsAndNoTextIsStored(t *testing.T) {
	folder, event, now := t.TempDir(), read(t, question), time.Now()
	var winners atomic.Int32
	var hooks sync.WaitGroup
	for range 8 {
		hooks.Go(func() {
			if isNews, err := event.Claim(t.Context(), folder, now); isNews && err == nil {
				winners.Add(1)
			}
		})
	}
	hooks.Wait()
	journal, err := os.ReadFile(filepath.Join(folder, "hook-events.json"))
	if winners.Load() != 1 || err != nil || strings.Contains(string(journal), "port") {
		t.Errorf("%d won; the journal is %s, %v", winners.Load(), journal, err)
	}
}
