package speak

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/speak/internal/clip"
	"github.com/voice-mcp/voice-mcp/speak/internal/eartext"
	"github.com/voice-mcp/voice-mcp/speak/internal/pace"
	"github.com/voice-mcp/voice-mcp/speak/internal/phrase"
)

const (
	// lookAhead is how many phonemes of a long sentence are planned at a time.
	lookAhead = 2 * pace.MaxPhonemes
	// longestRun splits a phrase that has no break in it, such as a long number,
	// well within Kokoro's limit of 510.
	longestRun = 300
)

// localVoice is a voice of Kokoro or Piper, set up for one language.
type localVoice struct {
	// id names the model and the voice in the cache.
	id       string
	language lang.Tag
	options  Options
	rate     int
	network  *network
	cache    *clip.Cache
	// spell turns words into the model's symbols, and synthesize those into sound.
	spell      func(ctx context.Context, words string) (string, error)
	synthesize func(ctx context.Context, m model, phonemes string) ([]float32, error)
}

func (v *localVoice) expand(text string) string {
	return eartext.Expand(text, v.language.String(), v.options.Pronunciations)
}

func (v *localVoice) phonemes(ctx context.Context, text string) (string, error) {
	phonemes, err := v.spell(ctx, v.expand(text))
	return strings.Join(strings.Fields(phonemes), " "), err
}

func (v *localVoice) read(ctx context.Context, text string, out *stream) error {
	sentences := eartext.Sentences(text)
	for i, sentence := range sentences {
		if err := v.readSentence(ctx, sentence, out, out.lastPart && i == len(sentences)-1); err != nil {
			return err
		}
	}
	return nil
}

func (v *localVoice) readSentence(ctx context.Context, sentence string, out *stream, final bool) error {
	phrases := phrase.Split(sentence, v.language.Base, v.expand)
	var steps []pace.Step
	for opening := true; len(phrases) > 0; opening = false {
		var err error
		if steps, err = v.measure(ctx, phrases, steps); err != nil {
			return err
		}
		count := pace.Longest(steps)
		if out.live {
			count = v.network.measured().Next(steps, pace.Moment{Ahead: out.ahead().Seconds(), Opening: opening, Speed: v.options.Speed})
		}
		chunk := phrase.Join(phrases[:count])
		phrases, steps = phrases[count:], steps[count:]
		pause := pauseAfter(chunk.End, v.options.Speed)
		if final && len(phrases) == 0 {
			pause = 0
		}
		if err := v.say(ctx, chunk, pause, out); err != nil {
			return err
		}
	}
	return nil
}

// measure extends steps, the sizes of the first phrases, as far as the plan looks.
func (v *localVoice) measure(ctx context.Context, phrases []phrase.Phrase, steps []pace.Step) ([]pace.Step, error) {
	for i, total := 0, 0; i < len(phrases) && total < lookAhead; i++ {
		if i == len(steps) {
			phonemes, err := v.phonemes(ctx, phrases[i].Text)
			if err != nil {
				return nil, err
			}
			steps = append(steps, pace.Step{Phonemes: utf8.RuneCountInString(phonemes) + 1, End: phrases[i].End})
		}
		total += steps[i].Phonemes
	}
	return steps, nil
}

// say sends one chunk. Its phonemes are worked out afresh, since words change their neighbours.
func (v *localVoice) say(ctx context.Context, chunk phrase.Phrase, pause time.Duration, out *stream) error {
	phonemes, err := v.phonemes(ctx, chunk.Text)
	if err != nil {
		return err
	}
	if !phrase.HasWords(phonemes) {
		return nil
	}
	runs := splitRuns(punctuate(phonemes, chunk.End))
	for i, run := range runs {
		samples, err := v.sound(ctx, run)
		if err != nil {
			return err
		}
		if i < len(runs)-1 {
			err = out.send(Chunk{Samples: samples, Rate: v.rate}, 0)
		} else {
			err = out.send(Chunk{Samples: samples, Rate: v.rate, Text: chunk.Text}, pause)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sound returns the trimmed speech of one run, which the caller must not change.
func (v *localVoice) sound(ctx context.Context, phonemes string) ([]float32, error) {
	key := fmt.Sprint(v.id, "\n", v.options.Speed, "\n", phonemes)
	samples := v.cache.Get(key)
	if samples != nil {
		return samples, ctx.Err()
	}
	err := v.network.use(ctx, func(m model) error {
		began := time.Now()
		made, err := v.synthesize(ctx, m, phonemes)
		if err != nil {
			return err
		}
		took := time.Since(began)
		if err := clip.Check(made); err != nil {
			return err
		}
		if samples = clip.Trim(made, v.rate, longestPause(v.options.Speed)); len(samples) == 0 {
			return errSilent
		}
		v.network.observe(pace.Run{
			Phonemes: utf8.RuneCountInString(phonemes), Speed: v.options.Speed,
			Took: took.Seconds(), Made: clip.Duration(made, v.rate).Seconds(), Speech: clip.Duration(samples, v.rate).Seconds(),
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	v.cache.Put(key, samples)
	return samples, nil
}

var errSilent = errors.New("the model made no sound; run `voice-mcp setup-models` to check its files")

// warm loads everything that the voice needs, and measures the model once.
func (v *localVoice) warm(ctx context.Context) error {
	phonemes, err := v.phonemes(ctx, "One, 2 and 3.")
	if err != nil || v.network.measured().Cost > 0 {
		return err
	}
	// A model's first run is slow, and says nothing of the later ones.
	err = v.network.use(ctx, func(m model) error {
		_, err := v.synthesize(ctx, m, phonemes)
		return err
	})
	if err == nil {
		_, err = v.sound(ctx, phonemes)
	}
	return err
}

// punctuate ends a chunk with a mark, without which the models clip its last word.
func punctuate(phonemes string, end phrase.Break) string {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(phonemes, `"”) `))
	switch {
	case strings.ContainsRune(";:,.!?—…", last):
		return strings.TrimRight(phonemes, `"”) `) // a quote after the mark can come out as a noise
	case end == phrase.Sentence:
		return phonemes + "."
	}
	return phonemes + ","
}

// splitRuns cuts phonemes into even runs of at most longestRun, between words where there are any.
func splitRuns(phonemes string) []string {
	var runs []string
	rest := []rune(phonemes)
	for len(rest) > longestRun {
		even := len(rest) / (len(rest)/longestRun + 1)
		end := even
		for end > 0 && rest[end] != ' ' {
			end--
		}
		if end == 0 {
			end = even
		}
		runs, rest = append(runs, strings.TrimSpace(string(rest[:end]))), rest[end:]
	}
	return slices.DeleteFunc(append(runs, strings.TrimSpace(string(rest))), func(run string) bool { return !phrase.HasWords(run) })
}

// pauseAfter is the silence to put back after a trimmed chunk.
func pauseAfter(end phrase.Break, speed float64) time.Duration {
	pauses := [...]time.Duration{phrase.Weak: 0, phrase.Conjunction: 40 * time.Millisecond, phrase.Clause: 140 * time.Millisecond, phrase.Sentence: 320 * time.Millisecond}
	return time.Duration(float64(pauses[end]) / speed)
}

// longestPause is the most silence that is kept inside a chunk.
func longestPause(speed float64) time.Duration {
	return time.Duration(float64(340*time.Millisecond) / speed)
}
