package audio

import (
	"math"
	"time"
)

// Tone is a signal to the user, named by its pitch in hertz. It is a pure sine,
// so that a Notch can take it out of the microphone and leave the speech.
type Tone float64

// The tones.
const (
	PromptTone Tone = 880
	AcceptTone Tone = 660
)

const (
	toneLength    = 120 * time.Millisecond
	toneFade      = 25 * time.Millisecond
	toneAmplitude = 0.15
	// notchWidth, in hertz, covers the spread that the fades give a tone.
	notchWidth = 120.0
)

// Samples renders the tone.
func (t Tone) Samples(rate int) []float32 {
	samples := make([]float32, Count(toneLength, rate))
	fade := float64(Count(toneFade, rate))
	for i := range samples {
		edge := min(1, float64(min(i, len(samples)-1-i))/fade)
		envelope := (1 - math.Cos(math.Pi*edge)) / 2
		samples[i] = float32(toneAmplitude * envelope * math.Sin(2*math.Pi*float64(t)*float64(i)/float64(rate)))
	}
	return samples
}

// Notch removes one tone from a stream.
type Notch struct {
	gain, cosine, radius float64
	stages               [3][2]float64
}

// Notch returns a filter that removes the tone.
func (t Tone) Notch(rate int) *Notch {
	spread := math.Tan(math.Pi * notchWidth / float64(rate))
	return &Notch{
		gain:   1 / (1 + spread),
		cosine: math.Cos(2 * math.Pi * float64(t) / float64(rate)),
		radius: (1 - spread) / (1 + spread),
	}
}

// Apply filters the stream's next samples in place.
func (n *Notch) Apply(samples []float32) {
	middle := -2 * n.gain * n.cosine
	for i, sample := range samples {
		x := float64(sample)
		for s := range n.stages {
			memory := &n.stages[s]
			y := n.gain*x + memory[0]
			memory[0] = middle*(x-y) + memory[1]
			memory[1] = n.gain*x - n.radius*y
			x = y
		}
		samples[i] = float32(x)
	}
}
