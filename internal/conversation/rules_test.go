package conversation_test

import (
	"context"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/conversation/voicetest"
)

func inProcess(_ *testing.T, talk *conversation.Conversation) conversation.Voice { return talk }

func TestRules(t *testing.T) { voicetest.Run(t, inProcess) }

func TestCloseFinishesAcceptedSpeech(t *testing.T) {
	voicetest.Play(t, inProcess, func(s *voicetest.Stage) {
		a := s.Agent("alpha")
		a.Send(conversation.Speech{Text: "first"})
		a.Send(conversation.Speech{Text: "second", Detach: true})
		s.Must(s.Voice.Close())
		s.WantPlayed("first", "second")
		a.Listen().WantError("shutting down")
	})
}

func TestShutdownGivesUpWithItsContext(t *testing.T) {
	voicetest.Play(t, inProcess, func(s *voicetest.Stage) {
		call := s.Agent("alpha").Send(conversation.Speech{Text: "one two three four five", Wait: true})
		ctx, cancel := context.WithTimeout(s.Context(), time.Second)
		defer cancel()
		s.Voice.(*conversation.Conversation).Shutdown(ctx)
		call.Wait().Want("Interrupted.", "Heard up to: one")
	})
}
