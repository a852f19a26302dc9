package host

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// server puts a conversation on the wire.
type server struct {
	talk  *conversation.Conversation
	build Build
	info  Info

	// drain and quit are closed when a client asks for them; left, once the conversation has ended.
	drain, quit, left chan struct{}
	askToDrain        func()
	askToQuit         func()

	mu       sync.Mutex
	calls    int
	lastCall time.Time
}

func newServer(talk *conversation.Conversation, build Build, info Info) *server {
	s := &server{
		talk: talk, build: build, info: info, lastCall: time.Now(),
		drain: make(chan struct{}), quit: make(chan struct{}), left: make(chan struct{}),
	}
	s.askToDrain = sync.OnceFunc(func() { close(s.drain) })
	s.askToQuit = sync.OnceFunc(func() { close(s.quit) })
	return s
}

// pinned reports that the host serves other programs, and so leaves only when told to.
func (s *server) pinned() bool { return s.info.HTTP != "" }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The client's death is only noticed once the body has been read to its end.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	var req request
	if err == nil {
		err = json.Unmarshal(body, &req)
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set(versionHeader, s.build.header())
	stream := http.NewResponseController(w)
	if stream.Flush() != nil {
		return
	}
	send := func(e event) {
		// A write fails only when the client is gone, which also ends the request's context.
		if json.NewEncoder(w).Encode(e) == nil {
			_ = stream.Flush()
		}
	}
	var last event
	if err != nil {
		err = fmt.Errorf("the host cannot read the request: %w", err)
	} else {
		last, err = s.handle(r, req, send)
	}
	last.Final, last.Error = true, encodeError(err)
	send(last)
}

func (s *server) handle(r *http.Request, req request, send func(event)) (last event, err error) {
	ctx := r.Context()
	switch op := strings.TrimPrefix(r.URL.Path, "/"); op {
	case opSpeak, opListen, opWarm, opKeep, opAttend:
		if req.Speech.Detach {
			ctx = context.WithoutCancel(ctx) // A hook can wait neither for an answer nor for a newer host.
		} else if s.givesWay(r.Header.Get(versionHeader)) {
			return last, conversation.ErrClosed
		}
		if op == opAttend {
			return s.attend(ctx, req.Agent, send), nil
		}
		last.Result, err = s.work(ctx, op, req)
	case opStatus:
		var status conversation.Status
		status, err = s.talk.Status(ctx)
		last.Status = &status
	case opWatch:
		ctx, cancel := s.untilLeft(ctx)
		defer cancel()
		_ = s.talk.Watch(ctx, func(status conversation.Status) { send(event{Status: &status}) })
	case opStop:
		err = s.talk.Stop(ctx)
	case opMute:
		err = s.talk.SetMute(ctx, req.Devices, req.Muted)
	case opLeave:
		err = s.talk.Leave(ctx, req.Agent)
	case opInfo:
		last.Info = s.info
	case opDrain:
		if last.Info = s.info; !s.pinned() {
			s.askToDrain()
		}
	case opQuit:
		s.askToQuit()
	default:
		err = fmt.Errorf("the running host does not know %q; run `voice-mcp host --stop` and call again", op)
	}
	return last, err
}

// givesWay reports whether the host is leaving, as it does for a newer client.
func (s *server) givesWay(clientVersion string) bool {
	if !s.pinned() && s.build.olderThan(clientVersion) {
		s.askToDrain()
	}
	select {
	case <-s.drain:
		return true
	case <-s.quit:
		return true
	default:
		return false
	}
}

// work does the calls that keep the host from going idle.
func (s *server) work(ctx context.Context, op string, req request) (result conversation.Result, err error) {
	s.count(+1)
	defer s.count(-1)
	switch op {
	case opSpeak:
		return s.talk.Speak(ctx, req.Caller, req.Speech)
	case opListen:
		return s.talk.Listen(ctx, req.Caller, req.Listening)
	case opKeep:
		s.talk.Keep(req.Agent, req.Unread)
		return result, nil
	}
	return result, s.talk.Warm(ctx, req.Caller)
}

func (s *server) count(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls += change
	s.lastCall = time.Now()
}

// idleFor is how long the host has had no call and nothing to do.
func (s *server) idleFor() time.Duration {
	busy := !s.talk.Idle()
	s.mu.Lock()
	defer s.mu.Unlock()
	if busy || s.calls > 0 {
		s.lastCall = time.Now()
	}
	return time.Since(s.lastCall)
}

// attend waits for the agent to go. If the host goes first, the agent's client
// takes the words that were kept for it, and hands them to the next host.
func (s *server) attend(ctx context.Context, agent string, send func(event)) event {
	send(event{})
	select {
	case <-ctx.Done():
		_ = s.talk.Leave(context.WithoutCancel(ctx), agent) // It cannot fail.
		return event{}
	case <-s.left:
		return event{Unread: s.talk.Surrender(agent)}
	}
}

func (s *server) untilLeft(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		select {
		case <-s.left:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}
