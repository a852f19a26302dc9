package speak

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/models"
)

func voicesOf(t *testing.T, script *Script) string {
	t.Helper()
	var voices []string
	for _, line := range lines(t, script) {
		voices = append(voices, strings.TrimSpace(line.Engine+" "+line.Voice)+" "+line.Language)
	}
	return strings.Join(slices.Compact(voices), ", ")
}

func TestChoosingAVoice(t *testing.T) {
	const english, spanish = "All the tests pass now.", "Todas las pruebas pasan en la rama."
	piper := []string{"piper"}
	for _, c := range []struct {
		name, text string
		o          Options
		want, note string
	}{
		{"English by default", english, Options{}, "kokoro af_heart en", ""},
		{"the system's language", spanish, Options{SystemLanguage: "es-MX"}, "kokoro ef_dora es-MX", ""},
		{"a system language that no engine has", english, Options{SystemLanguage: "de-DE"}, "kokoro af_heart en", ""},
		{"the setting over the system", english, Options{Language: "English", SystemLanguage: "fr"}, "kokoro af_heart en", ""},
		{"the system's region", english, Options{Language: "en", SystemLanguage: "en-GB"}, "kokoro bf_emma en-GB", ""},
		{"region and gender", english, Options{Language: "en_AU.UTF-8", Gender: "m"}, "kokoro bm_george en-AU", ""},
		{"the name over both", english, Options{Voice: "bm_fable", Language: "fr", Gender: "f"}, "kokoro bm_fable en-GB", ""},
		{"a blend takes the heavier language", english, Options{Voice: "af_heart:1+bf_emma:3"}, "kokoro af_heart:1+bf_emma:3 en-GB", ""},
		{"a gender that is lacking", "Bonjour.", Options{Language: "fr", Gender: "m"}, "kokoro ff_siwis fr", "no male French voice"},
		{"a region that is lacking", "Olá.", Options{Language: "pt-PT"}, "kokoro pf_dora pt-PT", "Brazilian"},
		{"another script", "テストは全部通りました。", Options{Voice: "am_puck"}, "kokoro jm_kumo ja", "Japanese"},
		{"Chinese", "所有测试都通过了。", Options{}, "kokoro zf_xiaoxiao zh", "Chinese"},
		{"kanji alone stay Japanese", "完了。", Options{Language: "ja"}, "kokoro jf_alpha ja", ""},
		{"terms stay Japanese", "pull requestをmergeしました。OK.", Options{Language: "ja"}, "kokoro jf_alpha ja", ""},
		{"English for a Japanese voice", english, Options{Voice: "jf_alpha"}, "kokoro af_heart en", "English"},
		{"one foreign word", "The page now greets people with 你好.", Options{}, "kokoro af_heart en", ""},
		{"a voice for each sentence", english + " सभी परीक्षण सफल रहे।", Options{}, "kokoro af_heart en, kokoro hf_alpha hi", "Hindi"},
		{"Korean goes to the system", "테스트가 통과했습니다.", Options{}, "system ko", "no Korean voice"},
		{"so does German", "Alles ist fertig.", Options{Language: "de"}, "system de", "no German voice"},
		{"auto", spanish, Options{Language: "auto", Speaker: "a"}, "kokoro ef_dora es", ""},
		{"auto keeps a named voice", spanish, Options{Language: "auto", Voice: "af_bella", Speaker: "b"}, "kokoro af_bella es", ""},
		{"sapi5", english, Options{Engines: []string{"sapi5"}}, "system en", ""},
		{"Piper", english, Options{Engines: piper}, "piper en_US-ljspeech-medium en", ""},
		{"Piper by name", english, Options{Voice: "en_us-ljspeech-medium"}, "piper en_US-ljspeech-medium en-US", ""},
		{"Piper with a Kokoro name", english, Options{Engines: piper, Voice: "af_bella"}, "piper en_US-ljspeech-medium en-US", "af_bella is a Kokoro voice"},
		{"a language that Piper lacks", "完了しました。", Options{Engines: piper}, "kokoro jf_alpha ja", "no Japanese voice"},
	} {
		t.Run(c.name, func(t *testing.T) {
			script := prepare(t, c.text, c.o)
			notes := strings.Join(script.Notes(), " ")
			if got := voicesOf(t, script); got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("got %s with %q, want %s with %q", got, notes, c.want, c.note)
			}
		})
	}
}

func TestAutoKeepsEachSpeakersLastLanguageOnShortText(t *testing.T) {
	for _, c := range []struct{ speaker, text, want string }{
		{"one", "J'ai corrigé les tests et la branche est prête.", "fr"},
		{"one", "OK.", "fr"},
		{"two", "OK.", "en"},
		{"one", "ビルドが終わりました。", "ja"},
		{"one", "完了。", "ja"},
		{"one", "The build is ready for you.", "en"},
		{"one", "3.", "en"},
	} {
		if got := lines(t, prepare(t, c.text, Options{Language: "auto", Speaker: c.speaker}))[0].Language; got != c.want {
			t.Errorf("%s %q: got %s, want %s", c.speaker, c.text, got, c.want)
		}
	}
}

func TestBadOptionsFailAtOnce(t *testing.T) {
	cloud := map[string]Engine{"cloud": &scripted{}}
	for want, o := range map[string]Options{
		"nearest is af_heart":                      {Voice: "af_hart"},
		"nearest is bf_emma":                       {Voice: "emma"},
		"nearest is af_bella":                      {Voice: "af_heart+af_bela"},
		"nearest is am_puck":                       {Voice: "am_puk", Engines: []string{"kokoro", "cloud"}, External: cloud},
		"weight of af_heart":                       {Voice: "af_heart:0+af_bella"},
		"weight of af_bella":                       {Voice: "af_heart+af_bella:NaN"},
		"did you mean en_US-ljspeech-medium":       {Voice: "en_US-ljspech-medium"},
		"setup-models --piper de_DE-thorsten-high": {Voice: "de_DE-thorsten-high"},
		"nearest is piper":                         {Engines: []string{"pipper"}},
		"not a language":                           {Language: "Klingonese"},
		"0.5 to 2":                                 {Speed: 3},
	} {
		if _, err := shared.Prepare("Hello.", installed(o)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAMissingModelNamesItsRemedy(t *testing.T) {
	o := Options{ModelsDir: t.TempDir()}
	if _, err := shared.Prepare("Hello.", o); !errors.Is(err, models.ErrMissing) {
		t.Errorf("got %v", err)
	}
	catalogue, err := shared.Voices(o, "")
	if err != nil || catalogue.Voice != "af_heart" || !strings.Contains(strings.Join(catalogue.Notes, ""), "setup-models") {
		t.Errorf("got %+v, %v", catalogue, err)
	}
}

func TestNothingToSay(t *testing.T) {
	for _, text := range []string{"", " \n", "👍", "..."} {
		script := prepare(t, text, Options{})
		if r := render(t, script); script.Text() != "" || len(r.chunks) > 0 || r.err != nil {
			t.Errorf("%q: text %q, %d chunks, %v", text, script.Text(), len(r.chunks), r.err)
		}
	}
}

func TestCatalogue(t *testing.T) {
	for _, c := range []struct{ language, first, engine string }{
		{"", "af_heart", "kokoro"}, {"en-GB", "bf_emma", "kokoro"}, {"Japanese", "jf_alpha", "kokoro"}, {"ko", "", "system"},
	} {
		got, err := shared.Voices(installed(Options{Language: "it", Gender: "m"}), c.language)
		if err != nil || got.Voice != "im_nicola" || got.Language != "it" || len(got.Voices) == 0 {
			t.Fatalf("%q: got %+v, %v", c.language, got, err)
		}
		if first := got.Voices[0]; first.Engine != c.engine || !strings.HasPrefix(first.Name, c.first) {
			t.Errorf("%q starts with %+v", c.language, first)
		}
	}
}
