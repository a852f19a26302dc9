// Package vad tells speech from other sound: Silero scores each frame, and a
// gate joins that score with the frame's level.
package vad

import (
	"context"
	"errors"
	"fmt"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
)

const (
	// Rate is the sample rate of a frame.
	Rate = 16000
	// FrameSamples is the length of a frame: 32 ms.
	FrameSamples = 512
	// contextSamples of the frame before must lead each frame, or speech scores near zero.
	contextSamples = 64
	stateSize      = 128
)

// Model is Silero, loaded. Any number of Scorers may share it.
type Model struct{ session *onnx.Session }

// Open loads Silero from its ONNX file.
func Open(path string) (*Model, error) {
	session, err := onnx.Open(onnx.Spec{Path: path, Inputs: []string{"input", "state", "sr"}, Outputs: []string{"output", "stateN"}, Threads: 1})
	if err != nil {
		return nil, err
	}
	return &Model{session}, nil
}

// Close frees the model, after its Scorers.
func (m *Model) Close() { m.session.Close() }

// Scorer scores the frames of one stream, in order.
type Scorer struct {
	session                         *onnx.Session
	input, state, score, stateAfter []float32
	inputs, outputs                 []ort.Value
}

// NewScorer starts a stream.
func (m *Model) NewScorer() (*Scorer, error) {
	s := &Scorer{session: m.session}
	var failures error
	tensor := func(into *[]ort.Value, dims ...int64) []float32 {
		made, err := ort.NewEmptyTensor[float32](dims)
		if err != nil {
			failures = errors.Join(failures, err)
			return nil
		}
		*into = append(*into, made)
		return made.GetData()
	}
	s.input, s.state = tensor(&s.inputs, 1, contextSamples+FrameSamples), tensor(&s.inputs, 2, 1, stateSize)
	s.score, s.stateAfter = tensor(&s.outputs, 1, 1), tensor(&s.outputs, 2, 1, stateSize)
	rate, err := ort.NewScalar[int64](Rate)
	if err == nil {
		s.inputs = append(s.inputs, rate)
	}
	if err := errors.Join(failures, err); err != nil {
		s.Close()
		return nil, fmt.Errorf("prepare Silero: %w", err)
	}
	return s, nil
}

// Score returns the probability that a frame of FrameSamples is speech.
func (s *Scorer) Score(frame []float32) (float64, error) {
	copy(s.input, s.input[FrameSamples:])
	copy(s.input[contextSamples:], frame)
	if err := s.session.RunInto(context.Background(), s.inputs, s.outputs); err != nil {
		return 0, fmt.Errorf("run Silero: %w", err)
	}
	copy(s.state, s.stateAfter)
	return float64(s.score[0]), nil
}

// Reset forgets the frames so far, as is due between turns.
func (s *Scorer) Reset() { clear(s.state) }

// Close frees the Scorer.
func (s *Scorer) Close() {
	onnx.Free(s.inputs...)
	onnx.Free(s.outputs...)
}
