package eartext

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A match is one hit of a pattern, with the context that Go's patterns cannot look at.
type match struct {
	group         []string
	before, after string
}

func (m match) text() string   { return m.group[0] }
func (m match) previous() rune { return lastRune(m.before) }
func (m match) next() rune     { return firstRune(m.after) }

// contextBytes bounds how far a rule looks for a neighbouring word, which keeps it linear.
const contextBytes = 32

func (m match) previousWord() string {
	near := strings.TrimRight(m.before[max(0, len(m.before)-contextBytes):], " ")
	return strings.ToLower(near[len(strings.TrimRightFunc(near, isWordRune)):])
}

func (m match) nextWord() string {
	near := strings.TrimLeft(m.after[:min(len(m.after), contextBytes)], " ")
	return strings.ToLower(near[:len(near)-len(strings.TrimLeftFunc(near, isWordRune))])
}

// replace rewrites each match of pattern.
func replace(text string, pattern *regexp.Regexp, rewrite func(match) string) string {
	var out strings.Builder
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		m := match{group: make([]string, len(at)/2), before: text[:at[0]], after: text[at[1]:]}
		for i := range m.group {
			if at[2*i] >= 0 {
				m.group[i] = text[at[2*i]:at[2*i+1]]
			}
		}
		out.WriteString(text[done:at[0]])
		out.WriteString(rewrite(m))
		done = at[1]
	}
	return out.String() + text[done:]
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
func isDigit(r rune) bool        { return '0' <= r && r <= '9' }

// isUnspaced is true of scripts that put no space between words.
func isUnspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// isWordRune is true of characters that continue a word in a script with spaces.
func isWordRune(r rune) bool {
	return (isAlphanumeric(r) || unicode.IsMark(r)) && !isUnspaced(r)
}

// among reports whether word is in a space-separated list.
func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
