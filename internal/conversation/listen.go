package conversation

import (
	"cmp"
	"context"
	"slices"
	"time"
)

const (
	defaultTimeout = 300 * time.Second
	// carryFor is how long a listen lasts without a call, after Still listening.
	carryFor = 30 * time.Second
)

// listener is an agent's wish for one turn. It may span several calls.
type listener struct {
	caller    Caller
	agent     *agent
	listening Listening

	call         *call // nil while it is carried over
	carriedUntil time.Time
	// question has to be said before the wait begins.
	question *message
	// deadline is when the wait ends; zero until it has begun.
	deadline time.Time
	// result gathers the later lines of its answer.
	result Result

	// brokenInto says that the user cut a message which its agent sent by Speak.
	brokenInto bool

	// contended says that others wanted the microphone too, so the user must be told who has it.
	contended bool
	// invited says that it has been prompted, now or on an earlier spell on the floor.
	invited bool

	// Its spell on the floor.
	asked      bool // the user has just heard it speak
	prompted   bool
	keepsUntil time.Time
}

func (l *listener) fixed() bool { return l.listening.Fixed > 0 }

func (l *listener) bargesIn() bool {
	mode := l.caller.Settings.BargeIn
	return mode != "" && mode != "off" && !l.fixed()
}

// Listen implements Voice.
func (c *Conversation) Listen(ctx context.Context, caller Caller, listening Listening) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if listening.Timeout <= 0 {
		listening.Timeout = defaultTimeout
	}
	k := newCall(caller.Agent, listening.Patience)
	l := &listener{caller: caller, listening: listening, call: k}
	if listening.Say != "" {
		speech := Speech{Text: listening.Say, Kind: KindReply}
		l.question = &message{caller: caller, speech: speech, since: time.Now(), listener: l}
		if err := c.prepare(l.question, true); err != nil {
			return Result{}, err
		}
	}
	manners := c.options.Manners()
	c.update(func() {
		c.manners = manners
		c.join(l)
	})
	return c.await(ctx, k, func() {
		l := c.listenerOf(caller.Agent)
		if l != nil && l.call == k {
			l.call = nil
		}
		if l == nil || l.call == nil { // Otherwise a newer call has taken over.
			c.release(caller.Agent)
		}
	})
}

// join adds a listener, or lets its call collect the agent's earlier listen.
func (c *Conversation) join(l *listener) {
	if c.draining {
		c.answer(l.call, Result{}, ErrClosed)
		return
	}
	l.agent = c.meet(l.caller.Agent)
	if c.collectParked(l) {
		return
	}
	if old := c.listenerOf(l.caller.Agent); old != nil {
		if old.call == nil && l.question == nil && (!l.fixed() || l.listening.Fixed == old.listening.Fixed) {
			old.call = l.call
			c.shortenWait(old, l.listening.Timeout)
			return
		}
		c.replace(old, l)
	}
	c.listeners = append(c.listeners, l)
	switch {
	case l.question == nil:
	case slices.ContainsFunc(l.agent.words, c.fresh):
		c.refuse(l.question, refusedUserFirst)
	default:
		c.admit(l.question)
	}
}

// collectParked answers a listen with how the one before it ended.
func (c *Conversation) collectParked(l *listener) bool {
	p := l.agent.parked
	if p == nil {
		return false
	}
	l.agent.parked = nil
	if l.question != nil || l.fixed() || c.now.After(p.until) || slices.ContainsFunc(l.agent.words, c.fresh) {
		c.keepPartial(l.caller.Agent, p.result.Partial)
		return false
	}
	c.answer(l.call, p.result, p.err)
	return true
}

// shortenWait lets a later call bring the deadline forward, but never put it off.
func (c *Conversation) shortenWait(l *listener, timeout time.Duration) {
	l.listening.Timeout = min(l.listening.Timeout, timeout)
	if sooner := c.now.Add(timeout); sooner.Before(l.deadline) {
		l.deadline = sooner
	}
}

// replace ends an agent's old listen. Speech that has begun goes to the new one.
func (c *Conversation) replace(old, l *listener) {
	if old.call != nil {
		c.answer(old.call, Result{Outcome: NotListening, Text: "a newer call has replaced this one"}, nil)
	}
	if q := old.question; q != nil && l.question == nil && !l.fixed() {
		old.question, q.listener = nil, nil // It is still said, and the new listen follows it.
	}
	hadFloor := c.floor == old && !old.fixed() && l.question == nil && !l.fixed()
	c.dismiss(old)
	if hadFloor {
		c.grant(l, old.asked)
	}
}

func (c *Conversation) listenerOf(agent string) *listener {
	for _, l := range c.listeners {
		if l.caller.Agent == agent {
			return l
		}
	}
	return nil
}

// questionEnded notes how a listener's own speech went. The wait follows in any case.
func (c *Conversation) questionEnded(l *listener, result Result, err error) {
	announcement := l.question.announcement
	l.question = nil
	if announcement {
		return
	}
	l.result.Notes = append(l.result.Notes, result.Notes...)
	switch {
	case err != nil:
		c.finish(l, Result{}, err)
	case result.Outcome == NotSpoken:
		l.result.NotSpoken = result.Text
	case result.Outcome == Interrupted:
		l.result.HeardUpTo = result.HeardUpTo
		if result.HeardUpTo == "" {
			l.result.Notes = append(l.result.Notes, "Your text was cut at its first words.")
		}
	}
}

// finish ends a listen. With no call waiting, the outcome is kept for the next.
func (c *Conversation) finish(l *listener, result Result, err error) {
	if q := l.question; q != nil && !q.announcement && !q.sounded {
		l.result.NotSpoken = "listening ended first"
		if result.Outcome == UserSaid {
			l.result.NotSpoken = reasonUserFirst
		}
	}
	if l.brokenInto && l.result.HeardUpTo == "" {
		if l.result.HeardUpTo = l.agent.heardSoFar; l.agent.heardSoFar == "" {
			l.result.NotSpoken = reasonUserFirst
		}
	}
	c.dismiss(l)
	result.HeardUpTo = cmp.Or(l.result.HeardUpTo, result.HeardUpTo)
	result.NotSpoken = cmp.Or(l.result.NotSpoken, result.NotSpoken)
	result.Notes = append(l.result.Notes, result.Notes...)
	switch {
	case err != nil:
		c.counts["listen_failed"]++
		c.logf("a listen failed: %v", err)
	case result.Outcome == NoSpeech:
		c.counts["no_speech"]++
	}
	switch {
	case l.call != nil:
		c.answer(l.call, result, err)
	case result.Outcome == UserSaid:
		c.giveBack(l.caller.Agent, result, c.now)
	default:
		l.agent.parked = &parked{answer{result, err}, c.now.Add(carryFor)}
	}
}

// dismiss removes a listener, and with it a question that nobody could now answer.
func (c *Conversation) dismiss(l *listener) {
	c.listeners = slices.DeleteFunc(c.listeners, func(other *listener) bool { return other == l })
	if c.floor == l {
		c.vacate()
	}
	if q := l.question; q != nil {
		l.question, q.listener = nil, nil
		why := refusedCancelled
		if l.result.NotSpoken == reasonUserFirst {
			why = refusedUserFirst
		}
		c.withdraw(q, why)
	}
	if c.mic != nil && c.mic.recordsFor == l {
		c.closeMicrophone()
	}
	if l.invited {
		c.recent.activity[l.caller.Project] = c.now
	}
	c.unsettled = true
}

// endListening ends every listen and closes the microphone.
func (c *Conversation) endListening(result Result) {
	for _, l := range slices.Clone(c.listeners) {
		c.finish(l, result, nil)
	}
	c.closeMicrophone()
	c.hold = hold{}
}
