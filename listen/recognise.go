package listen

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/voice-mcp/voice-mcp/internal/lang"
)

// sureProbability is the score from which Silero is sure that a frame is speech.
const sureProbability = 0.85

// leastBelief is what Whisper's confidence in the words, times its probability
// that anyone spoke, must reach. Whisper writes words for any sound, and Silero
// scores a cough almost like a "no", so each makes up for the other's doubt.
func leastBelief(sureFrames int) float64 {
	switch {
	case sureFrames >= longSpeech:
		return 0.03
	case sureFrames >= oneWord:
		return 0.06
	}
	return 0.12
}

// Counts of sure frames: coughs reach 2, single words 5 to 18.
const oneWord, longSpeech = 5, 32

// Limits on the prompt, in bytes. Each token of it costs time.
const maxGlossary, maxContext = 400, 160

// clip is audio to recognise.
type clip struct {
	samples []float32
	// sureFrames counts the frames that Silero was sure of.
	sureFrames int
	// before is what was said just before, in the same turn.
	before heard
}

// heard is the words of a clip. They are empty for noise.
type heard struct {
	text, language string
	doubt          float64
}

// recogniser gets from a Transcriber the words that were said, and no others.
type recogniser struct {
	transcriber Transcriber
	// quick says that work is cheap, and can be abandoned.
	quick     bool
	languages []lang.Tag
	glossary  string
	filter    func(string) string
}

func glossary(vocabulary []string) string {
	var terms []string
	size := 0
	for _, term := range vocabulary {
		term = strings.Join(strings.Fields(term), " ")
		if term != "" && size+len(term) <= maxGlossary && !slices.Contains(terms, term) {
			terms, size = append(terms, term), size+len(term)+len(", ")
		}
	}
	if len(terms) == 0 {
		return ""
	}
	return strings.Join(terms, ", ") + "."
}

func (r *recogniser) warm(ctx context.Context) error {
	if local, isLocal := r.transcriber.(localWhisper); isLocal && ctx.Err() == nil {
		_, err := local.load()
		return err
	}
	return ctx.Err()
}

func (r *recogniser) recognise(ctx context.Context, c clip) (heard, error) {
	c.samples = normalised(c.samples)
	h, err := r.withPrompt(ctx, c, strings.TrimSpace(r.glossary+" "+lastWords(c.before.text, maxContext)))
	if err == nil && r.filter != nil {
		h.text = r.filter(h.text)
	}
	return h, err
}

// withPrompt lets a prompt change how words are spelled, but never whether there
// are any: given noise, Whisper reads its prompt back with confidence.
func (r *recogniser) withPrompt(ctx context.Context, c clip, prompt string) (heard, error) {
	var prompted heard
	var err error
	long := c.sureFrames >= longSpeech
	if long && prompt != "" {
		if prompted, err = r.transcribe(ctx, c, prompt); err != nil || !mostlyFrom(prompted.text, prompt) {
			return prompted, err
		}
	}
	plain, err := r.transcribe(ctx, c, "")
	if err != nil || prompt == "" || plain.text == "" || isAnswer(plain.text) {
		return plain, err
	}
	if !long {
		if prompted, err = r.transcribe(ctx, c, prompt); err != nil {
			return heard{}, err
		}
	}
	if soundsAlike(prompted.text, plain.text) {
		return prompted, nil
	}
	return plain, nil
}

func (r *recogniser) transcribe(ctx context.Context, c clip, prompt string) (heard, error) {
	hints := Hints{Prompt: prompt}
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
		if text := withoutTags(segment.Text); text != "" && segment.Confidence*(1-segment.NoSpeech) >= leastBelief(c.sureFrames) {
			h.text, h.doubt = joinText(h.text, text), segment.Doubt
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
