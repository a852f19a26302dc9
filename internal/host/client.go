package host

import (
	"context"
	"errors"
	"os"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// watchRetry is how often Watch looks for a host while there is none.
const watchRetry = 250 * time.Millisecond

// ClientOptions say where the host is, and how to start one.
type ClientOptions struct {
	Place Place
	Build Build
	// Command starts a host in the background. That host calls Relay with its standard input.
	Command []string
}

// Client is the Voice of a process that shares the host. Speak, Listen and Warm
// start a host if none is running; no other method does.
type Client struct {
	options ClientOptions
	dial    func() (connection, error)
	// start runs a host, with a detached request if there is one, and reports its exit.
	start func(relay []byte) (<-chan error, error)
	// mayReplace is true until a host that heard only zeros has been replaced.
	mayReplace atomic.Bool

	mu     sync.Mutex
	agents map[string]*attendance
}

var _ conversation.Voice = (*Client)(nil)

// NewClient returns a client. It connects at each call, and not before.
func NewClient(options ClientOptions) *Client {
	c := &Client{options: options, dial: options.Place.dial, agents: map[string]*attendance{}}
	c.start = c.startProcess
	// macOS grants the microphone to the app that started the host, which may have gone since.
	c.mayReplace.Store(runtime.GOOS == "darwin")
	return c
}

// Speak implements conversation.Voice.
func (c *Client) Speak(ctx context.Context, caller conversation.Caller, speech conversation.Speech) (conversation.Result, error) {
	req := request{Caller: portable(caller), Speech: speech}
	if speech.Detach {
		return c.speakDetached(ctx, req)
	}
	began := time.Now()
	return c.call(ctx, caller.Agent, func() (event, error) {
		req.Speech.Patience = remaining(speech.Patience, began)
		return c.exchange(ctx, opSpeak, req, nil)
	})
}

// Listen implements conversation.Voice.
func (c *Client) Listen(ctx context.Context, caller conversation.Caller, listening conversation.Listening) (conversation.Result, error) {
	req := request{Caller: portable(caller), Listening: listening}
	began := time.Now()
	attempt := func() (event, error) {
		if err := c.attend(ctx, caller.Agent); err != nil {
			return event{}, err
		}
		req.Listening.Patience = remaining(listening.Patience, began)
		return c.exchange(ctx, opListen, req, nil)
	}
	result, err := c.call(ctx, caller.Agent, attempt)
	if errors.Is(err, audio.ErrOnlyZeros) && c.mayReplace.Swap(false) {
		if host, drainErr := c.Drain(ctx); drainErr == nil && host.HTTP == "" {
			req.Listening.Say = "" // It has been said.
			return c.call(ctx, caller.Agent, attempt)
		}
	}
	return result, err
}

// remaining takes the time spent on reaching a host off the caller's patience.
func remaining(patience time.Duration, began time.Time) time.Duration {
	if patience == 0 {
		return 0
	}
	return max(patience-time.Since(began), time.Millisecond)
}

// call makes an agent's request, and sees that no word of the user is lost on the way.
func (c *Client) call(ctx context.Context, agent string, attempt func() (event, error)) (conversation.Result, error) {
	last, err := c.withHost(ctx, func() (event, error) {
		if err := c.returnUnread(ctx, agent); err != nil {
			return event{}, err
		}
		return attempt()
	})
	if ctx.Err() == nil {
		return last.Result, err
	}
	c.holdUnread(agent, conversation.Unread{Result: last.Result})
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingLimit)
	defer cancel()
	_ = c.returnUnread(parting, agent) // If not now, then ahead of its next call.
	return conversation.Result{}, ctx.Err()
}

// Warm implements conversation.Voice.
func (c *Client) Warm(ctx context.Context, caller conversation.Caller) error {
	req := request{Caller: portable(caller)}
	_, err := c.withHost(ctx, func() (event, error) { return c.exchange(ctx, opWarm, req, nil) })
	return err
}

func (c *Client) mutes() conversation.MuteFolder { return conversation.MuteFolder(c.options.Place) }

// Status implements conversation.Voice.
func (c *Client) Status(ctx context.Context) (conversation.Status, error) {
	last, err := c.exchange(ctx, opStatus, request{}, nil)
	if err == nil && last.Status != nil {
		return *last.Status, nil
	}
	return conversation.IdleStatus(c.mutes().Get()), unlessAbsent(err)
}

// Watch implements conversation.Voice. It follows one host after another, and keeps none alive.
func (c *Client) Watch(ctx context.Context, changed func(conversation.Status)) error {
	var shown conversation.Status
	show := func(status conversation.Status) {
		if !reflect.DeepEqual(status, shown) && ctx.Err() == nil {
			shown = status
			changed(status)
		}
	}
	for {
		_, err := c.exchange(ctx, opWatch, request{}, func(e event) {
			if e.Status != nil {
				show(*e.Status)
			}
		})
		if _, crashed := errors.AsType[*crashError](err); unlessAbsent(err) != nil && !crashed {
			return err
		}
		show(conversation.IdleStatus(c.mutes().Get()))
		if err := pause(ctx, watchRetry); err != nil {
			return err
		}
	}
}

// Stop implements conversation.Voice. It also reaches processes that do without the host.
func (c *Client) Stop(ctx context.Context) error {
	_, err := c.exchange(ctx, opStop, request{}, nil)
	return errors.Join(unlessAbsent(err), conversation.StopFileIn(string(c.options.Place)).Touch())
}

// SetMute implements conversation.Voice.
func (c *Client) SetMute(ctx context.Context, devices conversation.Muted, muted bool) error {
	// The switch is set first, so that it holds even if the host is in trouble.
	if err := c.mutes().Set(devices, muted); err != nil {
		return err
	}
	_, err := c.exchange(ctx, opMute, request{Devices: devices, Muted: muted}, nil)
	return unlessAbsent(err)
}

// Info describes the running host, or returns ErrNotRunning.
func (c *Client) Info(ctx context.Context) (Info, error) {
	last, err := c.exchange(ctx, opInfo, request{}, nil)
	return last.Info, err
}

// Drain asks the host to finish its work and leave. One that serves HTTP declines.
func (c *Client) Drain(ctx context.Context) (Info, error) {
	last, err := c.exchange(ctx, opDrain, request{}, nil)
	return last.Info, err
}

// Quit ends the host and returns once it has let go of the devices, or returns ErrNotRunning.
func (c *Client) Quit(ctx context.Context) error {
	socket, err := os.Stat(c.options.Place.socket())
	if err != nil {
		return ErrNotRunning
	}
	if _, err := c.exchange(ctx, opQuit, request{}, nil); err != nil {
		return err
	}
	return c.options.Place.awaitExit(ctx, socket)
}

func unlessAbsent(err error) error {
	if errors.Is(err, ErrNotRunning) {
		return nil
	}
	return err
}

func pause(ctx context.Context, span time.Duration) error {
	select {
	case <-time.After(span):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
