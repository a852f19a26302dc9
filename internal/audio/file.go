package audio

/*
#cgo pkg-config: sndfile
#include <sndfile.h>

extern sf_count_t voiceFileLength(void *);
extern sf_count_t voiceFileSeek(sf_count_t, int, void *);
extern sf_count_t voiceFileRead(void *, sf_count_t, void *);
extern sf_count_t voiceFileTell(void *);
*/
import "C"

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/cgo"
	"strings"
	"time"
	"unsafe"
)

// MaxFileDuration bounds a recording, which is held in memory.
const MaxFileDuration = 2 * time.Hour

// Rates outside these bounds come from a damaged header.
const minFileRate, maxFileRate = 1000, 768000

// ErrTooLong is returned for a recording past MaxFileDuration.
var ErrTooLong = fmt.Errorf("the recording is longer than %.0f hours; split it", MaxFileDuration.Hours())

// ReadFile is Decode for a path.
func ReadFile(path string, rate int) ([]float32, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	samples, err := Decode(file, rate)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return samples, nil
}

// Decode reads WAV, FLAC, MP3 or Ogg with any number of channels, as mono at the given rate.
func Decode(r io.ReadSeeker, rate int) ([]float32, error) {
	handle := cgo.NewHandle(r)
	defer handle.Delete()
	// libsndfile keeps the pointer, so it must be C's memory.
	user := (*cgo.Handle)(C.malloc(C.size_t(unsafe.Sizeof(handle))))
	defer freeC(unsafe.Pointer(user))
	*user = handle

	var info C.SF_INFO
	file := C.sf_open_virtual(&C.SF_VIRTUAL_IO{
		get_filelen: C.sf_vio_get_filelen(C.voiceFileLength),
		seek:        C.sf_vio_seek(C.voiceFileSeek),
		read:        C.sf_vio_read(C.voiceFileRead),
		tell:        C.sf_vio_tell(C.voiceFileTell),
	}, C.SFM_READ, &info, unsafe.Pointer(user))
	if file == nil {
		return nil, unreadable(nil)
	}
	defer C.sf_close(file)
	if info.samplerate < minFileRate || info.samplerate > maxFileRate {
		return nil, fmt.Errorf("its header gives a sample rate of %d Hz; save it again", info.samplerate)
	}
	if known := info.frames != math.MaxInt64; known && int(info.frames) > Count(MaxFileDuration, int(info.samplerate)) {
		return nil, ErrTooLong
	}
	return readMono(file, int(info.channels), NewResampler(int(info.samplerate), rate), Count(MaxFileDuration, rate))
}

func readMono(file *C.SNDFILE, channels int, resampler *Resampler, limit int) ([]float32, error) {
	const blockFrames = 4096
	var samples []float32
	block := make([]float32, blockFrames*channels)
	for len(samples) <= limit {
		frames := int(C.sf_readf_float(file, (*C.float)(&block[0]), blockFrames))
		if C.sf_error(file) != C.SF_ERR_NO_ERROR {
			return nil, unreadable(file)
		}
		if frames == 0 {
			return append(samples, resampler.Flush()...), nil
		}
		samples = append(samples, resampler.Push(mixDown(block[:frames*channels], channels))...)
	}
	return nil, ErrTooLong
}

func unreadable(file *C.SNDFILE) error {
	cause := strings.TrimSuffix(C.GoString(C.sf_strerror(file)), ".")
	return errors.New("cannot read it as audio (" + cause + "); save it as WAV, FLAC, MP3 or Ogg")
}

// mixDown returns the mean of interleaved channels, in new memory.
func mixDown(interleaved []float32, channels int) []float32 {
	mono := make([]float32, len(interleaved)/channels)
	for i := range mono {
		for _, sample := range interleaved[i*channels : (i+1)*channels] {
			mono[i] += sample / float32(channels)
		}
	}
	return mono
}

// WriteWAV writes 16-bit mono. It never seeks, so w may be a pipe or a response.
func WriteWAV(w io.Writer, samples []float32, rate int) error {
	data, order := PCM16(samples), binary.LittleEndian
	header := order.AppendUint32([]byte("RIFF"), uint32(36+len(data)))
	header = append(header, "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...) // 16 bytes follow: PCM, one channel
	header = order.AppendUint32(order.AppendUint32(header, uint32(rate)), uint32(2*rate))
	header = append(header, "\x02\x00\x10\x00data"...) // two bytes a frame, 16 bits
	_, err := w.Write(append(order.AppendUint32(header, uint32(len(data))), data...))
	return err
}
