package eartext

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Expand applies the user's pronunciations, then writes out what a phonemiser
// would misread: dates, money, units, signs, identifiers and developers' words.
//
// English comes out with no digits. The other languages of Kokoro keep whole
// numbers, which their phonemisers read, and Japanese and Mandarin keep decimals
// too. Any other language gets only the pronunciations.
func Expand(text, language string, pronunciations map[string]string) string {
	text = Pronounce(text, pronunciations)
	l, known := findLocale(language)
	if !known {
		return text
	}
	text = plainForms(text)
	// Each step sees the digits that the earlier ones left, so the most particular patterns come first.
	for _, step := range []func(string) string{
		l.letters, l.names, l.brackets, l.places, l.dates, l.times, l.versions, l.years, l.ungroup,
		l.dashes, l.bounds, l.money, l.measures, l.arithmetic, l.decimals, l.signs, l.identifiers, l.integers, l.loanwords,
	} {
		text = step(text)
	}
	return tidy(text)
}

// plainForms gives one spelling to digits, letters and signs that have several.
func plainForms(text string) string {
	text = strings.NewReplacer(".º", "º", ".ª", "ª", "n°", "#", "N°", "#").Replace(text)
	text = superscript().ReplaceAllString(text, "^$0")
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '’' || r == 'ʼ':
			out.WriteByte('\'')
		case r == '\u2010' || r == '\u2011':
			out.WriteByte('-')
		case r == '№':
			out.WriteByte('#')
		case r == '～':
			out.WriteRune('〜')
		case '०' <= r && r <= '९':
			out.WriteRune(r - '०' + '0')
		case r < 0xA0 || strings.ContainsRune("…ºª，：；！？（）\u202f", r) || unicode.In(r, unicode.Devanagari, unicode.Katakana, unicode.Lm):
			out.WriteRune(r)
		case unicode.Is(unicode.No, r) && strings.Contains(norm.NFKC.String(string(r)), "⁄"):
			out.WriteString(" " + strings.Replace(norm.NFKC.String(string(r)), "⁄", "/", 1))
		default:
			out.WriteString(norm.NFKC.String(string(r)))
		}
	}
	return out.String()
}

var (
	superscript = lazy(`⁻?[⁰¹²³⁴-⁹]+`)
	looseSpace  = lazy(`([(“¿¡]) | ([.,;:!?)”。、，])`)
	extraComma  = lazy(`^[, ]+|,+([.,;:!?])`)
)

func tidy(text string) string {
	text = looseSpace().ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1$2")
	return extraComma().ReplaceAllString(text, "$1")
}
