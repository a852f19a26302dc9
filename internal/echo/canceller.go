// Package echo takes our own speech out of the microphone, so that the user can talk over it.
package echo

import (
	"slices"
	"sync"

	"github.com/voice-mcp/voice-mcp/internal/audio"
)

// Rate is the sample rate of the microphone's audio.
const Rate = 16000

// Lengths in samples.
const (
	blockSamples = 256
	// tailSamples, 256 ms, is how much of the room's response the filter models,
	// starting lead before its strongest path.
	tailSamples, lead = 4096, 160
	// maxDelay is the most that the devices' buffers may add, and maxEarly the most
	// that the microphone may have had waiting when a stream began.
	maxDelay, maxEarly = Rate * 6 / 10, Rate / 5
	// The delay is sought in searchSpan of sound: first after firstSearch, then
	// every searchEvery, since a glitch in either device changes it.
	searchSpan, firstSearch, searchEvery = Rate, Rate * 6 / 10, Rate / 4
	// holdLimit is the most audio that waits for a search to succeed.
	holdLimit = Rate
	// drift is a change of delay that the filter follows by itself.
	drift = 8
)

// rehearsals is how often the filter hears a stream's first sound before its output counts.
const rehearsals = 6

// wrongEcho is how many decibels louder the filter must make a block to show that it
// subtracts an echo which is no longer there. A voice is as loud after it as before.
const wrongEcho = 1.0

// Stream identifies one opening of the speaker. Each has its own delay.
type Stream struct{ resampler *audio.Resampler }

// Canceller is told what is played, from any goroutine, and cleans the
// microphone's audio in one. It keeps what it learned of the room from stream to stream.
type Canceller struct {
	mu       sync.Mutex
	incoming *Stream
	arrived  []float32
	rate     int

	filter *filter
	gate   residueGate
	timeline
}

// timeline counts both sides' samples from when a stream was first seen.
type timeline struct {
	stream        *Stream
	played, heard history
	// done is how much of heard has been returned.
	done int
	// firstSound is where played stops being silent, once it has.
	firstSound int
	sounded    bool
	// delay is how far heard lags played, if an echo was found.
	delay, nextSearch int
	found             bool
	// Until settled, audio waits for the delay: from the first sound, and again from each glitch.
	settled     bool
	unsettledAt int
}

// New returns a Canceller that knows nothing of the room.
func New() *Canceller { return &Canceller{filter: newFilter(), gate: residueGate{leak: firstLeak}} }

// Restart prepares for another opening of the microphone.
func (c *Canceller) Restart() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.incoming, c.arrived, c.timeline = nil, nil, timeline{}
	c.gate.waiting, c.gate.open, c.gate.shut = nil, 0, 0
}

// Played takes all that a stream gives to the speaker, silence too. It does not block.
func (c *Canceller) Played(stream *Stream, samples []float32, rate int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if stream != c.incoming {
		c.incoming, c.arrived, c.rate = stream, nil, rate
	}
	c.arrived = append(c.arrived, samples...)
}

// Process returns the microphone's audio without the echo. It loses none, but may
// hold some back: a quarter of a second, and up to a second as our speech begins
// or after a glitch.
func (c *Canceller) Process(microphone []float32) []float32 {
	out := c.takePlayed()
	if c.stream == nil {
		return append(out, microphone...)
	}
	c.heard.add(microphone)
	if c.heard.end() > c.played.end()+maxDelay+tailSamples { // the stream has closed, and the room is quiet
		return append(out, c.finish()...)
	}
	if !c.sounded || c.done < c.firstSound-maxEarly {
		quiet := c.heard.end()
		if c.sounded {
			quiet = min(quiet, c.firstSound-maxEarly)
		}
		out = append(out, c.heard.span(c.done, quiet)...)
		c.done = quiet
	}
	if c.sounded {
		c.search()
	}
	for ; c.settled && c.done+blockSamples <= c.heard.end(); c.done += blockSamples {
		heard, cleaned, played := c.cancel(c.done)
		if c.glitched(heard, cleaned) {
			c.settled, c.unsettledAt, c.nextSearch = false, c.done, c.done+searchEvery
		}
		out = append(out, c.gate.pass(cleaned, played)...)
	}
	return out
}

// glitched reports whether a block shows that a device has lost or gained samples, and so moved the echo.
// A user who is already talking is never kept waiting for that.
func (c *Canceller) glitched(heard, cleaned []float32) bool {
	if watching := c.found && c.done > c.unsettledAt+holdLimit && c.gate.open == 0; !watching {
		return false
	}
	level := audio.DBFS(cleaned)
	return level > audio.DBFS(heard)+wrongEcho && c.gate.exceedsResidue(level)
}

func (c *Canceller) takePlayed() (flushed []float32) {
	c.mu.Lock()
	stream, samples, rate := c.incoming, c.arrived, c.rate
	c.arrived = nil
	c.mu.Unlock()
	if len(samples) == 0 {
		return nil
	}
	if stream != c.stream {
		flushed = c.finish()
		c.stream, stream.resampler = stream, audio.NewResampler(rate, Rate)
	}
	samples = stream.resampler.Push(samples)
	if at := slices.IndexFunc(samples, func(sample float32) bool { return sample != 0 }); !c.sounded && at >= 0 {
		c.sounded, c.firstSound = true, c.played.end()+at
		c.unsettledAt, c.nextSearch = c.firstSound, c.firstSound+firstSearch
	}
	c.played.add(samples)
	return flushed
}

func (c *Canceller) finish() []float32 {
	rest := append(c.gate.flush(), c.heard.span(c.done, c.heard.end())...)
	c.timeline = timeline{}
	return rest
}

func (c *Canceller) cancel(at int) (heard, cleaned, played []float32) {
	source := at - c.delay + lead
	heard, played = c.heard.span(at, at+blockSamples), c.played.span(source, source+blockSamples)
	cleaned = c.filter.cancel(heard, played)
	if source+blockSamples <= c.firstSound {
		cleaned = heard // there is no echo yet, though the filter still rings from its rehearsal
	}
	return heard, cleaned, played
}

func (c *Canceller) search() {
	now := c.heard.end()
	if now < c.nextSearch {
		return
	}
	c.nextSearch = now + searchEvery
	from := now - searchSpan
	if c.found {
		from = max(from, c.unsettledAt) // what came before a glitch has the old delay
	}
	offset, found := Find(c.heard.span(from, now), c.played.span(from-maxDelay, now+maxEarly))
	if delay := maxDelay - offset; found && (!c.found || max(delay-c.delay, c.delay-delay) > drift) {
		c.delay = delay
		switch {
		case c.settled:
			c.rehearse(c.done-searchSpan/blockSamples*blockSamples, c.done)
		case c.found:
			c.gate.shut = lookBack // the filter knows the room, but rings with the echo that it got wrong
		default:
			c.rehearse(c.done, now)
		}
	}
	c.found = c.found || found
	c.settled = c.settled || found || now-c.unsettledAt >= holdLimit // past that, there seems to be no echo
}

// rehearse lets the filter learn from audio that it has already, which takes it seconds in real time.
func (c *Canceller) rehearse(from, to int) {
	for range rehearsals {
		for at := from; at+blockSamples <= to; at += blockSamples {
			c.cancel(at)
		}
	}
}
