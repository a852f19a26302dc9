package remote

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/speak"
)

const (
	testKey   = "kQ7vXw2pLm9ZrT4nBc8YhJ3d"
	voiceID   = "AAAAABBBBBCCCCCDDDDD"
	toneCount = 12000
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil || os.Setenv("HOME", home) != nil {
		panic("no temporary home")
	}
	defer func() { _ = os.RemoveAll(home) }()
	m.Run()
}

// mock is a loopback server that has been given testKey.
type mock struct {
	url   string
	calls atomic.Int32
}

// newMock answers a bridge's health check itself, and counts every other request.
func newMock(t *testing.T, handle http.HandlerFunc) *mock {
	m := &mock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/audio/health" {
			answer(w, http.StatusOK, `{"status":"ready"}`)
			return
		}
		m.calls.Add(1)
		body, _ := io.ReadAll(r.Body) // or a client's leaving goes unnoticed
		r.Body = io.NopCloser(bytes.NewReader(body))
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *mock) server(service keys.Service) Server {
	return Server{service, m.url, map[string]string{"VOICE_CHAT_KEY": testKey, "VOICE_CHAT_URL": m.url}, time.Minute}
}

func answer(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

func sendAudio(w http.ResponseWriter, mediaType string, data []byte) {
	w.Header().Set("Content-Type", mediaType)
	_, _ = w.Write(data)
	w.(http.Flusher).Flush()
}

func tone() []float32 {
	samples := make([]float32, toneCount)
	for i := range samples {
		samples[i] = float32(i%100-50) / 128
	}
	return samples
}

func toneWAV(t *testing.T, rate int) []byte {
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, tone(), rate); err != nil {
		t.Error(err)
	}
	return wav.Bytes()
}

func say(t *testing.T, engine speak.Engine, request speak.Request) (samples []float32, err error) {
	err = engine.Speak(t.Context(), request, func(chunk speak.Chunk) error {
		if chunk.Rate != pcmRate {
			t.Errorf("a chunk at %d Hz", chunk.Rate)
		}
		samples = append(samples, chunk.Samples...)
		return nil
	})
	return samples, err
}

func mustSay(t *testing.T, engine speak.Engine, request speak.Request) []float32 {
	t.Helper()
	samples, err := say(t, engine, request)
	if err != nil || audio.RMS(samples) < 0.1 {
		t.Fatalf("got %d samples, %v", len(samples), err)
	}
	return samples
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
	if strings.Contains(err.Error(), testKey[:6]) || strings.Contains(err.Error(), testKey[len(testKey)-4:]) {
		t.Errorf("the error gives the key away: %v", err)
	}
}
