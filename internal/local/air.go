package local

import (
	"sync"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/echo"
)

const (
	// speechTail and toneTail are how long after a sound's end the microphone may
	// still bring it: the room rings, and both devices have buffers.
	speechTail = 200 * time.Millisecond
	toneTail   = 200 * time.Millisecond
)

// air is what we are playing, for the ear to leave out.
type air struct {
	mu sync.Mutex
	// speech is the latest playback to make a sound, and speechEnded when it stopped.
	speech      *playback
	speechEnded time.Time
	tone        audio.Tone
	toneEnded   time.Time
	// canceller is set while an ear needs to know what goes to the speaker.
	canceller *echo.Canceller
	// spare outlasts the ears, so that the room is learned only once.
	spare *echo.Canceller
}

func (a *air) change(edit func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit()
}

func (a *air) beginSpeech(p *playback) {
	a.change(func() { a.speech, a.speechEnded = p, time.Time{} })
}

func (a *air) endSpeech() { a.change(func() { a.speechEnded = time.Now() }) }

func (a *air) beginTone(tone audio.Tone) {
	a.change(func() { a.tone, a.toneEnded = tone, time.Time{} })
}

func (a *air) endTone() { a.change(func() { a.toneEnded = time.Now() }) }

// sounding returns the speech and the tone that the microphone may be hearing now.
func (a *air) sounding() (speech *playback, tone audio.Tone) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.speechEnded.IsZero() || time.Since(a.speechEnded) < speechTail {
		speech = a.speech
	}
	if a.toneEnded.IsZero() || time.Since(a.toneEnded) < toneTail {
		tone = a.tone
	}
	return speech, tone
}

// tap passes what one stream plays to the canceller, when there is one.
func (a *air) tap() func(samples []float32, rate int) {
	stream := new(echo.Stream)
	return func(samples []float32, rate int) {
		a.mu.Lock()
		canceller := a.canceller
		a.mu.Unlock()
		if canceller != nil {
			canceller.Played(stream, samples, rate)
		}
	}
}

// borrowCanceller starts to cancel echo, until the returned function is called.
func (a *air) borrowCanceller() (canceller *echo.Canceller, giveBack func()) {
	a.change(func() {
		if canceller, a.spare = a.spare, nil; canceller == nil {
			canceller = echo.New()
		}
		canceller.Restart()
		a.canceller = canceller
	})
	return canceller, func() {
		a.change(func() {
			if a.spare = canceller; a.canceller == canceller {
				a.canceller = nil
			}
		})
	}
}
