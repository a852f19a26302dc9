package conversation

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// queuedAfter is how long Speak waits for the first sound before it answers Queued.
const queuedAfter = time.Second

// ParseKind reads a kind as people write it. Empty and "custom" mean a reply.
func ParseKind(written string) (Kind, error) {
	switch kind := Kind(strings.ToLower(strings.TrimSpace(written))); kind {
	case "", "custom":
		return KindReply, nil
	case KindReply, KindCompletion, KindStatus, KindQuestion, KindAlert:
		return kind, nil
	}
	return "", fmt.Errorf("unknown kind %q: use reply, completion, status, question or alert", written)
}

// Speak implements Voice.
func (c *Conversation) Speak(ctx context.Context, caller Caller, speech Speech) (Result, error) {
	kind, err := ParseKind(string(speech.Kind))
	if err != nil {
		return Result{}, err
	}
	speech.Kind = kind
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	m := &message{caller: caller, speech: speech, since: time.Now()}
	if speech.Detach {
		return c.detach(m)
	}
	k := newCall(caller.Agent, speech.Patience)
	if err := c.prepare(m, false); err != nil {
		return Result{}, err
	}
	manners := c.options.Manners()
	c.update(func() {
		if c.draining {
			c.answer(k, Result{}, ErrClosed)
			return
		}
		c.manners, m.call = manners, k
		c.meet(caller.Agent)
		c.admit(m)
	})
	return c.await(ctx, k, func() {
		if m.call == k {
			m.call = nil
			if speech.Wait {
				c.withdraw(m, refusedCancelled)
			}
		}
	})
}

// prepare readies the text, outside the lock. A muted caller needs no model.
func (c *Conversation) prepare(m *message, whole bool) error {
	if m.caller.Settings.Mute || c.options.Mutes.Get().Speaker {
		return nil
	}
	return c.contain(func() error {
		utterance, err := c.devices.Prepare(m.caller, m.speech.Text, whole)
		if err == nil {
			m.utterance, m.text, m.notes = utterance, utterance.Text(), slices.Clone(utterance.Notes())
		}
		return err
	})
}

// detach answers at once, and checks the message afterwards.
func (c *Conversation) detach(m *message) (result Result, err error) {
	c.update(func() {
		if c.closed {
			err = ErrClosed
			return
		}
		result.Outcome = Queued
		stops := c.stops
		c.detached = append(c.detached, func() { c.admitDetached(m, stops) })
		if len(c.detached) == 1 {
			go c.detached[0]()
		}
	})
	return result, err
}

func (c *Conversation) admitDetached(m *message, stops int) {
	err := c.prepare(m, false)
	manners := c.options.Manners()
	c.update(func() {
		c.manners = manners
		switch {
		case err != nil:
			c.conclude(m, Result{}, err)
		case stops != c.stops:
			c.refuse(m, refusedStopped)
		default:
			c.admit(m)
		}
		if c.detached = slices.Delete(c.detached, 0, 1); len(c.detached) > 0 {
			go c.detached[0]()
		}
	})
}

// answerSpeakers returns the Speak calls that have waited long enough.
func (c *Conversation) answerSpeakers() {
	for m := range c.messages {
		if m.call == nil {
			continue
		}
		waits := m.speech.Wait || !m.sounded && !m.speech.Continues && !c.due(m.since.Add(queuedAfter))
		if waits && !c.outOfPatience(m.call) {
			continue
		}
		result := Result{Outcome: Queued, Notes: m.notes}
		if m.sounded {
			result.Outcome = Speaking
		}
		c.answer(m.call, result, nil)
		m.call, m.notes = nil, nil
	}
}

// conclude reports the end of a message to whoever is still waiting on it.
func (c *Conversation) conclude(m *message, result Result, err error) {
	m.discardTake()
	c.unsettled = true
	result.Notes = append(m.notes, result.Notes...)
	if err != nil {
		c.logf("a message failed: %v", err)
	}
	if !m.announcement {
		c.account(m, result, err)
	}
	switch l := m.listener; {
	case l != nil:
		c.questionEnded(l, result, err)
	case m.call != nil:
		c.answer(m.call, result, err)
		m.call = nil
	case err != nil && !m.announcement:
		c.notify(m.caller.Agent, "An earlier message could not be played: "+err.Error())
	}
}

// account counts a message and writes it to the history.
func (c *Conversation) account(m *message, result Result, err error) {
	outcome := string(result.Outcome)
	switch {
	case err != nil:
		outcome = "failed"
	case m.refusal.counter != "" && result.Outcome == NotSpoken:
		outcome = m.refusal.counter
	}
	c.counts[outcome]++
	if result.Outcome != Spoken && c.recent.last == m {
		c.recent.last = nil // It was not heard, so saying it again is no repeat.
	}
	c.record(Line{Project: m.caller.Project, Kind: m.speech.Kind, Outcome: outcome, Text: m.text, Details: m.speech.Details})
}

// refuse ends a message that has made no sound.
func (c *Conversation) refuse(m *message, why refusal) {
	m.refusal = why
	c.conclude(m, Result{Outcome: NotSpoken, Text: why.reason}, nil)
}
