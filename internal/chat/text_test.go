package chat

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/voice-mcp/voice-mcp/internal/redact"
)

func partsOf(answer string) []string {
	var splitter clauses
	parts := splitter.add(answer)
	if rest := splitter.rest(); rest != "" {
		parts = append(parts, rest)
	}
	return parts
}

const privateKey = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEF\n\nAASCBKcwggSjAgEAAoIBAQC7VJTU\n-----END PRIVATE KEY-----\n"

func TestClauses(t *testing.T) {
	for _, marked := range []string{
		"When you are ready, ¦run it, and wait. ¦Is it done? ¦Yes.",
		"Well, it costs 1,200.50 dollars. ¦Ask Dr. Who, e.g. today.",
		"完了しました。¦次へ進みますか。",
		"Steps:\n¦1. Build it.\n¦2. Ship it\n¦- or not",
		"Run this.\n¦```sh\necho one. two\n\n- three\n```\n¦Done.",
		"````\n```\nstill code. Yes.\n````\n¦Done.",
		"| a. b | c |\n|---|---|\n| d! e | f |\n\n¦Done.",
		"Use `a. b` and [this. link](http://x.test) (see. it). ¦**Stop. Now.** ¦2 * 3 isn't 5. ¦Done.",
		`Set password = "open. sesame" or 'it's. me' now. ¦Done.`,
		"The password:\nhunter2\n\n¦Done.",
		"Here.\n¦" + privateKey + "\n¦Done.",
	} {
		want := strings.Split(marked, "¦")
		if got := partsOf(strings.Join(want, "")); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestPartsLoseNothingAndLeakNothing(t *testing.T) {
	secrets := []string{` password: "xyzzy1. plugh2, ok" `, " secret='xyzzy1! plugh2' ", " token=xyzzy1.plugh2 ", " xyzzy1.plugh2@mail.test ", "\n" + strings.ReplaceAll(privateKey, "AASC", "plugh2")}
	filler := []string{"Hello there", ". ", ", ", "\n", "\n\n", "- ", "```\n", "`", `"`, "'", "(", ")", "**", "。", " | "}
	rapid.Check(t, func(t *rapid.T) {
		answer := strings.Join(rapid.SliceOfN(rapid.SampledFrom(slices.Concat(secrets, filler)), 0, 12).Draw(t, "pieces"), "")
		parts := partsOf(answer)
		if strings.Join(parts, "") != answer {
			t.Fatalf("%q became %q", answer, parts)
		}
		var said string
		for _, part := range parts {
			said += redact.Secrets(part)
		}
		for _, secret := range []string{"xyzzy1", "plugh2"} {
			if strings.Count(said, secret) > strings.Count(redact.Secrets(answer), secret) {
				t.Fatalf("%q leaks %s", parts, secret)
			}
		}
	})
}

func TestThoughtsAreDroppedWhereverTheStreamIsCut(t *testing.T) {
	for answer, want := range map[string]string{
		"<think>Hmm. a<b </thin</think>Oui, é < 3.": "Oui, é < 3.",
		"One.<<think>x</think> Two <thi":            "One.< Two <thi",
		"The `<think>` tag.":                        "The `<think>` tag.",
		"<think>never closed":                       "",
	} {
		for cut := range answer {
			var unspoken thoughts
			if got := unspoken.filter(answer[:cut]) + unspoken.filter(answer[cut:]) + unspoken.rest(); got != want {
				t.Errorf("%q cut at %d gave %q", answer, cut, got)
			}
		}
	}
}

func TestFarewell(t *testing.T) {
	for turn, want := range map[string]string{
		"Goodbye.": "goodbye", "Okay, bye-bye!": "bye bye", "That's all for today. Bye, thank you.": "bye", "thanks good night": "good night",
		"さようなら。": "さようなら", "¡Adiós!": "adiós",
		"Don't say goodbye.": "", "How do I say, goodbye?": "", "Goodbye is a sad word.": "", "Bye. No, wait.": "", "Thanks.": "", "": "",
	} {
		if got := farewell(turn); got != want {
			t.Errorf("%q gave %q, want %q", turn, got, want)
		}
	}
}

func TestHistoryIsBoundedAndAlternates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var h history
		for range rapid.IntRange(1, 60).Draw(t, "turns") {
			turn := strings.Repeat("u", rapid.IntRange(1, 2000).Draw(t, "turn"))
			h.add(roleUser, turn)
			if last := h[len(h)-1]; !strings.HasSuffix(last.Content, turn) || len(h) > maxMessages || len(h) > 1 && h.bytes() > maxHistoryBytes {
				t.Fatalf("%d messages of %d bytes", len(h), h.bytes())
			}
			for i, message := range h {
				if (message.Role == roleUser) != (i%2 == 0) {
					t.Fatalf("message %d is the %s's", i, message.Role)
				}
			}
			h.add(roleAssistant, strings.Repeat("a", rapid.IntRange(0, maxAnswer).Draw(t, "answer")))
		}
	})
}
