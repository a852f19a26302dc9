// Package whisperonnx runs Whisper on ONNX Runtime, and encodes only as much
// audio as was said.
package whisperonnx

import (
	"context"
	"errors"
	"fmt"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
	"github.com/voice-mcp/voice-mcp/internal/whisperfile"
	"github.com/voice-mcp/voice-mcp/listen/internal/whisper"
)

// The encoder sees the speech and margin more, and at least leastPositions.
// Below these, errors grow; above, only the time does.
const margin, leastPositions = 25, 128

type network struct {
	rules            whisperfile.Rules
	vocabulary       *whisper.Vocabulary
	spectrogram      *spectrogram
	encoder, decoder *onnx.Session
	silence          silence
}

// Open loads the files that whisperfile wrote.
func Open(encoderPath, decoderPath, rulesPath string) (whisper.Network, error) {
	rules, err := whisperfile.ReadRules(rulesPath)
	if err != nil {
		return nil, fmt.Errorf("%w; run `voice-mcp setup-models` to replace it", err)
	}
	n := &network{rules: rules, vocabulary: whisper.NewVocabulary(rules.Size, rules.Tokens, rules.Languages), spectrogram: newSpectrogram(rules.MelBins)}
	layers := rules.DecoderLayers
	cross := whisperfile.CacheNames("cross", layers)
	n.encoder, err = onnx.Open(onnx.Spec{
		Path:    encoderPath,
		Inputs:  append([]string{whisperfile.Mel, whisperfile.Positions}, whisperfile.SilentNames(rules.EncoderLayers)...),
		Outputs: slices.Concat(cross, whisperfile.OwnNames(rules.EncoderLayers)),
		Threads: onnx.Threads(),
	})
	if err != nil {
		return nil, err
	}
	n.decoder, err = onnx.Open(onnx.Spec{
		Path: decoderPath,
		Inputs: slices.Concat([]string{whisperfile.Tokens, whisperfile.Positions, whisperfile.Scored},
			whisperfile.BiasNames(layers), cross, whisperfile.CacheNames("past", layers)),
		Outputs: append([]string{whisperfile.Logits}, whisperfile.CacheNames("present", layers)...),
		Threads: onnx.Threads(),
	})
	if err != nil {
		n.encoder.Close()
		return nil, err
	}
	if n.silence, err = n.learnSilence(); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

func (n *network) Vocabulary() *whisper.Vocabulary { return n.vocabulary }

func (n *network) Close() {
	n.encoder.Close()
	n.decoder.Close()
}

func (n *network) Encode(ctx context.Context, samples []float32, full bool) (whisper.Window, error) {
	positions := min(whisperfile.AudioPositions, max(leastPositions, len(samples)/whisper.PositionSamples+margin))
	if full {
		positions = whisperfile.AudioPositions
	}
	outputs := tensors{values: make([]ort.Value, 2*(n.rules.DecoderLayers+n.rules.EncoderLayers))}
	defer outputs.free()
	if err := n.encode(ctx, samples, positions, outputs); err != nil {
		return nil, err
	}
	return n.newWindow(n.silence.crossCache(dataOf(outputs.values), positions))
}

// encode fills in the cross cache, followed by the encoder's own keys and values.
func (n *network) encode(ctx context.Context, samples []float32, positions int, outputs tensors) error {
	var inputs tensors
	defer inputs.free()
	add(&inputs, n.spectrogram.compute(samples, 2*positions), 1, n.rules.MelBins, 2*positions)
	add(&inputs, countFrom(0, positions), positions)
	for layer := range n.rules.EncoderLayers {
		keys, values, rows := []float32{0}, []float32{0}, 0
		if positions < whisperfile.AudioPositions {
			keys, values = n.silence.encoderInputs(layer, positions)
			rows = groups
		}
		add(&inputs, keys, 1, rows, n.rules.Heads, whisperfile.SilentWidth)
		add(&inputs, values, 1, rows, n.rules.Heads, whisperfile.SilentWidth)
	}
	if err := errors.Join(inputs.err, outputs.err); err != nil {
		return err
	}
	return n.encoder.RunInto(ctx, inputs.values, outputs.values)
}
