// Package audio is the only user of PortAudio, and holds what goes with it:
// resampling, tones and files. Samples are mono float32 within ±1.
package audio

import (
	"encoding/binary"
	"math"
	"time"
)

// RMS is the level of the samples, from 0 to 1.
func RMS(samples []float32) float64 {
	if len(samples) == 0 {
		return 0
	}
	var sum float64
	for _, sample := range samples {
		sum += float64(sample) * float64(sample)
	}
	return math.Sqrt(sum / float64(len(samples)))
}

// Decibels turns a level into dBFS. Silence is -120.
func Decibels(rms float64) float64 { return 20 * math.Log10(max(rms, 1e-6)) }

// DBFS is the RMS of the samples, in decibels.
func DBFS(samples []float32) float64 { return Decibels(RMS(samples)) }

// Duration is how long a number of samples lasts.
func Duration(samples, rate int) time.Duration {
	return time.Duration(samples) * time.Second / time.Duration(rate)
}

// Count is how many samples fill a duration.
func Count(duration time.Duration, rate int) int {
	return int(duration * time.Duration(rate) / time.Second)
}

// PCM16 encodes samples as little-endian 16-bit integers, clipping at ±1.
func PCM16(samples []float32) []byte {
	data := make([]byte, 0, 2*len(samples))
	for _, sample := range samples {
		data = binary.LittleEndian.AppendUint16(data, uint16(int16(math.Round(float64(clip(sample))*math.MaxInt16))))
	}
	return data
}

// FromPCM16 undoes PCM16. An odd last byte is ignored.
func FromPCM16(data []byte) []float32 {
	samples := make([]float32, len(data)/2)
	for i := range samples {
		samples[i] = float32(int16(binary.LittleEndian.Uint16(data[2*i:]))) / (math.MaxInt16 + 1)
	}
	return samples
}

func clip(sample float32) float32 { return max(-1, min(1, sample)) }
