package speak

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/speak/internal/clip"
)

// Render synthesises the script into sink, which should return at once: chunks
// are sized for playback that starts with the first of them. An engine that fails
// hands what it has not said to the next, and the notes, which come on top of
// Notes, report it. Words that may have sounded are never repeated. Cancelling
// ctx stops the inference.
func (s *Script) Render(ctx context.Context, sink func(Chunk) error) (notes []string, err error) {
	return s.render(ctx, &stream{sink: sink, live: true})
}

// Record is Render for a file: it makes whole sentences, which is less work, and
// joins them at the rate of the first.
func (s *Script) Record(ctx context.Context) (speech Chunk, notes []string, err error) {
	speech.Text = s.text
	var resampler *audio.Resampler
	var from int
	notes, err = s.render(ctx, &stream{sink: func(chunk Chunk) error {
		if speech.Rate == 0 {
			speech.Rate, from = chunk.Rate, chunk.Rate
		}
		if chunk.Rate != from && resampler != nil {
			speech.Samples, resampler = append(speech.Samples, resampler.Flush()...), nil
		}
		if from = chunk.Rate; from != speech.Rate {
			if resampler == nil {
				resampler = audio.NewResampler(from, speech.Rate)
			}
			chunk.Samples = resampler.Push(chunk.Samples)
		}
		speech.Samples = append(speech.Samples, chunk.Samples...)
		return nil
	}})
	if resampler != nil {
		speech.Samples = append(speech.Samples, resampler.Flush()...)
	}
	return speech, notes, err
}

func (s *Script) render(ctx context.Context, out *stream) ([]string, error) {
	out.volume = s.options.Volume
	var notes []string
	var voiceless error
	for i, part := range s.parts {
		out.rest, out.lastPart = part.text, i == len(s.parts)-1
		more, err := part.render(ctx, out)
		notes = addNotes(notes, more...)
		if errors.Is(err, ErrNoVoice) {
			voiceless = err
			notes = addNotes(notes, fmt.Sprintf("The %s text was left out: %v.", part.language.Name(), err))
		} else if err != nil {
			return notes, err
		}
	}
	if voiceless != nil && out.playedUntil.IsZero() {
		return nil, voiceless
	}
	return notes, nil
}

// render tries the part's engines in order.
func (p part) render(ctx context.Context, out *stream) ([]string, error) {
	var faults []error
	var voiceless error
	var reasons []string
	for _, choice := range p.choices {
		before := len(out.rest)
		err := choice.err
		if err == nil {
			err = choice.reader.read(ctx, out.rest, out)
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case out.err != nil:
			return nil, out.err
		case err == nil && len(reasons) == 0:
			out.adrift = false
			return nil, nil
		case err == nil:
			out.adrift = false
			return append([]string{fmt.Sprintf("Spoken by %s, since %s.", choice.engine, strings.Join(reasons, "; and "))}, choice.notes...), nil
		case out.adrift:
			return nil, fmt.Errorf("%s broke off after it had begun, so the rest was not spoken: %w", choice.engine, err)
		case errors.Is(err, ErrNoVoice):
			voiceless = err
		default:
			faults = append(faults, fmt.Errorf("%s: %w", choice.engine, err))
		}
		failed := "failed"
		if len(out.rest) < before {
			failed = "failed part of the way through"
		}
		reasons = append(reasons, fmt.Sprintf("%s %s (%v)", choice.engine, failed, err))
	}
	if len(faults) == 0 {
		return nil, voiceless
	}
	return nil, errors.Join(faults...)
}

// stream carries chunks to the sink, and follows how far the speech has got.
type stream struct {
	sink   func(Chunk) error
	volume float64
	// live is set when someone is waiting to hear it.
	live bool

	// rest is the text of the current part that has not been said.
	rest     string
	lastPart bool
	// adrift is set when sound has gone out whose words are unknown.
	adrift bool
	// err is the sink's own failure, which no other engine would mend.
	err error
	// playedUntil is when the sink will run dry, and spokenUntil when the last word ends.
	playedUntil, spokenUntil time.Time
}

// send passes on a copy of the chunk, followed by a pause.
func (s *stream) send(chunk Chunk, pause time.Duration) error {
	if len(chunk.Samples) == 0 {
		return nil
	}
	if err := clip.Check(chunk.Samples); err != nil {
		return err
	}
	if chunk.Rate <= 0 {
		return fmt.Errorf("audio came at a rate of %d Hz", chunk.Rate)
	}
	if now := time.Now(); s.playedUntil.Before(now) {
		s.playedUntil = now
	}
	s.spokenUntil = s.playedUntil.Add(clip.Duration(chunk.Samples, chunk.Rate))
	s.playedUntil = s.spokenUntil.Add(pause)

	chunk.Text = strings.TrimSpace(chunk.Text)
	_, rest, found := strings.Cut(s.rest, chunk.Text)
	if s.adrift = !found || chunk.Text == ""; !s.adrift {
		s.rest = rest
	}
	chunk.Samples = append(clip.Scale(chunk.Samples, s.volume), make([]float32, clip.Samples(pause, chunk.Rate))...)
	s.err = s.sink(chunk)
	return s.err
}

// ahead is how much speech the sink has yet to play.
func (s *stream) ahead() time.Duration { return max(0, time.Until(s.spokenUntil)) }
