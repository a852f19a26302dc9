package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/speak"
)

const (
	sentence = "The tests have passed, so we can talk about what comes next."
	// allowedMisses lets the smallest Whisper pass, and nothing that is broken.
	allowedMisses = 2
)

// RoundTrip speaks a sentence to a file, transcribes the file and compares the
// words. It uses no device.
func (d Doctor) RoundTrip(ctx context.Context, report func(Check)) {
	const name = "round trip"
	caller := d.inEnglish()
	speech, took, err := d.speakWarm(ctx, caller)
	var heard string
	if err == nil {
		heard, err = d.transcribeFile(ctx, caller, speech)
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		report(failed(err, "run `voice-mcp doctor`, and mend its first failure").named(name))
		return
	}
	report(judgeTranscript(heard).named(name))
	if slices.Index(caller.Settings.Engine, "kokoro") == 0 && slices.Index(d.Caller.Settings.Engine, "kokoro") == 0 {
		report(judgeSpeed(audio.Duration(len(speech.Samples), speech.Rate), took).named("speed"))
	}
}

// inEnglish keeps the user's own voice where that can say the sentence, and
// drops the settings that would change the words or give them away.
func (d Doctor) inEnglish() conversation.Caller {
	caller := d.Caller
	s := &caller.Settings
	if current, err := d.Engines.Voices(caller, ""); err != nil || !isEnglish(current.Language) {
		s.Engine, s.Name, s.Language = []string{"kokoro"}, "", "en"
	}
	s.Speed, s.Volume, s.MaxWords, s.Pronunciations = 1, 1, len(sentence), nil
	s.ListenLanguage, s.Vocabulary, caller.Dir = []string{"en"}, nil, ""
	return caller
}

// speakWarm times the sentence after a first one has loaded the model.
func (d Doctor) speakWarm(ctx context.Context, caller conversation.Caller) (speech speak.Chunk, took time.Duration, err error) {
	for _, text := range []string{"Ready.", sentence} {
		began := time.Now()
		script, err := d.Engines.Script(caller, text)
		if err != nil {
			return speech, 0, err
		}
		if speech, _, err = script.Record(ctx); err != nil {
			return speech, 0, err
		}
		took = time.Since(began)
	}
	return speech, took, nil
}

func (d Doctor) transcribeFile(ctx context.Context, caller conversation.Caller, speech speak.Chunk) (string, error) {
	file, err := os.CreateTemp("", "voice-mcp-*.wav")
	if err != nil {
		return "", fmt.Errorf("%w; set TMPDIR to a folder that you may write to", err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(audio.WriteWAV(file, speech.Samples, speech.Rate), file.Close()); err != nil {
		return "", fmt.Errorf("%w; free some space there", err)
	}
	samples, err := audio.ReadFile(file.Name(), listenRate)
	if err != nil {
		return "", err
	}
	return d.Engines.Transcribe(ctx, caller, samples)
}

func judgeTranscript(heard string) Check {
	said, got := wordsOf(sentence), wordsOf(heard)
	missed := slices.DeleteFunc(slices.Clone(said), func(word string) bool { return slices.Contains(got, word) })
	if len(missed) > allowedMisses || len(got) > len(said)+allowedMisses {
		return Check{State: Fail, Detail: fmt.Sprintf("said %q, but heard %q", sentence, heard),
			Remedy: setupModels + " to replace any damaged model, and check whisper_model and listen_engine"}
	}
	return passed("said and heard %q", heard)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func judgeSpeed(length, took time.Duration) Check {
	check := passed("Kokoro made %.1f s of speech in %.1f s", length.Seconds(), took.Seconds())
	if took > length {
		check.State = Warn
		check.Detail += ", which is slower than real time, so it will pause between clauses"
		check.Remedy = "for a faster voice, engine = \"piper\": run `voice-mcp setup-models --piper en_US-ljspeech-medium` and `voice-mcp config set engine piper`"
	}
	return check
}
