package whisperonnx

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/voice-mcp/voice-mcp/internal/whisperfile"
)

const (
	frameSamples = 400
	hopSamples   = 160
	// leastPower and dynamicRange are Whisper's floors, as powers of ten.
	leastPower   = -10
	dynamicRange = 8
)

// spectrogram makes Whisper's log-mel features. It is not safe for concurrent use.
type spectrogram struct {
	fft     *fourier.FFT
	hann    [frameSamples]float64
	filters []melFilter
}

// melFilter is the part of a filter that is not zero.
type melFilter struct {
	first   int
	weights []float32
}

func newSpectrogram(bins int) *spectrogram {
	s := &spectrogram{fft: fourier.NewFFT(frameSamples)}
	for i := range s.hann {
		s.hann[i] = (1 - math.Cos(2*math.Pi*float64(i)/frameSamples)) / 2
	}
	for _, row := range whisperfile.MelFilters(bins) {
		first := max(0, slices.IndexFunc(row, func(weight float32) bool { return weight > 0 }))
		s.filters = append(s.filters, melFilter{first, row[first : first+slices.Index(append(row[first:], 0), 0)]})
	}
	return s
}

// compute returns [bins, frames], with silence after the samples.
func (s *spectrogram) compute(samples []float32, frames int) []float32 {
	features := slices.Repeat([]float32{leastPower}, len(s.filters)*frames)
	frame, spectrum := make([]float64, frameSamples), make([]complex128, whisperfile.FrequencyBins)
	for t := 0; t < frames && t*hopSamples-frameSamples/2 < len(samples); t++ {
		for i := range frame {
			at := t*hopSamples + i - frameSamples/2
			if at = max(at, -at); at < len(samples) { // the start is mirrored
				frame[i] = float64(samples[at]) * s.hann[i]
			} else {
				frame[i] = 0
			}
		}
		s.fft.Coefficients(spectrum, frame)
		for bin, filter := range s.filters {
			var power float64
			for i, weight := range filter.weights {
				c := spectrum[filter.first+i]
				power += float64(weight) * (real(c)*real(c) + imag(c)*imag(c))
			}
			features[bin*frames+t] = max(leastPower, float32(math.Log10(power)))
		}
	}
	floor := slices.Max(features) - dynamicRange
	for i, feature := range features {
		features[i] = (max(feature, floor) + 4) / 4
	}
	return features
}
