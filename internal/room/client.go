package room

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Args are a tool's arguments.
type Args = map[string]any

// Client is an agent: an MCP client with its own server process.
type Client struct {
	Session *mcp.ClientSession
	Process *os.Process

	room    *Room
	logPath string
}

// Serve starts `voice-mcp serve` with extra NAME=value variables, for a client
// that calls itself name. The name decides the limit on a call, as "claude-code" does.
func (r *Room) Serve(name string, env ...string) *Client {
	r.t.Helper()
	cmd := r.Command("serve")
	cmd.Env = append(cmd.Env, env...)
	return r.Connect(name, cmd, nil)
}

// Connect starts any MCP server, prepared by Command or Program. Set cmd.Dir to
// give the agent a project. The options may be nil.
func (r *Room) Connect(name string, cmd *exec.Cmd, options *mcp.ClientOptions) *Client {
	r.t.Helper()
	log, err := os.CreateTemp(r.Home, "stderr-*.log")
	r.check(err)
	defer func() { _ = log.Close() }()
	cmd.Stderr = log
	c := &Client{room: r, logPath: log.Name()}

	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1.0.0"}, options)
	c.Session, err = client.Connect(ctx, &mcp.CommandTransport{Command: cmd, TerminateDuration: 2 * time.Second}, nil)
	if err != nil {
		r.t.Fatalf("room: connecting to %s: %v\n%s", cmd.Path, err, c.Stderr())
	}
	c.Process = cmd.Process
	r.t.Cleanup(c.Kill)
	return c
}

// Stderr is all that the server has written to standard error.
func (c *Client) Stderr() string {
	data, _ := os.ReadFile(c.logPath)
	return string(data)
}

// Close ends the server's input, once no call is running, and waits for it to exit.
func (c *Client) Close() { _ = c.Session.Close() }

// Kill ends the server with no warning.
func (c *Client) Kill() {
	_ = c.Process.Kill()
	c.Close()
}

// Reply is the outcome of a call. Its span runs from the request to the result.
type Reply struct {
	Span
	Text    string
	IsError bool  // the tool failed, or Err is set
	Err     error // the call itself failed, or was cancelled
}

// FirstLine is the stable first line of the text.
func (r Reply) FirstLine() string {
	line, _, _ := strings.Cut(r.Text, "\n")
	return line
}

// Field is the value of the first line with the given label, such as "User said" or "Partial".
func (r Reply) Field(label string) string {
	for line := range strings.Lines(r.Text) {
		if value, ok := strings.CutPrefix(line, label+": "); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// String shows the reply in a failure's message.
func (r Reply) String() string {
	if r.Err != nil {
		return "call failed: " + r.Err.Error()
	}
	return r.Text
}

// Call is a call in flight.
type Call struct {
	// Began is when the request was made.
	Began time.Time
	// Cancel tells the server that the client has given up.
	Cancel func()

	room  *Room
	done  chan struct{}
	reply Reply
}

// Call calls a tool and waits for its result.
func (c *Client) Call(tool string, args Args) Reply {
	c.room.t.Helper()
	return c.Start(tool, args).Wait()
}

// Start calls a tool without waiting.
func (c *Client) Start(tool string, args Args) *Call {
	if args == nil {
		args = Args{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	call := &Call{Began: time.Now(), Cancel: cancel, room: c.room, done: make(chan struct{})}
	go func() {
		defer close(call.done)
		result, err := c.Session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
		call.reply = Reply{Span: Span{call.Began, time.Now()}, IsError: err != nil || result.IsError, Err: err}
		if err == nil {
			call.reply.Text = textOf(result)
		}
	}()
	return call
}

// Answer calls a tool that listens, says speech at the Normal level after the beep, and returns the result.
func (c *Client) Answer(tool string, args Args, speech []float32) Reply {
	c.room.t.Helper()
	call := c.Start(tool, args)
	if call.WaitBeep() {
		c.room.Say(speech, Normal)
	}
	return call.Wait()
}

// WaitBeep waits for the end of this call's prompt tone. It reports false when the call ended without one.
func (c *Call) WaitBeep() (beeped bool) {
	c.room.t.Helper()
	c.room.WaitFor("the beep", func() bool {
		beeped = len(c.room.Heard(c.Began).Tones(PromptTone)) > 0
		return beeped || c.Finished()
	})
	if beeped {
		c.room.WaitBeep(c.Began)
	}
	return beeped
}

// Done is closed when the result has come.
func (c *Call) Done() <-chan struct{} { return c.done }

// Finished reports whether the result has come.
func (c *Call) Finished() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Wait waits for the result, and fails the test after Patience.
func (c *Call) Wait() Reply {
	c.room.t.Helper()
	select {
	case <-c.done:
	case <-time.After(Patience):
		c.Cancel()
		c.room.t.Fatalf("room: waited %v for a tool's result", Patience)
	}
	return c.reply
}

func textOf(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			parts = append(parts, text.Text)
		}
	}
	return strings.Join(parts, "\n")
}
