package whisper

import (
	"context"
	"slices"
	"testing"
)

// parrot says its script, and in a short window says it for ever.
type parrot struct {
	vocabulary *Vocabulary
	script     []int
	fullOnly   bool
	bare       bool
	logit      float32 // of each token of the script; the others have 0

	full bool
	step int
	fed  []int
}

func newParrot(script string) *parrot {
	tokens := make([][]byte, multilingualEnd)
	for b := range 256 {
		tokens[b] = []byte{byte(b)}
	}
	copy(tokens[256:], [][]byte{[]byte("no"), []byte(" n"), []byte(" no")})
	v := NewVocabulary(multilingualSize, tokens, []string{"en", "zh"})
	return &parrot{vocabulary: v, script: v.encode(script), logit: 30}
}

func (p *parrot) Vocabulary() *Vocabulary { return p.vocabulary }
func (p *parrot) Bare() bool              { return p.bare }
func (p *parrot) Close()                  {}

func (p *parrot) Encode(_ context.Context, _ []float32, full bool) (Window, error) {
	p.full, p.step = full, -1
	return p, nil
}

func (p *parrot) Next(_ context.Context, past int, tokens []int) ([]float32, error) {
	p.fed = append(p.fed[:past], tokens...)
	logits := make([]float32, multilingualSize)
	for timestamp := p.vocabulary.firstTimestamp; timestamp < len(logits); timestamp++ {
		logits[timestamp] = banned
	}
	switch {
	case p.step < 0:
		logits[p.vocabulary.languageToken("zh")] = 30
	case p.step < len(p.script) || p.fullOnly && !p.full:
		logits[p.script[p.step%len(p.script)]] = p.logit
	default:
		logits[p.vocabulary.end] = 30
	}
	p.step++
	return logits, nil
}

func (p *parrot) transcribe(t *testing.T, hints Hints) Result {
	t.Helper()
	result, err := NewDecoder(p).Transcribe(t.Context(), make([]float32, 10*Rate), hints)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTokensComeInWhispersOrder(t *testing.T) {
	p := newParrot("no")
	result := p.transcribe(t, Hints{Prompt: "not"})
	if want := []int{50361, 258, 't', 50258, 50260, 50359, 50363, 258}; result.Text != "no" || result.Language != "zh" || !slices.Equal(p.fed, want) {
		t.Errorf("%+v after %v, want %v", result, p.fed, want)
	}
}

func TestALoopIsTriedAgainInTheFullWindow(t *testing.T) {
	p := newParrot("no no no way")
	p.fullOnly = true
	if result := p.transcribe(t, Hints{}); result.Text != "no no no way" || !p.full {
		t.Errorf("%+v, full window: %t", result, p.full)
	}
}

// twoMinds hears one thing in a bare window, and another in the full one.
type twoMinds struct {
	*parrot
	whole *parrot
}

func (m twoMinds) Encode(ctx context.Context, samples []float32, full bool) (Window, error) {
	if full {
		return m.whole.Encode(ctx, samples, full)
	}
	return m.parrot.Encode(ctx, samples, full)
}

func TestABareWindowThatIsUnsureGetsASecondOpinion(t *testing.T) {
	const sure, unsure, lost = 30, 11.5, 10 // probabilities of 1, 0.65 and 0.3
	for _, c := range []struct {
		name, first, second, want string
		firstLogit, secondLogit   float32
		bare                      bool
	}{
		{"unsure", "now merge", "never merge", "never merge", unsure, sure, true},
		{"less sure still", "never merge", "now merge", "never merge", unsure, lost, true},
		{"said twice", "note it note it", "note it", "note it", 13, sure, true},
		{"sure", "never merge", "not asked", "never merge", 13, sure, true},
		{"one word", "no", "not asked", "no", unsure, sure, true},
		{"not bare", "never merge", "not asked", "never merge", unsure, sure, false},
	} {
		m := twoMinds{newParrot(c.first), newParrot(c.second)}
		m.logit, m.bare, m.whole.logit = c.firstLogit, c.bare, c.secondLogit
		result, err := NewDecoder(m).Transcribe(t.Context(), make([]float32, 10*Rate), Hints{})
		if err != nil || result.Text != c.want || m.whole.full == (c.second == "not asked") {
			t.Errorf("%s: %+v, %v, asked again: %t; want %q", c.name, result, err, m.whole.full, c.want)
		}
	}
}

func TestWordsForcedInPlaceOfATagAreNotBelieved(t *testing.T) {
	p := newParrot("no")
	p.script = []int{'['}
	if result := p.transcribe(t, Hints{Languages: []string{"en"}}); result.Text == "[" || result.Confidence > 0.01 || result.Language != "en" {
		t.Errorf("%+v", result)
	}
}
