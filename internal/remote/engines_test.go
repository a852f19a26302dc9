package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/child/childtest"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/speak"
)

const awkward = `--help 'x' "y" $(z) 안녕`

func jsonBody(r *http.Request) (body map[string]any) {
	_ = json.NewDecoder(r.Body).Decode(&body) // a nil map fails the test that reads it
	return body
}

func TestOpenAIStreams(t *testing.T) {
	heard := make(chan struct{}, 100)
	m := newMock(t, func(w http.ResponseWriter, r *http.Request) {
		got := fmt.Sprint(r.URL, " ", r.Header.Get("Authorization"), " ", r.Header.Get("Content-Language"), " ", jsonBody(r))
		if want := "/v1/audio/speech Bearer " + testKey + " ja map[input:" + awkward + " model:kokoro response_format:pcm sample_rate:24000 speed:1.5 voice:jm_kumo]"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		pcm := audio.PCM16(tone())
		sendAudio(w, "audio/pcm", pcm[:pcmBlock+1])
		<-heard
		sendAudio(w, "audio/pcm", pcm[pcmBlock+1:])
	})
	engine := Engines(config.Settings{OpenAIURL: m.url, OpenAIModel: "kokoro"}, m.server(keys.OpenAI).Environment)["openai"]
	var samples []float32
	err := engine.Speak(t.Context(), speak.Request{Text: awkward, Language: "ja", Gender: "m", Speed: 1.5}, func(chunk speak.Chunk) error {
		samples = append(samples, chunk.Samples...)
		heard <- struct{}{}
		return nil
	})
	if err != nil || !slices.Equal(samples, audio.FromPCM16(audio.PCM16(tone()))) {
		t.Errorf("got %d samples, %v", len(samples), err)
	}
}

func TestAKokoroNameDoesNotBreakAServerWithOtherVoices(t *testing.T) {
	var voices []any
	m := newMock(t, func(w http.ResponseWriter, r *http.Request) {
		voice := jsonBody(r)["voice"]
		if voices = append(voices, voice); voice != "onyx" {
			answer(w, http.StatusBadRequest, `{"error":{"message":"No such voice."}}`)
			return
		}
		sendAudio(w, "application/octet-stream", toneWAV(t, pcmRate/2)) // it ignores the format too
	})
	engine := openAI{m.server(keys.OpenAI), "tts-1"}
	samples := mustSay(t, engine, speak.Request{Text: strings.Repeat("One more sentence. ", 300), Voice: "am_adam:2+af_bella"})
	if got := fmt.Sprint(voices); got != "[am_adam:2+af_bella onyx onyx]" || len(samples) != 4*toneCount {
		t.Errorf("asked for %s, and got %d samples", got, len(samples))
	}
	_, err := say(t, engine, speak.Request{Text: "Hello.", Voice: "onix"})
	wantError(t, err, "No such voice.")
}

func TestElevenLabs(t *testing.T) {
	var got string
	m := newMock(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("xi-api-key") != testKey:
			answer(w, http.StatusUnauthorized, `{"detail":{"status":"invalid_api_key"}}`)
		case r.URL.Path == "/v2/voices":
			answer(w, http.StatusOK, `{"voices":[{"voice_id":"one","name":"Brook - Calm","labels":{"gender":"female","language":"en"}},
				{"voice_id":"two","name":"Stone","labels":{"gender":"male","language":"en"}},{"voice_id":"three","name":"Own","labels":null}]}`)
		default:
			got = fmt.Sprint(r.URL, " ", jsonBody(r))
			sendAudio(w, "audio/pcm", audio.PCM16(tone()))
		}
	})
	flash, multilingual := elevenLabs{m.server(keys.ElevenLabs), "flash"}, elevenLabs{m.server(keys.ElevenLabs), "multilingual"}
	for _, c := range []struct {
		engine   elevenLabs
		request  speak.Request
		id, body string
	}{
		{flash, speak.Request{Voice: "am_adam", Language: "ko-KR", Speed: 2}, "two", "language_code:ko model_id:flash text:Hi. voice_settings:map[speed:1.2]"},
		{flash, speak.Request{Voice: "brook"}, "one", "model_id:flash text:Hi."},
		{multilingual, speak.Request{Voice: voiceID, Language: "en"}, voiceID, "model_id:multilingual text:Hi."},
	} {
		c.request.Text = "Hi."
		mustSay(t, c.engine, c.request)
		if want := "/v1/text-to-speech/" + c.id + "/stream?output_format=pcm_24000 map[" + c.body + "]"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	_, err := say(t, flash, speak.Request{Text: "Hi.", Voice: "Ston"})
	wantError(t, err, "the nearest is Stone")
}

func TestBridge(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseMultipartForm(1 << 20)
		if got := fmt.Sprint(r.URL, r.MultipartForm.Value); got != "/v1/audio/synthesize map[language:[ko] speed:[0.8] text:["+awkward+"] voice:[mine]]" {
			t.Errorf("got %s", got)
		}
		sendAudio(w, "audio/wav", toneWAV(t, pcmRate))
	})
	mustSay(t, bridge{m.server(keys.Bridge)}, speak.Request{Text: awkward, Voice: "mine", Language: "ko", Speed: 0.8})

	loading := httptest.NewServer(refusing(http.StatusServiceUnavailable, "0", `{"status":"initializing"}`))
	defer loading.Close()
	_, err := say(t, Engines(config.Settings{BridgeURL: loading.URL}, nil)["bridge"], speak.Request{Text: "Hi."})
	wantError(t, err, "(initializing)")
	loading.Close()
	_, err = say(t, Engines(config.Settings{BridgeURL: loading.URL}, nil)["bridge"], speak.Request{Text: "Hi."})
	wantError(t, err, "check that it is running, and the bridge_url setting")
}

func installEdge(t *testing.T, script string) childtest.Fake {
	return childtest.Install(t, edgeProgram, `if [ "$1" = --list-voices ]; then cat "$0.list"; else `+script+`; fi`, map[string][]byte{
		"sound": toneWAV(t, pcmRate),
		"list": []byte(`Name                 Gender    ContentCategories      VoicePersonalities
-------------------  --------  ---------------------  ------------------
en-AU-NatashaNeural  Female    General                Friendly, Positive
en-US-AnaNeural      Female    Cartoon, Conversation  Cute
en-US-AriaNeural     Female    News, Novel            Positive, Confident
ko-KR-InJoonNeural   Male      General                Friendly, Positive
ko-KR-SunHiNeural    Female    General                Friendly, Positive
`),
	})
}

func TestEdge(t *testing.T) {
	program := installEdge(t, `cat "$0.sound"`)
	for want, request := range map[string]speak.Request{
		"--voice=en-US-AriaNeural --rate=+0%":     {Language: "en"},
		"--voice=ko-KR-SunHiNeural --rate=-50%":   {Voice: "af_heart", Language: "ko", Speed: 0.5},
		"--voice=en-AU-NatashaNeural --rate=+20%": {Voice: "en-au-natashaneural", Language: "ko", Speed: 1.2},
	} {
		request.Text = awkward
		mustSay(t, edge{}, request)
		if program.Args() != want+" --file=/dev/stdin" || program.Input() != awkward {
			t.Errorf("ran with %s reading %q, want %s", program.Args(), program.Input(), want)
		}
	}
	if _, err := say(t, edge{}, speak.Request{Text: "Hi.", Language: "yo"}); !errors.Is(err, speak.ErrNoVoice) {
		t.Errorf("a language that it lacks gave %v", err)
	}
}

func TestEdgeFaults(t *testing.T) {
	for script, want := range map[string]string{
		`echo "WSServerHandshakeError: 429" >&2; exit 1`: "(WSServerHandshakeError: 429)",
		`head -c 1000 "$0.sound"; exit 1`:                "edge-tts failed",
		`:`:                                              "no usable audio",
	} {
		installEdge(t, script)
		_, err := say(t, edge{}, speak.Request{Text: "Hi."})
		wantError(t, err, want)
	}
	t.Setenv("PATH", t.TempDir())
	_, err := say(t, edge{}, speak.Request{Text: "Hi."})
	wantError(t, err, "pipx install edge-tts")
}

func TestSplitLosesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"Go. Use v1.2 now. Stop.": "Go.|Use v1.2|now.|Stop.",
		"完了しました。次へ進みますか。":         "完了しました。|次へ進みますか。",
		"abcdefghijklmnop":        "abcdefghij|klmnop",
	} {
		pieces := split(text, 10)
		if strings.Join(pieces, "|") != want || slices.ContainsFunc(pieces, func(p string) bool { return utf8.RuneCountInString(p) > 10 }) {
			t.Errorf("%q gave %q", text, pieces)
		}
	}
}

func TestPlay(t *testing.T) {
	player := childtest.Install(t, "player", `[ "$last" = - ] || cp "${last#file=}" "$0.input"`, nil)
	for _, args := range [][]string{{}, {"-q", "file={file}"}, {"-"}} {
		err := Play(t.Context(), append([]string{"player"}, args...), tone(), pcmRate)
		if err != nil || player.Input() != string(toneWAV(t, pcmRate)) {
			t.Errorf("%q gave %v, and %d bytes", args, err, len(player.Input()))
		}
		if _, err := os.Stat(strings.TrimPrefix(player.Args(), "-q file=")); err == nil {
			t.Errorf("%s was left behind", player.Args())
		}
	}
	wantError(t, Play(t.Context(), []string{"no-such-player"}, tone(), pcmRate), "check the player setting")
}
