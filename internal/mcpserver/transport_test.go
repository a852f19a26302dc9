package mcpserver

import (
	"context"
	"io"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const handshake = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func TestStrayLinesAreAnsweredAndTheSessionGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		in, out := f.pipes(t.Context())
		go func() {
			_, _ = io.WriteString(out, handshake+"Welcome to your shell\n\r\n{\"id\":7}x\n[]\n{\"id\":8,\"method\":\"ping\"}\n"+
				`{"id":9,"text":"`+strings.Repeat("a", maxLine+1<<20)+"\"}\n"+`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
			_ = out.Close()
		}()
		answers, err := io.ReadAll(in)
		f.must(err)
		f.wantText(string(answers), `"name":"voice"`, `-32700`, `line"},"id":8`, `16 MiB"},"id":9`, `"name":"converse"`)
		if got := strings.Count(string(answers), "\n"); got != 7 {
			t.Errorf("%d answers:\n%s", got, answers)
		}
	})
}

func TestEveryWayOfGivingUpEndsTheCallAtOnce(t *testing.T) {
	for _, way := range []string{"cancellation", "end of input", "signal"} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t)
			cancelled := f.listenUntilCancelled()
			serving, signal := context.WithCancel(t.Context())
			calling, cancel := context.WithCancel(t.Context())
			in, out := f.pipes(serving)
			f.connectOver(&mcp.IOTransport{Reader: in, Writer: out}, "", nil).start(calling, "listen")
			<-f.requests
			map[string]func(){"cancellation": cancel, "end of input": func() { _ = out.Close() }, "signal": signal}[way]()
			if synctest.Wait(); len(cancelled) == 0 {
				t.Errorf("%s left the call running", way)
			}
			time.Sleep(time.Second)
		})
	}
}

func TestALongCallReportsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.listen = func(context.Context) (conversation.Result, error) {
			time.Sleep(35 * time.Second)
			return conversation.Result{Outcome: conversation.NoSpeech}, nil
		}
		var reports atomic.Int32
		in, out := f.pipes(t.Context())
		s := f.connectOver(&mcp.IOTransport{Reader: in, Writer: out}, "opencode", &mcp.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { reports.Add(1) },
		})
		_, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: "listen", Meta: mcp.Meta{"progressToken": "a"}})
		f.must(err)
		if time.Sleep(time.Minute); reports.Load() != 3 {
			t.Errorf("%d reports", reports.Load())
		}
	})
}

func TestEachCodexThreadIsAnAgent(t *testing.T) {
	f := newFixture(t)
	s := f.connect("codex-mcp-client")
	agentOf := func(thread string) string {
		_, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: "listen", Meta: mcp.Meta{"threadId": thread}})
		f.must(err)
		return (<-f.requests).Agent
	}
	if first := agentOf("a"); first == agentOf("b") || first != agentOf("a") {
		t.Error("agents do not follow threads")
	}
}

func TestOverHTTPEachSessionIsAnAgent(t *testing.T) {
	f := newFixture(t)
	web := httptest.NewServer(f.server.Handler(t.Context()))
	t.Cleanup(web.Close)
	first := f.connectOver(&mcp.StreamableClientTransport{Endpoint: web.URL + "/mcp?project=billing"}, "claude-code", nil)
	second := f.connectOver(&mcp.StreamableClientTransport{Endpoint: web.URL + "/mcp", MaxRetries: -1}, "codex-mcp-client", nil)
	first.call("set_language", args{"language": "fr"})
	a, b := first.request("listen", nil), second.request("listen", nil)
	if a.Agent == b.Agent || a.Project != "billing" || b.Project != "codex" || a.Dir != "" || a.Settings.Language != "fr" || b.Settings.Language != "" {
		t.Errorf("%+v\n%+v", a, b)
	}
	f.must(first.Close())
	if left := <-f.left; left != a.Agent {
		t.Errorf("%s left, not %s", left, a.Agent)
	}

	cancelled := f.listenUntilCancelled()
	second.start(t.Context(), "listen")
	<-f.requests
	web.CloseClientConnections()
	select {
	case <-cancelled:
	case <-time.After(time.Minute):
		t.Error("a dropped connection left the call running")
	}
}
