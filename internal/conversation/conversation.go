package conversation

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
)

// Options connect a Conversation to its surroundings. Each may be left out.
type Options struct {
	// Manners is asked at every call, so that edits apply at once.
	Manners func() config.Manners
	// Mutes keeps the mute switches where other processes see them.
	Mutes Mutes
	// StopFile lets `stop` reach a conversation that has no socket.
	StopFile StopFile
	// Record receives what was said, while Manners.History is on.
	Record func(Line)
	// Log receives diagnostics, which never hold what was said.
	Log *log.Logger
}

// Conversation is a Voice that runs in this process.
//
// It is one state machine under one lock. Calls, device events and the timer all
// go through update, which records what happened and then applies the rules in
// advance. Whatever blocks runs in a goroutine that reports back the same way.
type Conversation struct {
	devices Devices
	options Options

	mu      sync.Mutex
	now     time.Time // of the update under way
	manners config.Manners
	muted   Muted
	agents  map[string]*agent
	recent  recent
	counts  map[string]int

	queue    []*message
	playing  *message
	detached []func() // messages that were answered before they were checked, in order

	listeners []*listener // at most one for each agent, in the order that they asked
	floor     *listener
	hold      hold
	mic       *microphone

	display  display
	unlogged []Line

	unsettled bool // a rule changed something that an earlier rule reads
	wake      time.Time
	timer     *time.Timer
	idlers    []chan struct{}
	stops     int
	lastStop  time.Time // of the StopFile
	draining  bool
	closed    bool
}

var _ Voice = (*Conversation)(nil)

// ErrClosed is the answer to a call that comes after Close or Drain. Nothing of it was done.
var ErrClosed = errors.New("voice-mcp is shutting down; call again")

var errCutShort = errors.New("voice-mcp was shut down while it was listening; call again")

// releaseLimit bounds the wait for a device that has been told to close.
const releaseLimit = 250 * time.Millisecond

// New returns an idle conversation. The caller still owns the devices.
func New(devices Devices, options Options) *Conversation {
	if options.Manners == nil {
		options.Manners = func() config.Manners { return config.Manners{} }
	}
	if options.Mutes == nil {
		options.Mutes = &mutesInMemory{}
	}
	return &Conversation{
		devices: devices,
		options: options,
		agents:  map[string]*agent{},
		counts:  map[string]int{},
		recent:  recent{activity: map[string]time.Time{}},
	}
}

// update makes one change to the state, and then whatever follows from it.
func (c *Conversation) update(change func()) {
	var lines []Line
	func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.now = time.Now()
		c.muted = c.options.Mutes.Get()
		c.obeyStopFile()
		change()
		c.advance()
		lines, c.unlogged = c.unlogged, nil
	}()
	for _, line := range lines {
		c.options.Record(line)
	}
}

// advance applies the rules until none has more to do.
func (c *Conversation) advance() {
	for c.unsettled = true; c.unsettled; {
		c.unsettled, c.wake = false, time.Time{}
		c.obeyMutes()
		c.dropStale()
		c.settleListeners()
		c.shareFloor()
		c.tendMicrophone()
		c.tendPlayback()
		c.answerSpeakers()
	}
	c.publish()
	if c.idle() {
		for _, idler := range c.idlers {
			close(idler)
		}
		c.idlers = nil
	}
	c.setTimer()
}

// due reports whether the moment has come. If not, the rules run again when it does.
func (c *Conversation) due(moment time.Time) bool {
	if !c.now.Before(moment) {
		return true
	}
	if c.wake.IsZero() || moment.Before(c.wake) {
		c.wake = moment
	}
	return false
}

func (c *Conversation) setTimer() {
	if c.timer != nil {
		c.timer.Stop()
	}
	if !c.wake.IsZero() {
		c.timer = time.AfterFunc(time.Until(c.wake), func() { c.update(func() {}) })
	}
}

func (c *Conversation) idle() bool {
	return len(c.queue)+len(c.detached)+len(c.listeners) == 0 && c.playing == nil && c.mic == nil
}

// Idle reports whether there is nothing to say and nobody to listen for.
func (c *Conversation) Idle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.idle()
}

// Warm implements Voice.
func (c *Conversation) Warm(ctx context.Context, caller Caller) error {
	return c.contain(func() error { return c.devices.Warm(ctx, caller) })
}

// Leave implements Voice. The agent's accepted speech is still said, unless it came in parts.
func (c *Conversation) Leave(ctx context.Context, agent string) error {
	var closing <-chan struct{}
	c.update(func() {
		c.release(agent)
		c.dropParts(agent)
		delete(c.agents, agent)
		if c.mic != nil && c.mic.closing {
			closing = c.mic.closed
		}
	})
	if closing != nil {
		ctx, cancel := context.WithTimeout(ctx, releaseLimit)
		defer cancel()
		select {
		case <-closing:
		case <-ctx.Done():
		}
	}
	return nil
}

// Drain prepares to hand over to another process. It refuses new calls, finishes
// accepted speech and the user's turn, and tells each listener to call again.
// It returns when that is done; when ctx ends first, it cuts what is left.
func (c *Conversation) Drain(ctx context.Context) {
	c.update(func() { c.draining = true })
	c.awaitIdle(ctx)
	c.update(func() {
		c.closed = true
		c.stops++
		c.endListening(Result{Outcome: StillListening})
		c.endSpeech(refusedClosed)
	})
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseLimit)
	defer cancel()
	c.awaitIdle(ctx)
}

// Shutdown ends every listen at once, and lets accepted speech finish until ctx ends.
func (c *Conversation) Shutdown(ctx context.Context) {
	c.update(func() {
		c.draining = true
		for _, l := range slices.Clone(c.listeners) {
			c.finish(l, Result{}, errCutShort)
		}
		c.closeMicrophone()
	})
	c.Drain(ctx)
}

// Close implements Voice. It returns when accepted speech has been said.
func (c *Conversation) Close() error {
	c.Shutdown(context.Background())
	return nil
}

func (c *Conversation) awaitIdle(ctx context.Context) {
	idle := make(chan struct{})
	c.update(func() { c.idlers = append(c.idlers, idle) })
	select {
	case <-idle:
	case <-ctx.Done():
	}
}

// contain turns a panic in the devices into an error, so that it fails one call only.
func (c *Conversation) contain(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.logf("panic: %T\n%s", cause, debug.Stack())
			err = fmt.Errorf("internal error: %v; call again, and report it if it comes back", cause)
		}
	}()
	return work()
}

func (c *Conversation) logf(format string, args ...any) {
	if c.options.Log != nil {
		c.options.Log.Printf(format, args...)
	}
}
