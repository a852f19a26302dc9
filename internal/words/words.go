// Package words splits text so that two transcripts can be compared, whatever
// their case, punctuation and script.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Word is one word in lower case, and where it starts in its text.
type Word struct {
	Text   string
	Offset int
}

// Unspaced reports whether a character's script puts no spaces between words.
func Unspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Locate finds the words of text. In an unspaced script each character is one.
func Locate(text string) []Word {
	var found []Word
	start := -1
	end := func(at int) {
		if start >= 0 {
			word := strings.ReplaceAll(strings.ToLower(text[start:at]), "’", "'")
			found, start = append(found, Word{strings.TrimRight(word, "'"), start}), -1
		}
	}
	for at, r := range text {
		switch {
		case Unspaced(r):
			end(at)
			start = at
			end(at + utf8.RuneLen(r))
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			if start < 0 {
				start = at
			}
		case r != '\'' && r != '’':
			end(at)
		}
	}
	end(len(text))
	return found
}

// Split is Locate without the places.
func Split(text string) []string {
	var split []string
	for _, word := range Locate(text) {
		split = append(split, word.Text)
	}
	return split
}
