package speak

import (
	"context"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/speak/internal/eartext"
	"github.com/voice-mcp/voice-mcp/speak/internal/phrase"
)

// Script is a text that is ready to be said.
type Script struct {
	text    string
	notes   []string
	parts   []part
	options Options
}

// part is a run of sentences in one language.
type part struct {
	text     string
	language lang.Tag
	// choices are tried in order.
	choices []choice
}

// Prepare cleans the text and chooses its voices, with no inference. A mistyped
// voice or a missing model fails here.
func (s *Speaker) Prepare(text string, o Options) (*Script, error) {
	cast, err := s.newCast(o)
	if err != nil {
		return nil, err
	}
	cleaned, err := eartext.Clean(text, eartext.Options{Redact: o.Redact, MaxWords: o.MaxWords, Language: cast.mainLanguage})
	if err != nil {
		return nil, err
	}
	script := &Script{text: cleaned.Text, notes: cleaned.Notes, options: cast.Options}
	if !phrase.HasWords(script.text) {
		script.text = ""
		return script, nil
	}
	script.parts = cast.divide(script.text)
	chosen := map[lang.Tag][]choice{}
	for i, part := range script.parts {
		if chosen[part.language] == nil {
			if chosen[part.language], err = cast.choices(part.language); err != nil {
				return nil, err
			}
			script.notes = addNotes(script.notes, cast.notes(part.language, firstUsable(chosen[part.language]))...)
		}
		script.parts[i].choices = chosen[part.language]
		if firstUsable(chosen[part.language]).engine == engineKokoro {
			script.notes = addNotes(script.notes, cast.readingNotes(part)...)
		}
	}
	return script, nil
}

// Text is what will be said, cleaned and redacted. It is empty when there is nothing to say.
func (s *Script) Text() string { return s.text }

// Notes say where the speech will differ from what was asked for.
func (s *Script) Notes() []string { return slices.Clone(s.notes) }

// Line is how one sentence will be read.
type Line struct {
	Engine   string `json:"engine"`
	Voice    string `json:"voice"`
	Language string `json:"language"`
	// Words has numbers, units and identifiers spelt out, where the engine is Kokoro or Piper.
	Words string `json:"words"`
	// Phonemes is empty for the engines that take text.
	Phonemes string `json:"phonemes"`
}

// Lines shows how the first engine would read each sentence. It loads no model.
func (s *Script) Lines(ctx context.Context) ([]Line, error) {
	lines := []Line{}
	for _, part := range s.parts {
		choice := firstUsable(part.choices)
		for _, sentence := range eartext.Sentences(part.text) {
			line := Line{Engine: choice.engine, Voice: choice.voice, Language: part.language.String(), Words: strings.TrimSpace(sentence)}
			if local, ok := choice.reader.(*localVoice); ok {
				var err error
				if line.Phonemes, err = local.phonemes(ctx, sentence); err != nil {
					return nil, err
				}
				line.Words = strings.TrimSpace(local.expand(sentence))
			}
			lines = append(lines, line)
		}
	}
	return lines, nil
}

// addNotes appends the notes that are new.
func addNotes(notes []string, more ...string) []string {
	for _, note := range more {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}
