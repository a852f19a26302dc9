package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

func (s session) tools() (tools []*mcp.Tool, names []string) {
	list, err := s.ListTools(s.f.Context(), nil)
	s.f.must(err)
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return list.Tools, names
}

func TestTheDefaultCatalogueIsSmallAndAlwaysLoaded(t *testing.T) {
	f := newFixture(t)
	s := f.connect("claude-code")
	tools, names := s.tools()
	if !slices.Equal(names, slices.Sorted(slices.Values(config.DefaultTools()))) {
		t.Errorf("tools: %v", names)
	}
	instructions := s.InitializeResult().Instructions
	catalogue, err := json.MarshalIndent(args{"tools": tools, "instructions": instructions}, "", "")
	f.must(err)
	// Counted with a space after each colon and comma, the longest way in which JSON is put on one line.
	if t.Log(len(catalogue), "characters"); len(catalogue) >= 4500 {
		t.Errorf("the catalogue and instructions take %d characters", len(catalogue))
	}
	f.wantText(instructions[:250], `types "listen"`, "converse", "goodbye", "No speech.", `"Still listening." call listen.`)
	for _, tool := range tools {
		hints := tool.Annotations
		if tool.Meta["anthropic/alwaysLoad"] != true || *hints.DestructiveHint || *hints.OpenWorldHint || hints.ReadOnlyHint != (tool.Name == "list_voices") {
			t.Errorf("%s: %v, %+v", tool.Name, tool.Meta, hints)
		}
	}
	<-f.warmed
}

func TestTheToolsSettingPicksTheCatalogue(t *testing.T) {
	f := newFixture(t, "tools=speak,speak_summary", "name=ff_siwis")
	s := f.connect("")
	instructions := s.InitializeResult().Instructions
	if _, names := s.tools(); !slices.Equal(names, []string{"speak", "speak_summary"}) || strings.Contains(instructions, "listen") {
		t.Errorf("%v: %s", names, instructions)
	}
	f.wantText(instructions, "French")
}

func TestEveryToolAndArgumentIsDocumented(t *testing.T) {
	f := newFixture(t, "tools=all")
	page, err := os.ReadFile("../../docs/tools.md")
	f.must(err)
	tools, names := f.connect("").tools()
	if !slices.Equal(names, slices.Sorted(slices.Values(config.AllTools()))) {
		t.Errorf("tools: %v", names)
	}
	for _, tool := range tools {
		_, row, _ := strings.Cut(string(page), "\n| `"+tool.Name+"`")
		row, _, _ = strings.Cut(row, "\n")
		for name := range tool.InputSchema.(args)["properties"].(args) {
			f.wantText(row, "`"+name+"`")
		}
	}
}

func TestArgumentsReachTheConversation(t *testing.T) {
	s := newFixture(t, "vocabulary=nginx", "name=af_bella").connect("claude-code")
	const patience = 110 * time.Second
	r := s.request("converse", args{"text": "Ship it?", "voice": "bf_emma", "speed": "1.5", "timeout_seconds": 9, "listen_language": "Korean", "vocabulary": []string{"Kokoro"}})
	if r.listening != (conversation.Listening{Say: "Ship it?", Timeout: 9 * time.Second, Patience: patience}) || r.Project != "shop" || r.Settings.Language != "" ||
		r.Settings.Name != "bf_emma" || r.Settings.Speed != 1.5 || !slices.Equal(r.Settings.ListenLanguage, []string{"ko"}) || !slices.Equal(r.Settings.Vocabulary, []string{"Kokoro", "nginx"}) {
		t.Errorf("converse: %+v", r)
	}
	if r = s.request("listen", args{"language": nil, "vocabulary": "a b, c"}); r.listening.Timeout != 300*time.Second || r.Settings.Name != "af_bella" ||
		r.Settings.ListenLanguage != nil || !slices.Equal(r.Settings.Vocabulary, []string{"a b", "c", "nginx"}) {
		t.Errorf("listen: %+v", r)
	}
	for want, given := range map[time.Duration]args{5000: nil, 500: {"duration": 0.5}, 7000: {"duration_seconds": 7}} {
		if r = s.request("listen_fixed", given); r.listening.Fixed != want*time.Millisecond {
			t.Errorf("listen_fixed %v: %+v", given, r.listening)
		}
	}
	if r = s.request("speak", args{"text": "Hi", "kind": "custom", "wait": "true"}); r.speech != (conversation.Speech{Text: "Hi", Kind: "reply", Wait: true, Patience: patience}) {
		t.Errorf("speak: %+v", r.speech)
	}
}

func TestABadArgumentFailsOneCall(t *testing.T) {
	f := newFixture(t, "tools=all")
	s := f.connect("")
	for _, c := range []struct {
		tool      string
		arguments any
		want      string
	}{
		{"speak", nil, "speak needs text"},
		{"speak", args{"text": nil}, "speak needs text"},
		{"speak", []int{1}, "JSON object"},
		{"speak", args{"text": 3}, "text must be a string"},
		{"speak", args{"text": "a", "speed": 120}, "speed must be a number from 0.5 to 2, not 120"},
		{"speak", args{"text": "a", "speed": "NaN"}, "speed must be"},
		{"speak", args{"text": "a", "kind": "shout"}, "reply, completion"},
		{"speak", args{"text": "a", "wait": "later"}, "true or false"},
		{"listen", args{"timeout": 3}, `did you mean "timeout_seconds"?`},
		{"listen", args{"timeout_seconds": 0}, "from 1 to 3600"},
		{"listen", args{"language": "Japnese"}, `language: "Japnese" is not a language; did you mean "Japanese"?`},
		{"listen", args{"vocabulary": []int{1}}, "list of words"},
		{"listen", args{"vocabulary": make([]string, 501)}, "at most 500"},
		{"converse", args{"text": "a", "language": "en"}, `did you mean "listen_language"?`},
		{"listen_fixed", args{"duration": 1, "duration_seconds": 2}, "only one"},
		{"list_voices", args{"language": "Klingon"}, "not a language"},
		{"speak_summary", args{"details": "a"}, "text or headline"},
		{"speak_text", args{"summary_text": "a", "paragraph_count": -1}, "0 or more"},
	} {
		f.wantText(s.call(c.tool, c.arguments), "ERROR ", c.want)
	}
	s.request("listen", nil)
}

func TestFaultsFailOneCall(t *testing.T) {
	f := newFixture(t)
	s, working := f.connect(""), f.listen
	f.listen = func(context.Context) (conversation.Result, error) { panic("oops") }
	f.wantText(s.call("listen", nil), "ERROR ", "bug")
	f.listen = func(context.Context) (conversation.Result, error) {
		return conversation.Result{Partial: "do not"}, errors.New("unplugged")
	}
	f.wantText(s.call("listen", nil), "ERROR unplugged\nPartial: do not")
	f.listen = working
	f.edit(func() { f.loadErr = errors.New("config.toml:3") })
	f.wantText(s.call("listen", nil), "ERROR config.toml:3")
	f.edit(func() { f.loadErr = nil })
	f.wantText(s.call("listen", nil), "User said: Don't.")
}

func TestWhoseChoiceOfVoiceWins(t *testing.T) {
	f := newFixture(t, "name=bf_emma")
	s := f.connect("")
	f.wantText(s.call("set_language", nil), "Voice: bf_emma")
	f.wantText(s.call("set_language", args{"gender": "male"}), "Language: en-GB", "Voice: bm_")
	f.wantText(s.call("set_language", args{"language": "日本語"}), "Language: ja (Japanese)", "Voice: jm_", "in Japanese")
	f.wantText(s.call("set_language", args{"language": "Klingon", "gender": "f"}), "ERROR ")
	if got := s.request("speak", args{"text": "a"}).Settings; got.Name != "" || got.Language != "ja" || got.Gender != "m" || got.ListenLanguage != nil {
		t.Errorf("after set_language: %+v", got)
	}
	if got := s.request("speak", args{"text": "a", "voice": "af_heart"}).Settings.Name; got != "af_heart" {
		t.Errorf("the call's voice became %q", got)
	}
	list := s.call("list_voices", args{"language": "fr"})
	f.wantText(list, "Voice: jm_", "Engine: kokoro", "female): ff_siwis", "Counters: spoken 3, turns 2")
	if strings.Contains(list, "af_heart") {
		t.Errorf("the French voices include an English one:\n%s", list)
	}
	f.wantText(s.call("set_language", args{"language": "system", "gender": "any"}), "Voice: af_heart")
}

func TestToolsForPeopleMovingOver(t *testing.T) {
	f := newFixture(t, "tools=all")
	s := f.connect("")
	for _, c := range []struct {
		tool      string
		arguments args
		want      conversation.Speech
	}{
		{"speak_summary", args{"text": "a"}, conversation.Speech{Kind: "completion"}},
		{"speak_summary", args{"headline": "a", "details": "b"}, conversation.Speech{Kind: "completion", Details: "b"}},
		{"speak_status", args{"message": "a"}, conversation.Speech{Kind: "status"}},
		{"speak_blocker", args{"question": "a"}, conversation.Speech{Kind: "alert"}},
		{"speak_text", args{"summary_text": "a"}, conversation.Speech{Kind: "completion"}},
		{"speak_text", args{"summary_text": "a", "paragraph_count": 5}, conversation.Speech{Kind: "completion"}},
		{"speak_existing_summary", args{"summary_text": "a", "paragraph_count": 1, "new_code_lines": 101}, conversation.Speech{Kind: "completion"}},
	} {
		c.want.Text, c.want.Patience = "a", 50*time.Second
		if got := s.request(c.tool, c.arguments).speech; got != c.want {
			t.Errorf("%s %v: %+v", c.tool, c.arguments, got)
		}
	}
	f.wantText(s.call("speak_text", args{"summary_text": "a", "paragraph_count": 4, "new_code_lines": 100}), "Not spoken: ")
	f.wantText(s.call("speak_text", args{"summary_text": "a", "new_code_lines": 0}), "Not spoken: ")
	if got := s.request("speak_text", args{"summary_text": "a", "rate": -10, "volume": 40}).Settings; got.Speed != 0.5 || got.Volume != 0.4 {
		t.Errorf("speed %v, volume %v", got.Speed, got.Volume)
	}
}

func TestEachClientsPatience(t *testing.T) {
	for _, c := range []struct {
		client            client
		background, total string
		seconds           time.Duration
	}{
		{client{name: "claude-code"}, "", "", 110},
		{client{name: "claude-code"}, "0", "", 0},
		{client{name: "claude-code"}, "0", "60000", 50},
		{client{name: "claude-code"}, "", "5000", 4},
		{client{name: "claude-code", remote: true}, "0", "", 110},
		{client{name: "codex-mcp-client"}, "0", "", 280},
		{client{name: "opencode", progress: true}, "", "", 0},
		{client{name: "opencode"}, "", "", 50},
		{client{name: "gemini-cli-mcp-client"}, "", "", 580},
		{client{}, "", "", 50},
	} {
		t.Setenv("CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS", c.background)
		t.Setenv("MCP_TOOL_TIMEOUT", c.total)
		if got := c.client.patience(); got != c.seconds*time.Second {
			t.Errorf("%+v: %v", c, got)
		}
	}
	if got := newFixture(t, "call_limit=7").connect("claude-code").request("listen", nil).listening.Patience; got != 7*time.Second {
		t.Errorf("call_limit gave %v", got)
	}
}
