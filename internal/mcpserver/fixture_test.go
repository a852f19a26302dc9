package mcpserver

import (
	"context"
	"io"
	"log"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/speak"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	os.Exit(m.Run())
}

type args = map[string]any

// request is what reached the conversation.
type request struct {
	conversation.Caller
	speech    conversation.Speech
	listening conversation.Listening
}

// fixture is a Server in front of a conversation that records what it is asked.
// The e2e tests run the same server in front of the real one.
type fixture struct {
	conversation.Voice
	*testing.T
	server   *Server
	requests chan request
	left     chan string
	warmed   chan struct{}
	listen   func(context.Context) (conversation.Result, error)

	mu       sync.Mutex
	settings config.Settings
	loadErr  error
}

// newFixture takes settings as key=value.
func newFixture(t *testing.T, settings ...string) *fixture {
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"LANG", "LC_ALL", "LC_MESSAGES", "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS", "MCP_TOOL_TIMEOUT"} {
		t.Setenv(name, "")
	}
	f := &fixture{T: t, settings: config.Defaults(), requests: make(chan request, 100), left: make(chan string, 100), warmed: make(chan struct{})}
	f.listen = func(context.Context) (conversation.Result, error) {
		return conversation.Result{Outcome: conversation.UserSaid, Text: "Don't."}, nil
	}
	for _, pair := range settings {
		key, value, _ := strings.Cut(pair, "=")
		f.must(f.settings.Set(key, value))
	}
	f.server = New(Options{
		Dir:     "/src/shop",
		Load:    f.load,
		Connect: func(config.Settings) (conversation.Voice, error) { return f, nil },
		Voices: func(c conversation.Caller, language string) (speak.Catalogue, error) {
			s := c.Settings
			return speak.New().Voices(speak.Options{ModelsDir: s.ModelsDir, Engines: s.Engine, Voice: s.Name, Language: s.Language, Gender: s.Gender}, language)
		},
	})
	t.Cleanup(func() { f.must(f.server.Close()) })
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) load() (config.Settings, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.settings, f.loadErr
}

func (f *fixture) edit(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fixture) Speak(_ context.Context, c conversation.Caller, s conversation.Speech) (conversation.Result, error) {
	f.requests <- request{Caller: c, speech: s}
	return conversation.Result{Outcome: conversation.Speaking}, nil
}

func (f *fixture) Listen(ctx context.Context, c conversation.Caller, l conversation.Listening) (conversation.Result, error) {
	f.requests <- request{Caller: c, listening: l}
	return f.listen(ctx)
}

// Warm never finishes, so that any test would notice a call that waits for it.
func (f *fixture) Warm(ctx context.Context, _ conversation.Caller) error {
	close(f.warmed)
	<-ctx.Done()
	return ctx.Err()
}

func (f *fixture) Status(context.Context) (conversation.Status, error) {
	return conversation.Status{Counters: map[string]int{"turns": 2, "spoken": 3}}, nil
}

func (f *fixture) Leave(_ context.Context, agent string) error {
	f.left <- agent
	return nil
}

func (f *fixture) Close() error { return nil }

// listenUntilCancelled makes Listen block, and returns a channel that gets a value when it is cancelled.
func (f *fixture) listenUntilCancelled() <-chan struct{} {
	cancelled := make(chan struct{}, 10)
	f.listen = func(ctx context.Context) (conversation.Result, error) {
		<-ctx.Done()
		cancelled <- struct{}{}
		return conversation.Result{}, ctx.Err()
	}
	return cancelled
}

// pipes serves a stream, and returns the client's ends of it.
func (f *fixture) pipes(ctx context.Context) (io.ReadCloser, io.WriteCloser) {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { _ = serverOut.CloseWithError(f.server.ServeStream(ctx, serverIn, serverOut)) }()
	f.Cleanup(func() { _, _ = clientOut.Close(), clientIn.Close() })
	return clientIn, clientOut
}

type session struct {
	*mcp.ClientSession
	f *fixture
}

func (f *fixture) connect(clientName string) session {
	in, out := f.pipes(f.Context())
	return f.connectOver(&mcp.IOTransport{Reader: in, Writer: out}, clientName, nil)
}

func (f *fixture) connectOver(transport mcp.Transport, clientName string, options *mcp.ClientOptions) session {
	f.Helper()
	s, err := mcp.NewClient(&mcp.Implementation{Name: clientName}, options).Connect(f.Context(), transport, nil)
	f.must(err)
	f.Cleanup(func() { _ = s.Close() })
	return session{s, f}
}

// call returns the result's text, after "ERROR " if it is a fault.
func (s session) call(tool string, arguments any) string {
	s.f.Helper()
	result, err := s.CallTool(s.f.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	s.f.must(err)
	if result.StructuredContent != nil || len(result.Content) != 1 {
		s.f.Fatalf("not text only: %+v", result)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "ERROR " + text
	}
	return text
}

// request makes a call that must reach the conversation.
func (s session) request(tool string, arguments args) request {
	s.f.Helper()
	if text := s.call(tool, arguments); len(s.f.requests) != 1 {
		s.f.Fatalf("%s %v: %s", tool, arguments, text)
	}
	return <-s.f.requests
}

func (s session) start(ctx context.Context, tool string) {
	go func() { _, _ = s.CallTool(ctx, &mcp.CallToolParams{Name: tool}) }()
}

func (f *fixture) wantText(got string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			f.Errorf("want %q in:\n%s", part, got)
		}
	}
}
