package audio

/*
#cgo pkg-config: speexdsp
#include <speex/speex_resampler.h>
*/
import "C"

import "runtime"

// resampleQuality keeps aliases 80 dB down for well under 1% of a core.
const resampleQuality = 5

// Resampler converts one stream to another rate, with no delay in its output.
// It is not safe for concurrent use.
type Resampler struct {
	state          *C.SpeexResamplerState // nil when the rates are equal
	from, to       int
	taken, emitted int
}

// NewResampler needs two positive rates.
func NewResampler(from, to int) *Resampler {
	r := &Resampler{from: from, to: to}
	if from != to {
		r.state = C.speex_resampler_init(1, C.spx_uint32_t(from), C.spx_uint32_t(to), resampleQuality, nil)
		C.speex_resampler_skip_zeros(r.state)
		runtime.AddCleanup(r, func(state *C.SpeexResamplerState) { C.speex_resampler_destroy(state) }, r.state)
	}
	return r
}

// Push converts the next samples. A few are held back until more come, or Flush.
// Where the rates are equal it returns its argument.
func (r *Resampler) Push(samples []float32) []float32 {
	if r.state == nil || len(samples) == 0 {
		return samples
	}
	out := make([]float32, len(samples)*r.to/r.from+2)
	taken, made := C.spx_uint32_t(len(samples)), C.spx_uint32_t(len(out))
	C.speex_resampler_process_float(r.state, 0, (*C.float)(&samples[0]), &taken, (*C.float)(&out[0]), &made)
	r.taken += len(samples)
	r.emitted += int(made)
	return out[:made]
}

// Flush ends the stream, and returns what was held back.
func (r *Resampler) Flush() []float32 {
	if r.state == nil {
		return nil
	}
	owed := max(0, r.taken*r.to/r.from-r.emitted)
	tail := r.Push(make([]float32, C.speex_resampler_get_input_latency(r.state)+1))
	return tail[:min(owed, len(tail))]
}

// Resample converts a whole clip. Where the rates are equal it returns its argument.
func Resample(samples []float32, from, to int) []float32 {
	r := NewResampler(from, to)
	return append(r.Push(samples), r.Flush()...)
}
