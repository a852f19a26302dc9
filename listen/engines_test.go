package listen

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
	"github.com/voice-mcp/voice-mcp/listen/internal/whispercpp"
	"github.com/voice-mcp/voice-mcp/models"
)

var listener Listener

func options(engine string, languages ...string) Options {
	return Options{ModelsDir: os.Getenv("VOICE_MODELS_DIR"), Engine: engine, Model: "base", Languages: languages, VADThreshold: 0.5}
}

// eachEngine holds every engine of this build to the same test.
func eachEngine(t *testing.T, test func(t *testing.T, engine string)) {
	t.Run(engineONNX, func(t *testing.T) { test(t, engineONNX) })
	if whispercpp.Available() == nil {
		t.Run(engineCPP, func(t *testing.T) { test(t, engineCPP) })
	}
}

// inRoom surrounds sounds with a microphone's noise floor.
func inRoom(sounds ...[]float32) []float32 {
	random := rand.New(rand.NewPCG(1, 1))
	samples := slices.Concat(room.Silence(time.Second/2), slices.Concat(sounds...), room.Silence(time.Second/2))
	for i := range samples {
		samples[i] += float32(random.NormFloat64() * 0.001)
	}
	return samples
}

func transcribe(t *testing.T, samples []float32, o Options) string {
	t.Helper()
	text, err := listener.Transcribe(t.Context(), samples, o)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEnginesHearExactlyWhatWasSaid(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine string) {
		for _, said := range []string{"No.", "Thank you.", "Please don't delete the old branch."} {
			if got := transcribe(t, inRoom(room.AtLevel(testvoice.Say(t, said), room.Faint)), options(engine, "en")); !sameWords(got, said) {
				t.Errorf("heard %q for %q", got, said)
			}
		}
	})
}

// An encoder with no silence to attend to hears "don't be" and "belt".
func TestAShortWindowHearsAsTheFullOneDoes(t *testing.T) {
	for _, said := range []string{"Please show me the change.", "The build is green."} {
		if got := transcribe(t, inRoom(room.AtLevel(testvoice.Say(t, said), room.Normal)), options(engineONNX, "en")); !sameWords(got, said) {
			t.Errorf("heard %q for %q", got, said)
		}
	}
}

func TestAHangingArticleIsWaitedForHoweverItIsHeard(t *testing.T) {
	r, err := listener.recogniser(options(engineONNX, "en"))
	if err != nil {
		t.Fatal(err)
	}
	for said, want := range map[string]time.Duration{"Could you delete the,": afterOpenWord, "Could you delete that?": afterQuestion} {
		h, err := r.recognise(t.Context(), clip{samples: inRoom(room.AtLevel(testvoice.SayAs(t, "af_kore", said), room.Normal)), sureFrames: longSpeech})
		if got := pauseAllowed(h); err != nil || got != want {
			t.Errorf("%q was heard as %+v, and gets %v, %v", said, h, got, err)
		}
	}
}

func TestEnginesChooseTheLanguageAndScript(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine string) {
		mandarin := testvoice.SayAs(t, "zf_xiaoxiao", "这个问题已经解决了。")
		for _, c := range []struct {
			speech    []float32
			languages []string
			want      string
		}{
			{testvoice.SayAs(t, "ef_dora", "Buenos días, todas las pruebas funcionan."), nil, "pruebas"},
			{mandarin, []string{"en", "zh"}, "这个问题"},
			{mandarin, []string{"zh-TW"}, "這個問題"},
		} {
			if got := transcribe(t, inRoom(c.speech), options(engine, c.languages...)); !strings.Contains(got, c.want) {
				t.Errorf("with %q: heard %q, want %q in it", c.languages, got, c.want)
			}
		}
	})
}

func TestEnginesInventNothing(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine string) {
		o := options(engine, "en")
		o.Vocabulary = []string{"kubectl", "Tantivy"}
		r, err := listener.recogniser(o)
		if err != nil {
			t.Fatal(err)
		}
		for name, noise := range map[string][]float32{
			"silence": room.Silence(time.Second), "typing": testvoice.Typing(2 * time.Second), "a cough": testvoice.Cough(), "music": testvoice.Music(3 * time.Second),
		} {
			// Straight to Whisper, as if Silero had been fooled.
			if got, err := r.recognise(t.Context(), clip{samples: inRoom(noise)}); err != nil || got.text != "" {
				t.Errorf("%s gave %q, %v", name, got.text, err)
			}
		}
	})
}

func TestEnginesSpellTheVocabulary(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine string) {
		o := options(engine, "en")
		o.Vocabulary = []string{"nginx", "kubectl"}
		if got, want := transcribe(t, inRoom(testvoice.Say(t, "Run cube control in the staging cluster.")), o), "Run kubectl in the staging cluster."; !sameWords(got, want) {
			t.Errorf("heard %q, want %q", got, want)
		}
	})
}

// failingSource gives its samples, and then fails as an unplugged device does.
type failingSource struct{ samples []float32 }

func (s *failingSource) Read(context.Context) ([]float32, error) {
	samples := s.samples
	if s.samples = nil; samples == nil {
		return nil, io.ErrUnexpectedEOF
	}
	return samples, nil
}

func TestAFaultKeepsWhatWasHeard(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine string) {
		source := &failingSource{inRoom(testvoice.Say(t, "Please don't delete the old branch."))}
		source.samples = source.samples[:len(source.samples)-Rate/2]
		partial, err := listener.Hear(t.Context(), source, options(engine, "en"), func(Event) {})
		if !errors.Is(err, io.ErrUnexpectedEOF) || !sameWords(partial, "Please don't delete the old branch.") {
			t.Errorf("partial = %q, err = %v", partial, err)
		}
	})
}

func TestFiveMinutesComeBackWhole(t *testing.T) {
	const rounds = 45
	round := slices.Concat(
		testvoice.Say(t, "Please don't delete the old branch."), room.Silence(200*time.Millisecond),
		testvoice.Say(t, "I have changed the parser, and all of the tests pass now. Shall I commit the change?"), room.Silence(200*time.Millisecond))
	o := options(engineONNX, "en")
	o.Silence = 3 * time.Second
	text, _ := listener.Hear(t.Context(), &failingSource{inRoom(slices.Repeat(round, rounds))}, o, func(Event) {})
	for _, word := range []string{"don't", "branch", "commit"} {
		if count := strings.Count(strings.ToLower(text), word); count != rounds {
			t.Errorf("%q came back %d times of %d: %s", word, count, rounds, text)
		}
	}
}

func TestProblemsNameTheirRemedy(t *testing.T) {
	o := options(engineONNX)
	o.ModelsDir = t.TempDir()
	if err := listener.Check(o); !errors.Is(err, models.ErrMissing) || !strings.Contains(err.Error(), "setup-models") {
		t.Errorf("with no models: %v", err)
	}
	if _, err := listener.Transcribe(t.Context(), inRoom(testvoice.Say(t, "No.")), options(engineONNX, "yue")); err == nil || !strings.Contains(err.Error(), "another language") {
		t.Errorf("with a language that only the large models know: %v", err)
	}
}
