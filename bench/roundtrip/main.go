// Roundtrip speaks agents' sentences with Kokoro, transcribes them with Whisper,
// and prints a Markdown table of the errors. docs/speech-text.md has the method.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/local"
)

const whisperRate = 16000

func main() {
	tags := flag.String("languages", "", "which to run, such as en-US,ja (default all)")
	model := flag.String("whisper", "small", "the Whisper model")
	only := regexp.MustCompile("")
	flag.Func("only", "run only the lines that match this regular expression", func(pattern string) (err error) {
		only, err = regexp.Compile(pattern)
		return err
	})
	flag.Parse()
	chosen, err := choose(*tags)
	if err != nil {
		fmt.Fprintln(os.Stderr, "roundtrip:", err)
		os.Exit(2)
	}
	if err := run(chosen, *model, only); err != nil {
		fmt.Fprintln(os.Stderr, "roundtrip:", err)
		os.Exit(1)
	}
}

func choose(tags string) ([]language, error) {
	if tags == "" {
		return languages, nil
	}
	var chosen []language
	for tag := range strings.SplitSeq(tags, ",") {
		i := slices.IndexFunc(languages, func(l language) bool { return strings.EqualFold(l.tag, strings.TrimSpace(tag)) })
		if i < 0 {
			return nil, fmt.Errorf("no sentences in %q: choose from en-US, en-GB, es, fr, it, pt, hi, ja and zh", tag)
		}
		chosen = append(chosen, languages[i])
	}
	return chosen, nil
}

func run(chosen []language, model string, only *regexp.Regexp) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	devices := local.New()
	defer devices.Close()

	fmt.Println("| Language | Voice | Sentences | Errors | Rate | Target | One-word replies right |")
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, l := range chosen {
		// The user's own settings would make the figures their own, too.
		settings := config.Defaults()
		settings.ModelsDir = cmp.Or(os.Getenv("VOICE_MODELS_DIR"), settings.ModelsDir)
		settings.Language, settings.ListenLanguage, settings.WhisperModel = l.tag, []string{l.base()}, model
		row, err := trip{devices, conversation.Caller{Agent: "roundtrip", Settings: settings}, only, l}.row(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
		fmt.Println(row)
	}
	return nil
}

type trip struct {
	devices *local.Devices
	caller  conversation.Caller
	only    *regexp.Regexp
	language
}

func (t trip) row(ctx context.Context) (string, error) {
	sentences, replies, err := t.lines()
	if err != nil {
		return "", err
	}
	skipped := func(line string) bool { return !t.only.MatchString(line) }
	sentences, replies = slices.DeleteFunc(sentences, skipped), slices.DeleteFunc(replies, skipped)
	catalogue, err := t.devices.Voices(t.caller, t.tag)
	if err != nil {
		return "", err
	}
	total, _, err := t.measure(ctx, sentences)
	if err != nil {
		return "", err
	}
	_, right, err := t.measure(ctx, replies)
	if err != nil {
		return "", err
	}
	counted := cmp.Or(map[string]string{"ja": "kana", "zh": "characters"}[t.tag], "words")
	return fmt.Sprintf("| %s | %s | %d | %d in %d %s | %.1f%% | %s | %d of %d |",
		t.name, catalogue.Voice, len(sentences), total.errors, total.units, counted, total.percent(), t.verdict(total), right, len(replies)), nil
}

func (t trip) verdict(total score) string {
	switch {
	case t.target == 0:
		return "none"
	case total.percent() > t.target:
		return fmt.Sprintf("%g%%, **missed**", t.target)
	}
	return fmt.Sprintf("%g%%, met", t.target)
}

// measure lists the lines that came back wrong on standard error.
func (t trip) measure(ctx context.Context, lines []string) (total score, right int, err error) {
	for _, line := range lines {
		said := spellings(line)[0]
		heard, err := t.hear(ctx, said)
		if err != nil {
			return score{}, 0, fmt.Errorf("%q: %w", said, err)
		}
		s := compare(line, heard, t.base())
		total = score{total.errors + s.errors, total.units + s.units}
		if s.errors == 0 {
			right++
		} else {
			fmt.Fprintf(os.Stderr, "%s, %d wrong\n  said:  %s\n  heard: %s\n", t.tag, s.errors, said, heard)
		}
	}
	return total, right, nil
}

func (t trip) hear(ctx context.Context, text string) (string, error) {
	script, err := t.devices.Script(t.caller, text)
	if err != nil {
		return "", err
	}
	speech, _, err := script.Record(ctx)
	if err != nil {
		return "", err
	}
	return t.devices.Transcribe(ctx, t.caller, audio.Resample(speech.Samples, speech.Rate, whisperRate))
}
