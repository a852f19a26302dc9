// Package clip shapes and keeps the audio that a model makes.
package clip

import (
	"errors"
	"math"
	"time"
)

const (
	frame = 5 * time.Millisecond
	// lead and tail are kept around the speech: they hold the breath of an "h"
	// and the release of a "t", which are quieter than the threshold.
	lead, tail = 30 * time.Millisecond, 60 * time.Millisecond
	// Margin is the near silence between two trimmed clips played back to back.
	Margin = lead + tail
	// quiet is the level under which a frame is silence, relative to the loudest: -40 dB.
	quiet = 0.01
)

// ErrNotFinite is a model's output that holds NaN or infinity.
var ErrNotFinite = errors.New("the model's output is not finite; run `voice-mcp setup-models` to check its files")

// Samples is how many samples last d.
func Samples(d time.Duration, rate int) int { return int(d.Seconds() * float64(rate)) }

// Duration is how long the samples last.
func Duration(samples []float32, rate int) time.Duration {
	return time.Duration(len(samples)) * time.Second / time.Duration(rate)
}

// Check returns ErrNotFinite for samples that must not reach a speaker.
func Check(samples []float32) error {
	for _, sample := range samples {
		if math.IsNaN(float64(sample)) || math.IsInf(float64(sample), 0) {
			return ErrNotFinite
		}
	}
	return nil
}

// Trim returns a copy without the silence at both ends, and with every pause
// inside cut down to longest. It is empty when there is no sound at all.
func Trim(samples []float32, rate int, longest time.Duration) []float32 {
	var trimmed []float32
	spans := sounds(samples, rate, longest)
	for i, span := range spans {
		before, after := longest/2, longest/2
		if i == 0 {
			before = lead
		}
		if i == len(spans)-1 {
			after = tail
		}
		start := len(trimmed)
		trimmed = append(trimmed, samples[max(0, span.from-Samples(before, rate)):min(len(samples), span.to+Samples(after, rate))]...)
		fade(trimmed[start:], Samples(frame, rate))
	}
	return trimmed
}

type span struct{ from, to int }

// sounds finds the stretches of sound that pauses over longest separate.
func sounds(samples []float32, rate int, longest time.Duration) []span {
	size := max(1, Samples(frame, rate))
	energies := make([]float32, (len(samples)+size-1)/size)
	var loudest float32
	for i, sample := range samples {
		energies[i/size] += sample * sample
		loudest = max(loudest, energies[i/size])
	}
	var spans []span
	for i, energy := range energies {
		if energy <= loudest*quiet*quiet {
			continue
		}
		if last := len(spans) - 1; last >= 0 && i*size-spans[last].to <= Samples(longest, rate) {
			spans[last].to = (i + 1) * size
		} else {
			spans = append(spans, span{i * size, (i + 1) * size})
		}
	}
	return spans
}

// fade ramps both ends, so that a cut makes no click.
func fade(samples []float32, length int) {
	for i := range min(length, len(samples)/2) {
		gain := float32(i) / float32(length)
		samples[i] *= gain
		samples[len(samples)-1-i] *= gain
	}
}

// Scale returns a copy at the given volume, limited to ±1.
func Scale(samples []float32, volume float64) []float32 {
	scaled := make([]float32, len(samples))
	for i, sample := range samples {
		scaled[i] = max(-1, min(1, sample*float32(volume)))
	}
	return scaled
}
