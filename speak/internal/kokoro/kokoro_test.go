package kokoro

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/voice-mcp/voice-mcp/models"
)

var folder = models.Folder(os.Getenv("VOICE_MODELS_DIR"))

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func style(t *testing.T, blend string) Style {
	t.Helper()
	return must(must(ParseBlend(blend))(t).Style(folder.KokoroVoice))(t)
}

func TestTheRewrittenModelMakesThePublishedSound(t *testing.T) {
	path := must(folder.Kokoro())(t)
	published := must(os.ReadFile(path))(t)
	rewritten := must(rewrite(published))(t)
	norms := slices.DeleteFunc(must(decodeGraph(rewritten))(t).nodes, func(n *node) bool { return n.op != "InstanceNormalization" })
	if len(norms) != 48 {
		t.Errorf("%d blocks were rewritten, not all 48", len(norms))
	}
	say := func(data []byte) []float32 {
		model := must(open(path, data))(t)
		defer model.Close()
		return must(model.Synthesize(t.Context(), "dˈʌn.", style(t, "af_heart"), 1))(t)
	}
	want, got := say(published), say(rewritten)
	if len(got) != len(want) {
		t.Fatalf("%d samples, not %d", len(got), len(want))
	}
	var signal, noise float64
	for i := range want {
		signal, noise = signal+math.Pow(float64(want[i]), 2), noise+math.Pow(float64(want[i]-got[i]), 2)
	}
	if ratio := 10 * math.Log10(signal/noise); ratio < 80 || math.IsNaN(ratio) {
		t.Errorf("the difference is only %.0f dB down", ratio)
	}
}

func TestADamagedModelIsRefused(t *testing.T) {
	for _, data := range []string{"", "<html>Not found</html>", "\x3a\xff\x01cut short"} {
		if _, err := rewrite([]byte(data)); err == nil {
			t.Errorf("%q passed", data)
		}
	}
}

func TestABlendIsTheWeightedMean(t *testing.T) {
	heart, bella, blend := style(t, "af_heart"), style(t, "AF_Bella"), style(t, "af_bella + af_heart:3")
	for i := range blend {
		if want := 0.75*heart[i] + 0.25*bella[i]; math.Abs(float64(blend[i]-want)) > 1e-6 {
			t.Fatalf("value %d is %v, not %v", i, blend[i], want)
		}
	}
}

func TestEveryVoiceIsInstalledAndHasALanguage(t *testing.T) {
	for _, voice := range Voices() {
		if _, err := folder.KokoroVoice(voice); err != nil || Language(voice).Base == "" {
			t.Errorf("%s: %v, %v", voice, Language(voice), err)
		}
	}
}

func TestTokensSkipUnknownSymbolsAndThePad(t *testing.T) {
	if got, want := tokens("; $_gɡ\u0303ᵻ"), []int64{0, 1, 16, 92, 17, 177, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
