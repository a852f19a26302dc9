package httpapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/keys"
)

const (
	defaultMaxBody     = 4 << 20
	defaultMaxRequests = 64
)

// Options tune the guard. With none, it still refuses a foreign Host or Origin,
// and asks for the bearer token on any address but loopback.
type Options struct {
	// AlwaysToken asks for the bearer token on loopback too.
	AlwaysToken bool
	// MaxBody is the largest request body in bytes; zero means 4 MiB.
	MaxBody int64
	// MaxRequests is how many requests may be under way, open streams included; zero means 64.
	MaxRequests int
}

type guard struct {
	next      http.Handler
	loopback  bool
	boundName string
	machine   string // the first label of this machine's name
	needToken bool
	maxBody   int64
	underWay  chan struct{}
}

func (l *Listener) guard(next http.Handler, options Options) (*guard, error) {
	machine, _ := os.Hostname() // a machine without a name is reached by its address
	g := &guard{
		next:      next,
		loopback:  l.Loopback(),
		boundName: l.name,
		machine:   firstLabel(machine),
		needToken: options.AlwaysToken || !l.Loopback(),
		maxBody:   cmp.Or(options.MaxBody, defaultMaxBody),
		underWay:  make(chan struct{}, cmp.Or(options.MaxRequests, defaultMaxRequests)),
	}
	if g.needToken {
		if _, err := keys.Token(); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case !g.isOurHost(r.Host):
		refuse(w, http.StatusForbidden, "the Host header names another site; use this server's address, or give that name to --http")
	case !isSameOrigin(r):
		refuse(w, http.StatusForbidden, "requests from other web pages are refused")
	case g.needToken && !hasToken(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "the bearer token is missing or wrong; `voice-mcp key token` prints it on the serving machine")
	case r.ContentLength > g.maxBody:
		refuseSize(w, g.maxBody)
	default:
		g.admit(w, r)
	}
}

func (g *guard) admit(w http.ResponseWriter, r *http.Request) {
	select {
	case g.underWay <- struct{}{}:
		defer func() { <-g.underWay }()
		r.Body = http.MaxBytesReader(w, r.Body, g.maxBody)
		g.next.ServeHTTP(w, r)
	default:
		w.Header().Set("Retry-After", "1")
		refuse(w, http.StatusTooManyRequests, fmt.Sprintf("%d requests are already under way; try again shortly", cap(g.underWay)))
	}
}

// isOurHost defeats DNS rebinding. It ignores the port, which an SSH tunnel may change.
func (g *guard) isOurHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || !g.loopback
	}
	if strings.EqualFold(host, "localhost") || strings.EqualFold(host, g.boundName) {
		return true
	}
	// A network may put any domain after the machine's name. The token is needed there anyway.
	return !g.loopback && host != "" && strings.EqualFold(firstLabel(host), g.machine)
}

func firstLabel(name string) string {
	label, _, _ := strings.Cut(name, ".")
	return label
}

func isSameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || strings.EqualFold(origin, "http://"+r.Host)
}

// hasToken reads the token afresh, so that replacing it shuts out the old one at once.
func hasToken(r *http.Request) bool {
	token, err := keys.Token()
	return err == nil && keys.Presented(r, token)
}

// refuse answers with an error in OpenAI's shape, which its clients show to their users.
func refuse(w http.ResponseWriter, status int, message string) {
	kind := "invalid_request_error"
	if status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	answerJSON(w, status, map[string]any{"error": map[string]any{"message": message, "type": kind, "param": nil, "code": nil}})
}

func refuseSize(w http.ResponseWriter, limit int64) {
	refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d bytes; send less at a time", limit))
}

func answerJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only when the client has gone
}
