package testvoice

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
)

// The noises are the same at every call, and have a peak of 0.3.

// Click is a mouse button.
func Click() []float32 {
	random := seeded()
	return synthesize(40*time.Millisecond, func(t float64) float64 { return keystroke(random, t) })
}

// Typing is about seven uneven keystrokes a second.
func Typing(length time.Duration) []float32 {
	random := seeded()
	var struck, next, force float64
	return synthesize(length, func(t float64) float64 {
		if t >= next {
			struck, next, force = t, t+0.08+0.14*random.Float64(), 0.5+0.5*random.Float64()
		}
		return force * keystroke(random, t-struck)
	})
}

// Cough is two bursts of breath through a throat's resonances.
func Cough() []float32 {
	random, low, high := seeded(), resonator(450, 250), resonator(1600, 500)
	return synthesize(650*time.Millisecond, func(t float64) float64 {
		breath := random.NormFloat64() * (burst(t, 0.07) + 0.6*burst(t-0.3, 0.06))
		return low(breath) + 2*high(breath)
	})
}

// Music is a plucked tune over a bass line.
func Music(length time.Duration) []float32 {
	const beat = 0.25
	tune := []float64{0, 4, 7, 12, 9, 5, 2, 7, 11, 14, 12, 4}
	return synthesize(length, func(t float64) float64 {
		note := int(t/beat) % len(tune)
		return pluck(tune[note], math.Mod(t, beat)) + 0.6*pluck(tune[note/4*4]-12, math.Mod(t, 4*beat))
	})
}

// Hum is a steady mains hum with a fan's hiss.
func Hum(length time.Duration) []float32 {
	random := seeded()
	return synthesize(length, func(t float64) float64 { return harmonics(100, t) + 0.1*random.NormFloat64() })
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(3, 4)) }

func synthesize(length time.Duration, at func(seconds float64) float64) []float32 {
	samples := room.Silence(length)
	for i := range samples {
		samples[i] = float32(at(float64(i) / room.Rate))
	}
	return room.AtPeak(samples, 0.3)
}

// burst is an envelope that rises quickly at zero and then dies away.
func burst(t, decay float64) float64 {
	if t < 0 {
		return 0
	}
	return (1 - math.Exp(-10*t/decay)) * math.Exp(-t/decay)
}

func keystroke(random *rand.Rand, t float64) float64 {
	return burst(t, 0.005) * (random.NormFloat64() + math.Sin(2*math.Pi*2400*t))
}

func pluck(semitonesAboveMiddleC, t float64) float64 {
	return burst(t, 0.12) * harmonics(261.63*math.Exp2(semitonesAboveMiddleC/12), t)
}

func harmonics(hertz, t float64) (sum float64) {
	for n := 1.0; n <= 5; n++ {
		sum += math.Sin(2*math.Pi*hertz*n*t) / n
	}
	return sum
}

// resonator returns a two-pole filter.
func resonator(hertz, width float64) func(float64) float64 {
	radius := math.Exp(-math.Pi * width / room.Rate)
	feedback := 2 * radius * math.Cos(2*math.Pi*hertz/room.Rate)
	var last, before float64
	return func(x float64) float64 {
		last, before = x+feedback*last-radius*radius*before, last
		return last
	}
}
