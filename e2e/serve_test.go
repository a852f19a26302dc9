package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

const listenByHand = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
this is not JSON
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"listen"}}
`

// wantMicFreed allows for a slow machine, yet is under the 2 s for which a turn's end keeps the microphone.
func wantMicFreed(t *testing.T, r *room.Room, by string, giveUp func()) {
	t.Helper()
	if !r.MicOpen() {
		t.Errorf("%s: the microphone was not open", by)
	}
	began := time.Now()
	giveUp()
	took := r.WaitMic(false).Sub(began)
	if t.Logf("%s freed the microphone in %v", by, took); took > 1500*time.Millisecond {
		t.Fail()
	}
}

func TestGivingUpFreesTheMicrophone(t *testing.T) {
	for _, shared := range []string{"true", "false"} {
		t.Run("shared="+shared, func(t *testing.T) {
			r := newRoom(t)
			r.Setenv("VOICE_SHARED", shared)
			agent := r.Serve("claude-code")
			call := agent.Start("listen", nil)
			promptOf(t, r, call)
			wantMicFreed(t, r, "cancellation", call.Cancel)

			// After a turn it is open for late words, with no call to cancel.
			wantWorkingListen(t, agent)
			wantMicFreed(t, r, "SIGTERM", func() { _ = agent.Process.Signal(syscall.SIGTERM) })

			listenThenEnd(t, r, "end of input", func(in io.Closer, _ *os.Process) { _ = in.Close() })
			listenThenEnd(t, r, "SIGINT", func(_ io.Closer, server *os.Process) { _ = server.Signal(os.Interrupt) })
		})
	}
}

// listenThenEnd also checks that the server exits cleanly, having written only protocol.
func listenThenEnd(t *testing.T, r *room.Room, by string, end func(in io.Closer, server *os.Process)) {
	t.Helper()
	var stdout bytes.Buffer
	server := r.Command("serve")
	server.Stdout = &stdout
	in, err := server.StdinPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("cannot start the server", err)
	}
	defer time.AfterFunc(room.Patience, func() { _ = server.Process.Kill() }).Stop()
	began := time.Now()
	_, _ = io.WriteString(in, listenByHand)
	r.WaitBeep(began)
	wantMicFreed(t, r, by, func() { end(in, server.Process) })
	if err := server.Wait(); err != nil || stdout.Len() == 0 {
		t.Errorf("after %s: %v, with %d bytes of output", by, err, stdout.Len())
	}
	for line := range bytes.Lines(stdout.Bytes()) {
		var message struct{ JSONRPC string }
		if json.Unmarshal(line, &message) != nil || message.JSONRPC != "2.0" {
			t.Errorf("not protocol: %s", line)
		}
	}
}

type withBearer string

func (token withBearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func TestAnAgentListensOverHTTPWithTheToken(t *testing.T) {
	r := newRoom(t)
	speech := testvoice.Say(t, "Good morning.")
	server := r.Command("serve", "--http", "0")
	stderr, err := server.StderrPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("cannot start the server", err)
	}
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	banner, _ := bufio.NewReader(stderr).ReadString('\n')
	connect := func(token string) (*mcp.ClientSession, error) {
		return mcp.NewClient(&mcp.Implementation{Name: "claude-code"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{
			Endpoint: regexp.MustCompile(`http://127\.0\.0\.1:\d+/mcp`).FindString(banner), HTTPClient: &http.Client{Transport: withBearer(token)}, MaxRetries: -1,
		}, nil)
	}
	if _, err := connect("wrong"); err == nil || !strings.Contains(err.Error(), "Unauthorized") {
		t.Errorf("with a wrong token: %v", err)
	}
	session, err := connect(strings.TrimSpace(r.Run("key", "token").Stdout))
	if err != nil {
		t.Fatal(banner, err)
	}
	answers := make(chan []byte, 1)
	began := time.Now()
	go func() {
		result, _ := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "listen", Arguments: room.Args{"timeout_seconds": 30}})
		answer, _ := json.Marshal(result)
		answers <- answer
	}()
	r.WaitBeep(began)
	r.Say(speech, room.Normal)
	if answer := string(<-answers); !strings.Contains(plainWords(answer), "user said good morning") {
		t.Errorf("got %s", answer)
	}
	wantMicFreed(t, r, "the session's end", func() { _ = session.Close() })
}
