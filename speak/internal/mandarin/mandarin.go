// Package mandarin turns Chinese text, Simplified or Traditional, into Kokoro's
// phonemes, word by word. Its dictionary is loaded on first use.
package mandarin

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/voice-mcp/voice-mcp/internal/hanzi"
)

// placeholder is said for a character that has no reading: 某, "a certain".
const placeholder = "mǒu"

var runs = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\p{Latin}+(?:[ '-]\p{Latin}+)*|\p{Han}+|\S`)
})

// Phonemes returns text in Kokoro's symbols, with its punctuation. dictionaryPath
// is the file that setup-models fetches; english gives the phonemes of Latin words.
func Phonemes(text, dictionaryPath string, english func(words string) (string, error)) (string, error) {
	words, err := read(text, dictionaryPath)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	opened := true
	for _, w := range words {
		symbols, err := w.symbols(english)
		if err != nil {
			return "", err
		}
		if symbols == "" {
			continue
		}
		if !opened && !strings.Contains(",.!?:;”)…—", symbols) {
			out.WriteByte(' ')
		}
		out.WriteString(symbols)
		opened = symbols == "“" || symbols == "("
	}
	return out.String(), nil
}

// Unreadable returns the characters of text for which Phonemes says a placeholder.
func Unreadable(text, dictionaryPath string) (string, error) {
	words, err := read(text, dictionaryPath)
	var found []string
	for _, w := range words {
		if w.isUnreadable() && !slices.Contains(found, w.text) {
			found = append(found, w.text)
		}
	}
	return strings.Join(found, ""), err
}

// read splits text into Chinese words with their pinyin, Latin phrases and single marks.
func read(text, dictionaryPath string) ([]word, error) {
	d, err := open(dictionaryPath)
	if err != nil {
		return nil, err
	}
	text, err = hanzi.Simplified(norm.NFKC.String(text))
	if err != nil {
		return nil, err
	}
	var words []word
	// The space keeps 百分之九十一 from being split as 百分之九, 十一.
	for _, run := range runs().FindAllString(strings.ReplaceAll(spellNumbers(text), "分之", "分之 "), -1) {
		if characters := []rune(run); unicode.Is(unicode.Han, characters[0]) {
			words = append(words, d.segment(characters)...)
		} else {
			words = append(words, word{text: run})
		}
	}
	readInContext(words)
	return words, nil
}

func (w word) isLatin() bool {
	return strings.ContainsFunc(w.text, func(r rune) bool { return unicode.Is(unicode.Latin, r) })
}

func (w word) isUnreadable() bool {
	isLetter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
	return len(w.syllables) == 0 && !w.isLatin() && strings.ContainsFunc(w.text, isLetter)
}

func (w word) symbols(english func(string) (string, error)) (string, error) {
	switch {
	case w.isLatin():
		phonemes, err := english(w.text)
		if err != nil {
			return "", fmt.Errorf("read an English word in Chinese text: %w", err)
		}
		return strings.TrimSpace(phonemes), nil
	case w.isUnreadable():
		return syllableSymbols(placeholder), nil
	case len(w.syllables) == 0:
		return marks()[w.text], nil
	}
	var symbols strings.Builder
	for _, syllable := range w.syllables {
		symbols.WriteString(syllableSymbols(syllable))
	}
	return symbols.String(), nil
}
