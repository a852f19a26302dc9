package audio

// #include <stdlib.h>
// #include <sndfile.h>
import "C"

import (
	"io"
	"runtime/cgo"
	"unsafe"
)

// libsndfile reads an io.ReadSeeker through these. It has no way to take an
// error, and reports a short read or a failed seek in its own words.

func freeC(memory unsafe.Pointer) { C.free(memory) }

func readerOf(user unsafe.Pointer) io.ReadSeeker {
	return (*cgo.Handle)(user).Value().(io.ReadSeeker)
}

//export voiceFileSeek
func voiceFileSeek(offset C.sf_count_t, whence C.int, user unsafe.Pointer) C.sf_count_t {
	position, err := readerOf(user).Seek(int64(offset), int(whence))
	if err != nil {
		return -1
	}
	return C.sf_count_t(position)
}

//export voiceFileTell
func voiceFileTell(user unsafe.Pointer) C.sf_count_t {
	return voiceFileSeek(0, io.SeekCurrent, user)
}

//export voiceFileLength
func voiceFileLength(user unsafe.Pointer) C.sf_count_t {
	defer voiceFileSeek(voiceFileTell(user), io.SeekStart, user)
	return voiceFileSeek(0, io.SeekEnd, user)
}

//export voiceFileRead
func voiceFileRead(buffer unsafe.Pointer, size C.sf_count_t, user unsafe.Pointer) C.sf_count_t {
	read, _ := io.ReadFull(readerOf(user), unsafe.Slice((*byte)(buffer), size))
	return C.sf_count_t(read)
}
