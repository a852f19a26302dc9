package httpapi

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/models"
	"github.com/voice-mcp/voice-mcp/speak"
)

const (
	// maxUpload is OpenAI's limit on a recording, and room for the form around it.
	maxUpload = 26 << 20
	// maxModelRequests may be under way, of which maxWorking use the models while the rest wait.
	maxModelRequests = 16
	maxWorking       = 2
)

// Models is what the routes offer.
type Models interface {
	Warm(ctx context.Context, caller conversation.Caller) error
	Script(caller conversation.Caller, text string) (*speak.Script, error)
	// Transcribe takes 16 kHz samples of any length.
	Transcribe(ctx context.Context, caller conversation.Caller, samples []float32) (string, error)
}

// ServeModels is Serve with OpenAI's two audio routes and the bridge's. It loads
// the models at once, and calls settings for every request.
func (l *Listener) ServeModels(ctx context.Context, offered Models, settings func() (config.Settings, error)) error {
	ctx, cancel := context.WithCancel(ctx)
	s := &service{models: offered, settings: settings, lifetime: ctx, working: make(chan struct{}, maxWorking)}
	defer s.background.Wait()
	defer cancel()
	_, _ = s.readiness() // starts the loading

	mux := http.NewServeMux()
	mux.Handle("POST /v1/audio/speech", route(s.speech))
	mux.Handle("POST /v1/audio/transcriptions", route(s.transcriptions))
	mux.Handle("POST /v1/audio/synthesize", route(s.synthesize))
	mux.HandleFunc("GET /v1/audio/health", s.health)
	mux.HandleFunc("GET /v1/models", listModels)
	return l.Serve(ctx, mux, Options{MaxBody: maxUpload, MaxRequests: maxModelRequests})
}

type service struct {
	models     Models
	settings   func() (config.Settings, error)
	lifetime   context.Context
	working    chan struct{}
	background sync.WaitGroup

	mu             sync.Mutex
	loading, ready bool
	loadErr        error
}

// caller has this machine's settings, less whatever would pass a request on:
// that would spend the user's keys, or come back here for ever.
func (s *service) caller() (conversation.Caller, error) {
	settings, err := s.settings()
	settings.Engine = slices.DeleteFunc(slices.Clone(settings.Engine), func(engine string) bool {
		return !slices.Contains([]string{"kokoro", "piper", "system"}, engine)
	})
	if len(settings.Engine) == 0 {
		settings.Engine, settings.Name = []string{"kokoro"}, ""
	}
	if settings.ListenEngine == "openai" {
		settings.ListenEngine = "auto"
	}
	settings.Mode, settings.MaxWords, settings.Volume, settings.Speed = "full", 0, 1, 1
	settings.ListenLanguage, settings.Vocabulary = nil, nil
	return conversation.Caller{Agent: "http", Settings: settings}, err
}

// work runs a job when it is this request's turn.
func (s *service) work(ctx context.Context, job func() error) error {
	select {
	case s.working <- struct{}{}:
		defer func() { <-s.working }()
		return job()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// readiness starts loading the models unless they are loaded, so that a failure heals once its cause has gone.
func (s *service) readiness() (ready bool, lastFailure error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ready && !s.loading && s.lifetime.Err() == nil {
		s.loading = true
		s.background.Go(s.load)
	}
	return s.ready, s.loadErr
}

func (s *service) load() {
	caller, err := s.caller()
	if err == nil {
		err = s.models.Warm(s.lifetime, caller)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loading, s.ready, s.loadErr = false, err == nil, err
}

func (s *service) health(w http.ResponseWriter, _ *http.Request) {
	switch ready, failure := s.readiness(); {
	case ready:
		answerJSON(w, http.StatusOK, map[string]string{"status": "ready"})
	case failure != nil:
		answerJSON(w, http.StatusServiceUnavailable, map[string]string{"status": "failed", "error": failure.Error()})
	default:
		answerJSON(w, http.StatusServiceUnavailable, map[string]string{"status": "initializing"})
	}
}

func listModels(w http.ResponseWriter, _ *http.Request) {
	var data []map[string]any
	for _, id := range []string{"tts-1", "whisper-1"} {
		data = append(data, map[string]any{"id": id, "object": "model", "created": 0, "owned_by": "voice-mcp"})
	}
	answerJSON(w, http.StatusOK, map[string]any{"object": "list", "data": data})
}

// badRequest marks an error as the client's.
type badRequest struct{ error }

func (b badRequest) Unwrap() error { return b.error }

// route is a handler that returns its error before it has written anything.
type route func(http.ResponseWriter, *http.Request) error

func (handle route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := handle(w, r)
	var tooLarge *http.MaxBytesError
	switch {
	case err == nil:
	case errors.As(err, &tooLarge):
		refuseSize(w, tooLarge.Limit)
	case errors.Is(err, models.ErrMissing):
		w.Header().Set("X-Should-Retry", "false")
		refuse(w, http.StatusServiceUnavailable, err.Error())
	case errors.As(err, new(badRequest)), errors.Is(err, speak.ErrNoVoice):
		refuse(w, http.StatusBadRequest, err.Error())
	default:
		refuse(w, http.StatusInternalServerError, err.Error())
	}
}
