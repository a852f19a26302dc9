package local

import (
	"context"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/echo"
)

const (
	// An echo repeats what we said from echoBack before the sound's position to
	// echoAhead of it, which allows for the guess at our pace.
	echoBack, echoAhead = 4 * time.Second, time.Second
)

// allowBargeIn keeps the ear open while we speak, or notes why it cannot.
func (e *ear) allowBargeIn(ctx context.Context) {
	switch {
	case e.settings.BargeIn == "speakers" && len(e.settings.Player) > 0:
		e.notes = append(e.notes, "Barge-in is off, because an echo cannot be cancelled through a player command.")
		return
	case e.settings.BargeIn == "headphones":
		if err := checkHeadphones(ctx, e.settings); err != nil {
			e.notes = append(e.notes, "Barge-in is off, because "+err.Error()+".")
			return
		}
	}
	e.capture.throughSpeech = true
	e.options.Filter = func(text string) string {
		if heard := e.suspect.Load(); heard != nil {
			return echo.Strip(text, *heard)
		}
		return text
	}
}

// holdSpeech pauses our speech the moment someone may be talking. Whether that
// was a word or a cough takes longer to tell, and by then the room is quiet.
func (e *ear) holdSpeech() {
	e.suspect.Store(nil)
	if last := e.capture.overlapped.Load(); last != nil && time.Since(last.at) < time.Second {
		e.held = last.speech
		e.held.hold(true)
		e.suspect.Store(new(e.held.said(echoBack, echoAhead)))
	}
}

// release lets held speech go on, unless it has been cut meanwhile.
func (e *ear) release() {
	if e.held != nil && e.held.ctx.Err() == nil {
		e.held.hold(false)
	}
	e.held = nil
}
