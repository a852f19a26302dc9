package speak

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/speak/internal/detect"
	"github.com/voice-mcp/voice-mcp/speak/internal/eartext"
	"github.com/voice-mcp/voice-mcp/speak/internal/espeak"
	"github.com/voice-mcp/voice-mcp/speak/internal/japanese"
	"github.com/voice-mcp/voice-mcp/speak/internal/kokoro"
	"github.com/voice-mcp/voice-mcp/speak/internal/mandarin"
	"github.com/voice-mcp/voice-mcp/speak/internal/pace"
)

// kokoroVoices lists a language's voices in the accent nearest its region, the best first.
func kokoroVoices(language lang.Tag) []string {
	return slices.DeleteFunc(kokoro.Voices(), func(voice string) bool {
		own := kokoro.Language(voice)
		return own.Base != language.Base || british(own) != british(language)
	})
}

// kokoroVoice returns the name or blend that reads a language, or nothing if Kokoro lacks it.
func (c *cast) kokoroVoice(language lang.Tag) (name string, notes []string) {
	voices := kokoroVoices(language)
	if len(voices) == 0 {
		return "", nil
	}
	if _, err := kokoro.ParseBlend(c.Voice); err == nil {
		// Any voice can read any phonemes, so under "auto" the named one keeps to its script.
		if c.native.Base == language.Base || c.auto && detect.Latin(c.native.Base) && detect.Latin(language.Base) {
			return c.Voice, nil
		}
	}
	name = voices[0]
	if i := slices.IndexFunc(voices, func(voice string) bool { return kokoro.Gender(voice) == c.gender() }); i >= 0 {
		name = voices[i]
	} else if c.gender() != "" {
		notes = append(notes, fmt.Sprintf("Kokoro has no %s %s voice, so %s reads it.", genderName(c.gender()), language.Name(), name))
	}
	if language.Base == "pt" && language.Region != "" && language.Region != "BR" {
		notes = append(notes, "Kokoro's Portuguese is Brazilian.")
	}
	return name, notes
}

func genderName(gender string) string { return map[string]string{"f": "female", "m": "male"}[gender] }

// noReadingsError is the absence of the Mandarin dictionary, which set-up treats as optional.
type noReadingsError struct{ error }

func (c *cast) kokoroChoice(language lang.Tag) (choice, bool) {
	name, notes := c.kokoroVoice(language)
	if name == "" {
		return choice{}, false
	}
	reader, err := c.kokoroReader(name, language)
	return choice{engine: engineKokoro, voice: name, notes: notes, reader: reader, err: err}, true
}

func (c *cast) kokoroReader(name string, language lang.Tag) (reader, error) {
	blend, err := kokoro.ParseBlend(name)
	if err != nil {
		return nil, err
	}
	path, err := c.folder.Kokoro()
	if err != nil {
		return nil, err
	}
	for _, share := range blend {
		if _, err := c.folder.KokoroVoice(share.Voice); err != nil {
			return nil, err
		}
	}
	if _, err := espeak.Program(); err != nil {
		return nil, err
	}
	if language.Base == "zh" {
		if _, err := c.folder.Pinyin(); err != nil {
			return nil, noReadingsError{err}
		}
	}
	style := sync.OnceValues(func() (kokoro.Style, error) { return blend.Style(c.folder.KokoroVoice) })
	return &localVoice{
		id: fmt.Sprint(path, blend), language: language, options: c.Options, rate: kokoro.Rate, cache: &c.speaker.cache,
		network: c.speaker.network(path, pace.Pace{Phoneme: 0.058, Padding: 0.7}, func() (model, error) { return kokoro.Open(path) }),
		spell: func(ctx context.Context, words string) (string, error) {
			return c.kokoroPhonemes(ctx, words, language)
		},
		synthesize: func(ctx context.Context, m model, phonemes string) ([]float32, error) {
			style, err := style()
			if err != nil {
				return nil, err
			}
			return m.(*kokoro.Model).Synthesize(ctx, phonemes, style, kokoroSpeed(c.Speed, phonemes, language))
		},
	}, nil
}

// kokoroSpeed hurries a lone word, which outside English and Mandarin the model
// drawls until it gains a vowel: はい comes out as はやい, and "tres" as "interés".
func kokoroSpeed(speed float64, phonemes string, language lang.Tag) float64 {
	const loneWord, hurry = 10, 1.3
	if language.Base != "en" && language.Base != "zh" && !strings.Contains(phonemes, " ") && utf8.RuneCountInString(phonemes) <= loneWord {
		return min(2, speed*hurry)
	}
	return speed
}

// kokoroPhonemes reads a word in another script by that script's own rules, and
// not as "Chinese letter".
func (c *cast) kokoroPhonemes(ctx context.Context, words string, language lang.Tag) (string, error) {
	english := func(words string) (string, error) {
		return c.speaker.espeak.IPA(ctx, "en-us", words, kokoro.Respelling("en-us"))
	}
	var all []string
	for _, run := range detect.Runs(words, language.Base) {
		voice := espeakVoice(lang.Tag{Base: run.Language, Region: language.Region})
		var phonemes string
		var err error
		switch run.Language {
		case "ja":
			phonemes, err = japanese.Phonemes(run.Text, english)
		case "zh":
			if dictionary, missing := c.folder.Pinyin(); missing == nil {
				phonemes, err = mandarin.Phonemes(run.Text, dictionary, english)
				break
			}
			fallthrough // a stray word must not fail the sentence around it
		default:
			phonemes, err = c.speaker.espeak.IPA(ctx, voice, run.Text, kokoro.Respelling(voice))
		}
		if err != nil {
			return "", err
		}
		all = append(all, kokoro.Known(phonemes))
	}
	return strings.Join(all, " "), nil
}

// readingNotes name the characters of a part that Kokoro will misread.
func (c *cast) readingNotes(p part) []string {
	var unreadable string
	switch p.language.Base {
	case "ja":
		unreadable = japanese.Unreadable(eartext.Pronounce(p.text, c.Pronunciations))
	case "zh":
		dictionary, _ := c.folder.Pinyin()                                                           // kokoroReader has found it
		unreadable, _ = mandarin.Unreadable(eartext.Pronounce(p.text, c.Pronunciations), dictionary) // Render reports a damaged dictionary
	}
	if unreadable == "" {
		return nil
	}
	return []string{fmt.Sprintf("No reading is known for %.20s; add one to the pronunciations setting.", unreadable)}
}
