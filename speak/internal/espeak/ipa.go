package espeak

import (
	"context"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// marks are the punctuation that the models know, and espeak-ng would drop.
const marks = `;:,.!?—…"()“”`

var languageSwitch = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\([^()]*\)`) })

// IPA returns the phonemes of text with its punctuation in place. The parts of
// a diphthong or affricate are tied with ^, and respell is applied to each run of
// words between two marks.
func (p *Pool) IPA(ctx context.Context, voice, text string, respell func(ipa string) string) (string, error) {
	var out strings.Builder
	runes := []rune(strings.Map(plain, text))
	from := 0
	for i := 0; i <= len(runes); i++ {
		if i < len(runes) && !isMark(runes, i) {
			continue
		}
		words := string(runes[from:i])
		ipa, err := p.words(ctx, voice, words)
		if err != nil {
			return "", err
		}
		if strings.HasPrefix(words, " ") {
			out.WriteByte(' ')
		}
		out.WriteString(respell(languageSwitch().ReplaceAllString(ipa, "")))
		if strings.HasSuffix(words, " ") {
			out.WriteByte(' ')
		}
		if i < len(runes) {
			out.WriteRune(runes[i])
		}
		from = i + 1
	}
	return strings.Join(strings.Fields(out.String()), " "), nil
}

// isMark leaves the point of 3.5 or main.go, and the like, for espeak-ng to read.
func isMark(runes []rune, i int) bool {
	r := runes[i]
	if i > 0 && i+1 < len(runes) {
		before, after := runes[i-1], runes[i+1]
		if strings.ContainsRune(".,:", r) && unicode.IsDigit(before) && unicode.IsDigit(after) ||
			r == '.' && unicode.IsLetter(before) && unicode.IsLetter(after) {
			return false
		}
	}
	return strings.ContainsRune(marks, r)
}

// plain maps punctuation to the known marks, and removes whatever espeak-ng
// would take as a command: control codes, and brackets around raw phonemes.
func plain(r rune) rune {
	switch r {
	case '’', '‘':
		return '\''
	case '«', '「', '『':
		return '“'
	case '»', '」', '』':
		return '”'
	case '।', '॥', '。':
		return '.'
	case '、', '，':
		return ','
	case '？':
		return '?'
	case '！':
		return '!'
	case '–':
		return '—'
	case '[', ']', '¿', '¡':
		return ' '
	}
	if unicode.IsSpace(r) || unicode.IsControl(r) {
		return ' '
	}
	return r
}
