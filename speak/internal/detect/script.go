// Package detect tells the language of a text from its script and, within the
// Latin script, from its commonest words. Languages are base codes such as "en".
package detect

import (
	"slices"
	"strings"
	"unicode"
)

// script is a way of writing, with its languages, the likeliest first. Latin is
// that of every language not listed.
type script struct {
	letters   *unicode.RangeTable
	languages []string
	// perWord is how many letters weigh as much as a word; zero where words are spaced.
	perWord float64
}

var scripts = []script{
	{unicode.Han, []string{"zh", "ja", "yue"}, 2},
	{unicode.Hiragana, []string{"ja"}, 2},
	{unicode.Katakana, []string{"ja"}, 3},
	{unicode.Hangul, []string{"ko"}, 2},
	{unicode.Thai, []string{"th"}, 4},
	{unicode.Devanagari, []string{"hi", "mr", "ne"}, 0},
	{unicode.Cyrillic, []string{"ru", "uk", "bg", "sr", "mk", "be", "kk"}, 0},
	{unicode.Arabic, []string{"ar", "fa", "ur"}, 0},
	{unicode.Greek, []string{"el"}, 0},
	{unicode.Hebrew, []string{"he"}, 0},
	{unicode.Bengali, []string{"bn", "as"}, 0},
	{unicode.Tamil, []string{"ta"}, 0},
	{unicode.Telugu, []string{"te"}, 0},
	{unicode.Kannada, []string{"kn"}, 0},
	{unicode.Malayalam, []string{"ml"}, 0},
	{unicode.Gujarati, []string{"gu"}, 0},
	{unicode.Gurmukhi, []string{"pa"}, 0},
	{unicode.Georgian, []string{"ka"}, 0},
	{unicode.Armenian, []string{"hy"}, 0},
}

// scriptOf returns nil for Latin letters and for all that is no letter.
func scriptOf(r rune) *script {
	if r <= unicode.MaxLatin1 {
		return nil
	}
	if r == 'ー' {
		r = 'ア'
	}
	if i := slices.IndexFunc(scripts, func(s script) bool { return unicode.Is(s.letters, r) }); i >= 0 {
		return &scripts[i]
	}
	return nil
}

// Latin reports whether a language is written in Latin letters.
func Latin(language string) bool {
	return !slices.ContainsFunc(scripts, func(s script) bool { return slices.Contains(s.languages, language) })
}

// count is how many words a text has in each script.
type count struct {
	latin float64
	// other is by each script's likeliest language. Kana claims the kanji beside it.
	other map[string]float64
	// native is set by any letter of the expected language's script.
	native bool
}

func countWords(text, expected string) count {
	c := count{other: map[string]float64{}}
	run := 0
	var previous *script
	for _, r := range text {
		s := scriptOf(r)
		if s != previous || unicode.IsSpace(r) {
			run = 0
		}
		if previous = s; !unicode.IsLetter(r) && s == nil {
			continue
		}
		run++
		switch {
		case s == nil && run == 1:
			c.latin++
		case s != nil && s.perWord > 0:
			c.other[s.languages[0]] += 1 / s.perWord
		case s != nil && run == 2: // a lone π or Σ is a symbol
			c.other[s.languages[0]]++
		}
		c.native = c.native || s != nil && slices.Contains(s.languages, expected)
	}
	if c.other["ja"] > 0 {
		c.other["ja"] += c.other["zh"]
		delete(c.other, "zh")
	}
	return c
}

// plainlyChinese is more words of Han than Japanese would write without any kana.
const plainlyChinese = 5

// ByScript returns the language of a sentence that is plainly in another script
// than the expected language's, and else that language. Whole is the text around it.
func ByScript(sentence string, whole Text, expected string) string {
	c := countWords(sentence, expected)
	language, words := "", 0.0
	for _, s := range scripts {
		if c.other[s.languages[0]] > words {
			language, words = s.languages[0], c.other[s.languages[0]]
		}
	}
	if language == "zh" && (whole.kana || expected == "ja") && words < plainlyChinese {
		language = "ja"
	}
	switch {
	case c.native && (language == "ja" || language == "zh") && (expected == "ja" || expected == "zh"):
		return language
	case c.native:
		return expected
	case words > 0 && 2*words >= c.latin:
		return language
	case !Latin(expected) && (c.latin >= 4 || c.latin >= 2 && whole.onlyLatin):
		return ByWords(sentence, "en")
	}
	return expected
}

// Text is what ByScript needs to know of a whole text.
type Text struct{ kana, onlyLatin bool }

// Survey looks at a whole text.
func Survey(text string) Text {
	c := countWords(text, "")
	return Text{kana: c.other["ja"] > 0, onlyLatin: len(c.other) == 0}
}

// Run is a stretch of text that one language's rules can read.
type Run struct{ Text, Language string }

// Runs splits off the words in scripts that a language does not use. Latin
// letters stay with the language.
func Runs(text, language string) []Run {
	var runs []Run
	kana := strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) })
	from, current := 0, language
	for i, r := range text {
		next := language
		switch s := scriptOf(r); {
		case s == nil || slices.Contains(s.languages, language):
		case s.letters == unicode.Greek: // espeak-ng names these letters in any language
		case s.letters == unicode.Han && kana:
			next = "ja"
		default:
			next = s.languages[0]
		}
		if next != current && i > from {
			runs, from = append(runs, Run{text[from:i], current}), i
		}
		current = next
	}
	return append(runs, Run{text[from:], current})
}
