// Package phrase finds where a speaker could pause in readable text.
package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	sentenceEnds = ".!?…।॥؟" + wideSentenceEnds
	clauseEnds   = ",;:—–،" + wideClauseEnds
	// The wide marks need no space after them.
	wideSentenceEnds, wideClauseEnds = "。！？", "、，；："
	closers                          = `"')]”’»」』）》】`
)

// HasWords reports whether text holds a letter or a digit.
func HasWords(text string) bool { return strings.ContainsFunc(text, isWordRune) }

func isWordRune(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// tokens splits text into words, each with its punctuation and the space after
// it. Text without spaces is split after its marks and its particles.
func tokens(text string) []string {
	var tokens []string
	from := 0
	var earlier, previous rune
	ended := false
	for i, r := range text {
		trailing := unicode.IsSpace(r) || !unicode.IsSpace(previous) && strings.ContainsRune(closers+sentenceEnds+clauseEnds, r)
		if !trailing && (ended || endsParticle(earlier, previous, r)) {
			tokens, from, ended = append(tokens, text[from:i]), i, false
		}
		ended = ended || unicode.IsSpace(r) || strings.ContainsRune(wideSentenceEnds+wideClauseEnds+"—", r)
		earlier, previous = previous, r
	}
	return slices.DeleteFunc(append(tokens, text[from:]), func(token string) bool { return token == "" })
}

// endsParticle reports a Japanese case particle between two content words.
func endsParticle(before, particle, after rune) bool {
	content := func(r rune) bool { return isWordRune(r) && !unicode.Is(unicode.Hiragana, r) }
	return particle == 'を' && isWordRune(after) ||
		strings.ContainsRune("はがにで", particle) && content(before) && content(after)
}

// lastMark is a token's last character, apart from closing quotes and brackets.
func lastMark(token string) rune {
	mark, _ := utf8.DecodeLastRuneInString(strings.TrimRight(strings.TrimSpace(token), closers))
	return mark
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// bare is a token's word in lower case.
func bare(token string) string {
	word := strings.TrimFunc(token, func(r rune) bool { return !isWordRune(r) })
	return strings.ReplaceAll(strings.ToLower(word), "’", "'")
}
