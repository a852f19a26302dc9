package whisperfile

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/onnxproto"
)

// The graphs' inputs and outputs. Unlike the published exports, both take any length.
const (
	// Mel is [1, bins, frames], and Positions counts from 0 to frames/2 for the
	// encoder and gives each token's place for the decoder.
	Mel       = "mel"
	Positions = "positions"
	// Tokens is [1, n], and Scored lists those of the n that get a row of Logits.
	Tokens = "tokens"
	Scored = "scored"
	Logits = "logits"
)

// CacheNames lists one of the caches "cross", "past" and "present": each decoder
// layer's keys and then its values, all [1, heads, positions, HeadWidth].
func CacheNames(cache string, layers int) []string { return numbered(cache, 2*layers) }

// SilentWidth is a head's width with room for one more number, rounded up for the vector unit.
const SilentWidth = HeadWidth + 8

// SilentNames lists the encoder's inputs that stand in for the audio after Mel:
// each layer's keys and then its values, all [1, rows, heads, SilentWidth]. What
// a key holds past HeadWidth is added to its scores, before they are scaled.
func SilentNames(layers int) []string { return numbered("silent", 2*layers) }

// OwnNames lists the encoder's outputs from which those can be made: each layer's
// keys and then its values, all [1, positions, heads, HeadWidth].
func OwnNames(layers int) []string { return numbered("own", 2*layers) }

// BiasNames lists the decoder's inputs that are added to each layer's
// cross-attention scores, all [1, heads, n, audio positions].
func BiasNames(layers int) []string { return numbered("cross_bias", layers) }

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

// weightExtent bounds int8 weights: at ±127 the AVX2 kernel saturates.
const weightExtent = 63

// network builds Whisper's layers from a checkpoint.
type network struct {
	*graph
	model *checkpoint
}

// writeEncoder writes the graph from mel frames to the decoder's cross cache.
func writeEncoder(w *bufio.Writer, model *checkpoint) error {
	n := network{newGraph(w), model}
	x := n.convolve(n.input(Mel, onnxproto.Float32), "encoder.conv1", 1)
	x = n.op("Transpose", of(n.convolve(x, "encoder.conv2", 2)), onnxproto.List("perm", 0, 2, 1))
	x = n.op("Add", of(x, n.lookUp("encoder.embed_positions", n.input(Positions, onnxproto.Int64))))
	silent, own := SilentNames(model.EncoderLayers), OwnNames(model.EncoderLayers)
	for i := range model.EncoderLayers {
		layer := fmt.Sprintf("encoder.layers.%d.", i)
		attended := n.attendWithSilence(n.queryKeyValue(x, layer), silent[2*i:], own[2*i:])
		x = n.op("Add", of(x, n.linear(attended, layer+"self_attn.out_proj")))
		// Quantising this one product costs over a point of word errors.
		x = n.op("Add", of(x, n.floatLinear(n.expand(x, layer), layer+"fc2")))
	}
	x = n.norm(x, "encoder.layer_norm")
	byHead := n.integers(1, -1, int64(model.Heads), HeadWidth)
	for i, name := range CacheNames("cross", model.DecoderLayers) {
		projected := n.linear(x, fmt.Sprintf("decoder.layers.%d.encoder_attn.%c_proj", i/2, "kv"[i%2]))
		n.node("Transpose", of(n.op("Reshape", of(projected, byHead))), of(n.output(name)), onnxproto.List("perm", 0, 2, 1, 3))
	}
	return model.err
}

// attendWithSilence is the encoder's attention, over its own positions and the
// silent ones. Queries are widened with ones, so that a key can carry its own bias:
// the operator's bias input would take a matrix for each head, and a slower kernel.
func (n network) attendWithSilence(queryKeyValue, silent, own []string) string {
	heads := int64(n.model.Heads)
	byHead, joined, margin := n.integers(1, -1, heads, HeadWidth), n.integers(0, 0, -1), n.integers(0, 0, 0, 0, 0, 0, 0, SilentWidth-HeadWidth)
	one := n.floats(tensor{nil, []float32{1}})
	wide := of(n.op("Reshape", of(n.op("Pad", of(n.op("Reshape", of(queryKeyValue[0], byHead)), margin, one)), joined)))
	for i, part := range queryKeyValue[1:] {
		n.node("Reshape", of(part, byHead), of(n.output(own[i])))
		all := n.op("Concat", of(n.op("Pad", of(own[i], margin)), n.input(silent[i], onnxproto.Float32)), onnxproto.Int("axis", 1))
		wide = append(wide, n.op("Reshape", of(all, joined)))
	}
	attended := n.op("MultiHeadAttention", wide, onnxproto.Int("num_heads", n.model.Heads), onnxproto.Float("scale", ScoreScale))
	attended = n.op("Reshape", of(attended, n.integers(1, -1, heads, SilentWidth)))
	return n.op("Reshape", of(n.op("Slice", of(attended, n.integers(0), n.integers(HeadWidth), n.integers(3))), joined))
}

// writeDecoder writes the graph from tokens and both caches to logits and the grown cache.
func writeDecoder(w *bufio.Writer, model *checkpoint) error {
	n, layers, heads := network{newGraph(w), model}, model.DecoderLayers, onnxproto.Int("num_heads", model.Heads)
	past, present, cross := CacheNames("past", layers), CacheNames("present", layers), CacheNames("cross", layers)
	for i := range past {
		n.input(past[i], onnxproto.Float32)
		n.input(cross[i], onnxproto.Float32)
		n.output(present[i])
	}
	x := n.op("Add", of(
		n.lookUp("decoder.embed_tokens", n.input(Tokens, onnxproto.Int64)),
		n.lookUp("decoder.embed_positions", n.input(Positions, onnxproto.Int64))))
	for i := range layers {
		layer, k, v := fmt.Sprintf("decoder.layers.%d.", i), 2*i, 2*i+1
		attended := n.newName()
		n.node("MultiHeadAttention", append(n.queryKeyValue(x, layer), "", "", "", past[k], past[v]),
			of(attended, present[k], present[v]), heads, onnxproto.Int("unidirectional", 1))
		x = n.op("Add", of(x, n.linear(attended, layer+"self_attn.out_proj")))

		query := n.linear(n.norm(x, layer+"encoder_attn_layer_norm"), layer+"encoder_attn.q_proj")
		attended = n.op("MultiHeadAttention", of(query, cross[k], cross[v], "", "", n.input(BiasNames(layers)[i], onnxproto.Float32)), heads)
		x = n.op("Add", of(x, n.linear(attended, layer+"encoder_attn.out_proj")))
		x = n.op("Add", of(x, n.linear(n.expand(x, layer), layer+"fc2")))
	}
	x = n.op("Gather", of(x, n.input(Scored, onnxproto.Int64)), onnxproto.Int("axis", 1))
	n.node("Identity", of(n.linear(n.norm(x, "decoder.layer_norm"), "decoder.embed_tokens")), of(n.output(Logits)))
	return model.err
}

func (n network) weightAndBias(name string) []string {
	return of(n.floats(n.model.read(name+".weight")), n.floats(n.model.read(name+".bias")))
}

func (n network) convolve(x, name string, stride int) string {
	return n.op("Gelu", of(n.op("Conv", append(of(x), n.weightAndBias(name)...), onnxproto.List("pads", 1, 1), onnxproto.List("strides", stride))))
}

func (n network) norm(x, name string) string {
	return n.op("LayerNormalization", append(of(x), n.weightAndBias(name)...))
}

// lookUp reads rows of a table, which is stored in the float16 that it was trained in.
func (n network) lookUp(name, rows string) string {
	table := n.model.read(name + ".weight")
	found := n.op("Gather", of(n.constant(onnxproto.Float16, table.dims, float16Bytes(table.values...)), rows))
	return n.op("Cast", of(found), onnxproto.Int("to", onnxproto.Float32))
}

// queryKeyValue makes all three in one product, so that x is quantised once.
func (n network) queryKeyValue(x, layer string) []string {
	attention, parts := layer+"self_attn.", of(n.newName(), n.newName(), n.newName())
	joined := n.linear(n.norm(x, layer+"self_attn_layer_norm"), attention+"q_proj", attention+"k_proj", attention+"v_proj")
	n.node("Split", of(joined), parts, onnxproto.Int("axis", 2))
	return parts
}

// expand is the first half of a layer's feed-forward block.
func (n network) expand(x, layer string) string {
	return n.op("Gelu", of(n.linear(n.norm(x, layer+"final_layer_norm"), layer+"fc1")))
}

// linear applies the named layers side by side, in int8 with a scale for each output.
func (n network) linear(x string, names ...string) string {
	var weights, bias []float32
	var inputs int
	for _, name := range names {
		weight := n.model.read(name + ".weight")
		weights, inputs = append(weights, weight.values...), weight.dims[1]
		if n.model.has(name + ".bias") {
			bias = append(bias, n.model.read(name+".bias").values...)
		} else {
			bias = append(bias, make([]float32, weight.dims[0])...)
		}
	}
	outputs := len(bias)
	transposed, scales := make([]byte, len(weights)), make([]float32, outputs)
	for row := range scales {
		scales[row] = quantise(weights[row*inputs:(row+1)*inputs], weightExtent, func(i int, value byte) { transposed[i*outputs+row] = value })
	}
	operands := of(x, n.constant(onnxproto.Int8, []int{inputs, outputs}, transposed), n.floats(tensor{[]int{outputs}, scales}))
	if slices.ContainsFunc(bias, func(b float32) bool { return b != 0 }) {
		operands = append(operands, "", n.floats(tensor{[]int{outputs}, bias}))
	}
	return n.op("DynamicQuantizeMatMul", operands)
}

func (n network) floatLinear(x, name string) string {
	parts := n.weightAndBias(name)
	// ONNX Runtime folds the transposition when it loads the graph.
	return n.op("Add", of(n.op("MatMul", of(x, n.op("Transpose", of(parts[0])))), parts[1]))
}
