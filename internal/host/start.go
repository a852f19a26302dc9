package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const (
	retryAfter = 5 * time.Millisecond
	// contendedRetry is the pause while another host is on its way in or out.
	contendedRetry = 100 * time.Millisecond
	// reachLimit covers an old host's draining and a new one's start.
	reachLimit = drainLimit + 10*time.Second
	maxLog     = 1 << 20
)

// withHost repeats an attempt until a host takes it, and starts one as needed.
// Only a request that no host has acted on is repeated.
func (c *Client) withHost(ctx context.Context, attempt func() (event, error)) (event, error) {
	var exited <-chan error // of the host that we started, while it runs
	for began := time.Now(); time.Since(began) < reachLimit; {
		last, err := attempt()
		wait := retryAfter
		switch {
		case errors.Is(err, conversation.ErrClosed):
			wait = contendedRetry
		case !errors.Is(err, ErrNotRunning):
			return last, err
		case exited == nil:
			if exited, err = c.start(nil); err != nil {
				return event{}, err
			}
		}
		select {
		case err := <-exited:
			if err != nil {
				return event{}, fmt.Errorf("the voice host could not start (%w): %s; see %s, or set shared = false",
					err, lastLine(c.options.Place.Log()), c.options.Place.Log())
			}
			exited, wait = nil, contendedRetry // Another host had the lock.
		default:
		}
		if err := pause(ctx, wait); err != nil {
			return event{}, err
		}
	}
	return event{}, fmt.Errorf("no voice host answered; end any `voice-mcp host` process and call again, or set shared = false (its log is %s)",
		c.options.Place.Log())
}

// speakDetached never waits for a host to start: the new process delivers the message itself.
func (c *Client) speakDetached(ctx context.Context, req request) (conversation.Result, error) {
	last, err := c.exchange(ctx, opSpeak, req, nil)
	if !errors.Is(err, ErrNotRunning) && !errors.Is(err, conversation.ErrClosed) {
		return last.Result, err
	}
	relay, err := json.Marshal(req)
	if err == nil {
		_, err = c.start(relay)
	}
	if err != nil {
		return conversation.Result{}, err
	}
	return conversation.Result{Outcome: conversation.Queued}, nil
}

// Relay delivers the message, if any, that a client left on a new host's standard
// input. It goes to whichever host got the lock.
func (c *Client) Relay(ctx context.Context, input io.Reader) error {
	var req request
	if err := json.NewDecoder(input).Decode(&req); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot read the message that came with the start: %w", err)
	}
	_, err := c.withHost(ctx, func() (event, error) { return c.exchange(ctx, opSpeak, req, nil) })
	return err
}

// startProcess starts a host that shares nothing with this process: not its
// session, its folder, its environment or its pipes.
func (c *Client) startProcess(relay []byte) (<-chan error, error) {
	if err := c.options.Place.prepare(); err != nil {
		return nil, err
	}
	logFile, err := openLog(c.options.Place.Log())
	if err != nil {
		return nil, fmt.Errorf("cannot open the host's log: %w; make it writable, or set shared = false", err)
	}
	defer func() { _ = logFile.Close() }()
	cmd := exec.Command(c.options.Command[0], c.options.Command[1:]...)
	cmd.Dir, cmd.Env = "/", environment(os.Environ())
	cmd.Stdout, cmd.Stderr = logFile, logFile
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	withholdDescriptors()
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the voice host: %w; reinstall voice-mcp, or set shared = false", err)
	}
	if len(relay) > 0 {
		_, err = input.Write(relay)
	}
	_ = input.Close()
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return exited, err
}

// withholdDescriptors keeps what our own parent left open, such as a script's
// lock or an agent's pipe, from a host that would hold it for half an hour.
func withholdDescriptors() {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}

func openLog(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxLog {
		_ = os.Rename(path, path+".1") // A long log is better than none.
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

func lastLine(path string) string {
	data, _ := os.ReadFile(path) // It only adds detail to another error.
	text := strings.TrimSpace(string(data))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
