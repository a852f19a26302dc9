package whisperonnx

import (
	"context"
	"math/rand/v2"
	"runtime/debug"

	"github.com/voice-mcp/voice-mcp/internal/whisperfile"
	"github.com/voice-mcp/voice-mcp/listen/internal/whisper"
)

// crossCache is what the decoder attends to.
type crossCache struct {
	length        int
	keysAndValues [][]float32 // each [heads, length, width]
	biases        [][]float32 // for each layer, [heads, length]
}

// silence stands in for the part of the 30 s window that was not encoded.
//
// Whisper's heads rest their attention on the silence that follows the speech.
// Without it the decoder loops, and the encoder blurs sounds: "show me" can
// become "don't be". Both are by layer and head.
type silence struct{ encoder, decoder [][]silentHead }

func (n *network) learnSilence() (s silence, err error) {
	const positions = whisperfile.AudioPositions
	// Whisper's features are relative to the loudest moment, so the window needs one.
	hiss, random := make([]float32, whisper.Rate), rand.New(rand.NewPCG(0, 0))
	for i := range hiss {
		hiss[i] = float32(random.NormFloat64() * 0.05)
	}
	// These outputs are large, and ONNX Runtime would keep their memory for good.
	defer debug.FreeOSMemory()
	var outputs tensors
	defer outputs.free()
	heads := n.rules.Heads
	for range 2 * n.rules.DecoderLayers {
		add(&outputs, make([]float32, heads*positions*width), 1, heads, positions, width)
	}
	for range 2 * n.rules.EncoderLayers {
		add(&outputs, make([]float32, heads*positions*width), 1, positions, heads, width)
	}
	if err := n.encode(context.Background(), hiss, positions, outputs); err != nil {
		return s, err
	}
	data := dataOf(outputs.values)
	gatherLayers := func(data [][]float32, headStride, rowStride int) [][]silentHead {
		layers := make([][]silentHead, len(data)/2)
		for layer := range layers {
			for head := range heads {
				layers[layer] = append(layers[layer], gather(data[2*layer][head*headStride:], data[2*layer+1][head*headStride:], rowStride))
			}
		}
		return layers
	}
	s.decoder = gatherLayers(data[:2*n.rules.DecoderLayers], positions*width, width)
	s.encoder = gatherLayers(data[2*n.rules.DecoderLayers:], width, heads*width)
	return s, nil
}

// encoderInputs returns one layer's silence after the first positions, laid out as whisperfile.SilentNames says.
func (s silence) encoderInputs(layer, positions int) (keys, values []float32) {
	heads := s.encoder[layer]
	size := groups * len(heads) * whisperfile.SilentWidth
	keys, values = make([]float32, size), make([]float32, size)
	for h, head := range heads {
		for group, bias := range head.biases(positions) {
			at := (group*len(heads) + h) * whisperfile.SilentWidth
			copy(keys[at:], head.keys[group*width:][:width])
			copy(values[at:], head.values[group*width:][:width])
			keys[at+width] = bias / whisperfile.ScoreScale
		}
	}
	return keys, values
}

// crossCache returns a copy of the cache of the first positions, followed by the silence of the rest.
func (s silence) crossCache(heard [][]float32, positions int) crossCache {
	cache := crossCache{length: positions + groups}
	for layer, heads := range s.decoder {
		size := len(heads) * cache.length
		keys, values, bias := make([]float32, 0, size*width), make([]float32, 0, size*width), make([]float32, size)
		for h, head := range heads {
			from, to := h*positions*width, (h+1)*positions*width
			keys = append(append(keys, heard[2*layer][from:to]...), head.keys...)
			values = append(append(values, heard[2*layer+1][from:to]...), head.values...)
			copy(bias[h*cache.length+positions:], head.biases(positions))
		}
		cache.keysAndValues, cache.biases = append(cache.keysAndValues, keys, values), append(cache.biases, bias)
	}
	return cache
}
