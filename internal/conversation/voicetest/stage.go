package voicetest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// Reach returns the Voice under test for a conversation, and cleans it up with t.
// It is called inside a synctest bubble.
type Reach func(t *testing.T, talk *conversation.Conversation) conversation.Voice

// Run runs every scenario, and the property test.
func Run(t *testing.T, reach Reach) {
	for _, group := range []map[string]func(*Stage){queueRules, mannerRules, listenRules, lateWordRules, floorRules, bargeInRules, controlRules} {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			t.Run(name, func(t *testing.T) { Play(t, reach, group[name]) })
		}
	}
	t.Run("at random", func(t *testing.T) { runAtRandom(t, reach) })
}

// Play runs one scenario on fake time. At its end the microphone must close.
func Play(t *testing.T, reach Reach, scenario func(*Stage)) {
	synctest.Test(t, func(t *testing.T) {
		s := &Stage{T: t, devices: &devices{t: t}, manners: config.Defaults().Manners}
		talk := s.NewConversation()
		s.Voice = reach(t, talk)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		s.ctx = ctx
		scenario(s)
		cancel()
		s.Must(s.Voice.Close())
		synctest.Wait()
		s.WantMic(false)
	})
}

// Stage is a scenario's view of the agents, the user and the devices.
type Stage struct {
	*testing.T
	Voice   conversation.Voice
	ctx     context.Context
	devices *devices

	mu      sync.Mutex
	manners config.Manners
	history []conversation.Line
}

// NewConversation makes another conversation on the same devices, as a new host would.
func (s *Stage) NewConversation() *conversation.Conversation {
	talk := conversation.New(s.devices, conversation.Options{
		Manners: func() config.Manners {
			s.mu.Lock()
			defer s.mu.Unlock()
			return s.manners
		},
		Record: func(line conversation.Line) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.history = append(s.history, line)
		},
	})
	s.Cleanup(func() {
		now, cancel := context.WithCancel(context.Background())
		cancel()
		talk.Shutdown(now)
	})
	return talk
}

func (s *Stage) setManners(change func(*config.Manners)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.manners)
}

// Must fails the test on an error.
func (s *Stage) Must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
	synctest.Wait()
}

// Pass lets seconds go by.
func (s *Stage) Pass(seconds float64) {
	time.Sleep(time.Duration(seconds * float64(time.Second)).Round(time.Millisecond))
	synctest.Wait()
}

// Agent is a caller whose project has the same name.
type Agent struct {
	stage *Stage
	conversation.Caller
}

// Agent returns the agent of that name.
func (s *Stage) Agent(name string) *Agent {
	return &Agent{s, conversation.Caller{Agent: name, Project: name, Settings: config.Settings{BargeIn: "off"}}}
}

// Call is a call under way.
type Call struct {
	stage  *Stage
	cancel context.CancelFunc
	done   chan struct{}
	result conversation.Result
	err    error
}

func (s *Stage) call(do func(context.Context) (conversation.Result, error)) *Call {
	ctx, cancel := context.WithCancel(s.ctx)
	c := &Call{stage: s, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		c.result, c.err = do(ctx)
	}()
	synctest.Wait()
	return c
}

// Send starts a Speak.
func (a *Agent) Send(speech conversation.Speech) *Call {
	return a.stage.call(func(ctx context.Context) (conversation.Result, error) {
		return a.stage.Voice.Speak(ctx, a.Caller, speech)
	})
}

func (a *Agent) speak(kind conversation.Kind, text string) *Call {
	return a.Send(conversation.Speech{Text: text, Kind: kind})
}

func (a *Agent) reply(text string) *Call { return a.speak(conversation.KindReply, text) }

func (a *Agent) speakAndWait(text string) *Call {
	return a.Send(conversation.Speech{Text: text, Wait: true})
}

func (a *Agent) ask(listening conversation.Listening) *Call {
	return a.stage.call(func(ctx context.Context) (conversation.Result, error) {
		return a.stage.Voice.Listen(ctx, a.Caller, listening)
	})
}

// Listen starts a listen.
func (a *Agent) Listen() *Call { return a.Converse("") }

// Converse starts a listen that opens with the text.
func (a *Agent) Converse(text string) *Call {
	return a.ask(conversation.Listening{Say: text, Timeout: 300 * time.Second})
}

func (c *Call) finished() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Wait lets time pass until the call returns.
func (c *Call) Wait() *Call {
	<-c.done
	synctest.Wait()
	return c
}

// Want checks that the call has returned these lines, leaving aside its advice.
func (c *Call) Want(lines ...string) {
	c.stage.Helper()
	if !c.finished() {
		c.stage.Fatalf("the call has not returned; want %q", lines)
	}
	got := slices.DeleteFunc(strings.Split(c.result.String(), "\n"), func(line string) bool {
		return line == "" || strings.HasPrefix(line, "Next: ")
	})
	if c.err != nil {
		got = slices.Insert(got, 0, "error: "+c.err.Error())
	}
	if !slices.Equal(got, lines) {
		c.stage.Fatalf("got %q, want %q", got, lines)
	}
}

// WantError checks that the call has failed with these words.
func (c *Call) WantError(part string) {
	c.stage.Helper()
	if !c.finished() || c.err == nil || !strings.Contains(c.err.Error(), part) {
		c.stage.Fatalf("want an error with %q; the call gave %v", part, c.err)
	}
}

// WantWaiting checks that the call has not returned.
func (c *Call) WantWaiting() {
	c.stage.Helper()
	if c.finished() {
		c.stage.Fatalf("the call returned early: %q, %v", c.result, c.err)
	}
}

func (c *Call) abandon() {
	c.cancel()
	synctest.Wait()
}

// Hear makes the open Ear report an event.
func (s *Stage) Hear(kind conversation.EarEventKind, text string) {
	s.Helper()
	if !s.devices.emit(conversation.EarEvent{Kind: kind, Text: text}) {
		s.Fatalf("nothing was listening for %q", text)
	}
	synctest.Wait()
}

// Say has the user speak one turn, which takes a second.
func (s *Stage) Say(text string) {
	s.Helper()
	s.Hear(conversation.EarBegan, "")
	s.Pass(1)
	s.Hear(conversation.EarTurn, text)
}

// WantPlayed checks everything that has begun to sound so far.
func (s *Stage) WantPlayed(texts ...string) {
	s.Helper()
	var played []string
	s.devices.with(func() { played = slices.Clone(s.devices.played) })
	if !slices.Equal(played, texts) {
		s.Fatalf("played %q, want %q", played, texts)
	}
}

func (s *Stage) ear() (e *ear) {
	s.devices.with(func() { e = s.devices.ear })
	return e
}

// WantMic checks whether the microphone is open.
func (s *Stage) WantMic(open bool) {
	s.Helper()
	if got := s.ear() != nil; got != open {
		s.Fatalf("microphone open: %v, want %v", got, open)
	}
}

// SetDead makes the microphone report that it has heard only zeros, or not with nil.
func (s *Stage) SetDead(err error) { s.devices.with(func() { s.devices.deadErr = err }) }

func (s *Stage) wantEars(opened, beeps int) {
	s.Helper()
	var gotOpened, gotBeeps int
	s.devices.with(func() { gotOpened, gotBeeps = s.devices.opened, s.devices.beeps })
	if gotOpened != opened || gotBeeps != beeps {
		s.Fatalf("opened %d times with %d beeps, want %d and %d", gotOpened, gotBeeps, opened, beeps)
	}
}

func (s *Stage) status() conversation.Status {
	s.Helper()
	status, err := s.Voice.Status(s.ctx)
	s.Must(err)
	return status
}

func (s *Stage) wantCount(counter string, want int) {
	s.Helper()
	if counters := s.status().Counters; counters[counter] != want {
		s.Fatalf("counters are %v, want %s = %d", counters, counter, want)
	}
}

// turn gives the agent one whole turn, and waits out the window for late words.
func (s *Stage) turn(a *Agent) {
	s.Helper()
	call := a.Listen()
	s.Say("hello")
	call.Want("User said: hello")
	s.Pass(2)
}
