package conversation

import (
	"slices"
	"strings"
	"time"
)

const (
	// keepFor is how much silence a listener may sit through before others may speak.
	keepFor = 15 * time.Second
	// keepAgainFor replaces it for a listener that has had its wait and is back on the floor.
	keepAgainFor = 3 * time.Second
	// holdAfterTurn gives an agent time to answer before anyone else comes in.
	holdAfterTurn = 5 * time.Second
	// holdAfterSpeech bridges the gap between that answer and the agent's next call.
	holdAfterSpeech = time.Second
)

// hold reserves the floor for an agent between its turns.
type hold struct {
	agent    string
	until    time.Time
	speaking bool
}

func (c *Conversation) holding() bool {
	return c.hold.speaking || !c.due(c.hold.until)
}

func (c *Conversation) heldAgainst(agent string) bool {
	return c.hold.agent != agent && c.holding()
}

// shareFloor decides who speaks or listens next.
func (c *Conversation) shareFloor() {
	switch {
	case c.playing != nil:
		c.allowInterruptions()
	case c.userSpeaking() || c.lateWindowOpen():
		// Nobody speaks, and only the agent that the user is talking to may listen.
		if l := c.listenerOf(c.mic.owner); l != nil && c.floor == nil && c.ready(l) {
			c.grant(l, false)
		}
	default:
		next := c.nextMessage()
		if l := c.awaitingAnswer(); l != nil {
			c.moveLast(l)
			c.grant(l, true)
		} else if next != nil {
			c.start(next)
		} else if l := c.nextListener(); l != nil {
			c.grant(l, false)
			c.announce(l)
		}
	}
}

// allowInterruptions lets an alert cut the playing message, or the user be heard over it.
func (c *Conversation) allowInterruptions() {
	m := c.playing
	if m.cut != notCut {
		return
	}
	ownFloor := c.floor != nil && c.floor.caller.Agent == m.caller.Agent
	if c.alertWaits(m) && (ownFloor || c.floor == nil || !c.keepsFromAlerts(c.floor)) {
		if ownFloor {
			c.vacate()
		}
		c.cutPlayback(byAlert)
		return
	}
	l := c.listenerOf(m.caller.Agent)
	if l != nil && l.bargesIn() && l.question == nil && !ownFloor && !c.userSpeaking() {
		c.moveLast(l)
		c.grant(l, true)
	}
}

func (c *Conversation) alertWaits(playing *message) bool {
	return playing.speech.Kind != KindAlert && !c.userSpeaking() && slices.ContainsFunc(c.queue, func(m *message) bool {
		return m.speech.Kind == KindAlert && m.caller.Agent != playing.caller.Agent
	})
}

// keeps reports whether the listener on the floor may still hold others off.
func (c *Conversation) keeps(l *listener) bool {
	return l.fixed() || !l.prompted || !c.due(l.keepsUntil)
}

// keepsFromAlerts is the stronger claim of a question that awaits its answer, and
// of a recording. It also holds against newer listeners.
func (c *Conversation) keepsFromAlerts(l *listener) bool {
	return (l.asked || l.fixed()) && c.keeps(l)
}

// nextMessage is the first in the queue that the floor allows.
func (c *Conversation) nextMessage() *message {
	for _, m := range c.queue {
		if c.mayPlay(m) {
			return m
		}
	}
	return nil
}

func (c *Conversation) mayPlay(m *message) bool {
	l, alert := c.floor, m.speech.Kind == KindAlert
	switch {
	case !alert && c.heldAgainst(m.caller.Agent):
		return false
	case l == nil:
		return true
	case l.caller.Agent == m.caller.Agent && !m.news():
		return !l.fixed()
	case alert:
		return !c.keepsFromAlerts(l)
	}
	return !c.keeps(l)
}

// ready reports whether a listener's own speech has drained.
func (c *Conversation) ready(l *listener) bool {
	return l.question == nil && !c.hasQueued(l.caller.Agent)
}

// awaitingAnswer finds a listen that follows its agent's speech. The two count
// as one question, so it goes ahead of the queue.
func (c *Conversation) awaitingAnswer() *listener {
	last := c.display.lastSpeaker
	l := c.listenerOf(last.agent)
	if l == nil || l == c.floor || l.invited || !last.asking || !c.within(keepFor, last.at) {
		return nil
	}
	if !c.ready(l) || c.heldAgainst(last.agent) || c.floor != nil && c.keepsFromAlerts(c.floor) {
		return nil
	}
	return l
}

// nextListener is the one that asked last, if it should take the floor now.
// A fixed recording goes first, since it has no timeout to end its wait.
func (c *Conversation) nextListener() *listener {
	var next *listener
	for _, l := range c.listeners {
		eligible := l == c.floor || c.ready(l) && !c.heldAgainst(l.caller.Agent)
		if eligible && (next == nil || !next.fixed()) {
			next = l
		}
	}
	if next == c.floor || c.floor != nil && c.keepsFromAlerts(c.floor) {
		return nil
	}
	return next
}

// moveLast makes a listener the one that asked last.
func (c *Conversation) moveLast(l *listener) {
	c.listeners = append(slices.DeleteFunc(c.listeners, func(other *listener) bool { return other == l }), l)
}

func (c *Conversation) grant(l *listener, asked bool) {
	c.vacate()
	c.floor, l.asked = l, asked
}

func (c *Conversation) vacate() {
	if c.floor != nil {
		c.floor.prompted, c.floor.asked = false, false
	}
	c.floor, c.unsettled = nil, true
}

// announce tells the user who is listening now, unless they know.
func (c *Conversation) announce(l *listener) {
	caller := l.caller
	known := c.display.known && c.display.voice == caller.Project
	if !l.contended || known || caller.Settings.Mute || c.muted.Speaker {
		return
	}
	text := listeningNotice(caller)
	if text == "" {
		return
	}
	speech := Speech{Text: text, Kind: KindReply}
	l.question = &message{caller: caller, speech: speech, text: text, listener: l, announcement: true}
	c.start(l.question)
}

// listeningNotice is the name alone where the voice does not speak English.
func listeningNotice(caller Caller) string {
	language := caller.Settings.Language
	if language == "" || language == "auto" {
		language = caller.Settings.SystemLanguage
	}
	switch {
	case language != "" && !strings.HasPrefix(language, "en"):
		return caller.Project
	case caller.Project == "":
		return "The terminal is listening."
	}
	return caller.Project + " is listening."
}
