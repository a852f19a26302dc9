package phrase

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/voice-mcp/voice-mcp/speak/internal/eartext"
)

// marked shows a weak break as |, a conjunction as / and a clause as #.
func marked(sentence, language string) string {
	var out strings.Builder
	for _, phrase := range Split(sentence, language, func(text string) string { return eartext.Expand(text, language, nil) }) {
		out.WriteString(phrase.Text + [...]string{"|", "/", "#", ""}[phrase.End])
	}
	return out.String()
}

func TestSplit(t *testing.T) {
	for _, c := range []struct{ language, want string }{
		{"en", "The build failed /because one of the packages |could not find its header files."},
		{"en", "Yes, #it is in the box."},
		{"en", "Do not delete it."},
		{"en", "It costs 1,200 |at 10:30 today."},
		{"en", "She said “stop now,” #then left."},
		{"en", "Green means the."},
		{"es", "He corregido |el error /porque fallaba mucho."},
		{"ja", "設定を|変更したので、#テストが|全部通ります。"},
		{"zh", "测试通过了，#可以合并。"},
		{"hi", "मैंने फ़ाइल में |बदलाव किया है।"},
	} {
		if got := marked(strings.NewReplacer("|", "", "/", "", "#", "").Replace(c.want), c.language); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestNoCutChangesTheReading(t *testing.T) {
	reading := strings.NewReplacer("Lord of Code in Chief", "the boss").Replace
	if phrases := Split("Ask Lord of Code in Chief today.", "en", reading); len(phrases) != 1 {
		t.Errorf("got %v", phrases)
	}
}

func TestPhrasesJoinToTheSentence(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"word ", "to ", "the ", "because ", ", ", "、", "漢", "を", "は", "”", "(", ")", " ", "—", "3", ".", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		sentence := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		phrases := Split(sentence, "en", strings.ToLower)
		if joined := Join(phrases); joined.Text != sentence || joined.End != Sentence {
			t.Fatalf("got %+v", phrases)
		}
	})
}
