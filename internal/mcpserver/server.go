// Package mcpserver offers a conversation to agents as MCP tools.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/speak"
)

// Options are a Server's surroundings.
type Options struct {
	Version string
	// Dir is the folder of an agent on this machine, which names its project.
	Dir string
	// Keys are the API keys of this process's environment.
	Keys map[string]string
	// Load is called for every call, so that edits apply at once.
	Load func() (config.Settings, error)
	// Connect is called when the conversation is first needed, and again if `shared` changes.
	Connect func(config.Settings) (conversation.Voice, error)
	// Voices describes the caller's voice and those on offer, loading no model.
	Voices func(caller conversation.Caller, language string) (speak.Catalogue, error)
}

// Server is the MCP server `voice`. It serves one transport, then is closed.
type Server struct {
	options Options
	mcp     *mcp.Server
	// life ends every call when the server stops, which the SDK does not do.
	life context.Context
	stop context.CancelFunc
	// requests holds the contexts of HTTP requests in flight, by requestHeader.
	requests sync.Map

	mu          sync.Mutex
	connections map[*mcp.ServerSession]*connection
	voices      map[bool]conversation.Voice // by the `shared` setting
}

// New never fails: a client can always connect, and each call reports what is wrong.
func New(options Options) *Server {
	s := &Server{options: options, connections: map[*mcp.ServerSession]*connection{}, voices: map[bool]conversation.Voice{}}
	s.life, s.stop = context.WithCancel(context.Background())
	settings, err := options.Load()
	if err != nil {
		log.Print(err)
	}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "voice", Version: options.Version}, &mcp.ServerOptions{
		Instructions: instructions(settings.Tools, s.startingLanguage(settings)),
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, t := range slices.Concat(conversationTools(), voiceTools(), movingTools()) {
		if slices.Contains(settings.Tools, t.name) {
			s.mcp.AddTool(t.describe(), s.handler(t))
		}
	}
	s.mcp.AddReceivingMiddleware(s.warmBehindHandshake())
	return s
}

// Close ends every call and gives up whatever is held for this server's agents.
func (s *Server) Close() error {
	s.stop()
	s.mu.Lock()
	voices := s.voices
	s.voices = nil
	s.mu.Unlock()
	var err error
	for _, voice := range voices {
		err = errors.Join(err, voice.Close())
	}
	return err
}

var errStopping = errors.New("the voice server is stopping")

func (s *Server) voice(settings config.Settings) (conversation.Voice, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil, errStopping
	}
	if voice, ok := s.voices[settings.Shared]; ok {
		return voice, nil
	}
	voice, err := s.options.Connect(settings)
	if err == nil {
		s.voices[settings.Shared] = voice
	}
	return voice, err
}

// warmBehindHandshake loads the models once a client has shown up. Any request
// counts, since the newest protocol has no `initialize`.
func (s *Server) warmBehindHandshake() mcp.Middleware {
	var once sync.Once
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			defer once.Do(func() { go s.warm() })
			return next(ctx, method, request)
		}
	}
}

func (s *Server) warm() {
	err := guarded(func() error {
		settings, err := s.options.Load()
		if err != nil {
			return nil // New has logged it
		}
		voice, err := s.voice(settings)
		if err != nil {
			return err
		}
		return voice.Warm(s.life, conversation.Caller{Agent: "warm-up", Dir: s.options.Dir, Settings: settings, Keys: s.options.Keys})
	})
	if err != nil && s.life.Err() == nil {
		log.Print(err)
	}
}

// guarded turns a panic into an error, since the SDK would let it end the process.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %T\n%s", cause, debug.Stack()) // the value itself might hold text
			err = fmt.Errorf("voice-mcp hit a bug (%v); try again, and report it with the server's log", cause)
		}
	}()
	return work()
}

func (s *Server) handler(t tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		connection := s.connection(request)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(connection.life, cancel)()
		defer context.AfterFunc(s.httpContext(request), cancel)()
		defer reportProgress(ctx, request)()

		var text string
		err := guarded(func() error {
			c, err := s.newCall(t, request, connection)
			if err == nil {
				text, err = t.run(ctx, c)
			}
			return err
		})
		if errors.Is(err, context.Canceled) && s.life.Err() != nil {
			err = errStopping
		}
		return textResult(text, err), nil
	}
}

// textResult puts a fault first, and after it whatever had been heard.
func textResult(text string, err error) *mcp.CallToolResult {
	switch {
	case err != nil && text != "":
		text = err.Error() + "\n" + text
	case err != nil:
		text = err.Error()
	}
	return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

const progressInterval = 10 * time.Second

// reportProgress keeps a client's idle limit from ending a long call. No report follows stop.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for waited := progressInterval; ; waited += progressInterval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressInterval):
				// A lost report costs nothing: the call's own result shows a broken connection.
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
					ProgressToken: token, Progress: waited.Seconds(), Message: fmt.Sprintf("Voice is on (%.0f s)", waited.Seconds()),
				})
			}
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}
