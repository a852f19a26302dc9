package main

import "testing"

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		base, line, heard string
		want              score
	}{
		{"en", "Do **not** merge.", "do not merge", score{0, 3}},
		{"en", "Do not merge.", "Do merge it.", score{2, 3}},
		{"en", "Wait {30s|30 seconds}.", "Wait 30 seconds", score{0, 3}},
		{"en", "It is {-1|minus 1}.", "It is 1.", score{1, 4}},
		{"en", "Done.", "", score{1, 1}},
		{"es", "Hay 1.200 filas.", "Hay 1200 filas", score{0, 3}},
		{"ja", "橋です。", "箸です", score{0, 4}},
		{"zh", "他在。", "她再", score{0, 2}},
		{"zh", "买", "卖", score{1, 1}},
	} {
		if got := compare(c.line, c.heard, c.base); got != c.want {
			t.Errorf("%q heard as %q: got %v, want %v", c.line, c.heard, got, c.want)
		}
	}
}

func TestEveryLanguageHasTwentySentences(t *testing.T) {
	for _, l := range languages {
		if sentences, replies, err := l.lines(); err != nil || len(sentences) < 20 || len(replies) < 3 {
			t.Errorf("%s: %d sentences, %d replies, %v", l.name, len(sentences), len(replies), err)
		}
	}
}
