package speak

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/speak/internal/detect"
	"github.com/voice-mcp/voice-mcp/speak/internal/espeak"
	"github.com/voice-mcp/voice-mcp/speak/internal/pace"
	"github.com/voice-mcp/voice-mcp/speak/internal/piper"
)

// defaultPiperVoice is the one to install for a user who has none.
const defaultPiperVoice = "en_US-ljspeech-medium"

// piperLanguage reads the language from the start of a voice's name, and is zero if there is none.
func piperLanguage(voice string) lang.Tag {
	locale, _, _ := strings.Cut(voice, "-")
	language, _ := lang.Parse(locale) // the user's own voice may be named anything
	return language
}

// isPiperName reports a name of the form en_US-ljspeech-medium.
func isPiperName(name string) bool {
	parts := strings.Split(name, "-")
	return len(parts) == 3 && strings.Contains(parts[0], "_") && !strings.ContainsAny(name, " /\\")
}

// namePiperVoice reports whether the voice is an installed one of Piper's, and corrects its case.
func (c *cast) namePiperVoice() bool {
	for _, voice := range c.folder.PiperVoices() {
		if strings.EqualFold(voice, c.Voice) {
			c.Voice = voice
			return true
		}
	}
	return false
}

// piperVoices lists the installed voices of a language, those of the nearest region first.
func (c *cast) piperVoices(language lang.Tag) []string {
	distance := func(voice string) int {
		switch own := piperLanguage(voice); {
		case own.Region == language.Region:
			return 0
		case british(own) == british(language):
			return 1
		}
		return 2
	}
	voices := slices.DeleteFunc(c.folder.PiperVoices(), func(voice string) bool { return piperLanguage(voice).Base != language.Base })
	slices.SortStableFunc(voices, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return voices
}

func (c *cast) piperChoice(language lang.Tag) (choice, bool) {
	chosen := choice{engine: enginePiper, voice: c.voiceFor(enginePiper, language)}
	if chosen.voice == "" {
		switch voices := c.piperVoices(language); {
		case len(voices) > 0:
			chosen.voice = voices[0]
		case language.Base == "en":
			chosen.voice = defaultPiperVoice // its absence is reported, with the command to run
		default:
			return choice{}, false
		}
		if c.Gender != "" {
			chosen.notes = []string{fmt.Sprintf("Piper's voices do not state a gender, so %s reads it; choose another by name.", chosen.voice)}
		}
	}
	chosen.reader, chosen.err = c.piperReader(chosen.voice, language)
	return chosen, true
}

func (c *cast) piperReader(name string, language lang.Tag) (reader, error) {
	path, configPath, err := c.folder.Piper(name)
	if err != nil {
		return nil, err
	}
	config, err := piper.ReadConfig(configPath)
	if err != nil {
		return nil, err
	}
	if _, err := espeak.Program(); err != nil {
		return nil, err
	}
	return &localVoice{
		id: path, language: language, options: c.Options, rate: config.Audio.Rate, cache: &c.speaker.cache,
		network: c.speaker.network(path, pace.Pace{Phoneme: 0.06, Padding: 0.1}, func() (model, error) { return piper.Open(path, config) }),
		spell: func(ctx context.Context, words string) (string, error) {
			return c.piperPhonemes(ctx, words, language, config)
		},
		synthesize: func(ctx context.Context, m model, phonemes string) ([]float32, error) {
			return m.(*piper.Model).Synthesize(ctx, phonemes, c.Speed)
		},
	}, nil
}

func (c *cast) piperPhonemes(ctx context.Context, words string, language lang.Tag, config *piper.Config) (string, error) {
	if config.PhonemeType == "text" {
		return piper.Respell(strings.ToLower(words)), nil
	}
	var all []string
	for _, run := range detect.Runs(words, language.Base) {
		var phonemes string
		var err error
		if run.Language == language.Base {
			phonemes, err = c.speaker.espeak.IPA(ctx, config.Espeak.Voice, run.Text, piper.Respell)
		} else { // Kokoro's symbols are IPA too, and its rules can read kanji
			phonemes, err = c.kokoroPhonemes(ctx, run.Text, lang.Tag{Base: run.Language})
			phonemes = piper.Respell(phonemes)
		}
		if err != nil {
			return "", err
		}
		all = append(all, phonemes)
	}
	return strings.Join(all, " "), nil
}
