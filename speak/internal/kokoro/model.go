// Package kokoro runs Kokoro-82M v1.0, and knows its voices and its symbols.
package kokoro

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
)

const (
	// Rate is the sample rate of the model's output.
	Rate = 24000
	// MaxPhonemes is the most that one run takes.
	MaxPhonemes = 510

	outputName = "waveform"
)

// Model is the loaded network.
type Model struct{ session *onnx.Session }

// Open loads the model file.
func Open(path string) (*Model, error) {
	defer debug.FreeOSMemory() // two copies of the file, which an idle program would keep for minutes
	published, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read Kokoro: %w", err)
	}
	rewritten, err := rewrite(published)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w; run `voice-mcp setup-models` to replace it", path, err)
	}
	debug.FreeOSMemory()
	return open(path, rewritten)
}

func open(path string, model []byte) (*Model, error) {
	session, err := onnx.Open(onnx.Spec{
		Path:    path,
		Data:    model,
		Inputs:  []string{"input_ids", "style", "speed"},
		Outputs: []string{outputName},
		Threads: onnx.Threads(),
	})
	if err != nil {
		return nil, err
	}
	return &Model{session}, nil
}

// Close frees the model. No Synthesize may be under way.
func (m *Model) Close() { m.session.Close() }

// Synthesize says up to MaxPhonemes symbols, with the model's own silence at both ends.
func (m *Model) Synthesize(ctx context.Context, phonemes string, style Style, speed float64) ([]float32, error) {
	ids := tokens(phonemes)
	count := len(ids) - 2
	if count < 1 || count > MaxPhonemes {
		return nil, fmt.Errorf("one run of Kokoro takes 1 to %d phonemes, not %d", MaxPhonemes, count)
	}
	input, inputErr := ort.NewTensor(ort.NewShape(1, int64(len(ids))), ids)
	row, rowErr := ort.NewTensor(ort.NewShape(1, styleWidth), style.row(count))
	pace, paceErr := ort.NewTensor(ort.NewShape(1), []float32{float32(speed)})
	if err := errors.Join(inputErr, rowErr, paceErr); err != nil {
		return nil, fmt.Errorf("make Kokoro's inputs: %w", err)
	}
	defer onnx.Free[ort.Value](input, row, pace)
	outputs, err := m.session.Run(ctx, input, row, pace)
	defer onnx.Free(outputs...)
	if err != nil {
		return nil, fmt.Errorf("run Kokoro: %w", err)
	}
	waveform, ok := outputs[0].(*ort.Tensor[float32])
	if !ok {
		return nil, errors.New("the Kokoro model gives no float32 waveform; run `voice-mcp setup-models` to replace it")
	}
	return slices.Clone(waveform.GetData()), nil
}
