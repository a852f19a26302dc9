package local

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/echo"
	"github.com/voice-mcp/voice-mcp/listen"
)

const (
	// wakeLimit is how long a Bluetooth microphone gives zeros before it hears.
	wakeLimit = 1500 * time.Millisecond
	// zerosLimit is how long a device may give nothing else before that is a fault.
	zerosLimit = 10 * time.Second
)

// capture is the microphone without our own sounds: a listen.Source.
type capture struct {
	microphone *audio.Microphone
	air        *air
	// throughSpeech keeps it hearing while we speak, with canceller if there is an echo.
	throughSpeech bool
	canceller     *echo.Canceller

	// flowing is closed once the user can be heard.
	flowing chan struct{}
	// alive says that some sample was not zero.
	alive atomic.Bool
	// overlapped is the latest speech that may have reached a transcript.
	overlapped atomic.Pointer[overlap]

	count int
	tone  audio.Tone
	notch *audio.Notch
}

type overlap struct {
	speech *playback
	at     time.Time
}

func (c *capture) Read(ctx context.Context) ([]float32, error) {
	samples, err := c.microphone.Read(ctx)
	if err != nil {
		return nil, err
	}
	c.count += len(samples)
	if !c.alive.Load() {
		c.alive.Store(slices.ContainsFunc(samples, func(sample float32) bool { return sample != 0 }))
	}
	elapsed := audio.Duration(c.count, listen.Rate)
	if !c.alive.Load() && elapsed >= zerosLimit {
		return nil, audio.ErrOnlyZeros
	}

	speech, tone := c.air.sounding()
	switch {
	case speech != nil && !c.throughSpeech:
		clear(samples)
		return samples, nil
	case speech != nil:
		c.overlapped.Store(&overlap{speech, time.Now()})
	}
	if c.alive.Load() || elapsed >= wakeLimit {
		c.markFlowing()
	}
	// A filter, not a gap, so that words said over a tone survive.
	if tone != c.tone {
		c.tone, c.notch = tone, tone.Notch(listen.Rate)
	}
	if tone != 0 {
		c.notch.Apply(samples)
	}
	if c.canceller != nil {
		samples = c.canceller.Process(samples)
	}
	return samples, nil
}

func (c *capture) markFlowing() {
	select {
	case <-c.flowing:
	default:
		close(c.flowing)
	}
}
