//go:build !whispercpp

package whispercpp

import (
	"errors"

	"github.com/voice-mcp/voice-mcp/listen/internal/whisper"
)

// HasGPU is false in a build without whisper.cpp.
func HasGPU() bool { return false }

// Open fails as Available does.
func Open(string) (whisper.Network, error) { return nil, Available() }

// Available says how to get a build that has whisper.cpp.
func Available() error {
	return errors.New("this build has no whisper.cpp; set listen_engine = \"onnx\" with one of Whisper's sizes, " +
		"or run `make install` again with conda on the PATH or with WHISPER_PREFIX naming your own build")
}
