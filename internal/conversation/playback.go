package conversation

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// cut is why a playback was told to end.
type cut int

const (
	notCut cut = iota
	byAlert
	byUser
	withdrawn // message.refusal says why
)

// take is one rendering of a message. It is silent until it gets its cue.
type take struct {
	intro  string
	cancel context.CancelFunc
	cue    chan struct{}
	cued   bool
}

func (m *message) discardTake() {
	if m.take != nil {
		m.take.cancel()
		m.take = nil
	}
}

// start makes a message the one that is playing. A question brings its listener to the floor.
func (c *Conversation) start(m *message) {
	c.dequeue(m)
	c.playing = m
	if m.listener != nil && !m.announcement {
		c.moveLast(m.listener)
		c.grant(m.listener, true)
	}
	if c.holding() && c.hold.agent == m.caller.Agent {
		c.hold.speaking = true
	}
	c.render(m)
	c.unsettled = true
}

// render starts synthesis, unless it is under way with the right name in front.
func (c *Conversation) render(m *message) {
	intro := c.intro(m)
	if m.take != nil && m.take.intro == intro {
		return
	}
	m.discardTake()
	ctx, cancel := context.WithCancel(context.Background())
	m.take = &take{intro: intro, cancel: cancel, cue: make(chan struct{})}
	go c.perform(ctx, m, m.take, m.utterance)
}

// intro is the project's name when the speaker changes, unless the text opens with it.
func (c *Conversation) intro(m *message) string {
	project := m.caller.Project
	if !c.display.known || c.display.voice == project || openingName(m.text, project) > 0 {
		return ""
	}
	return project
}

// tendPlayback cues the playing message, and renders the next one ahead of its turn.
func (c *Conversation) tendPlayback() {
	var next *message
	if len(c.queue) > 0 {
		next = cmp.Or(c.nextMessage(), c.queue[0])
	}
	for _, m := range c.queue {
		if m != next {
			m.discardTake()
		}
	}
	m := c.playing
	if m != nil && !m.take.cued && !c.awaitsEar(m) {
		m.take.cued = true
		close(m.take.cue)
	}
	// Nothing competes with the playing message for its first sound.
	if next != nil && (m == nil || m.sounded) {
		c.render(next)
	}
}

// awaitsEar holds back speech that the user may interrupt until they can be heard.
func (c *Conversation) awaitsEar(m *message) bool {
	l := c.floor
	return l != nil && l.caller.Agent == m.caller.Agent && l.bargesIn() && !c.muted.Mic && !c.hears(l)
}

// perform runs a take, outside the lock.
func (c *Conversation) perform(ctx context.Context, m *message, t *take, utterance Utterance) {
	current := func(change func()) {
		c.update(func() {
			if c.playing == m && m.take == t {
				change()
			}
		})
	}
	var playback Playback
	err := c.contain(func() (err error) {
		if m.announcement {
			if utterance, err = c.devices.Prepare(m.caller, m.speech.Text, true); err != nil {
				return err
			}
		}
		playback = utterance.Render(ctx, t.intro)
		return nil
	})
	select {
	case <-t.cue:
	case <-ctx.Done():
	}
	played := Played{Cut: true}
	if err == nil && ctx.Err() == nil {
		err = c.contain(func() (err error) {
			played, err = playback.Play(func() { current(func() { c.soundBegan(m) }) })
			return err
		})
	}
	current(func() { c.playbackEnded(m, played, err) })
}

func (c *Conversation) soundBegan(m *message) {
	m.sounded = true
	if a := c.agents[m.caller.Agent]; a != nil && !m.speech.Continues {
		a.heardSoFar = ""
	}
	c.display.introduce(m.caller.Project)
	c.caption(m.caller.Project, false, m.text)
}

// cutPlayback cuts the sound. The message stays playing until Play has returned.
func (c *Conversation) cutPlayback(why cut) {
	if m := c.playing; m != nil {
		m.cut = max(m.cut, why)
		m.take.cancel()
	}
}

func (c *Conversation) playbackEnded(m *message, played Played, err error) {
	c.playing = nil
	if m.sounded && !m.speech.Detach {
		c.recent.activity[m.caller.Project] = c.now
	}
	if c.hold.speaking {
		c.hold.speaking = false
		c.hold.until = later(c.hold.until, c.now.Add(holdAfterSpeech))
	}
	switch {
	case err != nil:
		c.conclude(m, Result{}, err)
	case played.Declined != "":
		m.notes = append(m.notes, played.Notes...)
		c.refuse(m, refusal{"no_voice", played.Declined})
	case played.Cut:
		c.playbackCut(m, played)
	case !m.sounded:
		m.notes = append(m.notes, played.Notes...)
		c.refuse(m, refusedEmpty)
	default:
		if a := c.agents[m.caller.Agent]; a != nil && !m.announcement {
			a.heardSoFar = joinParts(a.heardSoFar, m.text)
		}
		c.display.lastSpeaker = spoke{agent: m.caller.Agent, at: c.now, asking: !m.news() && !m.announcement}
		c.conclude(m, Result{Outcome: Spoken, Notes: played.Notes}, nil)
	}
}

func (c *Conversation) playbackCut(m *message, played Played) {
	l := c.listenerOf(m.caller.Agent)
	gaveWay := m.cut == byAlert || m.cut == byUser
	switch {
	case m.announcement:
		c.conclude(m, Result{Outcome: Interrupted}, nil)
	case gaveWay && !m.sounded, m.cut == byAlert && m.listener != nil:
		// A question is asked again whole, so that the alert is not between it and its answer.
		if m.listener != nil && c.floor == m.listener {
			c.vacate()
		}
		c.requeue(m)
	case !m.sounded:
		c.refuse(m, cmp.Or(m.refusal, refusedCancelled))
	default:
		if l != nil && m.cut == byUser && m.listener == nil {
			l.agent.heardSoFar = joinParts(l.agent.heardSoFar, played.HeardUpTo)
			l.brokenInto = true
		}
		c.conclude(m, Result{Outcome: Interrupted, HeardUpTo: played.HeardUpTo, Notes: played.Notes}, nil)
	}
}

func joinParts(heard, next string) string { return strings.TrimSpace(heard + " " + next) }

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
