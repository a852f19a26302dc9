// Package listen turns audio into what the user said. It decides, in one place,
// what counts as a turn and what is only noise; a Transcriber only writes down
// what it hears.
package listen

import (
	"context"
	"time"

	"github.com/voice-mcp/voice-mcp/vad"
)

// Rate is the sample rate of all audio here, which is mono and within ±1.
const Rate = vad.Rate

// Options say how to listen.
type Options struct {
	ModelsDir string
	// Engine is "auto", "onnx" or "whisper.cpp". Model is "auto", a size of Whisper, or a ggml file.
	Engine, Model string
	// Transcriber, if set, takes the place of both.
	Transcriber Transcriber
	// Languages are those that the user may speak, such as "en" or "zh-TW"; none means any.
	Languages []string
	// Vocabulary lists terms to spell as given wherever they are said.
	Vocabulary []string
	// VADThreshold and RMSThreshold set the gate; a nil RMSThreshold follows the room.
	VADThreshold float64
	RMSThreshold *float64
	// Silence ends a turn. When zero, it depends on whether the words sound complete.
	Silence time.Duration
	// MaxTurn ends a turn that goes on and on; zero is no limit.
	MaxTurn time.Duration
	// Filter, if set, removes from a transcript what the user did not say.
	Filter func(text string) string
}

// Source is a stream of audio.
type Source interface {
	// Read waits for samples, which then belong to the caller. Any error ends the stream.
	Read(ctx context.Context) ([]float32, error)
}

// Transcriber writes down up to 30 s of audio. Cancelling ctx abandons the work.
type Transcriber interface {
	Transcribe(ctx context.Context, samples []float32, hints Hints) (Transcript, error)
}

// Hints help a Transcriber.
type Hints struct {
	// Languages are the codes to choose from, with no region; none means any.
	Languages []string
	// Prompt is text that the speech follows on from.
	Prompt string
	// Terms are to be favoured. Prompt lists them too.
	Terms []string
}

// Transcript is what a Transcriber heard.
type Transcript struct {
	// Language is a code, or empty if it is not known.
	Language string
	Segments []Segment
}

// Segment is a stretch of a Transcript.
type Segment struct {
	Text string
	// Confidence is the geometric mean of its tokens' probabilities, or 1 if that is not known.
	Confidence float64
	// NoSpeech is the probability that nobody spoke.
	NoSpeech float64
	// Doubt is the probability that a sentence does not end where it is written to, or 0 if that is not known.
	Doubt float64
	// Rivals are words that the last one may have been, if any are known.
	Rivals []string
}

// EventKind says how a turn is going.
type EventKind int

// Each Began is followed by one Turn or Dismissed, unless Hear returns first.
const (
	// Began: something that sounds like speech has begun.
	Began EventKind = iota
	// Words: Text is the turn so far.
	Words
	// Paused and Resumed: the speaker has stopped for a moment, or has gone on.
	Paused
	Resumed
	// Dismissed: it was only noise.
	Dismissed
	// Turn: Text is a whole turn.
	Turn
)

// Event is one step of a turn.
type Event struct {
	Kind EventKind
	Text string
	// Cut marks a Turn that MaxTurn ended.
	Cut bool
}
