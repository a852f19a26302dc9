package speak

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/speak/internal/clip"
	"github.com/voice-mcp/voice-mcp/speak/internal/kokoro"
	"github.com/voice-mcp/voice-mcp/speak/internal/pace"
)

func voiceOf(script *Script) *localVoice {
	return firstUsable(script.parts[0].choices).reader.(*localVoice)
}

func wantHeard(t *testing.T, heard, text string, slips float64) {
	t.Helper()
	if want := plain(text); float64(levenshtein.ComputeDistance(heard, want)) > slips*float64(utf8.RuneCountInString(want)) {
		t.Errorf("heard %q\nwant  %q", heard, want)
	}
}

func TestOneWordRepliesAreUnderstood(t *testing.T) {
	for text, want := range map[string][]string{"Done.": {"done"}, "OK.": {"ok", "okay"}, "3.": {"3", "three"}, "No": {"no"}} {
		if heard := render(t, prepare(t, text, Options{})).heard(t, "en"); !slices.Contains(want, heard) {
			t.Errorf("%q came back as %q", text, heard)
		}
	}
}

func TestASentenceStreamsInPhrasesAndLosesNoWord(t *testing.T) {
	const text = "The build failed because one of the packages could not find the right version."
	for _, engine := range []string{engineKokoro, enginePiper} {
		t.Run(engine, func(t *testing.T) {
			script := prepare(t, text, Options{Engines: []string{engine}})
			voiceOf(script).network.pace.Cost = 0.4 // so that the plan does not depend on this machine
			r := render(t, script)
			wantHeard(t, r.heard(t, "en"), text, 0.1)
			if len(r.chunks) < 2 || r.text() != text {
				t.Errorf("%d chunks hold %q", len(r.chunks), r.text())
			}
			for _, chunk := range r.chunks {
				edge, start := clip.Samples(10*time.Millisecond, chunk.Rate), clip.Samples(200*time.Millisecond, chunk.Rate)
				if head, tail := audio.DBFS(chunk.Samples[:edge]), audio.DBFS(chunk.Samples[len(chunk.Samples)-edge:]); max(head, tail) > -40 {
					t.Errorf("%q is clipped: it starts at %.0f dB and ends at %.0f dB", chunk.Text, head, tail)
				}
				if audio.DBFS(chunk.Samples[:start]) < -60 {
					t.Errorf("%q starts with silence", chunk.Text)
				}
			}
		})
	}
}

func TestEveryWordIsSaidPastKokorosLimit(t *testing.T) {
	const text = "I read the report from last night and found that the server stopped answering when the disk was full " +
		"so I removed the old files from the backup folder and started it again with a larger limit " +
		"and then I watched the traffic for an hour to make sure that nothing else had gone wrong " +
		"before I wrote a short note for the rest of the team about what happened and how we can prevent it " +
		"by adding a warning that tells us when less than a quarter of the space is left " +
		"and when you come back in the morning please do not delete the yellow notebook"
	script := prepare(t, text, Options{Speed: 1.3})
	if count := utf8.RuneCountInString(lines(t, script)[0].Phonemes); count <= kokoro.MaxPhonemes {
		t.Fatalf("the text has only %d phonemes", count)
	}
	speech, _, err := script.Record(t.Context())
	heard := rendering{chunks: []Chunk{speech}, err: err}.heard(t, "en")
	wantHeard(t, heard, text, 0.03)
	if !strings.HasSuffix(heard, "yellow notebook") {
		t.Errorf("the end is lost: %q", heard)
	}
}

func TestARunWithNoBreakIsSplitWithoutLoss(t *testing.T) {
	for _, phonemes := range []string{strings.Repeat("sˈɛvən ", 200), strings.Repeat("na", 700), "a " + strings.Repeat("ə", longestRun)} {
		runs := splitRuns(phonemes)
		if squeeze := strings.NewReplacer(" ", "").Replace; squeeze(strings.Join(runs, "")) != squeeze(phonemes) {
			t.Errorf("%.20q lost phonemes", phonemes)
		}
		if slices.ContainsFunc(runs, func(run string) bool { return utf8.RuneCountInString(run) > longestRun }) {
			t.Errorf("%.20q has a run that is too long", phonemes)
		}
	}
}

func TestLanguagesAreUnderstood(t *testing.T) {
	for language, text := range map[string]string{
		"en-GB": "The water is here.",
		"es":    "Todas las pruebas pasan.",
		"fr":    "Le travail est terminé.",
		"it":    "Il lavoro è finito.",
		"pt":    "O trabalho está pronto.",
		"ja":    "今日は天気がいいです",
		"zh":    "我们明天再开始",
	} {
		t.Run(language, func(t *testing.T) {
			wantHeard(t, render(t, prepare(t, text, Options{Language: language})).heard(t, language), text, 0.3)
		})
	}
}

func TestALoneWordGainsNoVowel(t *testing.T) {
	for language, word := range map[string]string{"ja": "はい。", "es": "Tres."} {
		if heard := render(t, prepare(t, word, Options{Language: language})).heard(t, language); heard != plain(word) {
			t.Errorf("heard %q for %q", heard, word)
		}
	}
}

func TestPhonemes(t *testing.T) {
	for _, c := range []struct{ language, text, want string }{
		{"en-US", "Water, little, button, four, hurry.", "wˈɔTəɹ, lˈɪTᵊl, bˈʌtn, fˈɔɹ, hˈɜɹi."},
		{"en-GB", "Water, little, here, square.", "wˈɔːtə, lˈɪtᵊl, hˈɪə, skwˈɛː."},
		{"en", "I fixed it, so I added a test.", "ˌI fˈɪkst ɪt, sˌO ˌI ˈædᵻd ɐ tˈɛst."},
		{"en", "Don’t (yet)!", "dˈOnt (jˈɛt)!"},
		{"en", "The page greets us with 你好.", "ni↓xau↓"},
		{"es", "¿Cinco?", "θˈinko?"},
		{"es-MX", "¿Cinco?", "sˈinko?"},
		{"fr", "Bonjour.", "bɔ\u0303ʒˈuʁ."},
		{"it", "Ciao.", "ʧˈao."},
		{"hi", "बड़ा।", "bˈʌɽaː."},
	} {
		if got := lines(t, prepare(t, c.text, Options{Language: c.language}))[0].Phonemes; !strings.Contains(got, c.want) {
			t.Errorf("%s %q: got %q, want %q", c.language, c.text, got, c.want)
		}
	}
}

// Piper never makes the same sound twice, so equal samples show the cache.
func TestARepeatedPhraseComesFromTheCacheAtItsOwnVolume(t *testing.T) {
	say := func(o Options) []float32 {
		o.Engines = []string{enginePiper}
		r := render(t, prepare(t, "Ready now.", o))
		if r.err != nil {
			t.Fatal(r.err)
		}
		return r.chunks[0].Samples
	}
	first := say(Options{})
	want := clip.Scale(first, 0.5)
	clear(first) // the sink owns its samples
	if !slices.Equal(say(Options{Volume: 0.5}), want) {
		t.Error("the second time differs")
	}
	if slow := say(Options{Speed: 0.5}); len(slow) <= len(want) {
		t.Errorf("half speed has %d samples, and normal speed %d", len(slow), len(want))
	}
}

func TestCancellingStopsTheInference(t *testing.T) {
	script := prepare(t, "This sentence is long enough that making the whole of it takes a good while on any machine.", Options{})
	voice := voiceOf(script)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	synthesize := voice.synthesize
	var stopped error
	voice.synthesize = func(ctx context.Context, m model, phonemes string) (samples []float32, err error) {
		time.AfterFunc(10*time.Millisecond, cancel)
		samples, stopped = synthesize(ctx, m, phonemes)
		return samples, stopped
	}
	if speech, _, err := script.Record(ctx); !errors.Is(err, context.Canceled) || !errors.Is(stopped, context.Canceled) || len(speech.Samples) > 0 {
		t.Errorf("got %d samples and %v, and the run ended with %v", len(speech.Samples), err, stopped)
	}
	if r := render(t, prepare(t, "Next.", Options{})); r.err != nil {
		t.Errorf("the next call: %v", r.err)
	}
}

func TestACallerThatLeavesDuringLoadingLetsTheNextOneIn(t *testing.T) {
	loading, finish, loads := make(chan struct{}), make(chan struct{}), 0
	n := New().network("path", pace.Pace{}, func() (model, error) {
		loads++
		close(loading)
		<-finish
		return New(), nil
	})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-loading; cancel() }()
	nothing := func(model) error { return nil }
	if err := n.use(ctx, nothing); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	close(finish)
	if err := n.use(t.Context(), nothing); err != nil || loads != 1 {
		t.Errorf("%d loads, %v", loads, err)
	}
}

func TestOutputThatIsNotFiniteNeverReachesTheSink(t *testing.T) {
	script := prepare(t, "Broken.", Options{Engines: []string{enginePiper}})
	voiceOf(script).synthesize = func(context.Context, model, string) ([]float32, error) {
		return []float32{0.5, float32(math.NaN())}, nil
	}
	if r := render(t, script); !errors.Is(r.err, clip.ErrNotFinite) || len(r.chunks) > 0 {
		t.Errorf("%d chunks, %v", len(r.chunks), r.err)
	}
}

func TestWarmMeasuresTheModel(t *testing.T) {
	speaker, o := New(), installed(Options{Engines: []string{enginePiper}})
	defer speaker.Close()
	if err := speaker.Warm(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	if script, err := speaker.Prepare("Hello.", o); err != nil || voiceOf(script).network.measured().Cost <= 0 {
		t.Errorf("not measured: %v", err)
	}
}
