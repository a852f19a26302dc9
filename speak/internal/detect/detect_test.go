package detect

import (
	"slices"
	"testing"
)

func TestByScript(t *testing.T) {
	for _, c := range []struct{ text, expected, want string }{
		{"The angle θ is π over two.", "en", "en"},
		{"Δ", "en", "en"},
		{"Все тесты прошли.", "en", "ru"},
		{"Усі тести пройшли.", "uk", "uk"},
		{"getUserIDをrefactorしました。", "en", "ja"},
		{"テストが通りました。", "zh", "ja"},
		{"設定完了。", "ja", "ja"},
		{"所有的测试都已经通过了。", "ja", "zh"},
		{"빌드가 끝났습니다.", "ja", "ko"},
		{"OK.", "ko", "ko"},
		{"All tests pass.", "ko", "en"},
		{"42", "zh", "zh"},
	} {
		if got := ByScript(c.text, Survey(c.text), c.expected); got != c.want {
			t.Errorf("%q for %s: got %s, want %s", c.text, c.expected, got, c.want)
		}
	}
}

func TestByWords(t *testing.T) {
	for _, c := range []struct{ text, usual, want string }{
		{"I fixed the bug in the parser.", "es", "en"},
		{"He corregido el error y las pruebas pasan.", "en", "es"},
		{"Les tests passent sur la branche principale.", "es", "fr"},
		{"Ho corretto il problema e i test passano.", "en", "it"},
		{"Corrigi o erro e os testes estão passando.", "es", "pt"},
		{"Ich habe den Fehler behoben.", "en", "de"},
		{"No.", "it", "it"},
		{"Deploy de staging failed.", "en", "en"},
		{"npm run build", "fr", "fr"},
	} {
		if got := ByWords(c.text, c.usual); got != c.want {
			t.Errorf("%q after %s: got %s, want %s", c.text, c.usual, got, c.want)
		}
	}
}

func TestRuns(t *testing.T) {
	want := []Run{{"Say ", "en"}, {"東京タワー", "ja"}, {" or ", "en"}, {"안녕", "ko"}}
	if got := Runs("Say 東京タワー or 안녕", "en"); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
