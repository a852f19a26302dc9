package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/listen"
	"github.com/voice-mcp/voice-mcp/speak"
)

func discard(speak.Chunk) error { return nil }

// clients make one call to each kind of service.
var clients = map[keys.Service]func(context.Context, Server) error{
	keys.OpenAI: func(ctx context.Context, s Server) error {
		return openAI{s, "tts-1"}.Speak(ctx, speak.Request{Text: "Hello."}, discard)
	},
	keys.ElevenLabs: func(ctx context.Context, s Server) error {
		return elevenLabs{s, "eleven_flash_v2_5"}.Speak(ctx, speak.Request{Text: "Hello.", Voice: voiceID}, discard)
	},
	keys.Bridge: func(ctx context.Context, s Server) error {
		return bridge{s}.Speak(ctx, speak.Request{Text: "Hello."}, discard)
	},
	keys.OpenAIListen: func(ctx context.Context, s Server) error {
		_, err := transcriber{s, "whisper-1"}.Transcribe(ctx, tone(), listen.Hints{})
		return err
	},
}

func refusing(status int, retryAfter, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		answer(w, status, body)
	}
}

func TestEveryFaultIsAClearError(t *testing.T) {
	masked := testKey[:6] + "**********" + testKey[len(testKey)-4:]
	faults := []struct {
		name, want string
		calls      int32
		handle     http.HandlerFunc
	}{
		{"401", "401 Unauthorized (Wrong key: [key] or [key]); check the key", 1, refusing(401, "", `{"error":{"message":"Wrong key: '`+testKey+`' or `+masked+`"}}`)},
		{"401 as text", "(bad [key])", 1, refusing(401, "", "bad\n"+testKey)},
		{"401 for credit", "out of credit", 1, refusing(401, "", `{"detail":{"status":"quota_exceeded","message":"None left."}}`)},
		{"429", "429 Too Many Requests (Busy.); try again later", 2, refusing(429, "0", `{"detail":{"status":"system_busy","message":"Busy."}}`)},
		{"429 for long", "429", 1, refusing(429, "60", `{}`)},
		{"429 for credit", "out of credit", 1, refusing(429, "0", `{"error":{"message":"None left.","code":"insufficient_quota"}}`)},
		{"422", "(Field required)", 1, refusing(422, "", `{"detail":[{"loc":["body"],"msg":"Field required"}]}`)},
		{"500", "500 Internal Server Error; try again later", 2, refusing(500, "0", "<html>Oops</html>")},
		{"empty", "empty answer", 1, func(http.ResponseWriter, *http.Request) {}},
		{"web page", "setting", 1, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Please sign in</html>") }},
		{"error as success", "http://127.0.0.1", 1, refusing(200, "", `{"error":"no `+testKey+`"}`)},
		{"redirect", "redirects are not followed", 1, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}},
		{"cut", "broke off", 1, func(w http.ResponseWriter, _ *http.Request) {
			sendAudio(w, "audio/pcm", audio.PCM16(tone()))
			panic(http.ErrAbortHandler)
		}},
		{"stall", "sent nothing for", 0, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		{"stall in the body", "sent nothing for", 0, func(w http.ResponseWriter, r *http.Request) {
			sendAudio(w, "audio/pcm", audio.PCM16(tone()))
			<-r.Context().Done()
		}},
	}
	for service, call := range clients {
		for _, fault := range faults {
			t.Run(string(service)+"/"+fault.name, func(t *testing.T) {
				m := newMock(t, fault.handle)
				server, stalls := m.server(service), strings.HasPrefix(fault.name, "stall")
				if stalls {
					server.Patience = 100 * time.Millisecond
				}
				wantError(t, call(t.Context(), server), fault.want)
				if !stalls && m.calls.Load() != fault.calls {
					t.Errorf("%d requests, want %d", m.calls.Load(), fault.calls)
				}
			})
		}
	}
}

func TestCancellingEndsTheRequest(t *testing.T) {
	for service, call := range clients {
		ctx, cancel := context.WithCancel(t.Context())
		m := newMock(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
		if err := call(ctx, m.server(service)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v", service, err)
		}
	}
}

func TestAPassingRefusalIsRetried(t *testing.T) {
	var m *mock
	m = newMock(t, func(w http.ResponseWriter, r *http.Request) {
		if m.calls.Load() == 1 {
			answer(w, http.StatusServiceUnavailable, "")
			return
		}
		sendAudio(w, "audio/pcm", audio.PCM16(tone()))
	})
	mustSay(t, openAI{m.server(keys.OpenAI), "tts-1"}, speak.Request{Text: "Hello."})
}

func TestAnEndlessAnswerIsRefused(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request) {
		for block := make([]byte, 1<<20); r.Context().Err() == nil; {
			sendAudio(w, "audio/pcm", block)
		}
	})
	wantError(t, clients[keys.OpenAIListen](t.Context(), m.server(keys.OpenAIListen)), "more than the limit")
	wantError(t, clients[keys.OpenAI](t.Context(), m.server(keys.OpenAI)), "more than the limit")
}

func TestVendorsKeysStayAwayFromOtherHosts(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Header.Get("xi-api-key") != "" {
			t.Error("a key was sent")
		}
		answer(w, http.StatusUnauthorized, "")
	})
	for service, call := range clients {
		server := m.server(service)
		server.Environment = map[string]string{"OPENAI_API_KEY": testKey, "ELEVENLABS_API_KEY": testKey}
		wantError(t, call(t.Context(), server), "no key is set for this host, so run `voice-mcp key set "+string(service))
	}
}

func TestBaseURLsAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		service             keys.Service
		base, route, wanted string
	}{
		{keys.OpenAI, "", "audio/speech", "/v1/audio/speech"},
		{keys.OpenAI, "/v1/", "audio/speech", "/v1/audio/speech"},
		{keys.OpenAIListen, "/v1/audio/speech", "audio/transcriptions", "/v1/audio/transcriptions"},
		{keys.Chat, "/v1beta/openai?version=2", "models", "/v1beta/openai/models?version=2"},
		{keys.Bridge, "/tts", "audio/synthesize", "/tts/v1/audio/synthesize"},
		{keys.Bridge, "/v1", "audio/synthesize", "/v1/audio/synthesize"},
		{keys.ElevenLabs, "/v1", "v2/voices", "/v2/voices"},
	} {
		to, err := Server{Service: c.service, URL: "http://gpu.test" + c.base}.resolve()
		if err != nil || to.address(Call{Route: c.route}) != "http://gpu.test"+c.wanted {
			t.Errorf("%+v gave %v, %v", c, to.address(Call{Route: c.route}), err)
		}
	}
	_, err := Server{Service: keys.Bridge}.resolve()
	wantError(t, err, "bridge_url is not set")
	_, err = Server{Service: keys.OpenAI, URL: "https://api.openai.com/v1"}.resolve()
	wantError(t, err, "needs a key")
}
