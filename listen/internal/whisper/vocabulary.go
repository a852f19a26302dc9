package whisper

import (
	"bytes"
	"slices"
	"strings"
)

// Vocabulary maps between text and tokens, and knows the special tokens.
type Vocabulary struct {
	tokens    [][]byte
	ids       map[string]int
	languages []string // in the order of their tokens; none in an English-only model
	// endMarks are the tokens that end a sentence, with or without a closing quote.
	endMarks []int
	// tagMarks are the tokens that Whisper writes sounds with: "[music]", "(coughs)", "♪".
	tagMarks []int

	end, start, transcribe, previous, noSpeech, noTimestamps, firstTimestamp int
}

// The sizes of the vocabularies fix where the special tokens lie.
const (
	multilingualSize = 51865
	multilingualEnd  = 50257
	timestampCount   = 1501
)

// NewVocabulary takes the model's count of all tokens, the bytes of its text
// tokens, and the language codes in the order of theirs.
func NewVocabulary(size int, tokens [][]byte, languages []string) *Vocabulary {
	v := &Vocabulary{end: multilingualEnd, firstTimestamp: size - timestampCount}
	v.noTimestamps, v.noSpeech, v.previous, v.transcribe = v.firstTimestamp-1, v.firstTimestamp-2, v.firstTimestamp-3, v.firstTimestamp-5
	if size < multilingualSize {
		v.end, languages = multilingualEnd-1, nil
	}
	v.start = v.end + 1
	const translateToken = 1 // lies between the languages and transcribe
	v.languages = languages[:min(len(languages), v.transcribe-translateToken-v.start-1)]
	v.tokens, v.ids = tokens[:v.end], make(map[string]int, v.end)
	for id, token := range v.tokens {
		if slices.Contains([]string{".", "!", "?"}, strings.TrimRight(string(token), `"'`)) {
			v.endMarks = append(v.endMarks, id)
		}
		v.ids[string(token)] = id
		if bytes.ContainsAny(token, `()[]{}<>*♪♫♬♩【】（）`) {
			v.tagMarks = append(v.tagMarks, id)
		}
	}
	return v
}

// Knows reports whether the model can write the language.
func (v *Vocabulary) Knows(language string) bool {
	return slices.Contains(v.languages, language) || len(v.languages) == 0 && language == "en"
}

func (v *Vocabulary) languageToken(language string) int {
	return v.start + 1 + slices.Index(v.languages, language)
}

// text drops a character that the last token left unfinished.
func (v *Vocabulary) text(tokens []int) string {
	var text []byte
	for _, token := range tokens {
		text = append(text, v.tokens[token]...)
	}
	return strings.TrimSpace(strings.ToValidUTF8(string(text), ""))
}

// encode is byte-pair encoding, word by word: a token's id is the rank of its merge.
func (v *Vocabulary) encode(text string) []int {
	var tokens []int
	for word := range strings.FieldsSeq(text) {
		var parts []string
		for _, b := range []byte(" " + word) {
			parts = append(parts, string([]byte{b}))
		}
		for {
			at, lowest := -1, v.end
			for i := range len(parts) - 1 {
				if id, known := v.ids[parts[i]+parts[i+1]]; known && id < lowest {
					at, lowest = i, id
				}
			}
			if at < 0 {
				break
			}
			parts = slices.Replace(parts, at, at+2, parts[at]+parts[at+1])
		}
		for _, part := range parts {
			tokens = append(tokens, v.ids[part])
		}
	}
	return tokens
}
