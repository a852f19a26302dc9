package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxLine = 16 << 20
	// lastAnswers is how long requests that came just before the end of input may take.
	lastAnswers = 200 * time.Millisecond
)

// ServeStream serves one agent until its input or ctx ends. Either cancels
// every call at once.
func (s *Server) ServeStream(ctx context.Context, in io.Reader, out io.Writer) error {
	defer s.stop()
	lines := &lineTransport{out: out, messages: make(chan jsonrpc.Message), closed: make(chan struct{})}
	session, err := s.mcp.Connect(ctx, lines, nil)
	if err != nil {
		return err
	}
	defer func() { _ = lines.Close() }()
	ended := make(chan error, 2)
	go func() { ended <- session.Wait() }()
	go func() {
		err := lines.read(bufio.NewReader(in))
		s.stop()
		lines.awaitAnswers()
		ended <- err
	}()
	select {
	case <-ctx.Done():
		return nil
	case err := <-ended:
		return err
	}
}

// lineTransport is newline-delimited JSON-RPC. Unlike the SDK's, it answers a
// line that it cannot read with an error, and goes on.
type lineTransport struct {
	messages   chan jsonrpc.Message
	closed     chan struct{}
	closeOnce  sync.Once
	unanswered atomic.Int64

	writing sync.Mutex
	out     io.Writer
}

func (t *lineTransport) Connect(context.Context) (mcp.Connection, error) { return t, nil }

func (t *lineTransport) SessionID() string { return "" }

func (t *lineTransport) Close() error {
	t.closeOnce.Do(func() { close(t.closed) })
	return nil
}

func (t *lineTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.messages:
		return message, nil
	case <-t.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *lineTransport) Write(_ context.Context, message jsonrpc.Message) error {
	if _, isAnswer := message.(*jsonrpc.Response); isAnswer {
		defer t.unanswered.Add(-1)
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return t.writeLine(line)
}

func (t *lineTransport) writeLine(line []byte) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *lineTransport) read(in *bufio.Reader) error {
	for {
		line, err := readLine(in)
		if line = bytes.TrimSpace(line); len(line) > 0 {
			if err := t.receive(line); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readLine stops keeping a line once it is past maxLine.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (t *lineTransport) receive(line []byte) error {
	if len(line) > maxLine {
		return t.refuse(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over %d MiB", maxLine>>20))
	}
	if !json.Valid(line) {
		return t.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON")
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return t.refuse(line, jsonrpc.CodeInvalidRequest, "send one JSON-RPC 2.0 message on each line")
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.unanswered.Add(1)
	}
	select {
	case t.messages <- message:
	case <-t.closed:
	}
	return nil
}

func (t *lineTransport) refuse(line []byte, code int64, reason string) error {
	answer, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": requestID(line), "error": jsonrpc.Error{Code: code, Message: reason}})
	if err != nil {
		return err
	}
	return t.writeLine(answer)
}

// requestID reads as far as the id, so that even a cut message gets its answer. Nil is none.
func requestID(line []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(line))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return nil
		}
		if key == "id" {
			return value
		}
	}
}

// awaitAnswers lets `echo REQUEST | voice-mcp serve` print its answer.
func (t *lineTransport) awaitAnswers() {
	for deadline := time.Now().Add(lastAnswers); t.unanswered.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
}
