package conversation

import (
	"slices"
	"time"
)

// message is speech on its way: first in the queue, then playing.
type message struct {
	caller Caller
	speech Speech
	since  time.Time

	utterance Utterance // nil if the caller was muted
	text      string
	notes     []string

	// call is the Speak that waits on it; listener, the Listen that it opens.
	call     *call
	listener *listener
	// announcement marks our own notice that the listener has changed.
	announcement bool

	take    *take
	sounded bool
	cut     cut
	refusal refusal
}

// rank orders the queue: the lower goes first, and equals go in turn.
func (m *message) rank() int {
	switch m.speech.Kind {
	case KindAlert:
		return 0
	case KindCompletion:
		return 2
	case KindStatus:
		return 3
	}
	return 1
}

// news is a message that tells the user something, and neither asks nor answers.
func (m *message) news() bool {
	return m.speech.Kind == KindCompletion || m.speech.Kind == KindStatus
}

// messages yields what is playing and then the queue.
func (c *Conversation) messages(yield func(*message) bool) {
	if c.playing != nil && !yield(c.playing) {
		return
	}
	for _, m := range c.queue {
		if !yield(m) {
			return
		}
	}
}

func (c *Conversation) enqueue(m *message) {
	place := c.placeBefore(m.rank() + 1)
	if m.speech.Continues {
		if c.playing != nil && c.playing.caller.Agent == m.caller.Agent {
			place = c.placeBefore(m.rank())
		}
		for i, queued := range c.queue {
			if queued.caller.Agent == m.caller.Agent && queued.rank() == m.rank() {
				place = i + 1
			}
		}
	}
	c.queue = slices.Insert(c.queue, place, m)
}

// requeue puts a message that had to give way at the head of its rank.
func (c *Conversation) requeue(m *message) {
	m.discardTake()
	m.sounded, m.cut = false, notCut
	c.queue = slices.Insert(c.queue, c.placeBefore(m.rank()), m)
}

func (c *Conversation) placeBefore(rank int) int {
	if i := slices.IndexFunc(c.queue, func(m *message) bool { return m.rank() >= rank }); i >= 0 {
		return i
	}
	return len(c.queue)
}

func (c *Conversation) dequeue(m *message) bool {
	i := slices.Index(c.queue, m)
	if i >= 0 {
		c.queue = slices.Delete(c.queue, i, i+1)
	}
	return i >= 0
}

func (c *Conversation) hasQueued(agent string) bool {
	return slices.ContainsFunc(c.queue, func(m *message) bool { return m.caller.Agent == agent })
}

// withdraw ends a message, wherever it has got to.
func (c *Conversation) withdraw(m *message, why refusal) {
	if c.dequeue(m) {
		c.refuse(m, why)
	} else if c.playing == m {
		m.refusal = why
		c.cutPlayback(withdrawn)
	}
}

// endSpeech cuts what is playing and empties the queue.
func (c *Conversation) endSpeech(why refusal) {
	for _, a := range c.agents {
		a.cutOff = why
	}
	for _, m := range slices.Collect(c.messages) {
		c.withdraw(m, why)
	}
}

// dropReplies drops what an agent had yet to say when the user broke in.
func (c *Conversation) dropReplies(l *listener) {
	for _, m := range slices.Clone(c.queue) {
		if m.caller.Agent == l.caller.Agent && m.speech.Kind == KindReply && m != l.question {
			c.withdraw(m, refusedUserFirst)
			if m.speech.Continues {
				l.brokenInto = true
			} else {
				l.result.NotSpoken = reasonUserFirst
			}
		}
	}
	l.agent.cutOff = refusedUserFirst
}

// dropParts ends a message that an agent was still sending in parts when it left.
func (c *Conversation) dropParts(agent string) {
	own := slices.DeleteFunc(slices.Collect(c.messages), func(m *message) bool {
		return m.caller.Agent != agent || m.speech.Kind != KindReply
	})
	if slices.ContainsFunc(own, func(m *message) bool { return m.speech.Continues }) {
		for _, m := range own {
			c.withdraw(m, refusedCancelled)
		}
	}
}

func (c *Conversation) dropStale() {
	if c.manners.StaleAfter <= 0 {
		return
	}
	for _, m := range slices.Clone(c.queue) {
		if m.news() && c.due(m.since.Add(c.manners.StaleAfter)) {
			if m.call == nil {
				c.notify(m.caller.Agent, "An earlier message waited too long, and was not spoken.")
			}
			c.withdraw(m, refusedStale)
		}
	}
}
