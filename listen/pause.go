package listen

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/voice-mcp/voice-mcp/internal/words"
)

// How long a pause may last before it ends the turn, by what came before it.
// An end that comes too early loses nothing, but it splits a thought in two.
const (
	afterAnswer   = 320 * time.Millisecond
	afterQuestion = 700 * time.Millisecond
	afterSentence = 800 * time.Millisecond
	afterDoubt    = 1100 * time.Millisecond
	afterFragment = 1450 * time.Millisecond
	afterOpenWord = 2200 * time.Millisecond
	// afterNoise lets a hesitant start join what follows it.
	afterNoise = 500 * time.Millisecond
)

// mostDoubt is how unsure Whisper may be of a full stop that we still trust.
const mostDoubt = 0.27

// pauseAllowed judges how complete the words are. Whisper puts a full stop on
// almost anything, so the last word counts for more than the punctuation.
func pauseAllowed(h heard) time.Duration {
	text := strings.TrimRight(h.text, `"'”’」 `)
	last, _ := utf8.DecodeLastRuneInString(text)
	switch {
	case text == "":
		return afterNoise
	case strings.HasSuffix(text, "...") || strings.ContainsRune(",，、…-—:;", last):
		return afterOpenWord
	case isAnswer(text):
		return afterAnswer
	case endsOnOpenWord(text, h.language), h.language == "en" && slices.ContainsFunc(h.rivals, isOftenCompleted):
		return afterOpenWord
	case strings.ContainsRune("?？؟", last):
		return afterQuestion
	case endsWithAny(text, doubtfulWords[h.language]):
		return afterFragment
	case h.language == "zh" || h.language == "ja": // Whisper often leaves these unpunctuated
		return afterSentence
	case !strings.ContainsRune(".!。！।", last):
		return afterFragment
	case h.doubt > mostDoubt:
		return afterDoubt
	}
	return afterSentence
}

// isOftenCompleted names the open words that Whisper, expecting a whole sentence,
// turns into ones that can end it: "delete the" into "delete that".
func isOftenCompleted(word string) bool { return word == "the" || word == "to" || word == "and" }

// isAnswer reports whether the text is one of the replies that stand alone, or a small number.
func isAnswer(text string) bool {
	said := letters(text)
	number := said != "" && len(said) <= 2 && !strings.ContainsFunc(said, func(r rune) bool { return !unicode.IsDigit(r) })
	return number || slices.Contains(strings.Fields(answers), said)
}

// endsOnOpenWord reports whether the last word needs another after it. With no
// language it goes by English and by the scripts that cannot be mistaken for it.
func endsOnOpenWord(text, language string) bool {
	if strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") {
		// "What is it for?" is whole, though "Can you change the?" is not.
		return endsWithAny(text, neverLast)
	}
	if language == "" {
		return slices.ContainsFunc([]string{"en", "ko", "ja", "zh"}, func(known string) bool { return endsOnOpenWord(text, known) })
	}
	return endsWithAny(text, openWords[language]) && !endsWithAny(text, closedPhrases)
}

// endsWithAny matches whole words against a list from endings.go.
func endsWithAny(text, list string) bool {
	said := " " + strings.Join(words.Split(lastWords(text, 60)), " ")
	for ending := range strings.FieldsSeq(list) {
		suffix, isSuffix := strings.CutPrefix(ending, "-")
		if suffix = strings.Join(words.Split(suffix), " "); !isSuffix {
			suffix = " " + suffix
		}
		if strings.HasSuffix(said, suffix) {
			return true
		}
	}
	return false
}
