package kokoro

import (
	"regexp"
	"strings"
	"sync"
)

// Respelling returns the function that rewrites an espeak-ng voice's tied IPA
// in the symbols that Kokoro was trained on.
func Respelling(espeakVoice string) func(ipa string) string {
	switch espeakVoice {
	case "en-us":
		return american
	case "en-gb":
		return british
	}
	return other
}

func american(ipa string) string {
	if ipa == "nˈo^ʊ" {
		return "nˈOʊ" // without the longer glide, a lone "no" is heard as "now"
	}
	return inOrder(english(ipa),
		"o^ʊ", "O", "ɜːɹ", "ɜɹ", "ɜː", "ɜɹ", "ɪə", "iə", "ː", "",
		"o", "ɔ", "ɾ", "T", "ʔ", "t", "^", "", "ɹɹ", "ɹ")
}

func british(ipa string) string {
	return inOrder(english(inOrder(ipa, "e^ə", "ɛː", "i^ə", "ɪə")),
		"iə", "ɪə", "ə^ʊ", "Q", "o", "ɔ", "ɾ", "T", "ʔ", "t", "^", "")
}

var syllabic = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\S)\x{329}`) })

// english holds the steps that both dialects share.
func english(ipa string) string {
	ipa = inOrder(ipa,
		"ʔˌn\u0329", "ʔn", "ʔn\u0329", "ʔn",
		"a^ɪ", "I", "a^ʊ", "W", "e^ɪ", "A", "ɔ^ɪ", "Y",
		"d^ʒ", "ʤ", "t^ʃ", "ʧ", "ə^l", "ᵊl",
		"ʲo", "jo", "ʲə", "jə", "ʲ", "",
		"e", "A", "ɚ", "əɹ", "r", "ɹ", "x", "k", "ç", "k", "ɐ", "ə", "ɬ", "l", "\u0303", "")
	words := strings.Split(syllabic().ReplaceAllString(ipa, "ᵊ$1"), " ")
	for i, word := range words {
		switch word {
		case "ə", "ən", "əm": // these were learnt with the open vowel
			words[i] = strings.Replace(word, "ə", "ɐ", 1)
		case "I", "Im", "Iv", "Il", "Id": // with no stress at all, "I" is swallowed
			words[i] = "ˌ" + word
		}
	}
	return strings.Join(words, " ")
}

// other serves every other language. Its last rows give the nearest known
// symbol for sounds that would otherwise be dropped, or be read as a full stop.
func other(ipa string) string {
	return inOrder(ipa,
		"a^ɪ", "I", "a^ʊ", "W", "e^ɪ", "A", "o^ʊ", "O", "ə^ʊ", "Q", "ɔ^ɪ", "Y",
		"d^z", "ʣ", "d^ʒ", "ʤ", "t^s", "ʦ", "t^ʃ", "ʧ", "s^s", "S", "^", "", "-", "",
		"r.", "ɽ", ".", "", "g", "ɡ", "ɫ", "l", "ɭ", "l", "ʐ", "ʒ", "ʑ", "ʒ", "ɦ", "h", "ʱ", "ʰ", "ɵ", "o", "ʉ", "u",
		"ã", "a\u0303", "ẽ", "e\u0303", "ĩ", "i\u0303", "õ", "o\u0303", "ũ", "u\u0303")
}

// inOrder applies pairs of old and new, each to the result of the last.
func inOrder(text string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return text
}
