package listen

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/voice-mcp/voice-mcp/internal/lang"
)

// sureProbability is the score from which Silero is sure that a frame is speech.
const sureProbability = 0.85

// leastBelief is what Whisper's confidence in the words, times its probability
// that anyone spoke, must reach. Whisper writes words for any sound, and Silero
// scores a cough almost like a "no", so each makes up for the other's doubt.
func leastBelief(text string, sureFrames int) float64 {
	switch {
	case sureFrames < shortPhrase && strings.ContainsAny(text, " -"):
		return 0.2 // it turns one unclear sound into a stock phrase, such as "I don't know." or "Mm-hmm."
	case sureFrames >= clearWord:
		return 0.04
	case sureFrames >= oneWord:
		return 0.06
	}
	return 0.12
}

// Counts of sure frames: coughs reach 2, single words 5 to 18.
const oneWord, clearWord, shortPhrase, longSpeech = 5, 10, 20, 32

// maxContext bounds, in bytes, the earlier words that Whisper is reminded of.
const maxContext = 160

// clip is audio to recognise.
type clip struct {
	samples []float32
	// sureFrames counts the frames that Silero was sure of.
	sureFrames int
	// before is what was said just before, in the same turn.
	before string
}

// heard is the words of a clip. They are empty for noise.
type heard struct {
	text, language string
	belief, doubt  float64
	rivals         []string
}

// recogniser gets from a Transcriber the words that were said, and no others.
type recogniser struct {
	transcriber Transcriber
	// quick says that work is cheap, and can be abandoned.
	quick     bool
	languages []lang.Tag
	glossary  glossary
	filter    func(string) string
}

func (r *recogniser) warm(ctx context.Context) error {
	if local, isLocal := r.transcriber.(localWhisper); isLocal && ctx.Err() == nil {
		_, err := local.load()
		return err
	}
	return ctx.Err()
}

// recognise lets a prompt change how words are spelled, but never whether there
// are any: given noise, Whisper reads its prompt back with confidence.
func (r *recogniser) recognise(ctx context.Context, c clip) (heard, error) {
	c.samples = normalised(c.samples)
	var before string
	if c.sureFrames >= longSpeech {
		before = lastWords(c.before, maxContext)
	}
	h, err := r.transcribe(ctx, c, Hints{Prompt: before})
	if err == nil && before != "" && mostlyFrom(h.text, before) {
		before = ""
		h, err = r.transcribe(ctx, c, Hints{Prompt: before})
	}
	// A list of words makes Whisper worse at all the others, so it is given only where it may help.
	if terms := r.glossary.mayBeMisheardIn(h.text); err == nil && len(terms) > 0 {
		var biased heard
		biased, err = r.transcribe(ctx, c, Hints{Prompt: strings.TrimSpace(terms.prompt() + " " + before), Terms: terms})
		h.text = terms.respell(h.text, biased.text)
	}
	if r.filter != nil {
		h.text = r.filter(h.text)
	}
	return h, err
}

func (r *recogniser) transcribe(ctx context.Context, c clip, hints Hints) (heard, error) {
	for _, tag := range r.languages {
		hints.Languages = append(hints.Languages, tag.Base)
	}
	transcript, err := r.transcriber.Transcribe(ctx, c.samples, hints)
	if err != nil {
		return heard{}, err
	}
	h := heard{language: transcript.Language}
	if h.language == "" && len(hints.Languages) == 1 {
		h.language = hints.Languages[0]
	}
	for _, segment := range transcript.Segments {
		text, belief := withoutTags(segment.Text), segment.Confidence*(1-segment.NoSpeech)
		if text != "" && belief >= leastBelief(text, c.sureFrames) {
			h.text, h.belief, h.doubt, h.rivals = joinText(h.text, text), belief, segment.Doubt, segment.Rivals
		}
	}
	if h.language == "zh" {
		h.text, err = inScriptOf(r.languages, h.text)
	}
	return h, err
}

// normalised returns a copy that peaks near full scale, where Whisper hears best.
func normalised(samples []float32) []float32 {
	const peakWanted, mostGain = 0.9, 1000
	var peak float32 = peakWanted / mostGain
	for _, sample := range samples {
		peak = max(peak, sample, -sample)
	}
	scaled := make([]float32, len(samples))
	for i, sample := range samples {
		scaled[i] = sample * peakWanted / peak
	}
	return scaled
}

// lastWords returns at most size bytes from the end of text, from the start of a word where it has spaces.
func lastWords(text string, size int) string {
	if len(text) <= size {
		return text
	}
	text = text[len(text)-size:]
	if _, rest, found := strings.Cut(text, " "); found {
		return rest
	}
	return strings.TrimLeft(text, string(utf8.RuneError))
}
