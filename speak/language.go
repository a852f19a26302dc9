package speak

import (
	"cmp"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/speak/internal/detect"
	"github.com/voice-mcp/voice-mcp/speak/internal/eartext"
)

// maxSpeakers bounds the memory of last languages in a host that runs for weeks.
const maxSpeakers = 1024

// settleLanguage works out the language that text is expected to be in.
func (c *cast) settleLanguage() error {
	asked, err := lang.Parse(c.Language)
	if err != nil {
		return err
	}
	c.system, _ = lang.Parse(c.SystemLanguage) // an unreadable locale counts as none
	c.auto = asked == lang.Tag{} && strings.TrimSpace(c.Language) != ""
	c.language = asked
	if asked == (lang.Tag{}) {
		c.language = lang.Tag{Base: "en"}
		if c.system != (lang.Tag{}) && c.speaks(c.system) {
			c.language = c.system
		}
	}
	c.language = c.inRegion(c.language)
	return nil
}

// inRegion gives a language without a region the user's own.
func (c *cast) inRegion(language lang.Tag) lang.Tag {
	for _, known := range []lang.Tag{c.language, c.system} {
		if language.Region == "" && known.Base == language.Base {
			language.Region = known.Region
		}
	}
	return language
}

// divide splits the text into runs of sentences that share a language.
func (c *cast) divide(text string) []part {
	whole := detect.Survey(text)
	var parts []part
	from, to := 0, 0
	for _, sentence := range eartext.Sentences(text) {
		language := c.inRegion(lang.Tag{Base: detect.ByScript(sentence, whole, c.language.Base)})
		if len(parts) == 0 || parts[len(parts)-1].language != language {
			parts, from = append(parts, part{language: language}), to
		}
		to += len(sentence)
		parts[len(parts)-1].text = text[from:to]
	}
	return parts
}

// mainLanguage returns the language of most of the prose. Under "auto" that becomes
// the expected one, and is remembered for text that is too short to judge.
func (c *cast) mainLanguage(prose string) string {
	whole := detect.Survey(prose)
	if !c.auto {
		return detect.ByScript(prose, whole, c.language.Base)
	}
	s := c.speaker
	s.mu.Lock()
	last := cmp.Or(s.lastLanguage[c.Speaker], c.language.Base)
	s.mu.Unlock()
	language := detect.ByScript(prose, whole, last)
	if detect.Latin(language) {
		language = detect.ByWords(prose, language)
	}
	c.language = c.inRegion(lang.Tag{Base: language})
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.lastLanguage) >= maxSpeakers {
		clear(s.lastLanguage)
	}
	s.lastLanguage[c.Speaker] = language
	return language
}

// british reports English of a region whose accent is nearer the UK's than the US's.
func british(language lang.Tag) bool {
	return language.Base == "en" && language.Region != "" && strings.Contains("GB IE AU NZ ZA IN SG", language.Region)
}

// espeakVoice names the espeak-ng voice that gives a language's phonemes.
func espeakVoice(language lang.Tag) string {
	switch {
	case british(language):
		return "en-gb"
	case language.Base == "es" && language.Region != "" && language.Region != "ES":
		return "es-419"
	}
	return cmp.Or(map[string]string{"en": "en-us", "fr": "fr-fr", "pt": "pt-br", "zh": "cmn-latn-pinyin"}[language.Base], language.Base)
}
