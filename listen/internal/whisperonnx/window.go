package whisperonnx

import (
	"context"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
	"github.com/voice-mcp/voice-mcp/internal/whisperfile"
	"github.com/voice-mcp/voice-mcp/listen/internal/whisper"
)

// window is encoded audio, and the decoder's cache of the tokens fed so far.
type window struct {
	*network
	audio  crossCache
	cross  tensors
	past   tensors
	logits []float32
}

func (n *network) newWindow(audio crossCache) (whisper.Window, error) {
	w := &window{network: n, audio: audio, logits: make([]float32, n.rules.Size)}
	for _, data := range audio.keysAndValues {
		add(&w.cross, data, 1, n.rules.Heads, audio.length, whisperfile.HeadWidth)
	}
	if w.cross.err != nil {
		w.Close()
		return nil, w.cross.err
	}
	return w, nil
}

// Bare is false, because the silent positions fill the window up.
func (w *window) Bare() bool { return false }

func (w *window) Close() {
	w.cross.free()
	w.past.free()
}

func (w *window) Next(ctx context.Context, past int, tokens []int) ([]float32, error) {
	heads, count := w.rules.Heads, len(tokens)
	if past == 0 {
		w.past.free()
		for range w.cross.values {
			add(&w.past, []float32{0}, 1, heads, 0, whisperfile.HeadWidth)
		}
	}
	var inputs, outputs tensors
	defer inputs.free()
	defer outputs.free()
	ids := make([]int64, count)
	for i, token := range tokens {
		ids[i] = int64(token)
	}
	add(&inputs, ids, 1, count)
	add(&inputs, countFrom(past, count), count)
	add(&inputs, countFrom(count-1, 1), 1)
	for _, bias := range w.audio.biases {
		rows := make([]float32, 0, len(bias)*count)
		for head := range slices.Chunk(bias, w.audio.length) {
			for range count {
				rows = append(rows, head...)
			}
		}
		add(&inputs, rows, 1, heads, count, w.audio.length)
	}
	add(&outputs, w.logits, 1, 1, len(w.logits))
	for _, made := range []tensors{w.past, inputs, outputs} {
		if made.err != nil {
			return nil, made.err
		}
	}
	results := append(slices.Clone(outputs.values), make([]ort.Value, len(w.past.values))...)
	err := w.decoder.RunInto(ctx, slices.Concat(inputs.values, w.cross.values, w.past.values), results)
	onnx.Free(w.past.values...)
	w.past.values = results[1:]
	return w.logits, err
}
