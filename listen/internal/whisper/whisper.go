// Package whisper decodes speech with Whisper, greedily. An engine only runs the
// network, so that every engine chooses its words by the same rules.
package whisper

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	// Rate is the sample rate that Whisper hears.
	Rate = 16000
	// PositionSamples is the audio that one encoder position, or one timestamp, covers.
	PositionSamples = 320
	// maxTokens bounds the prompt, and likewise the transcript: together they fit the decoder.
	maxTokens = 220
)

// Network is a loaded model. It runs one window at a time.
type Network interface {
	Vocabulary() *Vocabulary
	// Encode hears up to 30 s of audio, in a window cut to fit it or in the full one.
	Encode(ctx context.Context, samples []float32, full bool) (Window, error)
	Close()
}

// Window is encoded audio.
type Window interface {
	// Next feeds tokens after the first past tokens, which is either none or all
	// that were fed. It returns the next token's logits, which the caller may
	// change, and which last until the next call.
	Next(ctx context.Context, past int, tokens []int) ([]float32, error)
	// Bare reports that the window ends soon after the speech. The decoder then
	// starts again from the top unless timestamps tell it where it is.
	Bare() bool
	Close()
}

// Hints steer the decoder.
type Hints struct {
	// Languages are those to choose from; none means all.
	Languages []string
	// Prompt is text that the speech follows on from.
	Prompt string
	// Terms are favoured wherever they nearly fit.
	Terms []string
}

// Result is what Whisper heard.
type Result struct {
	Text, Language string
	// Confidence is the geometric mean of the probabilities of the text's tokens.
	Confidence float64
	// NoSpeech is Whisper's own probability that nobody spoke, judged without the prompt.
	NoSpeech float64
	// Closure is the probability of the last token, or of any end of a sentence in its place.
	Closure float64
	// Rivals are the likely first tokens of the last word.
	Rivals []string
	looped bool
	// unsure says that the full window may well hear it better.
	unsure bool
}

// Decoder is safe for concurrent use; calls take turns.
type Decoder struct {
	idle chan Network
}

// NewDecoder takes ownership of the network.
func NewDecoder(network Network) *Decoder {
	d := &Decoder{idle: make(chan Network, 1)}
	d.idle <- network
	return d
}

// Close waits for the call under way, and frees the network.
func (d *Decoder) Close() {
	(<-d.idle).Close()
	close(d.idle)
}

// Transcribe writes down up to 30 s of audio.
func (d *Decoder) Transcribe(ctx context.Context, samples []float32, hints Hints) (Result, error) {
	var network Network
	select {
	case network = <-d.idle:
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	if network == nil {
		return Result{}, errors.New("the Whisper model has been unloaded; try again")
	}
	defer func() { d.idle <- network }()

	for _, language := range hints.Languages {
		if !network.Vocabulary().Knows(language) {
			return Result{}, fmt.Errorf("this Whisper model does not know the language %q; choose another language, or auto", language)
		}
	}
	result, err := attempt(ctx, network, samples, false, hints)
	switch {
	case err != nil || result.NoSpeech >= 0.5:
		return result, err
	case result.looped:
		return attempt(ctx, network, samples, true, Hints{Languages: []string{result.Language}})
	case result.unsure:
		second, err := attempt(ctx, network, samples, true, hints)
		if err != nil || !second.looped && second.Confidence > result.Confidence {
			return second, err
		}
	}
	return result, nil
}

func attempt(ctx context.Context, network Network, samples []float32, full bool, hints Hints) (Result, error) {
	window, err := network.Encode(ctx, samples, full)
	if err != nil {
		return Result{}, err
	}
	defer window.Close()
	v := network.Vocabulary()
	logits, err := window.Next(ctx, 0, []int{v.start})
	if err != nil {
		return Result{}, err
	}
	noSpeech := math.Exp(float64(logits[v.noSpeech]) - logSumExp(logits))
	language := v.likeliest(logits, hints.Languages)

	s := search{Vocabulary: v, window: window, positions: len(samples) / PositionSamples}
	for _, term := range hints.Terms {
		s.terms = append(s.terms, v.encode(term))
	}
	if err := s.run(ctx, s.opening(language, hints.Prompt)); err != nil {
		return Result{}, err
	}
	result := s.result()
	result.Language, result.NoSpeech = language, noSpeech
	return result, nil
}

func (v *Vocabulary) likeliest(logits []float32, languages []string) string {
	if len(v.languages) == 0 {
		return "en"
	}
	if len(languages) == 0 {
		languages = v.languages
	}
	return slices.MaxFunc(languages, func(a, b string) int {
		return int(math.Copysign(1, float64(logits[v.languageToken(a)]-logits[v.languageToken(b)])))
	})
}

// logSumExp is the logarithm of the softmax's denominator.
func logSumExp(logits []float32) float64 {
	// Terms this far below the largest add less than 1% in all, and are nearly every term.
	const negligible = 16
	peak := logits[argMax(logits)]
	var sum float64
	for _, logit := range logits {
		if logit > peak-negligible {
			sum += math.Exp(float64(logit - peak))
		}
	}
	return float64(peak) + math.Log(sum)
}

func argMax(logits []float32) int {
	best, peak := 0, logits[0]
	for i, logit := range logits {
		if logit > peak {
			best, peak = i, logit
		}
	}
	return best
}
