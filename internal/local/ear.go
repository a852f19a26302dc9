package local

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/listen"
)

type ear struct {
	devices  *Devices
	settings config.Settings
	options  listen.Options
	capture  *capture
	events   chan conversation.EarEvent
	ctx      context.Context
	cancel   context.CancelFunc

	// prompted is closed when the first prompt has been heard, or would have been.
	prompted  chan struct{}
	prompting sync.Once

	// suspect is what we were saying when the turn began, if anything.
	suspect atomic.Pointer[string]

	// Only the listening goroutine uses these.
	notes []string
	held  *playback
}

// OpenEar implements conversation.Devices. Whisper loads behind it, if it must.
func (d *Devices) OpenEar(ctx context.Context, caller conversation.Caller, hearing conversation.Hearing) (conversation.Ear, error) {
	e := &ear{
		devices: d, settings: caller.Settings, options: listenOptions(caller, hearing.Names),
		events: make(chan conversation.EarEvent), prompted: make(chan struct{}),
	}
	if err := d.listener.Check(e.options); err != nil {
		return nil, err
	}
	e.capture = &capture{air: &d.air, flowing: make(chan struct{})}
	if hearing.BargeIn {
		e.allowBargeIn(ctx)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var err error
	if e.capture.microphone, err = audio.OpenMicrophone(e.settings.InputDevice, listen.Rate); err != nil {
		return nil, err
	}
	giveBack := func() {}
	if e.capture.throughSpeech && e.settings.BargeIn == "speakers" {
		e.capture.canceller, giveBack = d.air.borrowCanceller()
	}
	e.ctx, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	d.background.Go(func() {
		defer giveBack()
		e.run(hearing.Fixed)
	})
	return e, nil
}

func (e *ear) run(fixed time.Duration) {
	defer close(e.events)
	defer e.release()
	var partial string
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error while listening: %v; try again, and report it if it repeats", cause)
		}
		e.capture.microphone.Close()
		if err != nil && e.ctx.Err() == nil {
			e.send(conversation.EarEvent{Kind: conversation.EarFailed, Text: partial, Err: err})
		}
	}()
	if fixed == 0 {
		partial, err = e.devices.listener.Hear(e.ctx, e.capture, e.options, e.relay)
	} else if partial, err = e.record(fixed); err == nil {
		e.send(conversation.EarEvent{Kind: conversation.EarTurn, Text: partial})
		<-e.ctx.Done()
	}
}

// record returns the words of a fixed length of audio. That is counted from the
// prompt's end, and words said over the prompt come on top.
func (e *ear) record(length time.Duration) (string, error) {
	e.devices.background.Go(func() { _ = e.devices.listener.Warm(e.ctx, e.options) }) // Transcribe reports a failure
	var samples []float32
	var fault error
	for end := -1; fault == nil && (end < 0 || len(samples) < end); {
		select {
		case <-e.prompted:
			if end < 0 {
				end = len(samples) + audio.Count(length, listen.Rate)
			}
		default:
			samples = samples[max(0, len(samples)-listen.Rate/2):]
		}
		var more []float32
		more, fault = e.capture.Read(e.ctx)
		samples = append(samples, more...)
	}
	e.capture.microphone.Close()
	if fault == nil {
		fault = e.Dead()
	}
	text, err := e.devices.listener.Transcribe(e.ctx, samples, e.options)
	return text, errors.Join(fault, err)
}

func (e *ear) relay(event listen.Event) {
	out := conversation.EarEvent{Text: event.Text}
	switch event.Kind {
	case listen.Began:
		out.Kind = conversation.EarBegan
		e.holdSpeech()
	case listen.Words:
		out.Kind = conversation.EarWords
	case listen.Paused:
		out.Kind = conversation.EarPaused
	case listen.Resumed:
		out.Kind = conversation.EarResumed
	case listen.Dismissed:
		out.Kind = conversation.EarDismissed
		e.release()
	case listen.Turn:
		out.Kind, out.Notes, e.notes = conversation.EarTurn, e.notes, nil
		if event.Cut {
			out.Notes = append(out.Notes, fmt.Sprintf("The turn reached max_turn (%g s), and the user may have more to say.", e.settings.MaxTurn.Seconds()))
		}
		defer e.release()
	}
	e.send(out)
}

func (e *ear) send(event conversation.EarEvent) {
	select {
	case e.events <- event:
	case <-e.ctx.Done():
	}
}

func (e *ear) Events() <-chan conversation.EarEvent { return e.events }

func (e *ear) Prompt() {
	e.devices.background.Go(func() {
		select {
		case <-e.capture.flowing:
			e.sound(e.ctx, audio.PromptTone)
			e.prompting.Do(func() { close(e.prompted) })
		case <-e.ctx.Done():
		}
	})
}

func (e *ear) Acknowledge() {
	e.devices.background.Go(func() { e.sound(context.WithoutCancel(e.ctx), audio.AcceptTone) })
}

// sound plays a tone. Listening works without a speaker, so a failure is passed over.
func (e *ear) sound(ctx context.Context, tone audio.Tone) {
	const rate, limit = 48000, 5 * time.Second
	if !e.settings.Beep || e.settings.Mute || e.settings.Volume == 0 {
		return
	}
	e.devices.output.Lock()
	defer e.devices.output.Unlock()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if ctx.Err() != nil {
		return
	}
	out, err := openOutput(e.settings, nil)
	if err != nil {
		return
	}
	defer out.close()
	e.devices.air.beginTone(tone)
	defer e.devices.air.endTone()
	samples := tone.Samples(rate)
	for i := range samples {
		samples[i] *= float32(e.settings.Volume)
	}
	if out.write(ctx, samples, rate) == nil {
		_ = out.drain(ctx)
	}
}

func (e *ear) Dead() error {
	if e.capture.alive.Load() {
		return nil
	}
	return audio.ErrOnlyZeros
}

func (e *ear) Close() {
	e.cancel()
	e.capture.microphone.Close()
}
