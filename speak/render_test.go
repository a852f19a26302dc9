package speak

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// scripted is an outside engine that gives some chunks and then ends with err.
type scripted struct {
	chunks   int
	err      error
	requests []Request
}

func (e *scripted) Speak(_ context.Context, request Request, sink func(Chunk) error) error {
	e.requests = append(e.requests, request)
	for range e.chunks {
		if err := sink(Chunk{Samples: slices.Repeat([]float32{0.25}, 800), Rate: 8000}); err != nil {
			return err
		}
	}
	return e.err
}

func chain(first, second Engine) Options {
	return Options{Engines: []string{"first", "second"}, External: map[string]Engine{"first": first, "second": second}}
}

func TestTheNextEngineSpeaksAndTheNotesSayWhy(t *testing.T) {
	for reason, first := range map[string]*scripted{"status 500": {err: errors.New("status 500")}, "no audio": {}} {
		second := &scripted{chunks: 1}
		o := chain(first, second)
		o.Voice, o.Redact, o.Pronunciations = "alloy", true, map[string]string{"Siobhan": "Shivawn"}
		r := render(t, prepare(t, "Siobhan **wrote** to ann@example.com.", o))
		if r.err != nil || len(r.chunks) != 1 || !strings.Contains(r.notes, "Spoken by second") || !strings.Contains(r.notes, reason) {
			t.Fatalf("got %d chunks, %q, %v", len(r.chunks), r.notes, r.err)
		}
		if sent := second.requests[0]; !strings.HasPrefix(sent.Text, "Shivawn wrote to") || strings.Contains(sent.Text, "ann@") {
			t.Errorf("sent %q", sent.Text)
		}
		if first.requests[0].Voice != "alloy" || second.requests[0].Voice != "" {
			t.Errorf("the voice went to %+v and %+v", first.requests, second.requests)
		}
	}
}

func TestWordsThatMayHaveSoundedAreNotRepeated(t *testing.T) {
	second := &scripted{chunks: 1}
	r := render(t, prepare(t, "Do not deploy.", chain(&scripted{chunks: 1, err: errors.New("stream cut")}, second)))
	if r.err == nil || !strings.Contains(r.err.Error(), "stream cut") || len(second.requests) > 0 {
		t.Errorf("got %v, and the second engine was asked %v", r.err, second.requests)
	}
}

func TestAModelThatFailsHandsOnOnlyTheRest(t *testing.T) {
	spare := &scripted{chunks: 1}
	script := prepare(t, "First one. Second one. Third.", Options{Engines: []string{"piper", "spare"}, External: map[string]Engine{"spare": spare}})
	voice := voiceOf(script)
	synthesize := voice.synthesize
	voice.synthesize = func(ctx context.Context, m model, phonemes string) ([]float32, error) {
		if !strings.HasPrefix(phonemes, "f") {
			return nil, errors.New("out of memory")
		}
		return synthesize(ctx, m, phonemes)
	}
	speech, notes, err := script.Record(t.Context())
	if err != nil || len(notes) != 1 || strings.TrimSpace(spare.requests[0].Text) != "Second one. Third." {
		t.Fatalf("got %q, %v; the spare was asked %+v", notes, err, spare.requests)
	}
	// The spare's tenth of a second is resampled to Piper's rate.
	if middle := speech.Samples[len(speech.Samples)-speech.Rate*3/40]; speech.Rate != 22050 || middle < 0.2 || middle > 0.3 {
		t.Errorf("rate %d, sample %v", speech.Rate, middle)
	}
}

func TestAMissingModelFallsBack(t *testing.T) {
	r := render(t, prepare(t, "Hello.", Options{ModelsDir: t.TempDir(), Engines: []string{"kokoro", "system"}}))
	if r.err != nil || r.text() != "Hello." || !strings.Contains(r.notes, "Spoken by system") || !strings.Contains(r.notes, "setup-models") {
		t.Errorf("got %q, %q, %v", r.text(), r.notes, r.err)
	}
}

func TestMandarinWithoutItsDictionaryFallsBack(t *testing.T) {
	o := Options{ModelsDir: t.TempDir()}
	for _, name := range []string{"kokoro", "checksums.json"} {
		if err := os.Symlink(filepath.Join(installed(Options{}).ModelsDir, name), filepath.Join(o.ModelsDir, name)); err != nil {
			t.Fatal(err)
		}
	}
	if r := render(t, prepare(t, "测试通过了。", o)); r.err != nil || !strings.Contains(r.notes, "Spoken by system") || !strings.Contains(r.notes, "setup-models") {
		t.Errorf("got %q, %v", r.notes, r.err)
	}
	if got := lines(t, prepare(t, "The page greets us with 你好.", o))[0].Phonemes; !strings.Contains(got, " nˈi") {
		t.Errorf("a stray word gave %q", got)
	}
}

func TestEveryFailureIsReported(t *testing.T) {
	one, two := errors.New("one"), errors.New("two")
	if r := render(t, prepare(t, "Hello.", chain(&scripted{err: one}, &scripted{err: two}))); !errors.Is(r.err, one) || !errors.Is(r.err, two) {
		t.Errorf("got %v", r.err)
	}
}

func TestASinkThatFailsEndsTheSpeech(t *testing.T) {
	second, unplugged := &scripted{chunks: 1}, errors.New("unplugged")
	_, err := prepare(t, "Hello.", chain(&scripted{chunks: 1}, second)).Render(t.Context(), func(Chunk) error { return unplugged })
	if !errors.Is(err, unplugged) || len(second.requests) > 0 {
		t.Errorf("got %v, and the second engine was asked %v", err, second.requests)
	}
}

func TestTheSystemSpeaksWhatKokoroLacks(t *testing.T) {
	const korean = "테스트가 통과했습니다."
	if r := render(t, prepare(t, korean, Options{})); r.err != nil || r.text() != korean {
		t.Errorf("got %q, %v", r.text(), r.err)
	}
	if r := render(t, prepare(t, "Ẹ kú àárọ̀.", Options{Language: "yo"})); !errors.Is(r.err, ErrNoVoice) {
		t.Errorf("Yoruba gave %v", r.err)
	}
}
