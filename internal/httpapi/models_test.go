package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/speak"
)

// standIns has the real text handling and choice of voice, and reports what the models would have been asked.
type standIns struct {
	speaker *speak.Speaker
	warmed  chan error
	asked   atomic.Pointer[config.Settings]
}

func (s *standIns) Warm(ctx context.Context, _ conversation.Caller) error {
	select {
	case err := <-s.warmed:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *standIns) Script(caller conversation.Caller, text string) (*speak.Script, error) {
	settings := caller.Settings
	s.asked.Store(&settings)
	if strings.HasPrefix(text, "Break") {
		return s.speaker.Prepare(text, speak.Options{Engines: []string{"breaks"}, External: map[string]speak.Engine{"breaks": s}})
	}
	return s.speaker.Prepare(text, speak.Options{ModelsDir: settings.ModelsDir, Voice: settings.Name, Language: settings.Language, Gender: settings.Gender})
}

func (s *standIns) Speak(_ context.Context, _ speak.Request, sink func(speak.Chunk) error) error {
	return errors.Join(sink(speak.Chunk{Samples: make([]float32, 2400), Rate: outputRate}), errors.New("out of memory"))
}

func (s *standIns) Transcribe(_ context.Context, caller conversation.Caller, samples []float32) (string, error) {
	return fmt.Sprint(len(samples), caller.Settings.ListenLanguage, caller.Settings.Vocabulary, caller.Settings.ListenEngine), nil
}

func serveStandIns(t *testing.T) (*standIns, string) {
	s := &standIns{speaker: speak.New(), warmed: make(chan error)}
	t.Cleanup(func() { s.speaker.Close() })
	return s, start(t, func(ctx context.Context, l *Listener) error {
		return l.ServeModels(ctx, s, func() (config.Settings, error) {
			settings, err := config.Load()
			settings.Engine, settings.ListenEngine, settings.Mode = []string{"bridge"}, "openai", "short"
			return settings, err
		})
	})
}

func form(t *testing.T, file []byte, fields ...string) (body *bytes.Buffer, contentType string) {
	body = &bytes.Buffer{}
	writer := multipart.NewWriter(body)
	var err error
	for i := 0; i < len(fields); i += 2 {
		err = errors.Join(err, writer.WriteField(fields[i], fields[i+1]))
	}
	if file != nil {
		part, _ := writer.CreateFormFile("file", "a.wav")
		_, _ = part.Write(file)
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return body, writer.FormDataContentType()
}

func TestHealthFollowsTheModels(t *testing.T) {
	models, url := serveStandIns(t)
	await := func(status int, body string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if got, answer := post(t, url+"/v1/audio/health", nil); got == status && answer == body+"\n" {
				return
			}
		}
		t.Fatalf("never got %s", body)
	}
	await(503, `{"status":"initializing"}`)
	models.warmed <- errors.New("no model")
	await(503, `{"error":"no model","status":"failed"}`)
	models.warmed <- nil
	await(200, `{"status":"ready"}`)
}

func TestBadSpeechRequests(t *testing.T) {
	_, url := serveStandIns(t)
	for body, want := range map[string]string{
		`{"input":"Hi.","response_format":"mp3"}`:             "use wav or pcm",
		`{"input":"Hi.","stream_format":"sse"}`:               "use audio",
		`{"input":"Hi.","speed":9}`:                           "speed must be",
		`{"input":"Hi.","voice":"af_hart"}`:                   "af_heart",
		`{"input":"Hi.","language":"Elvish"}`:                 "Elvish",
		`{"input":" "}`:                                       "no text",
		`{"input":"🎉"}`:                                       "nothing that can be said",
		`input=Hi`:                                            "must be JSON",
		`{"input":"` + strings.Repeat("é", maxInput+1) + `"}`: "limit of 4096",
	} {
		if status, answer := post(t, url+"/v1/audio/speech", strings.NewReader(body)); status != http.StatusBadRequest || !strings.Contains(answer, want) {
			t.Errorf("%.50s gave %d %s", body, status, answer)
		}
	}
	body, contentType := form(t, nil, "text", "Hi.", "speed", "NaN")
	if status, answer := post(t, url+"/v1/audio/synthesize", body, "Content-Type", contentType); status != http.StatusBadRequest {
		t.Errorf("a speed of NaN gave %d %s", status, answer)
	}
}

func TestOpenAIVoicesBecomeLocalOnes(t *testing.T) {
	models, _ := serveStandIns(t)
	s := &service{models: models, settings: config.Load}
	for want, o := range map[string]order{
		"af_alloy": {text: "The tests have passed.", voice: "alloy"},
		"bm_fable": {text: "The tests have passed.", voice: "Fable"},
		"em_":      {text: "Las pruebas han pasado y el código está listo.", voice: "onyx"},
		"ff_":      {text: "OK.", voice: "nova", language: "fr-FR"},
		"af_sky":   {text: "OK.", voice: "af_sky"},
	} {
		o.format = "wav"
		script, err := s.script(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		if lines, err := script.Lines(t.Context()); err != nil || !strings.HasPrefix(lines[0].Voice, want) {
			t.Errorf("%+v gave %+v, %v", o, lines, err)
		}
	}
}

func TestSpeechThatBreaksOffIsNeverPassedOffAsWhole(t *testing.T) {
	models, url := serveStandIns(t)
	if status, answer := post(t, url+"/v1/audio/speech", strings.NewReader(`{"input":"Break."}`)); status != 500 || !strings.Contains(answer, "out of memory") {
		t.Errorf("a WAV gave %d %s", status, answer)
	}
	if asked := models.asked.Load(); fmt.Sprint(asked.Engine) != "[kokoro]" || asked.Mode != "full" {
		t.Errorf("the request would have gone to %v in mode %s", asked.Engine, asked.Mode)
	}
	response, err := http.Post(url+"/v1/audio/speech", "application/json", strings.NewReader(`{"input":"Break.","response_format":"pcm"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if n, err := new(bytes.Buffer).ReadFrom(response.Body); n == 0 || err == nil {
		t.Errorf("a stream gave %d bytes, %v", n, err)
	}
}

func TestTranscriptions(t *testing.T) {
	_, url := serveStandIns(t)
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, make([]float32, 8000), 8000); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		file   []byte
		fields []string
		status int
		want   string
	}{
		{wav.Bytes(), []string{"model", "whisper-1"}, 200, `{"text":"16000 [] []auto"}`},
		{wav.Bytes(), []string{"response_format", "text", "language", "ko", "prompt", "nginx, kubectl."}, 200, "16000 [ko] [nginx kubectl]auto\n"},
		{wav.Bytes(), []string{"response_format", "verbose_json", "language", "en"}, 200, `"duration":1,"language":"en"`},
		{wav.Bytes(), []string{"response_format", "srt"}, 400, "use json, text or verbose_json"},
		{wav.Bytes(), []string{"language", "Elvish"}, 400, "Elvish"},
		{[]byte("not audio"), nil, 400, "file: "},
		{nil, nil, 400, "has no file"},
	} {
		body, contentType := form(t, c.file, c.fields...)
		if status, answer := post(t, url+"/v1/audio/transcriptions", body, "Content-Type", contentType); status != c.status || !strings.Contains(answer, c.want) {
			t.Errorf("%q gave %d %s", c.fields, status, answer)
		}
	}
}
