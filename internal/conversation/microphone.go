package conversation

import (
	"context"
	"errors"
	"reflect"
	"time"
)

// microphone is one Ear, from the wish to open it until it has closed.
type microphone struct {
	// owner is the agent that gets what is said.
	owner   string
	project string
	caller  Caller
	// recordsFor is the listener of a fixed recording, which nobody else may use.
	recordsFor *listener
	bargeIn    bool

	ear     Ear // nil while it opens
	cancel  context.CancelFunc
	closing bool
	closed  chan struct{}

	speaking  bool // between EarBegan and its end
	paused    bool
	words     string
	lateUntil time.Time
	// unclaimed counts turns in a row that no listener was waiting for.
	unclaimed int
}

func (c *Conversation) userSpeaking() bool {
	return c.mic != nil && !c.mic.closing && c.mic.speaking
}

func (c *Conversation) lateWindowOpen() bool {
	return c.mic != nil && !c.mic.closing && !c.due(c.mic.lateUntil)
}

// suits reports whether the microphone listens the way that l asks.
func (m *microphone) suits(l *listener) bool {
	if l.fixed() || m.recordsFor != nil {
		return m.recordsFor == l
	}
	return m.owner == l.caller.Agent && m.caller.Dir == l.caller.Dir &&
		reflect.DeepEqual(m.caller.Settings, l.caller.Settings)
}

// hears reports whether the microphone is open for l.
func (c *Conversation) hears(l *listener) bool {
	return c.mic != nil && c.mic.ear != nil && !c.mic.closing && c.mic.suits(l)
}

// wantsMicrophone returns the listener for whom the microphone should be open now.
func (c *Conversation) wantsMicrophone() *listener {
	l := c.floor
	if l == nil || c.muted.Mic || !l.prompted && !l.bargesIn() && c.playing != nil {
		return nil
	}
	return l
}

// tendMicrophone opens, prompts and closes. Speech that has begun is heard out first.
func (c *Conversation) tendMicrophone() {
	l, m := c.wantsMicrophone(), c.mic
	switch {
	case m == nil && l != nil:
		c.openMicrophone(l)
	case m == nil || m.closing:
	case l != nil && m.suits(l):
		if m.ear != nil && !l.prompted && c.playing == nil {
			c.prompt(l)
		}
	case !m.speaking && (l != nil || !c.lateWindowOpen()):
		c.closeMicrophone()
	}
}

// prompt invites the user to speak, and starts the listener's clocks.
func (c *Conversation) prompt(l *listener) {
	if !c.mic.speaking {
		c.tone(c.mic.ear.Prompt)
	}
	keep := keepFor
	if l.invited && !l.asked {
		keep = keepAgainFor
	}
	if !l.invited && !l.fixed() {
		// A clock that began behind other listeners still leaves a fair chance to answer.
		timeout := l.listening.Timeout
		if !l.deadline.IsZero() {
			timeout = min(timeout, keepFor)
		}
		l.deadline = later(l.deadline, c.now.Add(timeout))
	}
	l.prompted, l.invited, l.keepsUntil = true, true, c.now.Add(keep)
	if c.hold.agent == l.caller.Agent {
		c.hold = hold{}
	}
	c.display.introduce(l.caller.Project)
	c.unsettled = true
}

// tone sounds a tone, whose failure is no reason to lose a turn.
func (c *Conversation) tone(sound func()) {
	_ = c.contain(func() error { sound(); return nil })
}

func (c *Conversation) openMicrophone(l *listener) {
	ctx, cancel := context.WithCancel(context.Background())
	m := &microphone{
		owner: l.caller.Agent, project: l.caller.Project, caller: l.caller,
		bargeIn: l.bargesIn(), cancel: cancel, closed: make(chan struct{}),
	}
	if l.fixed() {
		m.recordsFor = l
	}
	c.mic = m
	hearing := Hearing{Fixed: l.listening.Fixed, BargeIn: m.bargeIn, Names: c.waitingNames(l)}
	caller := l.caller
	caller.Settings.Mute = caller.Settings.Mute || c.muted.Speaker // A muted speaker sounds no tones.
	go func() {
		err := c.contain(func() error { return c.runEar(ctx, m, caller, hearing) })
		c.update(func() {
			if err != nil {
				c.hear(m, EarEvent{Kind: EarFailed, Err: err})
			}
			c.mic = nil
			cancel()
			close(m.closed)
		})
	}()
}

func (c *Conversation) closeMicrophone() {
	if c.mic != nil && !c.mic.closing {
		c.mic.closing = true
		c.mic.cancel()
		c.unsettled = true
	}
}

// runEar opens an Ear and passes on its events, outside the lock, until it has closed.
func (c *Conversation) runEar(ctx context.Context, m *microphone, caller Caller, hearing Hearing) error {
	ear, err := c.devices.OpenEar(ctx, caller, hearing)
	if err != nil {
		return err
	}
	closed := make(chan struct{})
	context.AfterFunc(ctx, func() {
		defer close(closed)
		_ = c.contain(func() error { ear.Close(); return nil })
	})
	defer func() {
		m.cancel()
		<-closed
	}()
	c.update(func() { m.ear = ear })
	for event := range ear.Events() {
		c.update(func() { c.hear(m, event) })
	}
	return errors.New("the microphone closed by itself; call again")
}
