package listen

import (
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/hanzi"
	"github.com/voice-mcp/voice-mcp/internal/lang"
)

// inScriptOf writes Mandarin in Simplified characters, unless the user's region
// uses Traditional ones. Left alone, Whisper mixes the two.
func inScriptOf(languages []lang.Tag, text string) (string, error) {
	if slices.ContainsFunc(languages, func(tag lang.Tag) bool {
		return tag.Base == "zh" && slices.Contains([]string{"TW", "HK", "MO"}, tag.Region)
	}) {
		return hanzi.Traditional(text)
	}
	return hanzi.Simplified(text)
}
