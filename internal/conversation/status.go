package conversation

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"
)

const (
	captionFor = 30 * time.Second
	// watchBacklog is how many changes a slow watcher may fall behind before it misses the oldest.
	watchBacklog = 64
)

// display is what the user has been shown and told.
type display struct {
	// voice is the project that the user last heard or spoke to, once there has been one.
	voice       string
	known       bool
	lastSpeaker spoke

	line    Caption
	lineAt  time.Time
	growing bool // the line is a turn under way

	watchers []chan Status
	shown    Status
}

// spoke is the latest message that played to its end.
type spoke struct {
	agent  string
	at     time.Time
	asking bool // it was of a kind that the user might answer
}

func (d *display) introduce(project string) { d.voice, d.known = project, true }

// endLine ends a growing caption, and takes it back if it proved to be noise.
func (d *display) endLine(noise bool) {
	if noise && d.growing {
		d.lineAt = time.Time{}
	}
	d.growing = false
}

func (c *Conversation) caption(project string, user bool, text string) {
	d := &c.display
	if !user || !d.growing {
		d.line.Serial++
	}
	d.line.Project, d.line.User, d.line.Text = project, user, text
	d.lineAt, d.growing = c.now, user
}

// Line is one thing that was said, or that an agent wanted said.
type Line struct {
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	// User is set for the user's turns, which have no Kind or Outcome.
	User bool `json:"user"`
	Kind Kind `json:"kind,omitempty"`
	// Outcome is the name of the counter that the message went to.
	Outcome string `json:"outcome,omitempty"`
	Text    string `json:"text"`
	Details string `json:"details,omitempty"`
}

func (c *Conversation) record(line Line) {
	if c.manners.History && c.options.Record != nil && line.Text+line.Details != "" {
		line.Time = c.now
		c.unlogged = append(c.unlogged, line)
	}
}

// Status implements Voice.
func (c *Conversation) Status(context.Context) (status Status, _ error) {
	c.update(func() { status = c.snapshot(false) })
	return status, nil
}

// Watch implements Voice.
func (c *Conversation) Watch(ctx context.Context, changed func(Status)) error {
	changes := make(chan Status, watchBacklog)
	c.update(func() {
		c.publish()
		c.display.shown = c.snapshot(true)
		c.display.watchers = append(c.display.watchers, changes)
		changes <- c.display.shown
	})
	defer c.update(func() {
		c.display.watchers = slices.DeleteFunc(c.display.watchers, func(w chan Status) bool { return w == changes })
	})
	for {
		select {
		case status := <-changes:
			changed(status)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Conversation) publish() {
	d := &c.display
	if len(d.watchers) == 0 {
		return
	}
	status := c.snapshot(true)
	if reflect.DeepEqual(status, d.shown) {
		return
	}
	d.shown = status
	for _, changes := range d.watchers {
		if len(changes) == cap(changes) {
			select {
			case <-changes:
			default:
			}
		}
		changes <- status
	}
}

// IdleStatus is the status of a conversation in which nothing has happened.
func IdleStatus(muted Muted) Status {
	return Status{Activity: ActivityIdle, Queue: []Waiting{}, Listeners: []string{}, Muted: muted, Counters: map[string]int{}}
}

func (c *Conversation) snapshot(withText bool) Status {
	status := IdleStatus(c.muted)
	maps.Copy(status.Counters, c.counts)
	switch {
	case c.playing != nil:
		status.Activity, status.Project, status.Kind = ActivitySpeaking, c.playing.caller.Project, c.playing.speech.Kind
	case c.userSpeaking() && c.mic.paused:
		status.Activity, status.Project = ActivityTranscribing, c.mic.project
	case c.mic != nil:
		status.Activity, status.Project = ActivityListening, c.mic.project
	}
	for _, m := range c.queue {
		waiting := Waiting{Project: m.caller.Project, Kind: m.speech.Kind}
		if withText {
			waiting.Text = m.text
		}
		status.Queue = append(status.Queue, waiting)
	}
	if c.floor != nil {
		status.Listeners = append(status.Listeners, c.floor.caller.Project)
	}
	for _, l := range slices.Backward(c.listeners) {
		if l != c.floor {
			status.Listeners = append(status.Listeners, l.caller.Project)
		}
	}
	if d := &c.display; withText && (d.growing || !c.due(d.lineAt.Add(captionFor))) {
		line := d.line
		status.Caption = &line
	}
	return status
}
