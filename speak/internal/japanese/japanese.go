// Package japanese turns Japanese text into Kokoro's phonemes. Its dictionary
// is loaded on first use.
package japanese

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"
	"golang.org/x/text/unicode/norm"
)

// placeholder is said for a character that has no reading.
const placeholder = "ナニ"

var analyser = sync.OnceValues(func() (*tokenizer.Tokenizer, error) {
	return tokenizer.New(ipa.Dict(), tokenizer.OmitBosEos())
})

// Phonemes returns text in Kokoro's symbols, with its punctuation. english gives
// the phonemes of Latin words that have no known katakana spelling.
func Phonemes(text string, english func(words string) (string, error)) (string, error) {
	r := reader{english: english}
	if err := r.read(text); err != nil {
		return "", err
	}
	return transcribe(r.words), nil
}

// Unreadable returns the characters of text for which Phonemes says a placeholder.
func Unreadable(text string) string {
	r := reader{english: func(string) (string, error) { return "", nil }}
	_ = r.read(text) // Phonemes reports the same fault
	return string(r.unreadable)
}

// A token is a word as the analyser found it.
type token struct {
	surface string
	kana    string // empty if the dictionary has none
	class   []string
	offset  int // in bytes
}

func (t token) is(class ...string) bool {
	return len(t.class) >= len(class) && slices.Equal(t.class[:len(class)], class)
}

// A reader turns text into words of katakana, and punctuation marks.
type reader struct {
	english    func(string) (string, error)
	words      []string
	unreadable []rune
}

func (r *reader) read(text string) error {
	tokens, err := tokenise(norm.NFKC.String(text))
	if err != nil {
		return err
	}
	for i := 0; i < len(tokens); {
		var previous token
		if i > 0 {
			previous = tokens[i-1]
		}
		used, err := r.next(previous, tokens[i:])
		if err != nil {
			return err
		}
		i += used
	}
	return nil
}

func tokenise(text string) ([]token, error) {
	t, err := analyser()
	if err != nil {
		return nil, fmt.Errorf("load the Japanese dictionary: %w", err)
	}
	var tokens []token
	for _, found := range t.Tokenize(text) {
		if strings.TrimSpace(found.Surface) == "" {
			continue
		}
		kana, _ := found.Pronunciation()
		if !strings.ContainsFunc(kana, isKana) {
			kana = ""
		}
		tokens = append(tokens, token{found.Surface, kana, found.POS(), found.Position})
	}
	return tokens, nil
}

// next reads one word from the start of tokens, and returns how many it took.
func (r *reader) next(previous token, tokens []token) (int, error) {
	if kana, used := longestMatch(corrections(), tokens); used > 0 {
		r.words = append(r.words, kana)
		return used, nil
	}
	if kana, used := readNumber(previous, tokens); used > 0 {
		r.words = append(r.words, kana)
		return used, nil
	}
	t := tokens[0]
	switch {
	case strings.ContainsFunc(t.surface, isLatin) && !strings.ContainsFunc(t.surface, isJapanese):
		kana, err := readLatin(t.surface, r.english)
		r.words = append(r.words, kana)
		return 1, err
	case t.kana == "":
		r.readCharacters(t.surface)
	case continuesWord(previous, t) && len(r.words) > 0:
		r.words[len(r.words)-1] += inContext(previous, tokens)
	default:
		r.words = append(r.words, inContext(previous, tokens))
	}
	return 1, nil
}

// continuesWord joins inflections to their verb, as in the text that Kokoro learned from.
func continuesWord(previous, t token) bool {
	inflects := previous.is("動詞") || previous.is("助動詞") || previous.is("形容詞")
	isEnding := t.is("助動詞") || t.is("動詞", "接尾") || t.is("助詞", "接続助詞") && strings.Contains("てでば", t.surface)
	return inflects && isEnding
}

// readCharacters reads a word that the dictionary lacks.
func (r *reader) readCharacters(surface string) {
	var word strings.Builder
	last := ""
	for _, c := range surface {
		switch {
		case isKana(c):
			last = toKatakana(string(c))
		case c == '々' || c == 'ゝ' || c == 'ヽ': // repeats the last
		case unicode.IsLetter(c) || unicode.IsNumber(c):
			if last = characterReading(c); last == "" {
				last = placeholder
				if !slices.Contains(r.unreadable, c) {
					r.unreadable = append(r.unreadable, c)
				}
			}
		default:
			r.words = append(r.words, word.String(), string(c))
			word.Reset()
			last = ""
		}
		word.WriteString(last)
	}
	r.words = append(r.words, word.String())
}

// longestMatch looks the first few tokens up in table, as one word.
func longestMatch(table map[string]string, tokens []token) (value string, used int) {
	const longest = 4
	surface := ""
	for i, t := range tokens[:min(longest, len(tokens))] {
		surface += t.surface
		if found, ok := table[surface]; ok {
			value, used = found, i+1
		}
	}
	return value, used
}

// pairs builds a table, on first use, from "key value key value …".
func pairs(list string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		table := map[string]string{}
		for pair := range slices.Chunk(strings.Fields(list), 2) {
			table[pair[0]] = pair[1]
		}
		return table
	})
}

func isKana(r rune) bool     { return 'ぁ' <= r && r <= 'ゖ' || 'ァ' <= r && r <= 'ヺ' || r == 'ー' }
func isLatin(r rune) bool    { return unicode.Is(unicode.Latin, r) }
func isJapanese(r rune) bool { return isKana(r) || unicode.Is(unicode.Han, r) }
func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func toKatakana(text string) string {
	return strings.Map(func(r rune) rune {
		if 'ぁ' <= r && r <= 'ゖ' {
			return r + 'ァ' - 'ぁ'
		}
		return r
	}, text)
}
