package listen

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/voice-mcp/voice-mcp/internal/words"
)

// tags matches how a Transcriber writes sounds and speakers. Round brackets count
// only around the whole text, since inside a sentence they hold words that were said.
// A lone "Ahem" is its spelling of a cleared throat.
var tags = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[[^\]]*\]|♪[^♪]*♪?|^\s*(\([^)]*\)|（[^）]*）|\*[^*]*\*|[Aa]hem!?)[\s.]*$|^\s*(>>|-\s|-(?P<first>[^\x00-\x7F]|[A-Z][a-z]))`)
})

// withoutTags returns the words on one line, or nothing if there are none.
func withoutTags(text string) string {
	text = strings.Join(strings.Fields(tags().ReplaceAllString(text, " ${first}")), " ")
	if len(words.Split(text)) == 0 {
		return ""
	}
	return text
}

// joinText continues a turn. Whisper ends every clip with a full stop, which is
// taken back where the sentence plainly goes on.
func joinText(before, after string) string {
	if before == "" || after == "" {
		return before + after
	}
	first, _ := utf8.DecodeRuneInString(after)
	if unicode.IsLower(first) || endsOnOpenWord(before, "") {
		before = strings.TrimRight(before, ".。…")
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	if words.Unspaced(first) && (words.Unspaced(last) || last > unicode.MaxLatin1 && unicode.IsPunct(last)) {
		return before + after
	}
	return before + " " + after
}

// mostlyFrom reports whether text could be a reading of source: it is empty, or
// most of its neighbouring words are neighbours there too.
func mostlyFrom(text, source string) bool {
	said, known := words.Split(text), " "+strings.Join(words.Split(source), " ")+" "
	if len(said) < 2 {
		return len(said) == 0 || strings.Contains(known, " "+said[0]+" ")
	}
	shared := 0
	for i := range len(said) - 1 {
		if strings.Contains(known, " "+said[i]+" "+said[i+1]+" ") {
			shared++
		}
	}
	return 2*shared >= len(said)-1
}

func sameWords(a, b string) bool { return letters(a) == letters(b) }

// opensWith reports whether text starts with something like opening, and keeps its negation.
func opensWith(text, opening string) bool {
	start, wanted := []rune(letters(text)), letters(opening)
	return soundDistance(string(start[:min(len(start), utf8.RuneCountInString(wanted))]), wanted) <= nearEnough &&
		(negates(text) || !negates(opening))
}
