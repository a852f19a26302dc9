package conversation

import (
	"slices"
	"time"
)

const (
	// repeatWithin bounds the repeat rule: "Finished" an hour later is news.
	repeatWithin = 120 * time.Second
	// maxParts bounds the queue where the queue_size setting does not apply.
	maxParts = 1000
)

// ReasonStopped is the Text of a message that was not spoken because the user ran stop.
const ReasonStopped = "stopped by the user"

// refusal is why a message was not spoken: its counter, and the agent's reason.
type refusal struct{ counter, reason string }

var (
	refusedMuted     = refusal{"muted", "muted"}
	refusedKind      = refusal{"muted", "muted for this kind of message"}
	refusedEmpty     = refusal{"nothing_to_say", "nothing to say"}
	refusedQuiet     = refusal{"quiet_hours", "quiet hours"}
	refusedThrottled = refusal{"throttled", "throttled"}
	refusedRepeat    = refusal{"repeated", "repeated"}
	refusedJustSpoke = refusal{"repeated", "the project has just spoken"}
	refusedRate      = refusal{"rate_limited", "rate limit"}
	refusedFull      = refusal{"queue_full", "queue full"}
	refusedStale     = refusal{"stale", "stale, it waited too long in the queue"}
	refusedStopped   = refusal{"stopped", ReasonStopped}
	refusedUserFirst = refusal{"user_first", reasonUserFirst}
	refusedCancelled = refusal{"cancelled", "cancelled"}
	refusedClosed    = refusal{"cancelled", "voice-mcp is shutting down"}
)

// recent is what the manners remember of earlier messages.
type recent struct {
	last           *message
	alerts, others []time.Time // accepted in the last minute
	// terminalStatus throttles commands, each of which is a new agent.
	terminalStatus time.Time
	activity       map[string]time.Time // by project
}

// admit queues a message, or refuses it.
func (c *Conversation) admit(m *message) {
	a := c.agents[m.caller.Agent]
	if a == nil {
		a = &agent{} // Nothing is kept for a caller that does not wait for answers.
	}
	if !m.speech.Continues {
		a.cutOff = refusal{}
		a.heardSoFar = ""
	}
	if why := c.objection(m, a); why != (refusal{}) {
		c.refuse(m, why)
		return
	}
	if !c.exempt(m, a) {
		*c.rate(m) = append(*c.rate(m), c.now)
	}
	if m.speech.Kind == KindStatus {
		*c.lastStatus(m, a) = c.now
	}
	c.recent.last = m
	c.enqueue(m)
}

func (c *Conversation) objection(m *message, a *agent) refusal {
	kind, manners, limited := m.speech.Kind, c.manners, !c.exempt(m, a)
	switch {
	case m.utterance == nil || c.muted.Speaker:
		return refusedMuted
	case slices.Contains(manners.MutedKinds, string(kind)):
		return refusedKind
	case m.text == "":
		return refusedEmpty
	case a.cutOff != refusal{}:
		return a.cutOff
	case kind != KindAlert && !c.live(m, a) && manners.QuietHours.Contains(c.now):
		return refusedQuiet
	case m.speech.UnlessSpokeWithin > 0 && c.active(m.caller.Project, m.speech.UnlessSpokeWithin):
		return refusedJustSpoke
	case kind == KindStatus && c.within(manners.StatusInterval, *c.lastStatus(m, a)):
		return refusedThrottled
	case limited && manners.SkipRepeats && !m.speech.Detach && c.repeats(m):
		return refusedRepeat
	case limited && manners.RateLimit > 0 && len(*c.rate(m)) >= manners.RateLimit:
		return refusedRate
	case c.full(m):
		return refusedFull
	}
	return refusal{}
}

func (c *Conversation) live(m *message, a *agent) bool {
	return m.speech.Kind == KindReply && c.within(liveFor, a.lastTurn)
}

// exempt messages are never rate limited or skipped as repeats.
func (c *Conversation) exempt(m *message, a *agent) bool {
	return m.speech.Continues || c.live(m, a)
}

func (c *Conversation) repeats(m *message) bool {
	last := c.recent.last
	return last != nil && last.text == m.text && last.caller.Project == m.caller.Project &&
		c.within(repeatWithin, last.since)
}

// rate returns the last minute's messages that count against this one.
func (c *Conversation) rate(m *message) *[]time.Time {
	times := &c.recent.others
	if m.speech.Kind == KindAlert {
		times = &c.recent.alerts
	}
	*times = slices.DeleteFunc(*times, func(at time.Time) bool { return !c.within(time.Minute, at) })
	return times
}

func (c *Conversation) lastStatus(m *message, a *agent) *time.Time {
	// An MCP client may lack a project too, but it limits its calls.
	if m.caller.Project == "" && m.speech.Patience == 0 {
		return &c.recent.terminalStatus
	}
	return &a.lastStatus
}

// full counts alerts apart, so that chatter cannot keep one out.
func (c *Conversation) full(m *message) bool {
	if len(c.queue) >= maxParts {
		return true
	}
	if m.speech.Continues || c.manners.QueueSize <= 0 {
		return false
	}
	peers := 0
	for _, queued := range c.queue {
		if !queued.speech.Continues && (queued.speech.Kind == KindAlert) == (m.speech.Kind == KindAlert) {
			peers++
		}
	}
	return peers >= c.manners.QueueSize
}

// active reports whether a project is speaking or listening, or was within the span.
func (c *Conversation) active(project string, span time.Duration) bool {
	for m := range c.messages {
		if m.caller.Project == project && !m.speech.Detach {
			return true
		}
	}
	return c.within(span, c.recent.activity[project]) ||
		slices.ContainsFunc(c.listeners, func(l *listener) bool { return l.caller.Project == project })
}
