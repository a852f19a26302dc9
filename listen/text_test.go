package listen

import (
	"context"
	"slices"
	"testing"
	"time"
)

func TestPauseAllowed(t *testing.T) {
	for _, c := range []struct {
		language, text string
		want           time.Duration
	}{
		{"en", "Yes.", afterAnswer},
		{"en", "Go ahead!", afterAnswer},
		{"en", "3.", afterAnswer},
		{"en", "What is it for?", afterQuestion},
		{"en", "Run the tests.", afterSentence},
		{"en", "I think so.", afterSentence},
		{"en", "Run the tests", afterFragment},
		{"en", "Okay.", afterFragment},
		{"en", "The problem is.", afterFragment},
		{"en", "Run the tests and.", afterOpenWord},
		{"en", "So.", afterOpenWord},
		{"en", "Um.", afterOpenWord},
		{"en", "Change the.", afterOpenWord},
		{"en", "Can you change the?", afterOpenWord},
		{"en", "First run them,", afterOpenWord},
		{"en", "No,", afterOpenWord},
		{"en", "Don't.", afterOpenWord},
		{"es", "Cambia el nombre de.", afterOpenWord},
		{"ko", "네.", afterAnswer},
		{"ko", "테스트를 실행해 주세요.", afterSentence},
		{"ko", "테스트를 실행하고.", afterOpenWord},
		{"ko", "이 파일을", afterOpenWord},
		{"ja", "はい", afterAnswer},
		{"ja", "テストを実行してください", afterSentence},
		{"ja", "こんにちは。", afterSentence},
		{"ja", "このファイルを。", afterOpenWord},
		{"ja", "えーと", afterOpenWord},
		{"zh", "请运行测试", afterSentence},
		{"zh", "先运行测试然后。", afterOpenWord},
		{"zh", "因为小时候", afterOpenWord},
		{"", "Move it to.", afterOpenWord},
	} {
		if got := pauseAllowed(heard{text: c.text, language: c.language}); got != c.want {
			t.Errorf("after %q: %v, want %v", c.text, got, c.want)
		}
	}
	if got := pauseAllowed(heard{text: "Run the tests.", language: "en", doubt: 0.7}); got != afterDoubt {
		t.Errorf("after a doubtful full stop: %v", got)
	}
	if got := pauseAllowed(heard{text: "Delete that.", language: "en", rivals: []string{"that", "the"}}); got != afterOpenWord {
		t.Errorf("after a word that may have been an article: %v", got)
	}
}

func TestWithoutTags(t *testing.T) {
	for text, want := range map[string]string{
		"[BLANK_AUDIO]":             "",
		" (coughs).":                "",
		"*typing*":                  "",
		"Ahem!":                     "",
		"♪ la la ♪":                 "",
		"...":                       "",
		">> Hello [music]\nthere.":  "Hello there.",
		"Delete it (not the copy).": "Delete it (not the copy).",
		"-아, 안녕하세요.":                "아, 안녕하세요.",
		"-5 degrees":                "-5 degrees",
	} {
		if got := withoutTags(text); got != want {
			t.Errorf("withoutTags(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJoinText(t *testing.T) {
	for _, c := range [][3]string{
		{"Run it.", "Then stop.", "Run it. Then stop."},
		{"Run it.", "and stop.", "Run it and stop."},
		{"Open the.", "README.", "Open the README."},
		{"运行测试。", "谢谢", "运行测试。谢谢"},
		{"실행해.", "고마워.", "실행해. 고마워."},
	} {
		if got := joinText(c[0], c[1]); got != c[2] {
			t.Errorf("joinText(%q, %q) = %q", c[0], c[1], got)
		}
	}
}

// twoMinds answers one way without a prompt, and another with one.
type twoMinds struct {
	plain    Segment
	prompted string
	prompts  []string
}

func (m *twoMinds) Transcribe(_ context.Context, _ []float32, hints Hints) (Transcript, error) {
	m.prompts = append(m.prompts, hints.Prompt)
	if hints.Prompt == "" {
		return Transcript{Segments: []Segment{m.plain}}, nil
	}
	return Transcript{Segments: []Segment{{Text: m.prompted, Confidence: 1}}}, nil
}

func TestAPromptOnlyRespells(t *testing.T) {
	sure := func(text string) Segment { return Segment{Text: text, Confidence: 0.8} }
	for _, c := range []struct {
		name, before string
		plain        Segment
		prompted     string
		want         string
	}{
		{"a term", "", sure("Run cube control now."), "Run kubectl now.", "Run kubectl now."},
		{"the list, on noise", "", Segment{Text: "cube control", Confidence: 0.01}, "kubectl, donut.", ""},
		{"the list, on speech", "", sure("Run cube control now."), "kubectl, donut, kubectl.", "Run cube control now."},
		{"other changes", "", sure("Never run cube control on Friday."), "Run kubectl on Monday.", "Never run kubectl on Friday."},
		{"a negation", "", sure("Don't run it."), "Donut run it.", "Don't run it."},
		{"earlier words, on noise", "Delete the old branch.", Segment{Text: "you", Confidence: 0.01}, "Delete the old branch.", ""},
	} {
		r := recogniser{transcriber: &twoMinds{plain: c.plain, prompted: c.prompted}, glossary: newGlossary([]string{"kubectl", "donut"})}
		got, err := r.recognise(t.Context(), clip{sureFrames: longSpeech, before: c.before})
		if err != nil || got.text != c.want {
			t.Errorf("%s: %q, %v; want %q", c.name, got.text, err, c.want)
		}
	}
}

func TestOrdinarySpeechIsDecodedOnceWithNoList(t *testing.T) {
	minds := &twoMinds{plain: Segment{Text: "Please show me what changed.", Confidence: 0.8}}
	r := recogniser{transcriber: minds, glossary: newGlossary([]string{"kubectl", "Tantivy"})}
	if _, err := r.recognise(t.Context(), clip{}); err != nil || !slices.Equal(minds.prompts, []string{""}) {
		t.Errorf("prompts = %q, %v", minds.prompts, err)
	}
}

func TestOneUnclearWordIsNotReturnedAsAPhrase(t *testing.T) {
	for _, c := range []struct {
		text       string
		confidence float64
		sureFrames int
		kept       bool
	}{
		{"I don't know.", 0.25, 10, false},
		{"I don't know.", 0.6, 10, true},
		{"I don't know.", 0.25, 30, true},
		{"Mm-hmm.", 0.25, 13, false},
		{"Stop.", 0.25, 10, true},
	} {
		r := recogniser{transcriber: &twoMinds{plain: Segment{Text: c.text, Confidence: c.confidence, NoSpeech: 0.5}}}
		if got, err := r.recognise(t.Context(), clip{sureFrames: c.sureFrames}); err != nil || (got.text == c.text) != c.kept {
			t.Errorf("%+v gave %q, %v", c, got.text, err)
		}
	}
}
