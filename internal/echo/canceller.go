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
	// holdLimit is the most audio that waits for the first search to succeed.
	holdLimit = Rate
	// drift is a change of delay that the filter follows by itself.
	drift = 8
)

// rehearsals is how often the filter hears a stream's first sound before its output counts.
const rehearsals = 6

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
	// delay is how far heard lags played. Until settled, audio waits.
	delay, nextSearch int
	settled           bool
}

// New returns a Canceller that knows nothing of the room.
func New() *Canceller { return &Canceller{filter: newFilter(), gate: residueGate{leak: firstLeak}} }

// Restart prepares for another opening of the microphone.
func (c *Canceller) Restart() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.incoming, c.arrived, c.timeline, c.gate.waiting, c.gate.open = nil, nil, timeline{}, nil, 0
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
// hold some back: a quarter of a second, and up to a second as our speech begins.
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
		out = append(out, c.gate.pass(c.cancel(c.done))...)
	}
	return out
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
		c.nextSearch = c.firstSound + firstSearch
	}
	c.played.add(samples)
	return flushed
}

func (c *Canceller) finish() []float32 {
	rest := append(c.gate.flush(), c.heard.span(c.done, c.heard.end())...)
	c.timeline = timeline{}
	return rest
}

func (c *Canceller) cancel(at int) (cleaned, played []float32) {
	played = c.played.span(at-c.delay+lead, at-c.delay+lead+blockSamples)
	heard := c.heard.span(at, at+blockSamples)
	cleaned = c.filter.cancel(heard, played)
	if at-c.delay+lead+blockSamples <= c.firstSound {
		return heard, played // there is no echo yet, though the filter still rings from its rehearsal
	}
	return cleaned, played
}

func (c *Canceller) search() {
	now := c.heard.end()
	if now < c.nextSearch {
		return
	}
	c.nextSearch = now + searchEvery
	offset, found := Find(c.heard.span(now-searchSpan, now), c.played.span(now-searchSpan-maxDelay, now+maxEarly))
	if delay := maxDelay - offset; found && (!c.settled || max(delay-c.delay, c.delay-delay) > drift) {
		c.delay = delay
		if c.settled {
			c.rehearse(c.done-searchSpan/blockSamples*blockSamples, c.done)
		} else {
			c.rehearse(c.done, now)
		}
		c.settled = true
	}
	if now-c.firstSound >= holdLimit {
		c.settled = true // there seems to be no echo
	}
}

// rehearse lets the filter learn from audio that it has already, which takes it seconds in real time.
func (c *Canceller) rehearse(from, to int) {
	for range rehearsals {
		for at := from; at+blockSamples <= to; at += blockSamples {
			c.cancel(at)
		}
	}
}

// history is the recent part of a stream, by position from its start.
type history struct {
	samples []float32
	start   int
}

func (h *history) end() int { return h.start + len(h.samples) }

func (h *history) add(samples []float32) {
	const kept = 4 * Rate
	if extra := len(h.samples) - kept; extra > 0 {
		h.samples, h.start = h.samples[extra:], h.start+extra
	}
	h.samples = append(h.samples, samples...)
}

// span copies a range, with silence for what lies outside the history.
func (h *history) span(from, to int) []float32 {
	samples := make([]float32, max(0, to-from))
	if first := max(from, h.start); first < min(to, h.end()) {
		copy(samples[first-from:], h.samples[first-h.start:])
	}
	return samples
}
