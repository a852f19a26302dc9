package mcpserver

import (
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK shows a tool only the headers of its request, so these carry the rest.
const (
	requestHeader = "Voice-Request"
	projectHeader = "Voice-Project"
)

// sessionIdle forgets an agent that vanished without ending its session.
const sessionIdle = 24 * time.Hour

// Handler serves Streamable HTTP, with one agent for each MCP session, until
// ctx ends. The URL's `project` parameter names the agent. The caller must
// check the token, Host and Origin.
func (s *Server) Handler(ctx context.Context) http.Handler {
	context.AfterFunc(ctx, s.stop)
	sessions := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp },
		&mcp.StreamableHTTPOptions{SessionTimeout: sessionIdle})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			s.endSession(r.Header.Get("Mcp-Session-Id"))
		}
		id := rand.Text()
		s.requests.Store(id, r.Context())
		defer s.requests.Delete(id)
		r = r.Clone(r.Context())
		r.Header.Set(requestHeader, id)
		r.Header.Set(projectHeader, r.URL.Query().Get("project"))
		sessions.ServeHTTP(w, r)
	})
}

// endSession cancels a session's calls, which the SDK would wait for.
func (s *Server) endSession(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for session, c := range s.connections {
		if session.ID() == id {
			c.end()
		}
	}
}

// httpContext ends when the HTTP request behind a call does, so that a dropped
// tunnel frees the microphone.
func (s *Server) httpContext(request *mcp.CallToolRequest) context.Context {
	if !identify(request).remote {
		return context.Background()
	}
	if ctx, ok := s.requests.Load(request.Extra.Header.Get(requestHeader)); ok {
		return ctx.(context.Context)
	}
	gone, cancel := context.WithCancel(context.Background())
	cancel()
	return gone
}
