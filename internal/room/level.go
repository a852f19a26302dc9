package room

import (
	"math"
	"slices"
	"time"
)

// Samples is how many samples last d.
func Samples(d time.Duration) int { return int(d * Rate / time.Second) }

// Duration is how long so many samples last.
func Duration(samples int) time.Duration { return time.Duration(samples) * time.Second / Rate }

// Silence makes a pause, to join to speech with slices.Concat.
func Silence(d time.Duration) []float32 { return make([]float32, Samples(d)) }

// Voiced finds the part of a clip from its first loud block to its last. A
// block is loud within 25 dB of the loudest, when it also stands clear of the
// recording's own background.
func Voiced(samples []float32) (from, to int) {
	var levels []float64
	for block := range slices.Chunk(samples, blockSize) {
		levels = append(levels, rms(block))
	}
	if len(levels) == 0 {
		return 0, 0
	}
	sorted := slices.Sorted(slices.Values(levels))
	loudest, background := sorted[len(sorted)-1], sorted[len(sorted)/20]
	threshold := max(loudest*amplitude(-25), min(background*amplitude(10), loudest*amplitude(-15)))
	loud := func(level float64) bool { return level >= threshold }
	first := slices.IndexFunc(levels, loud)
	slices.Reverse(levels)
	last := len(levels) - slices.IndexFunc(levels, loud)
	return first * blockSize, min(last*blockSize, len(samples))
}

// AtLevel returns a copy of speech whose voiced part has the given RMS.
func AtLevel(samples []float32, dBFS float64) []float32 {
	from, to := Voiced(samples)
	return scaled(samples, amplitude(dBFS)/max(rms(samples[from:to]), 1e-9))
}

// AtPeak returns a copy of a sound with the given peak. Noises are played at 0.3.
func AtPeak(samples []float32, peak float64) []float32 {
	highest := 1e-9
	for _, sample := range samples {
		highest = max(highest, math.Abs(float64(sample)))
	}
	return scaled(samples, peak/highest)
}

func amplitude(decibels float64) float64 { return math.Pow(10, decibels/20) }

func scaled(samples []float32, gain float64) []float32 {
	out := make([]float32, len(samples))
	for i, sample := range samples {
		out[i] = sample * float32(gain)
	}
	return out
}

func rms(samples []float32) float64 {
	var sum float64
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return math.Sqrt(sum / float64(max(len(samples), 1)))
}
