package speak

import (
	"context"
	"errors"
	"fmt"

	"github.com/voice-mcp/voice-mcp/speak/internal/clip"
	"github.com/voice-mcp/voice-mcp/speak/internal/eartext"
	"github.com/voice-mcp/voice-mcp/speak/internal/phrase"
	"github.com/voice-mcp/voice-mcp/speak/internal/system"
)

// reader is a voice of any engine, set up for one language.
type reader interface {
	read(ctx context.Context, text string, out *stream) error
}

// externalVoice sends the whole text to an Engine, which streams as it sees fit.
type externalVoice struct {
	engine         Engine
	request        Request
	pronunciations map[string]string
}

func (v externalVoice) read(ctx context.Context, text string, out *stream) error {
	request, sounded := v.request, false
	request.Text = eartext.Pronounce(text, v.pronunciations)
	err := v.engine.Speak(ctx, request, func(chunk Chunk) error {
		sounded = sounded || len(chunk.Samples) > 0
		return out.send(chunk, 0)
	})
	if err == nil && !sounded {
		return errors.New("it gave no audio")
	}
	return err
}

// systemVoice streams by sentence, since its programs answer only when they have finished.
type systemVoice struct {
	request        Request
	language       string // its name
	pronunciations map[string]string
}

func (v systemVoice) read(ctx context.Context, text string, out *stream) error {
	sentences := eartext.Sentences(text)
	for i, sentence := range sentences {
		r := v.request
		samples, rate, err := system.Speak(ctx, eartext.Expand(sentence, r.Language, v.pronunciations), r.Voice, r.Language, r.Gender, r.Speed)
		if errors.Is(err, system.ErrNoVoice) {
			return fmt.Errorf("%w speaks %s (%w)", ErrNoVoice, v.language, err)
		}
		if err != nil {
			return err
		}
		pause := pauseAfter(phrase.Sentence, r.Speed)
		if out.lastPart && i == len(sentences)-1 {
			pause = 0
		}
		if err := out.send(Chunk{Samples: clip.Trim(samples, rate, longestPause(r.Speed)), Rate: rate, Text: sentence}, pause); err != nil {
			return err
		}
	}
	return nil
}
