package espeak

import (
	"strings"
	"testing"
)

func ipa(t *testing.T, pool *Pool, voice, text string) string {
	t.Helper()
	got, err := pool.IPA(t.Context(), voice, text, func(ipa string) string { return strings.ReplaceAll(ipa, "^", "") })
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func newPool(t *testing.T) *Pool {
	pool := new(Pool)
	t.Cleanup(pool.Close)
	return pool
}

func TestPunctuationIsKeptAndCommandsStayText(t *testing.T) {
	pool := newPool(t)
	for text, want := range map[string]string{
		"Yes, (yes)—“yes”?": "jˈɛs, (jˈɛs)—“jˈɛs”?",
		"[[yes]]":           "jˈɛs",
		"yes\n\x00\x01yes":  "jˈɛs jˈɛs",
		"":                  "",
	} {
		if got := ipa(t, pool, "en-us", text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := ipa(t, pool, "fr-fr", "le weekend"); strings.Contains(got, "(") {
		t.Errorf("a language switch is left in %q", got)
	}
}

func TestNoWordOfALongRunIsLost(t *testing.T) {
	pool := newPool(t)
	for _, text := range []string{strings.Repeat("fish ", 500), strings.Repeat("fish", 500)} {
		if got := strings.Count(ipa(t, pool, "en-us", text), "ʃ"); got != 500 {
			t.Errorf("%.10q: %d of 500", text, got)
		}
	}
}

func TestAProcessThatHasEndedIsReplaced(t *testing.T) {
	pool := newPool(t)
	want := ipa(t, pool, "en-us", "again")
	if err := pool.running["en-us"].command.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if got := ipa(t, pool, "en-us", "again"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUnknownVoiceIsNamed(t *testing.T) {
	if _, err := newPool(t).words(t.Context(), "qqq", "word"); err == nil || !strings.Contains(err.Error(), "qqq") {
		t.Errorf("got %v", err)
	}
}
