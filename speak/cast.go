package speak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/internal/suggest"
	"github.com/voice-mcp/voice-mcp/internal/voicelist"
	"github.com/voice-mcp/voice-mcp/models"
	"github.com/voice-mcp/voice-mcp/speak/internal/kokoro"
	"github.com/voice-mcp/voice-mcp/speak/internal/system"
)

// cast is one call's options, checked, from which a voice is chosen for each language.
type cast struct {
	Options
	speaker *Speaker
	folder  models.Folder
	// language is what the text is expected to be in, and system the user's locale.
	language, system lang.Tag
	auto             bool
	// owner is the engine that Voice belongs to, and native that voice's language, if known.
	owner  string
	native lang.Tag
}

// choice is one engine's voice for a language.
type choice struct {
	engine, voice string
	reader        reader
	notes         []string
	// err is why it cannot speak, in which case it has no reader.
	err error
}

func (s *Speaker) newCast(o Options) (*cast, error) {
	c := &cast{Options: o, speaker: s, folder: models.Folder(o.ModelsDir)}
	c.Voice, c.Speed, c.Volume = strings.TrimSpace(o.Voice), cmp.Or(o.Speed, 1), cmp.Or(o.Volume, 1)
	switch {
	case c.Speed < 0.5 || c.Speed > 2 || math.IsNaN(c.Speed):
		return nil, fmt.Errorf("speed must be from 0.5 to 2, not %v", c.Speed)
	case c.Volume < 0 || math.IsNaN(c.Volume) || math.IsInf(c.Volume, 0):
		return nil, fmt.Errorf("volume must be a positive factor, not %v", c.Volume)
	case c.Gender != "" && c.Gender != "f" && c.Gender != "m":
		return nil, fmt.Errorf(`gender must be "f", "m" or empty, not %q`, c.Gender)
	}
	for _, settle := range []func() error{c.settleEngines, c.settleLanguage, c.settleVoice} {
		if err := settle(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *cast) settleEngines() error {
	known := append([]string{engineKokoro, enginePiper, engineSystem}, slices.Sorted(maps.Keys(c.External))...)
	var engines []string
	for _, engine := range c.Engines {
		if engine == "sapi5" {
			engine = engineSystem
		}
		if !slices.Contains(known, engine) {
			return fmt.Errorf("there is no engine %q; the nearest is %s", engine, suggest.Nearest(engine, known))
		}
		if !slices.Contains(engines, engine) {
			engines = append(engines, engine)
		}
	}
	if c.Engines = engines; len(engines) == 0 {
		c.Engines = []string{engineKokoro}
	}
	return nil
}

// settleVoice finds the engine that has the named voice, and puts it first.
func (c *cast) settleVoice() error {
	if c.Voice == "" {
		return nil
	}
	first := c.Engines[0]
	blend, notKokoro := kokoro.ParseBlend(c.Voice)
	external := slices.IndexFunc(c.Engines, func(engine string) bool { return c.External[engine] != nil })
	switch {
	case external == 0:
		c.owner = first
		if notKokoro == nil { // a Kokoro server, most likely
			c.native = kokoro.Language(blend[0].Voice)
		}
	case notKokoro == nil:
		c.owner, c.native = engineKokoro, kokoro.Language(blend[0].Voice)
	case c.namePiperVoice():
		c.owner, c.native = enginePiper, piperLanguage(c.Voice)
	case c.nameSystemVoice():
		c.owner = engineSystem
	case external > 0 && suggest.Likely(c.Voice, c.voiceNames()) == "" && !strings.Contains(c.Voice, "+"):
		c.owner = c.Engines[external]
	case first == engineKokoro && strings.ContainsAny(c.Voice, "+:"):
		return notKokoro
	default:
		return c.unknownVoice()
	}
	// The engine setting outranks a Kokoro name that was left in the settings.
	if c.owner != engineKokoro || slices.Contains(c.Engines, engineKokoro) {
		c.Engines = append([]string{c.owner}, slices.DeleteFunc(c.Engines, func(engine string) bool { return engine == c.owner })...)
	}
	if c.native.Base != "" && (c.native.Base != c.language.Base || c.native.Region != "") {
		c.language = c.native
	}
	return nil
}

// nameSystemVoice reports whether the system has the voice, and notes its language.
func (c *cast) nameSystemVoice() bool {
	voices, _ := system.Voices(context.Background()) // with no list, it has no such voice
	voice, found := voicelist.Named(voices, c.Voice)
	if found {
		c.native, _ = lang.Parse(voice.Language) // an unknown language is left to the settings
	}
	return found
}

func (c *cast) voiceNames() []string {
	var names []string
	for _, voice := range c.offers(lang.Tag{}) {
		names = append(names, voice.Name)
	}
	return names
}

func (c *cast) unknownVoice() error {
	names := c.voiceNames()
	if likely := suggest.Likely(c.Voice, c.folder.PiperVoices()); isPiperName(c.Voice) {
		_, _, err := c.folder.Piper(c.Voice)
		if likely != "" {
			return fmt.Errorf("%w; or did you mean %s?", err, likely)
		}
		return err
	}
	if len(names) == 0 {
		return fmt.Errorf("there is no voice %.40q, and %s has none installed", c.Voice, c.Engines[0])
	}
	return fmt.Errorf("there is no voice %.40q; the nearest is %s, and `voice-mcp voices` lists them all", c.Voice, suggest.Nearest(c.Voice, names))
}

// speaks reports whether one of the chosen engines has the language.
func (c *cast) speaks(language lang.Tag) bool {
	return slices.ContainsFunc(c.Engines, func(engine string) bool {
		switch engine {
		case engineKokoro:
			return len(kokoroVoices(language)) > 0
		case enginePiper:
			return len(c.piperVoices(language)) > 0
		}
		return true
	})
}

// choices lists the engines to try for a language, of which at least one is usable.
func (c *cast) choices(language lang.Tag) ([]choice, error) {
	choices := c.among(c.Engines, language)
	if len(choices) == 0 { // none of them has the language
		spares := c.among([]string{engineKokoro, engineSystem}, language)
		return slices.DeleteFunc(spares, func(spare choice) bool { return spare.err != nil }), nil
	}
	var failures []error
	for _, choice := range choices {
		if choice.err == nil {
			return choices, nil
		}
		failures = append(failures, choice.err)
	}
	err := errors.Join(failures...)
	if _, optional := errors.AsType[noReadingsError](err); optional {
		return append(choices, c.among([]string{engineSystem}, language)...), nil
	}
	return nil, err
}

func (c *cast) among(engines []string, language lang.Tag) []choice {
	var choices []choice
	for _, engine := range engines {
		request := Request{Voice: c.voiceFor(engine, language), Language: language.String(), Gender: c.gender(), Speed: c.Speed}
		next, found := choice{engine: engine, voice: request.Voice}, true
		switch engine {
		case engineKokoro:
			next, found = c.kokoroChoice(language)
		case enginePiper:
			next, found = c.piperChoice(language)
		case engineSystem:
			next.reader = systemVoice{request, language.Name(), c.Pronunciations}
		default:
			next.reader = externalVoice{c.External[engine], request, c.Pronunciations}
		}
		if found {
			choices = append(choices, next)
		}
	}
	return choices
}

// voiceFor returns the named voice if the engine has it and it suits the language.
func (c *cast) voiceFor(engine string, language lang.Tag) string {
	if engine == c.owner && (c.native.Base == "" || c.native.Base == language.Base) {
		return c.Voice
	}
	return ""
}

// gender is that of the named voice, so that a stand-in sounds like it, or else the one asked for.
func (c *cast) gender() string {
	if blend, err := kokoro.ParseBlend(c.Voice); err == nil {
		return kokoro.Gender(blend[0].Voice)
	}
	return c.Gender
}

func firstUsable(choices []choice) choice {
	return choices[slices.IndexFunc(choices, func(c choice) bool { return c.err == nil })]
}

// notes say how the voice that will read a language differs from the one asked for.
func (c *cast) notes(language lang.Tag, chosen choice) []string {
	var notes []string
	who := strings.TrimSpace("the " + chosen.engine + " voice " + chosen.voice)
	switch first := c.Engines[0]; {
	case chosen.engine != first && len(c.among([]string{first}, language)) == 0:
		notes = append(notes, fmt.Sprintf("The %s engine has no %s voice, so %s reads it.", first, language.Name(), who))
	case language.Base != c.language.Base && !c.auto:
		notes = append(notes, fmt.Sprintf("Text in %s is read by %s, since the voice for %s cannot read it.", language.Name(), who, c.language.Name()))
	case c.owner != "" && c.owner != first:
		notes = append(notes, fmt.Sprintf("%s is a Kokoro voice and the engine is %s, so %s reads it.", c.Voice, first, who))
	}
	return append(notes, chosen.notes...)
}
