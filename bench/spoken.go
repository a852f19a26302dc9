package main

import (
	"math"
	"slices"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
)

// spokenPart finds a recording's words by loudness and pitch alone, so that it owes
// nothing to either server's detector. Rumble, breath and clicks around them can
// be as loud, but have no pitch.
func spokenPart(samples []float32) (from, to int) {
	// How far consonants without pitch may reach before the first vowel, and after the last.
	const before, after = 150 * time.Millisecond, 300 * time.Millisecond
	samples = withoutRumble(samples)
	from, to = room.Voiced(samples)
	least := slices.Max(append(samples[from:to:to], 0)) / 50
	isVowel := func(at int) bool {
		window := samples[at : at+pitchWindow]
		return min(slices.Max(window[:pitchStep]), slices.Max(window[pitchWindow-pitchStep:])) > least && hasPitch(window)
	}
	first, last := from, to-pitchWindow
	for first <= last && !isVowel(first) {
		first += pitchStep
	}
	for last > first && !isVowel(last) {
		last -= pitchStep
	}
	if first > last {
		return from, to
	}
	first, last = max(from, first-room.Samples(before)), min(to, last+pitchWindow+room.Samples(after))
	clear(samples[:first])
	clear(samples[last:])
	return room.Voiced(samples)
}

// pitchWindow, 40 ms, holds two periods of the deepest voice.
const pitchWindow, pitchStep = room.Rate / 25, room.Rate / 100

// hasPitch reports whether a window closely repeats itself at some pitch from 70 to 400 Hz.
func hasPitch(window []float32) bool {
	for lag := room.Rate / 400; lag <= room.Rate/70; lag++ {
		var shared, early, late float32
		for i, sample := range window[lag:] {
			shared, early, late = shared+sample*window[i], early+window[i]*window[i], late+sample*sample
		}
		if float64(shared) > 0.7*math.Sqrt(float64(early*late)) {
			return true
		}
	}
	return false
}

// withoutRumble returns a copy through three first-order high-pass filters at about 130 Hz.
func withoutRumble(samples []float32) []float32 {
	samples = slices.Clone(samples)
	for range 3 {
		var low float32
		for i, sample := range samples {
			low += (sample - low) * 0.05
			samples[i] -= low
		}
	}
	return samples
}

// play starts samples in a room, and returns when their words begin and end.
func play(r *room.Room, samples []float32) (*room.Sound, room.Span) {
	from, to := spokenPart(samples)
	voiced, _ := room.Voiced(samples)
	sound := r.Play(samples)
	start := sound.Span().Began.Add(-room.Duration(voiced))
	return sound, room.Span{Began: start.Add(room.Duration(from)), Ended: start.Add(room.Duration(to))}
}
