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
// a run at its start. A transcript with one whole word of its own is never
// emptied, since that word may be "don't".
func Strip(transcript, ours string) string {
	heard, said := words.Locate(transcript), words.Split(ours)
	longest, brokenOff := 0, strings.HasSuffix(transcript, "...") || strings.HasSuffix(transcript, "-")
	for from := range said {
		run := 0
		for run < len(heard) && from+run < len(said) && heard[run].Text == said[from+run] {
			run++
		}
		// Pausing our speech cuts its echo in mid-word, and Whisper guesses at that piece.
		if brokenOff && run > 0 && run == len(heard)-1 && from+run < len(said) && mayBegin(heard[run].Text, said[from+run]) {
			return ""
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

// mayBegin reports whether a piece could be the start of word, and is no refusal.
func mayBegin(piece, word string) bool {
	refusals := words.Split("no not never stop wait don't can't won't")
	return []rune(piece)[0] == []rune(word)[0] && len(piece) < len(word) && !slices.Contains(refusals, piece)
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
