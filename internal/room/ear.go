package room

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"
	"time"
)

// The pitches of the product's tones, in hertz.
const (
	PromptTone = 880.0
	AcceptTone = 660.0
)

const (
	audible      = 0.002 // the RMS of a block that counts as sound: -54 dBFS
	shortestTone = 6     // blocks
)

// ear records all that the speaker plays.
type ear struct {
	mu     sync.Mutex
	origin time.Time // when the first block began
	blocks []block
}

type block struct {
	samples []float32 // nil for exact zeros
	loud    bool
}

// add records a block and returns when it began. Blocks can arrive late but
// never early, so the earliest origin that any of them implies is the true one.
func (e *ear) add(samples []float32) time.Time {
	var b block
	if level := rms(samples); level > 0 {
		b = block{slices.Clone(samples), level >= audible}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.blocks = append(e.blocks, b)
	if origin := time.Now().Add(-time.Duration(len(e.blocks)) * blockTime); e.origin.IsZero() || origin.Before(e.origin) {
		e.origin = origin
	}
	return e.origin.Add(time.Duration(len(e.blocks)-1) * blockTime)
}

func (e *ear) length() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.blocks)
}

// Recording is what the speaker played during some time.
type Recording struct {
	Span
	blocks []block
}

// Heard returns what the speaker has played from the given time until now.
func (r *Room) Heard(since time.Time) Recording {
	r.ear.mu.Lock()
	defer r.ear.mu.Unlock()
	return Recording{Span{Began: r.ear.origin}, r.ear.blocks}.During(Span{since, time.Now().Add(time.Hour)})
}

// During returns the part of the recording that lies in span.
func (rec Recording) During(span Span) Recording {
	index := func(t time.Time) int { return max(0, min(len(rec.blocks), int(t.Sub(rec.Began)/blockTime))) }
	from := index(span.Began)
	to := max(from, index(span.Ended))
	return Recording{Span{rec.at(from), rec.at(to)}, rec.blocks[from:to]}
}

// Samples returns the recording's audio.
func (rec Recording) Samples() []float32 {
	samples := make([]float32, len(rec.blocks)*blockSize)
	for i, b := range rec.blocks {
		copy(samples[i*blockSize:], b.samples)
	}
	return samples
}

// Sounds lists the stretches of sound, tones included. A silence shorter than pause does not end one.
func (rec Recording) Sounds(pause time.Duration) []Span {
	return rec.spans(pause, func(b block) bool { return b.loud })
}

// Tones lists the pure tones of the given pitch.
func (rec Recording) Tones(hertz float64) []Span {
	// A busy machine can tear a tone, so short breaks are bridged.
	spans := rec.spans(3*blockTime, func(b block) bool { return b.loud && purity(b.samples, hertz) > 0.8 })
	return slices.DeleteFunc(spans, func(s Span) bool { return s.Duration() < shortestTone*blockTime })
}

func (rec Recording) at(index int) time.Time { return rec.Began.Add(time.Duration(index) * blockTime) }

func (rec Recording) spans(pause time.Duration, matches func(block) bool) []Span {
	var spans []Span
	for i, b := range rec.blocks {
		if !matches(b) {
			continue
		}
		if last := len(spans) - 1; last >= 0 && rec.at(i).Sub(spans[last].Ended) < max(pause, blockTime) {
			spans[last].Ended = rec.at(i + 1)
		} else {
			spans = append(spans, Span{rec.at(i), rec.at(i + 1)})
		}
	}
	return spans
}

// purity is the share of the samples' energy that lies at one pitch.
func purity(samples []float32, hertz float64) float64 {
	step, phase, sum := cmplx.Rect(1, 2*math.Pi*hertz/Rate), complex(1, 0), complex(0, 0)
	for _, sample := range samples {
		sum += complex(float64(sample), 0) * phase
		phase *= step
	}
	share := cmplx.Abs(sum) / (float64(len(samples)) * rms(samples))
	return 2 * share * share
}

// WaitBeep waits for the end of the first prompt tone after since.
func (r *Room) WaitBeep(since time.Time) Span {
	r.t.Helper()
	return r.WaitTone(PromptTone, since)
}

// WaitTone waits for the end of the first tone of the given pitch after since.
func (r *Room) WaitTone(hertz float64, since time.Time) (tone Span) {
	r.t.Helper()
	r.WaitFor("a tone", func() bool {
		heard := r.Heard(since)
		tones := heard.Tones(hertz)
		if len(tones) == 0 {
			since = later(since, heard.Ended.Add(-time.Second)) // do not search the same speech again
			return false
		}
		tone = tones[0]
		return heard.Ended.Sub(tone.Ended) >= 3*blockTime
	})
	return tone
}

// WaitSound waits for the speaker's first sound after since, and returns when it began.
func (r *Room) WaitSound(since time.Time) time.Time {
	r.t.Helper()
	var sounds []Span
	r.WaitFor("a sound from the speaker", func() bool {
		sounds = r.Heard(since).Sounds(0)
		return len(sounds) > 0
	})
	return sounds[0].Began
}

// WaitQuiet waits until the speaker has been silent for quiet, counting from
// since at the earliest. It returns when the silence began.
func (r *Room) WaitQuiet(since time.Time, quiet time.Duration) time.Time {
	r.t.Helper()
	r.WaitFor("the speaker to fall quiet", func() bool {
		heard := r.Heard(since)
		if sounds := heard.Sounds(0); len(sounds) > 0 {
			since = sounds[len(sounds)-1].Ended
		}
		return heard.Ended.Sub(since) >= quiet
	})
	return since
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
