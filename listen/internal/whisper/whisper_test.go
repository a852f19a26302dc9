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
	return &parrot{vocabulary: v, script: v.encode(script)}
}

func (p *parrot) Vocabulary() *Vocabulary { return p.vocabulary }
func (p *parrot) Bare() bool              { return false }
func (p *parrot) Close()                  {}

func (p *parrot) Encode(_ context.Context, _ []float32, full bool) (Window, error) {
	p.full, p.step = full, -1
	return p, nil
}

func (p *parrot) Next(_ context.Context, past int, tokens []int) ([]float32, error) {
	p.fed = append(p.fed[:past], tokens...)
	logits := make([]float32, multilingualSize)
	switch {
	case p.step < 0:
		logits[p.vocabulary.languageToken("zh")] = 30
	case p.step < len(p.script) || p.fullOnly && !p.full:
		logits[p.script[p.step%len(p.script)]] = 30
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

func TestWordsForcedInPlaceOfATagAreNotBelieved(t *testing.T) {
	p := newParrot("no")
	p.script = []int{'['}
	if result := p.transcribe(t, Hints{Languages: []string{"en"}}); result.Text == "[" || result.Confidence > 0.01 || result.Language != "en" {
		t.Errorf("%+v", result)
	}
}
