package whisperfile

import (
	"bufio"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
)

const (
	ggmlMagic    = 0x67676d6c
	ggmlFileQ8   = 2007
	ggmlFloat32  = 0
	ggmlFloat16  = 1
	ggmlQ8       = 8
	ggmlQ8Block  = 32
	ggmlQ8Extent = 127
)

// writeGGML writes the format that whisper.cpp 1.8 loads, with q8_0 matrices:
// on a CPU without AVX they are four times as fast as float16.
func writeGGML(w *bufio.Writer, model *checkpoint, tokens [][]byte) error {
	integers := func(values ...int) {
		for _, value := range values {
			_, _ = w.Write(binary.LittleEndian.AppendUint32(nil, uint32(value)))
		}
	}
	integers(ggmlMagic, model.Vocabulary,
		AudioPositions, model.Width, model.Heads, model.EncoderLayers,
		TextPositions, model.Width, model.Heads, model.DecoderLayers,
		model.MelBins, ggmlFileQ8, model.MelBins, FrequencyBins)
	_, _ = w.Write(float32Bytes(slices.Concat(MelFilters(model.MelBins)...)))
	integers(len(tokens))
	for _, token := range tokens {
		integers(len(token))
		_, _ = w.Write(token)
	}
	// whisper.cpp knows the tensors by the names of OpenAI's own checkpoints.
	rename := strings.NewReplacer(
		"encoder.layer_norm", "encoder.ln_post", "decoder.layer_norm", "decoder.ln", "layers", "blocks",
		"self_attn_layer_norm", "attn_ln", "encoder_attn_layer_norm", "cross_attn_ln", "final_layer_norm", "mlp_ln",
		"self_attn", "attn", "encoder_attn", "cross_attn", "fc1", "mlp.0", "fc2", "mlp.2",
		"q_proj", "query", "k_proj", "key", "v_proj", "value", "out_proj", "out",
		"embed_positions.weight", "positional_embedding", "embed_tokens", "token_embedding")
	for _, entry := range slices.Sorted(maps.Keys(model.entries)) {
		source, isWeight := strings.CutPrefix(entry, "model.")
		if !isWeight {
			continue
		}
		name := rename.Replace(source)
		kind, dims, data := encodeGGML(name, model.read(source))
		integers(len(dims), len(name), kind)
		for _, size := range slices.Backward(dims) {
			integers(size)
		}
		_, _ = w.WriteString(name)
		_, _ = w.Write(data)
	}
	return model.err
}

func encodeGGML(name string, t tensor) (kind int, dims []int, data []byte) {
	convolution := strings.Contains(name, ".conv")
	switch {
	case convolution && len(t.dims) == 1:
		return ggmlFloat32, []int{t.dims[0], 1}, float32Bytes(t.values)
	case convolution:
		return ggmlFloat16, t.dims, float16Bytes(t.values...)
	case len(t.dims) == 1 || strings.HasSuffix(name, "positional_embedding"):
		return ggmlFloat32, t.dims, float32Bytes(t.values)
	}
	var quantised [ggmlQ8Block]byte
	for block := range slices.Chunk(t.values, ggmlQ8Block) {
		scale := quantise(block, ggmlQ8Extent, func(i int, value byte) { quantised[i] = value })
		data = append(append(data, float16Bytes(scale)...), quantised[:]...)
	}
	return ggmlQ8, t.dims, data
}
