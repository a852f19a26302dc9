// Package piper runs the voices of rhasspy/piper-voices.
package piper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	ort "github.com/yalue/onnxruntime_go"
	"golang.org/x/text/unicode/norm"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
)

// Config is the JSON file that comes with a voice.
type Config struct {
	Audio struct {
		Rate int `json:"sample_rate"`
	} `json:"audio"`
	Espeak struct {
		Voice string `json:"voice"`
	} `json:"espeak"`
	Inference struct {
		Noise      float32 `json:"noise_scale"`
		Length     float32 `json:"length_scale"`
		NoiseWidth float32 `json:"noise_w"`
	} `json:"inference"`
	// PhonemeType is "text" for the voices that read letters.
	PhonemeType string              `json:"phoneme_type"`
	Substitutes map[string][]string `json:"phoneme_map"`
	IDs         map[string][]int64  `json:"phoneme_id_map"`
	Speakers    int                 `json:"num_speakers"`
}

// ReadConfig reads a voice's JSON file.
func ReadConfig(path string) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the Piper voice's settings: %w", err)
	}
	var config Config
	err = json.Unmarshal(data, &config)
	if err == nil && (config.Audio.Rate <= 0 || config.Inference.Length <= 0 || len(config.IDs) == 0) {
		err = errors.New("no sample rate, length scale or phonemes")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); run `voice-mcp setup-models` to replace it", path, err)
	}
	return &config, nil
}

// Respell rewrites IPA as Piper was trained on it, with no ties or ligatures.
func Respell(ipa string) string {
	return norm.NFD.String(strings.NewReplacer("^", "", "ʣ", "dz", "ʥ", "dʑ", "ʦ", "ts", "ʨ", "tɕ", "ꭧ", "ʈʂ").Replace(ipa))
}

// ids puts a pad after each known symbol, and the whole between a start and an end.
func (c *Config) ids(phonemes string) []int64 {
	pad := c.IDs["_"]
	ids := slices.Concat(c.IDs["^"], pad)
	for _, r := range phonemes {
		symbols, substituted := c.Substitutes[string(r)]
		if !substituted {
			symbols = []string{string(r)}
		}
		for _, symbol := range symbols {
			if known := c.IDs[symbol]; known != nil && !strings.Contains("^$_", symbol) {
				ids = append(append(ids, known...), pad...)
			}
		}
	}
	return append(ids, c.IDs["$"]...)
}

// Model is one loaded voice.
type Model struct {
	config  *Config
	session *onnx.Session
}

// Open loads a voice's model file.
func Open(path string, config *Config) (*Model, error) {
	inputs := []string{"input", "input_lengths", "scales"}
	if config.Speakers > 1 {
		inputs = append(inputs, "sid")
	}
	session, err := onnx.Open(onnx.Spec{Path: path, Inputs: inputs, Outputs: []string{"output"}, Threads: onnx.Threads()})
	if err != nil {
		return nil, err
	}
	return &Model{config, session}, nil
}

// Close frees the model. No Synthesize may be under way.
func (m *Model) Close() { m.session.Close() }

// Synthesize says the phonemes, as the first speaker where a voice has several.
func (m *Model) Synthesize(ctx context.Context, phonemes string, speed float64) ([]float32, error) {
	ids, scale := m.config.ids(phonemes), m.config.Inference
	input, inputErr := ort.NewTensor(ort.NewShape(1, int64(len(ids))), ids)
	length, lengthErr := ort.NewTensor(ort.NewShape(1), []int64{int64(len(ids))})
	scales, scalesErr := ort.NewTensor(ort.NewShape(3), []float32{scale.Noise, scale.Length / float32(speed), scale.NoiseWidth})
	speaker, speakerErr := ort.NewTensor(ort.NewShape(1), []int64{0})
	if err := errors.Join(inputErr, lengthErr, scalesErr, speakerErr); err != nil {
		return nil, fmt.Errorf("make Piper's inputs: %w", err)
	}
	inputs := []ort.Value{input, length, scales, speaker}
	defer onnx.Free(inputs...)
	if m.config.Speakers <= 1 {
		inputs = inputs[:3]
	}
	outputs, err := m.session.Run(ctx, inputs...)
	defer onnx.Free(outputs...)
	if err != nil {
		return nil, fmt.Errorf("run Piper: %w", err)
	}
	waveform, ok := outputs[0].(*ort.Tensor[float32])
	if !ok {
		return nil, errors.New("the Piper voice gives no float32 waveform; run `voice-mcp setup-models` to replace it")
	}
	return slices.Clone(waveform.GetData()), nil
}
