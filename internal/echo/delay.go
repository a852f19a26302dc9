package echo

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
)

// leastPeak is how many times its RMS the correlation must peak to be an echo.
// Unrelated sounds reach about 5.
const leastPeak = 9

// Find looks for the echo of played in heard. It returns the offset in played at
// which heard begins, which lies between 0 and the difference of their lengths.
func Find(heard, played []float32) (offset int, found bool) {
	size := 1
	for size < len(played) {
		size *= 2
	}
	fft := fourier.NewFFT(size)
	spectrum := func(samples []float32) []complex128 {
		padded := make([]float64, size)
		for i, sample := range samples {
			// An abrupt end would correlate with the other's.
			padded[i] = float64(sample) * min(1, float64(min(i, len(samples)-1-i))/blockSamples)
		}
		return fft.Coefficients(nil, padded)
	}
	// Only the phases are kept, so that the peak is sharp whatever the voice's pitch.
	cross := spectrum(played)
	for i, value := range spectrum(heard) {
		product := cross[i] * cmplx.Conj(value)
		cross[i] = product / complex(cmplx.Abs(product)+1e-12, 0)
	}
	correlation := fft.Sequence(nil, cross)[:len(played)-len(heard)+1]
	var peak, energy float64
	for at, value := range correlation {
		if energy += value * value; math.Abs(value) > peak {
			offset, peak = at, math.Abs(value)
		}
	}
	return offset, peak > leastPeak*math.Sqrt(energy/float64(len(correlation)))
}
