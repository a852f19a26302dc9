package host

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/conversation/voicetest"
)

func TestRulesThroughTheWire(t *testing.T) {
	voicetest.Run(t, func(t *testing.T, talk *conversation.Conversation) conversation.Voice {
		m := newMachine(t, func() *conversation.Conversation { return talk })
		m.options.Idle = func() time.Duration { return 0 }
		m.start("1.2.0")
		return m.client("1.2.0")
	})
}

// onMachine runs a scenario that begins with no host.
func onMachine(t *testing.T, scenario func(*voicetest.Stage, *machine)) {
	unused := func(_ *testing.T, talk *conversation.Conversation) conversation.Voice { return talk }
	voicetest.Play(t, unused, func(s *voicetest.Stage) {
		m := newMachine(s.T, s.NewConversation)
		s.Voice = m.client("1.2.0")
		scenario(s, m)
	})
}

func TestOnlyWorkStartsAHost(t *testing.T) {
	onMachine(t, func(s *voicetest.Stage, m *machine) {
		s.Must(s.Voice.Stop(s.Context()))
		s.Must(s.Voice.Leave(s.Context(), "alpha"))
		s.Must(s.Voice.SetMute(s.Context(), conversation.Muted{Mic: true}, true))
		status, err := s.Voice.Status(s.Context())
		if s.Must(err); !status.Muted.Mic || status.Activity != conversation.ActivityIdle {
			s.Errorf("status is %+v", status)
		}
		m.wantHosts(0, false)
		s.Must(s.Voice.Warm(s.Context(), conversation.Caller{}))
		m.wantHosts(1, true)
	})
}

func TestAnIdleHostLeavesAndTheNextCallStartsAnother(t *testing.T) {
	onMachine(t, func(s *voicetest.Stage, m *machine) {
		activities := make(chan conversation.Activity, 100)
		go func() {
			_ = s.Voice.Watch(s.Context(), func(status conversation.Status) { activities <- status.Activity })
		}()
		s.Agent("alpha").Listen().Wait().Want("No speech.")
		s.Pass(29 * 60)
		m.wantHosts(1, true)
		s.Pass(65)
		m.wantHosts(1, false)
		s.Agent("alpha").Send(conversation.Speech{Text: "hello there", Wait: true}).Wait().Want("Spoken.")
		m.wantHosts(2, true)
		var seen []conversation.Activity
		for len(activities) > 0 {
			seen = append(seen, <-activities)
		}
		if !slices.Contains(seen, conversation.ActivitySpeaking) {
			s.Errorf("Watch did not follow to the second host: %v", seen)
		}
	})
}

func TestAHostThatServesHTTPStays(t *testing.T) {
	onMachine(t, func(s *voicetest.Stage, m *machine) {
		m.options.HTTP = "http://127.0.0.1:8880"
		m.start("1.2.0")
		s.Must(m.client("2.0.0").Warm(s.Context(), conversation.Caller{}))
		s.Pass(3600)
		m.wantHosts(1, true)
	})
}

func TestANewerClientReplacesTheHostAndNoWordIsLost(t *testing.T) {
	onMachine(t, func(s *voicetest.Stage, m *machine) {
		a := s.Agent("alpha")
		listening := a.Listen()
		s.Pass(1)
		s.Hear(conversation.EarBegan, "")
		warmed := make(chan error)
		go func() { warmed <- m.client("1.10.0").Warm(s.Context(), conversation.Caller{}) }()
		s.Pass(3)
		s.Hear(conversation.EarTurn, "push it")
		listening.Want("User said: push it")
		s.Say("no, wait")
		s.Must(<-warmed)
		a.Listen().Wait().Want("User said: no, wait")

		// The older client now uses the newer host, whose listens survive the next change.
		m.wantHosts(2, true)
		listening = a.Listen()
		s.Must(m.client("2.0.0").Warm(s.Context(), conversation.Caller{}))
		listening.Want("Still listening.")
	})
}

func TestSpeechIsNotReplayedAfterABreak(t *testing.T) {
	onMachine(t, func(s *voicetest.Stage, m *machine) {
		call := s.Agent("alpha").Converse("shall I go on?")
		s.Pass(1)
		m.sever()
		call.Wait().WantError("ended in the middle of the call")
		call = s.Agent("alpha").Listen()
		s.Say("yes")
		call.Want("User said: yes")
		s.WantPlayed("shall I go on?")
	})
}

func TestAnAgentThatDiesBetweenCallsFreesTheMicrophone(t *testing.T) {
	onMachine(t, func(s *voicetest.Stage, m *machine) {
		s.Agent("alpha").Listen()
		s.Pass(1)
		s.Say("hello")
		s.WantMic(true)
		m.sever()
		s.Pass(0)
		s.WantMic(false)
	})
}

func TestASignalFailsTheListenWithoutRepeatingItsQuestion(t *testing.T) {
	onMachine(t, func(s *voicetest.Stage, m *machine) {
		call := s.Agent("alpha").Converse("ready?")
		s.Pass(2)
		m.signal()
		call.Wait().WantError("shut down")
		s.Pass(2)
		s.WantPlayed("ready?")
		m.wantHosts(1, false)
	})
}

func TestAHostThatHearsOnlyZerosIsReplacedOnce(t *testing.T) {
	onMachine(t, func(s *voicetest.Stage, m *machine) {
		s.Voice.(*Client).mayReplace.Store(true)
		s.SetDead(fmt.Errorf("the microphone: %w", audio.ErrOnlyZeros))
		listening := conversation.Listening{Say: "ready?", Timeout: time.Second}
		for range 2 {
			if _, err := s.Voice.Listen(s.Context(), s.Agent("alpha").Caller, listening); !errors.Is(err, audio.ErrOnlyZeros) {
				s.Fatalf("got %v", err)
			}
			m.wantHosts(2, true)
		}
		s.WantPlayed("ready?", "ready?")
	})
}

func TestBuildOrder(t *testing.T) {
	then := time.Unix(1000, 0)
	host := Build{Version: "1.9.0", Modified: then}
	for client, newer := range map[Build]bool{
		host:                              false,
		{"v1.10.0", then.Add(-time.Hour)}: true,
		{"1.9.0", then.Add(time.Minute)}:  true,
		{"1.8.9", then.Add(time.Minute)}:  false,
		{"dev", then.Add(time.Minute)}:    false,
	} {
		if got := host.olderThan(client.header()); got != newer {
			t.Errorf("%v is newer: got %v", client, got)
		}
	}
}
