package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

// growingText collects what a running program or server writes.
type growingText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (g *growingText) Write(data []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.text.Write(data)
}

func (g *growingText) String() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.text.String()
}

// running is a command that lasts until the test ends, unless it ends first.
type running struct {
	cmd    *exec.Cmd
	output growingText
	ended  chan struct{}
}

func startCommand(t *testing.T, r *room.Room, args ...string) *running {
	t.Helper()
	p := &running{cmd: r.Command(args...), ended: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { _ = p.cmd.Wait(); close(p.ended) }()
	t.Cleanup(func() {
		_ = p.cmd.Process.Kill()
		if <-p.ended; t.Failed() {
			t.Logf("%s wrote:\n%s", args[0], &p.output)
		}
	})
	return p
}

func (p *running) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// address waits for the URL that a server announces.
func (p *running) address(r *room.Room) (found string) {
	r.WaitFor("the server's address", func() bool {
		found = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(p.output.String())
		return found != ""
	})
	return found
}

func TestOneVoiceMCPSpeaksAndListensThroughAnother(t *testing.T) {
	laptop, server := newRoom(t), room.New(t)
	answer := testvoice.Say(t, "No, don't delete it.")
	served, err := url.Parse(startCommand(t, server, "host", "--http", "0").address(server))
	if err != nil {
		t.Fatal(err)
	}
	var routes growingText
	between := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		_, _ = io.WriteString(&routes, request.In.URL.Path+" ")
		request.SetURL(served)
	}})
	defer between.Close()
	server.WaitFor("the models", func() bool {
		response, err := http.Get(served.String() + "/v1/audio/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	laptop.Setenv("VOICE_OPENAI_URL", between.URL+"/v1")
	laptop.Setenv("VOICE_BRIDGE_URL", between.URL)
	laptop.Setenv("VOICE_LISTEN_ENGINE", "openai")

	agent := laptop.Serve("claude-code", "VOICE_ENGINE=openai")
	reply := agent.Answer("converse", room.Args{"text": "Shall I delete the branch?"}, answer)
	wantSaid(t, reply, "No, don't delete it.")
	if got := wordsIn(t, laptop, laptop.Heard(reply.Began).Samples()); got != "shall i delete the branch" {
		t.Errorf("through openai the room heard %q", got)
	}

	laptop.Setenv("VOICE_ENGINE", "bridge")
	file := filepath.Join(laptop.Home, "bridge.wav")
	if out := laptop.Run("speak", "--out", file, "All the tests have passed."); out.Code != 0 {
		t.Fatalf("speak: %+v", out)
	}
	if out := laptop.Run("transcribe", file); plainWords(out.Stdout) != "all the tests have passed" {
		t.Errorf("through the bridge came %+v", out)
	}
	for _, route := range []string{"speech", "transcriptions", "health", "synthesize"} {
		if !strings.Contains(routes.String(), "/v1/audio/"+route) {
			t.Errorf("%s was not among the requests: %s", route, &routes)
		}
	}
}

func TestARefusingServerGivesTheFallbackAndNoSecretGetsOut(t *testing.T) {
	const key = "kQ7vXw2pLm9ZrT4nBc8YhJ3d"
	r := newRoom(t)
	var requests growingText
	refuser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		dump, _ := httputil.DumpRequest(request, true)
		_, _ = requests.Write(dump)
		http.Error(w, "Refused "+request.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer refuser.Close()
	r.Setenv("VOICE_OPENAI_URL", refuser.URL)
	set := r.Command("key", "set", "openai", "--file")
	set.Stdin = strings.NewReader(key + "\n")
	if out, err := set.CombinedOutput(); err != nil {
		t.Fatalf("key set: %v: %s", err, out)
	}

	agent := r.Serve("claude-code", "VOICE_ENGINE=openai,system", "VOICE_LISTEN_ENGINE=openai")
	spoken := agent.Call("speak", room.Args{"text": "Use password=hunter22", "wait": true})
	wantOutcome(t, spoken, "Spoken.")
	if !strings.Contains(spoken.Text, "Spoken by system") || !strings.Contains(spoken.Text, "401") {
		t.Errorf("the fallback was not reported:\n%v", spoken)
	}
	heard := agent.Answer("listen", nil, testvoice.Say(t, "Good morning."))
	wantFault(t, heard, "401", "voice-mcp key set")
	if sent := requests.String(); !strings.Contains(sent, "Bearer "+key) || strings.Contains(sent, "hunter22") {
		t.Error("the server did not get the key, or got the password")
	}

	shown := spoken.Text + heard.Text + agent.Stderr() + r.Run("config").Stdout + r.Run("key", "list").Stdout
	logs, _ := filepath.Glob(filepath.Join(r.Home, ".local/state/voice-mcp/*.log"))
	for _, log := range logs {
		text, _ := os.ReadFile(log)
		shown += string(text)
	}
	if len(logs) == 0 || strings.Contains(shown, key) {
		t.Errorf("with the logs %q, the key was shown in:\n%s", logs, shown)
	}
}

// extraHeaders adds to every request.
type extraHeaders map[string]string

func (h extraHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range h {
		request.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func TestEachMCPConnectionOverHTTPIsOneAgent(t *testing.T) {
	r := newRoom(t)
	endpoint := startCommand(t, r, "serve", "--http", "0").address(r) + "/mcp"
	bearer := "Bearer " + strings.TrimSpace(r.Run("key", "token").Stdout)
	connect := func(headers extraHeaders) (*mcp.ClientSession, error) {
		transport := &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: headers}, MaxRetries: -1}
		return mcp.NewClient(&mcp.Implementation{Name: "claude-code"}, nil).Connect(t.Context(), transport, nil)
	}
	if _, err := connect(extraHeaders{"Authorization": bearer, "Origin": "http://other.test"}); err == nil || !strings.Contains(err.Error(), "Forbidden") {
		t.Errorf("another site's page got %v", err)
	}
	newAgent := func() func(string, room.Args) string {
		session, err := connect(extraHeaders{"Authorization": bearer})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = session.Close() })
		return func(tool string, args room.Args) string {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
			if err != nil || result.IsError {
				t.Fatalf("%s: %+v, %v", tool, result, err)
			}
			return result.Content[0].(*mcp.TextContent).Text
		}
	}
	first, second := newAgent(), newAgent()
	before := second("list_voices", room.Args{})
	first("set_language", room.Args{"language": "French"})
	if own, other := first("list_voices", room.Args{}), second("list_voices", room.Args{}); own == before || other != before {
		t.Errorf("after one set_language, that agent has\n%s\nand the other\n%s", own, other)
	}
}
