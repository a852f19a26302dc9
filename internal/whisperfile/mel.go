package whisperfile

import "math"

// FrequencyBins is the size of the spectrum of one 400-sample frame.
const FrequencyBins = 201

// MelFilters returns Whisper's filter bank for 16 kHz, one row of FrequencyBins
// for each mel bin: triangles of equal area on Slaney's scale.
func MelFilters(bins int) [][]float32 {
	const nyquist = 8000.0
	// The scale is linear up to 1 kHz, which is 15 mel, and logarithmic above.
	const kneeHertz, kneeMel = 1000.0, 15.0
	logStep := math.Log(6.4) / 27
	edge := func(index int) float64 {
		mel := (kneeMel + math.Log(nyquist/kneeHertz)/logStep) * float64(index) / float64(bins+1)
		if mel < kneeMel {
			return mel * kneeHertz / kneeMel
		}
		return kneeHertz * math.Exp((mel-kneeMel)*logStep)
	}
	filters := make([][]float32, bins)
	for bin := range filters {
		low, centre, high := edge(bin), edge(bin+1), edge(bin+2)
		filters[bin] = make([]float32, FrequencyBins)
		for i := range filters[bin] {
			hertz := nyquist * float64(i) / (FrequencyBins - 1)
			filters[bin][i] = float32(max(0, min((hertz-low)/(centre-low), (high-hertz)/(high-centre))) * 2 / (high - low))
		}
	}
	return filters
}
