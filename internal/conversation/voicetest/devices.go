// Package voicetest holds the rules that every conversation.Voice must keep, as
// scenarios that run on fake time against scripted devices.
package voicetest

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// The pace of the scripted devices.
const (
	synthesis = 200 * time.Millisecond // from Render to the first sound
	perWord   = 500 * time.Millisecond
)

// Texts that make the scripted devices misbehave.
const (
	textBadVoice     = "bad voice"
	textPanicPrepare = "panic in prepare"
	textPanicPlay    = "panic in play"
	textNoVoice      = "no voice"
)

// devices is a speaker and a microphone that fail the test when either is used twice at once.
type devices struct {
	t *testing.T

	mu      sync.Mutex
	played  []string // in the order begun, as "intro: text"
	playing bool
	ear     *ear
	opened  int
	beeps   int
	openErr error
	deadErr error
}

func (d *devices) with(f func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f()
}

func (d *devices) Warm(context.Context, conversation.Caller) error { return nil }

func (d *devices) Prepare(_ conversation.Caller, text string, _ bool) (conversation.Utterance, error) {
	switch text {
	case textBadVoice:
		return nil, errors.New("unknown voice")
	case textPanicPrepare:
		panic(text)
	}
	return utterance{d, strings.TrimSpace(text)}, nil
}

type utterance struct {
	*devices
	text string
}

func (u utterance) Text() string    { return u.text }
func (u utterance) Notes() []string { return nil }

func (u utterance) Render(ctx context.Context, intro string) conversation.Playback {
	return playback{u, ctx, intro, time.Now().Add(synthesis)}
}

type playback struct {
	utterance
	ctx   context.Context
	intro string
	ready time.Time
}

func (p playback) Play(started func()) (conversation.Played, error) {
	switch p.text {
	case textPanicPlay:
		panic(p.text)
	case textNoVoice:
		return conversation.Played{Declined: "no voice for this language"}, nil
	}
	if !p.lasts(time.Until(p.ready)) {
		return conversation.Played{Cut: true}, nil
	}
	p.with(p.begin)
	defer p.with(func() { p.playing = false })
	started()
	words := strings.Fields(p.text)
	for i := range words {
		if !p.lasts(perWord) {
			return conversation.Played{Cut: true, HeardUpTo: strings.Join(words[:i], " ")}, nil
		}
	}
	return conversation.Played{}, nil
}

func (p playback) begin() {
	if p.playing {
		p.t.Errorf("%q began over other speech", p.text)
	}
	if p.ear != nil && p.ear.speaking && !p.ear.hearing.BargeIn {
		p.t.Errorf("%q began over the user", p.text)
	}
	p.playing = true
	p.played = append(p.played, strings.TrimPrefix(p.intro+": "+p.text, ": "))
}

func (p playback) lasts(span time.Duration) bool {
	select {
	case <-time.After(span):
	case <-p.ctx.Done():
	}
	return p.ctx.Err() == nil
}

func (d *devices) OpenEar(_ context.Context, caller conversation.Caller, hearing conversation.Hearing) (conversation.Ear, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.openErr != nil {
		return nil, d.openErr
	}
	if d.ear != nil {
		d.t.Error("the microphone was opened twice at once")
	}
	d.opened++
	d.ear = &ear{devices: d, caller: caller, hearing: hearing, events: make(chan conversation.EarEvent, 100)}
	return d.ear, nil
}

// emit reports an event on the open Ear, and says whether there was one to hear it.
func (d *devices) emit(event conversation.EarEvent) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	e := d.ear
	if e == nil || d.playing && !e.hearing.BargeIn {
		return false
	}
	switch event.Kind {
	case conversation.EarBegan:
		e.speaking = true
	case conversation.EarTurn, conversation.EarDismissed, conversation.EarFailed:
		e.speaking = false
	}
	e.events <- event
	return true
}

type ear struct {
	*devices
	caller   conversation.Caller
	hearing  conversation.Hearing
	events   chan conversation.EarEvent
	speaking bool
}

func (e *ear) Events() <-chan conversation.EarEvent { return e.events }
func (e *ear) Prompt()                              { e.with(func() { e.beeps++ }) }
func (e *ear) Acknowledge()                         {}

func (e *ear) Dead() (err error) {
	e.with(func() { err = e.deadErr })
	return err
}

func (e *ear) Close() {
	e.with(func() { e.ear = nil })
	close(e.events)
}
