package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const (
	// checkEvery is how often the host asks itself whether it is still wanted.
	checkEvery = 2 * time.Second
	// drainLimit bounds how long a leaving host goes on with accepted work.
	drainLimit = 30 * time.Second
	// farewellLimit bounds the wait for the last answers to be written.
	farewellLimit = time.Second
)

// ErrRunning means that another host holds the lock.
var ErrRunning = errors.New("a host is already running")

// Host is the right to serve a Place: its lock, and its socket, bound.
type Host struct {
	lock   *flock.Flock
	socket net.Listener
	path   string
	bound  os.FileInfo
}

// Claim takes the lock and binds the socket, or returns ErrRunning. Clients can
// connect from then on, and are answered once Serve is called.
func Claim(place Place) (_ *Host, err error) {
	if err := place.prepare(); err != nil {
		return nil, err
	}
	h := &Host{lock: flock.New(place.lock()), path: place.socket()}
	if locked, err := h.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w; set shared = false to do without the host", place.lock(), err)
	} else if !locked {
		return nil, ErrRunning
	}
	defer func() {
		if err != nil {
			_ = h.Close()
		}
	}()
	// With the lock held, a socket that is there was left by a host that died.
	if err := os.Remove(h.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	socket, err := net.ListenUnix("unix", &net.UnixAddr{Name: h.path, Net: "unix"})
	if err != nil {
		return nil, fmt.Errorf("%w; set shared = false to do without the host", err)
	}
	socket.SetUnlinkOnClose(false) // By then the path may be a successor's.
	h.socket = socket
	h.bound, err = os.Stat(h.path)
	return h, err
}

// reachable is false once the socket has been deleted, as with the whole state folder.
func (h *Host) reachable() bool {
	now, err := os.Stat(h.path)
	return err == nil && h.bound != nil && os.SameFile(now, h.bound)
}

// Close lets another host start. Close the devices first.
func (h *Host) Close() error {
	if h.socket != nil {
		_ = h.socket.Close() // Serve has usually closed it.
	}
	var err error
	if h.reachable() {
		err = os.Remove(h.path)
	}
	return errors.Join(err, h.lock.Unlock())
}

// awaitExit waits for the present host to remove its socket, which is the last thing it does.
func (p Place) awaitExit(ctx context.Context, socket os.FileInfo) error {
	for began := time.Now(); time.Since(began) < answerLimit; {
		if now, err := os.Stat(p.socket()); err != nil || !os.SameFile(now, socket) || !now.ModTime().Equal(socket.ModTime()) {
			return nil
		}
		if err := pause(ctx, retryAfter); err != nil {
			return err
		}
	}
	return fmt.Errorf("the host has not left; end the `voice-mcp host` process (its log is %s)", p.Log())
}

// Options say how a host serves.
type Options struct {
	Build Build
	// Idle is how long to stay without a call; zero is for ever. It is asked afresh each time.
	Idle func() time.Duration
	// HTTP is the URL at which the process also serves its models. Such a host
	// leaves neither when idle nor for a newer client.
	HTTP string
	Log  *log.Logger
}

// Serve answers clients until ctx ends, the host is idle, or a client asks it to
// leave. The conversation has ended by the time it returns.
func (h *Host) Serve(ctx context.Context, talk *conversation.Conversation, options Options) {
	serve(ctx, h.socket, h.reachable, talk, options)
}

func serve(ctx context.Context, socket net.Listener, reachable func() bool, talk *conversation.Conversation, options Options) {
	s := newServer(talk, options.Build, Info{PID: os.Getpid(), Version: options.Build.Version, Started: time.Now(), HTTP: options.HTTP})
	web := &http.Server{Handler: s, ErrorLog: options.Log, ReadHeaderTimeout: answerLimit}
	go func() {
		_ = web.Serve(socket) // However it ends, nobody can call any more.
		s.askToDrain()
	}()
	options.Log.Printf("host %s started as process %d", options.Build.Version, s.info.PID)
	options.Log.Print("host leaving: ", s.awaitEnd(ctx, reachable, options.Idle))
	s.askToDrain()
	s.endConversation(ctx)
	close(s.left)

	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellLimit)
	defer cancel()
	if web.Shutdown(farewell) != nil {
		_ = web.Close()
	}
}

// awaitEnd returns the reason to leave.
func (s *server) awaitEnd(ctx context.Context, reachable func() bool, idle func() time.Duration) string {
	check := time.NewTicker(checkEvery)
	defer check.Stop()
	for {
		select {
		case <-ctx.Done():
			return "interrupted"
		case <-s.quit:
			return "asked to stop"
		case <-s.drain:
			return "making way for another host"
		case <-check.C:
		}
		if !reachable() {
			return "its socket was removed"
		}
		if limit := idle(); !s.pinned() && limit > 0 && s.idleFor() >= limit {
			return "idle"
		}
	}
}

// endConversation drains it, unless a signal or a client says to stop now.
func (s *server) endConversation(ctx context.Context) {
	draining, cut := context.WithTimeout(context.WithoutCancel(ctx), drainLimit)
	defer cut()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		select {
		case <-ctx.Done():
		case <-s.quit:
		default:
			s.talk.Drain(draining)
		}
	}()
	select {
	case <-drained:
	case <-ctx.Done():
	case <-s.quit:
	}
	select {
	case <-s.quit:
		_ = s.talk.Stop(ctx) // It cannot fail.
	default:
	}
	now, cancel := context.WithCancel(ctx)
	cancel()
	s.talk.Shutdown(now)
}
