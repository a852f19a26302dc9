package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/paths"
)

// connection is one MCP session. It is one agent, except that Codex passes
// several threads through one server, and names the thread in each call.
type connection struct {
	life   context.Context
	end    context.CancelFunc
	agents map[string]*agent // by thread; the server's lock guards it
}

type agent struct {
	id string

	mu     sync.Mutex
	chosen choice
}

// choice is what set_language has set, by key.
type choice map[string]string

// apply lets the choice outrank the settings, the `name` setting included.
func (c choice) apply(settings *config.Settings) error {
	for key, value := range c {
		if err := settings.Set(key, value); err != nil {
			return err
		}
		settings.Name = ""
	}
	return nil
}

func (a *agent) choice() choice {
	a.mu.Lock()
	defer a.mu.Unlock()
	chosen := choice{}
	maps.Copy(chosen, a.chosen)
	return chosen
}

func (a *agent) choose(chosen choice) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.chosen = chosen
}

func (s *Server) connection(request *mcp.CallToolRequest) *connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, ok := s.connections[request.Session]
	if !ok {
		c = &connection{agents: map[string]*agent{}}
		c.life, c.end = context.WithCancel(s.life)
		s.connections[request.Session] = c
		go s.leaveAfter(request.Session, c)
	}
	return c
}

func (s *Server) leaveAfter(session *mcp.ServerSession, c *connection) {
	_ = session.Wait() // however it ended, its agents are gone
	c.end()
	s.mu.Lock()
	delete(s.connections, session)
	agents, voices := slices.Collect(maps.Values(c.agents)), slices.Collect(maps.Values(s.voices))
	s.mu.Unlock()
	for _, voice := range voices {
		for _, a := range agents {
			_ = voice.Leave(s.life, a.id) // what is held for an agent also lapses by itself
		}
	}
}

func (s *Server) agent(c *connection, request *mcp.CallToolRequest) *agent {
	thread, _ := request.Params.Meta["threadId"].(string)
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.agents[thread] == nil {
		c.agents[thread] = &agent{id: rand.Text()}
	}
	return c.agents[thread]
}

// call is one tool call, with its arguments checked and its settings loaded.
type call struct {
	server   *Server
	agent    *agent
	args     arguments
	caller   conversation.Caller
	patience time.Duration
}

func (s *Server) newCall(t tool, request *mcp.CallToolRequest, connection *connection) (*call, error) {
	args, err := t.parse(request.Params.Arguments)
	if err != nil {
		return nil, err
	}
	settings, err := s.options.Load()
	if err != nil {
		return nil, err
	}
	c := &call{server: s, agent: s.agent(connection, request), args: args}
	if err := c.agent.choice().apply(&settings); err != nil {
		return nil, err
	}
	if err := t.applySettings(args, &settings); err != nil {
		return nil, err
	}
	client := identify(request)
	c.patience = cmp.Or(settings.CallLimit, client.patience())
	c.caller = conversation.Caller{Agent: c.agent.id, Settings: settings, Keys: s.options.Keys}
	if client.remote {
		c.caller.Project = cmp.Or(request.Extra.Header.Get(projectHeader), client.spokenName())
	} else {
		c.caller.Project, c.caller.Dir = cmp.Or(ProjectName(s.options.Dir), client.spokenName()), s.options.Dir
	}
	return c, nil
}

// ProjectName is what the user calls an agent that works in dir. It is empty for
// the folders that desktop clients start servers in.
func ProjectName(dir string) string {
	if home, _ := paths.Home(); dir == "" || dir == "/" || dir == home {
		return ""
	}
	return filepath.Base(dir)
}

func (c *call) speak(ctx context.Context, speech conversation.Speech) (string, error) {
	voice, err := c.server.voice(c.caller.Settings)
	if err != nil {
		return "", err
	}
	speech.Patience = c.patience
	result, err := voice.Speak(ctx, c.caller, speech)
	return result.String(), err
}

func (c *call) listen(ctx context.Context, listening conversation.Listening) (string, error) {
	voice, err := c.server.voice(c.caller.Settings)
	if err != nil {
		return "", err
	}
	listening.Timeout = c.args.seconds("timeout_seconds", defaultTimeout)
	listening.Patience = c.patience
	c.caller.Settings.Vocabulary = slices.Concat(c.args.words("vocabulary"), c.caller.Settings.Vocabulary)
	result, err := voice.Listen(ctx, c.caller, listening)
	return result.String(), err
}
