// Package speak turns an agent's text into a stream of audio.
//
// Start with New. Speaker.Prepare cleans the text and chooses its voices, and
// Script.Render then hands the speech to a sink, a phrase at a time. The package
// touches no device.
package speak

import (
	"context"
	"errors"
	"sync"

	"github.com/voice-mcp/voice-mcp/speak/internal/clip"
	"github.com/voice-mcp/voice-mcp/speak/internal/eartext"
	"github.com/voice-mcp/voice-mcp/speak/internal/espeak"
)

// The engines that are built in.
const (
	engineKokoro = "kokoro"
	enginePiper  = "piper"
	engineSystem = "system"
)

// MaxTextBytes is the size of the longest text that Prepare takes.
const MaxTextBytes = eartext.MaxBytes

// ErrNoVoice is wrapped by the error for a text that no engine has a voice for.
// It is no fault: report it as "Not spoken".
var ErrNoVoice = errors.New("no voice")

// Options say how one text is spoken. Only ModelsDir is needed.
type Options struct {
	ModelsDir string
	// Engines are tried in order: "kokoro" (the default), "piper", "system" (or
	// "sapi5"), or a name in External.
	Engines  []string
	External map[string]Engine
	// Voice is a name, or a Kokoro blend such as "af_heart:2+af_bella:1". It
	// outranks Language and Gender.
	Voice string
	// Language is a language however it is written, or "auto" to detect it. Empty
	// means SystemLanguage if one of the Engines speaks that, and else English.
	Language, SystemLanguage string
	// Gender is "f", "m" or empty.
	Gender string
	// Speed, from 0.5 to 2, and Volume are factors. Zero means 1.
	Speed, Volume float64
	// Redact keeps secrets unsaid.
	Redact bool
	// MaxWords cuts a longer text at a sentence.
	MaxWords int
	// Pronunciations respell words.
	Pronunciations map[string]string
	// Speaker names whose last language "auto" keeps.
	Speaker string
}

// Chunk is a piece of speech, to be played straight after the one before.
type Chunk struct {
	// Samples are mono, within ±1, and the sink's to keep.
	Samples []float32
	// Rate may change from one chunk to the next.
	Rate int
	// Text is the part of Script.Text that has been said when this chunk ends,
	// since the last chunk that had any. It is empty where that is not known.
	Text string
}

// Engine is a source of speech outside this package.
type Engine interface {
	// Speak passes the audio to sink in order, and stops when sink fails or ctx ends.
	Speak(ctx context.Context, request Request, sink func(Chunk) error) error
}

// Request is what an Engine is asked to say. Text is cleaned and redacted, Voice
// is unchecked and may be empty, and Language is a tag such as "en-GB".
type Request struct {
	Text, Voice, Language, Gender string
	Speed                         float64
}

// Speaker holds the models, loaded at their first use, and a cache of short
// phrases. Its methods, and those of its scripts, are safe to call concurrently.
type Speaker struct {
	espeak espeak.Pool
	cache  clip.Cache

	mu       sync.Mutex
	networks map[string]*network // by the model's path
	// lastLanguage is by Options.Speaker.
	lastLanguage map[string]string
}

// New returns a Speaker that has loaded nothing yet.
func New() *Speaker {
	return &Speaker{networks: map[string]*network{}, lastLanguage: map[string]string{}}
}

// Warm loads the model that the options would use and measures its speed, so
// that the first speech starts promptly. It makes no request to an outside engine.
func (s *Speaker) Warm(ctx context.Context, o Options) error {
	cast, err := s.newCast(o)
	if err != nil {
		return err
	}
	choices, err := cast.choices(cast.language)
	if err != nil {
		return err
	}
	if local, ok := firstUsable(choices).reader.(*localVoice); ok {
		return local.warm(ctx)
	}
	return nil
}

// Close waits for any run under way, then frees the models and ends the helper
// processes. A later call loads them again.
func (s *Speaker) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, network := range s.networks {
		network.close()
	}
	s.espeak.Close()
}
