package echo

import (
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/words"
)

// leastOpening is how many words must open a transcript, in our own order, to be
// taken for an echo. People often begin with a word or two of what they just heard.
const leastOpening = 4

// Strip takes out of a transcript the words that only repeat ours: all of it, or
// a run at its start. A transcript with one word of its own is never emptied,
// since that word may be "don't".
func Strip(transcript, ours string) string {
	heard, said := words.Locate(transcript), words.Split(ours)
	longest := 0
	for from := range said {
		run := 0
		for run < len(heard) && from+run < len(said) && heard[run].Text == said[from+run] {
			run++
		}
		longest = max(longest, run)
	}
	switch {
	case inOrder(heard, said):
		return ""
	case longest >= leastOpening:
		return strings.TrimSpace(transcript[heard[longest].Offset:])
	}
	return transcript
}

func inOrder(heard []words.Word, said []string) bool {
	for _, word := range heard {
		at := slices.Index(said, word.Text)
		if at < 0 {
			return false
		}
		said = said[at+1:]
	}
	return true
}
