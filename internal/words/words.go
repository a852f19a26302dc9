// Package words splits text so that two transcripts can be compared, whatever
// their case, punctuation and script.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Word is one word in lower case, and its place in its text.
type Word struct {
	Text        string
	Offset, End int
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
			found, start = append(found, Word{strings.TrimRight(word, "'"), start, at}), -1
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

// Difference is a run of words, and the run that another text has in its place. Either may be empty.
type Difference struct{ From, To, OtherFrom, OtherTo int }

// Differences lists, in order, what lies between the words that two texts have in common.
func Differences(text, other []Word) []Difference {
	// common[i][j] counts the words that text[i:] and other[j:] share, in order.
	common := make([][]int, len(text)+1)
	for i := len(text); i >= 0; i-- {
		common[i] = make([]int, len(other)+1)
		for j := len(other) - 1; j >= 0 && i < len(text); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); text[i].Text == other[j].Text {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	var differences []Difference
	same := func(i, j int) bool { return i < len(text) && j < len(other) && text[i].Text == other[j].Text }
	for i, j := 0, 0; i < len(text) || j < len(other); {
		if same(i, j) {
			i, j = i+1, j+1
			continue
		}
		from, otherFrom := i, j
		for !same(i, j) && (i < len(text) || j < len(other)) {
			if j == len(other) || i < len(text) && common[i+1][j] >= common[i][j+1] {
				i++
			} else {
				j++
			}
		}
		differences = append(differences, Difference{from, i, otherFrom, j})
	}
	return differences
}
