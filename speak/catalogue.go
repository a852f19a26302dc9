package speak

import (
	"cmp"
	"context"
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/speak/internal/kokoro"
	"github.com/voice-mcp/voice-mcp/speak/internal/system"
)

// Catalogue is the voice in use and the voices on offer.
type Catalogue struct {
	Engine string `json:"engine"`
	// Voice is empty where the engine chooses its own.
	Voice string `json:"voice"`
	// Language is a tag, or "auto".
	Language string `json:"language"`
	// Sample is a sentence in that language, for a preview.
	Sample string `json:"sample"`
	// Notes say where these differ from what was asked for, and why the voice cannot speak yet.
	Notes  []string `json:"notes,omitempty"`
	Voices []Voice  `json:"voices"`
}

// Voice is one voice on offer.
type Voice struct {
	Name     string `json:"name"`
	Engine   string `json:"engine"`
	Language string `json:"language"`
	// Gender is "f", "m", or empty where it is unknown.
	Gender string `json:"gender"`
}

// Voices describes the current voice, and lists those of a language, or of every
// language if it is empty. It loads no model, and needs none to be installed.
func (s *Speaker) Voices(o Options, language string) (Catalogue, error) {
	wanted, err := lang.Parse(language)
	if err != nil {
		return Catalogue{}, err
	}
	cast, err := s.newCast(o)
	if err != nil {
		return Catalogue{}, err
	}
	catalogue := Catalogue{Language: cast.language.String(), Sample: sample(cast.language), Voices: cast.offers(wanted)}
	if cast.auto {
		catalogue.Language = lang.Tag{}.String()
	}
	var current choice
	if choices, err := cast.choices(cast.language); err == nil {
		current = firstUsable(choices)
		catalogue.Notes = cast.notes(cast.language, current)
	} else {
		current = cast.among(cast.Engines, cast.language)[0]
		catalogue.Notes = []string{err.Error()}
	}
	catalogue.Engine, catalogue.Voice = current.engine, current.voice
	return catalogue, nil
}

func sample(language lang.Tag) string {
	return cmp.Or(map[string]string{
		"en": "Hello. This is how I sound when the tests pass.",
		"es": "Hola. Así sueno cuando pasan las pruebas.",
		"fr": "Bonjour. Voici ma voix quand les tests réussissent.",
		"it": "Ciao. Questa è la mia voce quando i test passano.",
		"pt": "Olá. Esta é a minha voz quando os testes passam.",
		"de": "Hallo. So klinge ich, wenn die Tests bestehen.",
		"hi": "नमस्ते। यह मेरी आवाज़ है।",
		"ja": "こんにちは。これが私の声です。",
		"ko": "안녕하세요. 이것이 제 목소리입니다.",
		"zh": "你好。这是我的声音。",
	}[language.Base], "1, 2, 3, 4, 5.") // any voice reads digits in its own language
}

// offers lists the voices that can be named. The system's are many and poor, so
// they appear only where that engine is chosen or nothing else has the language.
func (c *cast) offers(wanted lang.Tag) []Voice {
	voices := []Voice{}
	offer := func(name, engine string, language lang.Tag, gender string) {
		if wanted.Base == "" || language.Base == wanted.Base {
			voices = append(voices, Voice{Name: name, Engine: engine, Language: language.String(), Gender: gender})
		}
	}
	if slices.Contains(c.Engines, engineKokoro) {
		for _, name := range kokoro.Voices() {
			offer(name, engineKokoro, kokoro.Language(name), kokoro.Gender(name))
		}
	}
	for _, name := range c.folder.PiperVoices() {
		offer(name, enginePiper, piperLanguage(name), "")
	}
	if slices.Contains(c.Engines, engineSystem) || wanted.Base != "" && len(voices) == 0 {
		installed, _ := system.Voices(context.Background()) // with no list, it offers none
		for _, voice := range installed {
			if language, err := lang.Parse(voice.Language); err == nil {
				offer(voice.Name, engineSystem, language, voice.Gender)
			}
		}
	}
	elsewhere := func(v Voice) bool { return v.Language != wanted.String() }
	if wanted.Region != "" && slices.ContainsFunc(voices, func(v Voice) bool { return !elsewhere(v) }) {
		voices = slices.DeleteFunc(voices, elsewhere)
	}
	rank := func(v Voice) uint { return uint(slices.Index(c.Engines, v.Engine)) } // an engine not chosen goes last
	slices.SortStableFunc(voices, func(a, b Voice) int { return cmp.Compare(rank(a), rank(b)) })
	return voices
}
