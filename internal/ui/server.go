// Package ui serves the local page: what the conversation is doing, and the set-up.
package ui

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/keys"
)

//go:embed page
var page embed.FS

// policy lets the page load nothing but itself, and lets no text become markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Server answers the page. It relies on httpapi's guard for Host and Origin.
//
// The link's token is spent on first use, because links end up in histories and
// process lists. It buys a bearer key, which unlike a cookie is not shown to
// other servers on this machine.
type Server struct {
	voice conversation.Voice
	// caller reads the settings afresh. They are usable even with an error.
	caller func() (conversation.Caller, error)

	token, key string
	spent      atomic.Bool
}

// New returns a Server with a fresh token.
func New(voice conversation.Voice, caller func() (conversation.Caller, error)) *Server {
	return &Server{voice: voice, caller: caller, token: rand.Text(), key: rand.Text()}
}

// Link is the address to open, given the server's own.
func (s *Server) Link(base string) string { return base + "/#" + s.token }

// Handler serves the page and its routes.
func (s *Server) Handler() http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("GET /api/status", s.streamStatus)
	api.HandleFunc("GET /api/meter", s.streamMeter)
	api.Handle("POST /api/stop", action(s.stop))
	api.Handle("POST /api/mute", action(s.mute))
	api.Handle("POST /api/setup", action(s.setup))
	api.Handle("POST /api/setting", action(s.saveSetting))
	api.Handle("POST /api/preview", action(s.preview))
	api.Handle("POST /api/client", action(changeClient))
	api.Handle("POST /api/toured", action(endTour))

	files, _ := fs.Sub(page, "page") // the folder is embedded above
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(files))
	routes.HandleFunc("POST /key", s.spendToken)
	routes.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		if keys.Presented(r, s.key) {
			api.ServeHTTP(w, r)
		} else {
			refuse(w)
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	})
}

func (s *Server) spendToken(w http.ResponseWriter, r *http.Request) {
	if !keys.Presented(r, s.token) || s.spent.Swap(true) {
		refuse(w)
		return
	}
	answer(w, http.StatusOK, s.key)
}

// failure is the body of every error, and the last line of a stream that failed.
type failure struct {
	Error string `json:"error"`
}

func refuse(w http.ResponseWriter) {
	answer(w, http.StatusUnauthorized, failure{"A link works only once. Run voice-mcp ui again for a new one."})
}

func answer(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only when the page has gone
}

// action turns a function into a route that takes and gives JSON.
func action[Request any](act func(*http.Request, Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var result any
		err := json.NewDecoder(r.Body).Decode(&request)
		if err == nil {
			result, err = act(r, request)
		}
		if err != nil {
			answer(w, http.StatusBadRequest, failure{err.Error()})
			return
		}
		answer(w, http.StatusOK, result)
	}
}

// stream sends a line of JSON for each value that produce gives it, and its error, if any, last.
func stream(w http.ResponseWriter, produce func(send func(any)) error) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	encoder, controller := json.NewEncoder(w), http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Time{}) // or the limit on uploads would end the request
	send := func(value any) {
		// A page that has gone cancels the request, which ends produce.
		_ = encoder.Encode(value)
		_ = controller.Flush()
	}
	if err := produce(send); err != nil {
		send(failure{err.Error()})
	}
}
