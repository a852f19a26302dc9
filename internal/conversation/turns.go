package conversation

import "time"

const (
	// lateWindow is how long the microphone stays open after a turn, for late words.
	lateWindow = 2 * time.Second
	// maxUnclaimed bounds how many late turns in a row reopen that window, so
	// that talk in the room cannot keep the microphone open with nobody listening.
	maxUnclaimed = 2
)

// hear acts on one event of the Ear.
func (c *Conversation) hear(m *microphone, event EarEvent) {
	if m.closing {
		// A turn that was complete as the microphone closed is still its agent's.
		if event.Kind == EarTurn && event.Text != "" {
			c.keepTurn(m.owner, m.project, event)
		}
		return
	}
	switch event.Kind {
	case EarBegan:
		m.speaking, m.paused, m.words = true, false, ""
		if c.playing != nil && !c.playing.sounded && !m.bargeIn {
			c.cutPlayback(byUser) // Its first sound would deafen the Ear.
		}
	case EarWords:
		m.speaking, m.words = true, event.Text
		c.caption(m.project, true, event.Text)
		c.bargeIn(m)
	case EarPaused, EarResumed:
		m.paused = event.Kind == EarPaused
	case EarDismissed:
		m.speaking = false
		c.display.endLine(true)
	case EarTurn:
		m.speaking = false
		c.turnEnded(m, event)
	case EarFailed:
		c.earFailed(m, event)
	}
}

// bargeIn silences us, now that the user is known to be speaking.
func (c *Conversation) bargeIn(m *microphone) {
	c.cutPlayback(byUser)
	if l := c.listenerOf(m.owner); l != nil && l.bargesIn() {
		c.dropReplies(l)
	}
}

func (c *Conversation) turnEnded(m *microphone, event EarEvent) {
	if l := m.recordsFor; l != nil {
		c.recordingEnded(l, event)
		return
	}
	if event.Text == "" {
		return
	}
	c.bargeIn(m)
	c.acknowledge()
	if l := c.addressee(event.Text); l != nil && l.caller.Agent != m.owner {
		m.owner, m.project = l.caller.Agent, l.caller.Project
		c.vacate()
	}
	c.keepTurn(m.owner, m.project, event)
	c.display.introduce(m.project)
	c.hold = hold{agent: m.owner, until: c.now.Add(holdAfterTurn)}
	if m.unclaimed++; c.listenerOf(m.owner) != nil {
		m.unclaimed = 0
	}
	if m.unclaimed <= maxUnclaimed {
		m.lateUntil = c.now.Add(lateWindow)
	}
}

func (c *Conversation) acknowledge() {
	if !c.muted.Speaker {
		c.tone(c.mic.ear.Acknowledge)
	}
}

// keepTurn files a turn with its agent. A listener of that agent then takes it from there.
func (c *Conversation) keepTurn(id, project string, event EarEvent) {
	if a := c.agents[id]; a != nil {
		a.words = append(a.words, words{Result: Result{Text: event.Text, Notes: event.Notes}, at: c.now})
		a.lastTurn = c.now
	}
	c.accountTurn(project, event.Text)
}

func (c *Conversation) accountTurn(project, text string) {
	c.counts["turns"]++
	c.display.lastSpeaker = spoke{}
	c.caption(project, true, text)
	c.display.endLine(false)
	c.record(Line{Project: project, User: true, Text: text})
}

func (c *Conversation) recordingEnded(l *listener, event EarEvent) {
	if event.Text == "" {
		c.timeOut(l)
		return
	}
	c.acknowledge()
	l.agent.lastTurn = c.now
	c.hold = hold{agent: l.caller.Agent, until: c.now.Add(holdAfterTurn)}
	c.accountTurn(l.caller.Project, event.Text)
	c.finish(l, Result{Outcome: UserSaid, Text: event.Text, Notes: event.Notes}, nil)
}

// earFailed fails the listen that the microphone was open for. The next one opens it anew.
func (c *Conversation) earFailed(m *microphone, event EarEvent) {
	c.closeMicrophone()
	c.display.endLine(false)
	l := c.floor
	if l == nil || l.caller.Agent != m.owner {
		c.logf("the microphone failed between listens: %v", event.Err)
		c.keepPartial(m.owner, event.Text)
		return
	}
	if q := l.question; q != nil && q.sounded {
		l.question, q.listener = nil, nil // The user may as well hear the rest.
	}
	c.finish(l, Result{Partial: event.Text, Notes: event.Notes}, event.Err)
}
