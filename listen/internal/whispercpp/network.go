//go:build whispercpp

package whispercpp

/*
#include <stdlib.h>
#include <whisper.h>

static void say_nothing(enum ggml_log_level level, const char *text, void *user) {}

static bool has_gpu(void) {
	whisper_log_set(say_nothing, NULL);
	if (ggml_backend_dev_count() == 0) ggml_backend_load_all();
	return ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_GPU) || ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_IGPU);
}

// Flash attention makes a CPU more than twice as slow.
static struct whisper_context *load(const char *path) {
	struct whisper_context_params params = whisper_context_default_params();
	params.use_gpu = params.flash_attn = has_gpu();
	return whisper_init_from_file_with_params(path, params);
}
*/
import "C"

import (
	"context"
	"fmt"
	"unsafe"

	binding "github.com/ggerganov/whisper.cpp/bindings/go"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
	"github.com/voice-mcp/voice-mcp/internal/whisperfile"
	"github.com/voice-mcp/voice-mcp/listen/internal/whisper"
)

// On a CPU the encoder sees the speech and margin more, and at least leastPositions.
const margin, leastPositions = 128, 384

// Available is nil in a build with whisper.cpp.
func Available() error { return nil }

// HasGPU reports whether this build of whisper.cpp finds a GPU.
func HasGPU() bool { return bool(C.has_gpu()) }

// network is also its own window, since a context holds one at a time.
type network struct {
	context    *binding.Context
	vocabulary *whisper.Vocabulary
	gpu        bool
}

// Open loads a ggml file.
func Open(path string) (whisper.Network, error) {
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	loaded := (*binding.Context)(unsafe.Pointer(C.load(cPath)))
	if loaded == nil {
		return nil, fmt.Errorf("whisper.cpp cannot load %s; check that it is a Whisper model in ggml format, or run `voice-mcp setup-models`", path)
	}
	tokens := make([][]byte, loaded.Whisper_token_eot())
	for id := range tokens {
		tokens[id] = []byte(loaded.Whisper_token_to_str(binding.Token(id)))
	}
	languages := make([]string, binding.Whisper_lang_max_id()+1)
	for id := range languages {
		languages[id] = binding.Whisper_lang_str(id)
	}
	return &network{context: loaded, vocabulary: whisper.NewVocabulary(loaded.Whisper_n_vocab(), tokens, languages), gpu: HasGPU()}, nil
}

func (n *network) Vocabulary() *whisper.Vocabulary { return n.vocabulary }

func (n *network) Close() { n.context.Whisper_free() }

// Encode cannot be cut short: whisper.cpp looks for an abort only after its graph has run.
func (n *network) Encode(ctx context.Context, samples []float32, full bool) (whisper.Window, error) {
	positions := min(whisperfile.AudioPositions, max(leastPositions, len(samples)/whisper.PositionSamples+margin))
	if full || n.gpu {
		positions = whisperfile.AudioPositions
	}
	// Only Whisper_full can size the window. Refusing to begin leaves it sized, with the features made.
	params := n.context.Whisper_full_default_params(binding.SAMPLING_GREEDY)
	params.SetThreads(onnx.Threads())
	params.SetAudioCtx(positions)
	params.SetPrintProgress(false)
	padded := append(samples[:len(samples):len(samples)], make([]float32, max(0, whisper.Rate-len(samples)))...) // it skips shorter audio
	err := n.context.Whisper_full(params, padded, func() bool { return false }, nil, nil)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err == nil {
		err = n.context.Whisper_encode(0, onnx.Threads())
	}
	if err != nil {
		return nil, fmt.Errorf("whisper.cpp could not encode the audio: %w; try listen_engine = \"onnx\"", err)
	}
	return window{n, positions < whisperfile.AudioPositions}, nil
}

type window struct {
	*network
	bare bool
}

func (w window) Bare() bool { return w.bare }

func (w window) Close() {}

func (w window) Next(ctx context.Context, past int, tokens []int) ([]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	batch := make([]binding.Token, len(tokens))
	for i, token := range tokens {
		batch[i] = binding.Token(token)
	}
	if err := w.context.Whisper_decode(batch, past, onnx.Threads()); err != nil {
		return nil, fmt.Errorf("whisper.cpp could not decode: %w; try listen_engine = \"onnx\"", err)
	}
	size := w.context.Whisper_n_vocab()
	rows := unsafe.Slice((*float32)(C.whisper_get_logits((*C.struct_whisper_context)(unsafe.Pointer(w.context)))), len(tokens)*size)
	return rows[(len(tokens)-1)*size:], nil
}
