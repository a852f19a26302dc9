package eartext

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

var fragments = append(strings.Fields("** * _ ` ~~ # > - + 1. [ ] ( ) < > <b> </b> | --- \\ / : ; , . ! ? = % $ € ~ & @ ^ ' "+
	"0 1 12 2024 3.5 1,000 10:30 99999999999999999999 v x k M s ms pm March the a port e.g. getID É ß İ 漢字 かな है 👍 ½ ² \ufdd0 \x1b \xff"),
	" ", " ", " ", " ", "\n", "\n\n")

// forRandomText checks a property on seeded jumbles of the fragments that the rules care about.
func forRandomText(check func(text string, random *rand.Rand)) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		var text strings.Builder
		for range random.IntN(24) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		check(text.String(), random)
	}
}

func TestAnyTextComesOutSayable(t *testing.T) {
	languages := strings.Fields(phraseLanguages)
	forRandomText(func(text string, random *rand.Rand) {
		language, maxWords := languages[random.IntN(len(languages))], 1+random.IntN(12)
		cleaned := clean(t, text, Options{Redact: true, MaxWords: maxWords, Language: in(language)}).Text
		if !utf8.ValidString(cleaned) || strings.ContainsAny(cleaned, "\n\x1b👍"+mentionCode) || weightOf(cleaned) > (maxWords+1)*wordWeight {
			t.Fatalf("%q with max_words %d became %q", text, maxWords, cleaned)
		}
		if joined := strings.Join(Sentences(cleaned), ""); joined != cleaned {
			t.Fatalf("the sentences of %q join to %q", cleaned, joined)
		}
		if words := Expand(cleaned, language, nil); strings.ContainsAny(words, "$%*<>=[]_/\\#") {
			t.Fatalf("%q became %q in %s", cleaned, words, language)
		}
		if words := Expand(cleaned, "en", nil); strings.ContainsFunc(words, isDigit) {
			t.Fatalf("%q kept digits: %q", cleaned, words)
		}
	})
}

func TestNoMarkupLosesANegation(t *testing.T) {
	forRandomText(func(text string, random *rand.Rand) {
		cut := random.IntN(len(text) + 1)
		text = text[:cut] + " do not merge " + text[cut:]
		cleaned := clean(t, text, Options{Redact: true}).Text
		isMentioned := strings.Contains(cleaned, "a code block") || strings.Contains(cleaned, "a table")
		if words := Expand(cleaned, "en", nil); !isMentioned && !strings.Contains(words, "do not merge") {
			t.Fatalf("%q became %q", text, words)
		}
	})
}

func TestNoMarkupLetsASecretThrough(t *testing.T) {
	forRandomText(func(text string, random *rand.Rand) {
		cut := random.IntN(len(text) + 1)
		text = text[:cut] + token + text[cut:]
		if got := clean(t, text, Options{Redact: true}).Text; strings.Contains(got, token[4:12]) || strings.Contains(got, token[30:]) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}
