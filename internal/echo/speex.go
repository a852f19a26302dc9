package echo

/*
#cgo pkg-config: speexdsp
#include <speex/speex_echo.h>
*/
import "C"

import (
	"math"
	"runtime"
	"unsafe"
)

// filter is speexdsp's adaptive canceller.
type filter struct{ state *C.SpeexEchoState }

func newFilter() *filter {
	f := &filter{C.speex_echo_state_init(blockSamples, tailSamples)}
	rate := C.int(Rate)
	C.speex_echo_ctl(f.state, C.SPEEX_ECHO_SET_SAMPLING_RATE, unsafe.Pointer(&rate))
	runtime.AddCleanup(f, func(state *C.SpeexEchoState) { C.speex_echo_state_destroy(state) }, f.state)
	return f
}

// cancel returns one block of the microphone without the echo of the block that was played.
func (f *filter) cancel(microphone, played []float32) []float32 {
	var heard, reference, cleaned [blockSamples]C.spx_int16_t
	for i := range blockSamples {
		heard[i], reference[i] = toInt16(microphone[i]), toInt16(played[i])
	}
	C.speex_echo_cancellation(f.state, &heard[0], &reference[0], &cleaned[0])
	runtime.KeepAlive(f)
	block := make([]float32, blockSamples)
	for i, sample := range cleaned {
		block[i] = float32(sample) / math.MaxInt16
	}
	return block
}

func toInt16(sample float32) C.spx_int16_t {
	return C.spx_int16_t(max(-1, min(1, sample)) * math.MaxInt16)
}
