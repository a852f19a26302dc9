package voicetest

import (
	"errors"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const (
	began     = conversation.EarBegan
	words     = conversation.EarWords
	dismissed = conversation.EarDismissed
	turn      = conversation.EarTurn

	incomplete = "Note: The added words are incomplete: listening ended while the user was speaking."
)

// within is a listen of a client that gives up on a call after 50 s.
func within(timeout time.Duration) conversation.Listening {
	return conversation.Listening{Timeout: timeout * time.Second, Patience: 50 * time.Second}
}

var listenRules = map[string]func(*Stage){
	"listen waits for playback to drain, and its timeout with it": func(s *Stage) {
		a := s.Agent("alpha")
		a.reply(fourSeconds)
		call := a.ask(within(2))
		s.Pass(4.1)
		s.WantMic(false)
		s.Pass(2)
		s.wantEars(1, 1)
		call.WantWaiting()
		s.Pass(0.1)
		call.Want("No speech.")
		s.WantMic(false)
	},
	"someone talking at the deadline is heard out": func(s *Stage) {
		call := s.Agent("alpha").ask(within(5))
		s.Pass(4)
		s.Hear(began, "")
		s.Pass(20)
		s.Hear(turn, "a long thought")
		call.Want("User said: a long thought")
	},
	"noise does not extend the deadline": func(s *Stage) {
		call := s.Agent("alpha").ask(within(3))
		for range 2 {
			s.Hear(began, "")
			s.Pass(2)
			s.Hear(dismissed, "")
		}
		call.Want("No speech.")
	},
	"a dead microphone is not a quiet user": func(s *Stage) {
		s.SetDead(errors.New("only zeros"))
		a := s.Agent("alpha")
		a.ask(within(3)).Wait().WantError("only zeros")
		fixed := a.ask(conversation.Listening{Fixed: time.Second})
		s.Hear(turn, "")
		fixed.WantError("only zeros")
	},
	"a fault keeps what was heard, and the next call works": func(s *Stage) {
		a := s.Agent("alpha")
		call := a.Listen()
		s.Hear(began, "")
		s.devices.emit(conversation.EarEvent{Kind: conversation.EarFailed, Text: "do not", Err: errors.New("unplugged")})
		call.Wait().Want("error: unplugged", "Partial: do not")
		s.devices.with(func() { s.devices.openErr = errors.New("no device") })
		a.Listen().Want("error: no device")
		s.devices.with(func() { s.devices.openErr = nil })
		s.turn(a)
	},
	"the wait carries over with no second beep": func(s *Stage) {
		a := s.Agent("alpha")
		start := time.Now()
		a.ask(within(120)).Wait().Want("Still listening.")
		s.Pass(5)
		a.ask(within(120)).Wait().Want("Still listening.")
		a.ask(within(120)).Wait().Want("No speech.")
		if took := time.Since(start); took != 120*time.Second {
			s.Fatalf("the wait took %v", took)
		}
		s.wantEars(1, 1)
	},
	"speech across the client's limit is not lost": func(s *Stage) {
		a := s.Agent("alpha")
		call := a.ask(within(300))
		s.Pass(49)
		s.Hear(began, "")
		call.Wait().Want("Still listening.")
		s.Hear(turn, "do not push")
		s.Pass(20)
		s.WantMic(false)
		a.Listen().Want("User said: do not push")
	},
	"a timeout between calls is told to the next": func(s *Stage) {
		a := s.Agent("alpha")
		a.ask(within(52)).Wait().Want("Still listening.")
		s.Pass(5)
		s.WantMic(false)
		a.Listen().Want("No speech.")
	},
	"a listen that nobody collects ends after 30 s": func(s *Stage) {
		a := s.Agent("alpha")
		a.ask(within(300)).Wait()
		s.Pass(29)
		s.Hear(began, "")
		s.Hear(words, "please do")
		s.Pass(1)
		s.WantMic(false)
		a.reply("hello").Wait().Want("Speaking.", "User added: please do", incomplete)
	},
	"listen collects a fixed recording, which nothing disturbs": func(s *Stage) {
		a := s.Agent("alpha")
		fixed := a.ask(conversation.Listening{Fixed: time.Minute, Patience: 50 * time.Second})
		s.Agent("beta").speak(alert, "fire")
		fixed.Wait().Want("Still listening.")
		call := a.Listen()
		s.Pass(10)
		s.WantPlayed()
		s.Hear(turn, "dictation")
		call.Want("User said: dictation")
		s.WantMic(false)
		s.wantEars(1, 1)
	},
	"listen collects a converse that was still speaking": func(s *Stage) {
		a := s.Agent("alpha")
		a.ask(conversation.Listening{Say: fourSeconds, Timeout: time.Minute, Patience: 2 * time.Second}).Wait().Want("Still listening.")
		call := a.Listen()
		s.Pass(3)
		s.Say("yes")
		call.Want("User said: yes")
		s.WantPlayed(fourSeconds)
	},
	"a new listen replaces the old, and takes its speech": func(s *Stage) {
		a := s.Agent("alpha")
		old := a.Listen()
		s.Hear(began, "")
		call := a.Listen()
		old.Want("Not listening: a newer call has replaced this one")
		old.abandon()
		s.Hear(turn, "still here")
		call.Want("User said: still here")
		s.wantEars(1, 1)
	},
	"cancelling or leaving frees the microphone at once": func(s *Stage) {
		a := s.Agent("alpha")
		a.Listen().abandon()
		s.WantMic(false)
		call := a.Converse(fourSeconds)
		s.Pass(1)
		call.abandon()
		s.wantCount("interrupted", 1)
		a.ask(within(300)).Wait().Want("Still listening.")
		s.Must(s.Voice.Leave(s.ctx, "alpha"))
		s.WantMic(false)
		call = a.Listen()
		s.Say("bye")
		call.Want("User said: bye")
		s.Must(s.Voice.Leave(s.ctx, "alpha"))
		s.WantMic(false)
		s.Agent("beta").reply("my turn").Wait().Want("Speaking.")
	},
	"a turn that completes as its call is cancelled comes exactly once": func(s *Stage) {
		a := s.Agent("alpha")
		for range 30 {
			call := a.Listen()
			s.Hear(began, "")
			s.devices.emit(conversation.EarEvent{Kind: turn, Text: "do not"})
			call.abandon()
			if call.err != nil {
				call = a.Listen()
			}
			call.Want("User said: do not")
			s.Pass(2)
		}
	},
}

var lateWordRules = map[string]func(*Stage){
	"the microphone stays open two seconds, in which nobody speaks": func(s *Stage) {
		a := s.Agent("alpha")
		a.Listen()
		s.Say("hello")
		a.Converse("hi")
		s.Pass(1.9)
		s.WantMic(true)
		s.WantPlayed()
		s.Pass(0.1) // Synthesis overlapped the wait.
		s.WantMic(false)
		s.WantPlayed("hi")
	},
	"converse returns late words without speaking": func(s *Stage) {
		a := s.Agent("alpha")
		a.Listen()
		s.Say("delete it")
		s.Pass(1.5)
		s.Hear(began, "")
		call := a.Converse("deleting")
		s.Pass(5)
		s.Hear(turn, "no, don't")
		call.Want("User said: no, don't", "Not spoken: the user spoke first")
		s.Say("really")
		a.Converse("keeping it").Want("User said: really", "Not spoken: the user spoke first")
		s.Pass(10)
		s.WantPlayed()
	},
	"late words go once, and only to that agent": func(s *Stage) {
		a, b := s.Agent("alpha"), s.Agent("beta")
		a.Listen()
		s.Say("first")
		other := b.Listen()
		s.Say("beta is broken")
		s.Pass(10)
		other.WantWaiting()
		a.reply("ok").Wait().Want("Queued.", "User added: beta is broken")
		a.reply("again").Wait().Want("Queued.")
	},
	"after a minute they are no answer": func(s *Stage) {
		a := s.Agent("alpha")
		a.Listen()
		s.Say("first")
		s.Say("yes")
		s.Pass(60)
		call := a.Converse("deploy?")
		s.Pass(1)
		call.WantWaiting()
		s.Say("no")
		call.Want("User said: no", "User added: yes")
	},
	"a listen in the window reuses the microphone": func(s *Stage) {
		a := s.Agent("alpha")
		a.Listen()
		s.Say("first")
		call := a.Listen()
		s.Pass(10)
		s.Say("second")
		call.Want("User said: second")
		s.wantEars(1, 2)
	},
	"new settings reopen it, but not on begun words": func(s *Stage) {
		a := s.Agent("alpha")
		a.Listen()
		s.Say("first")
		s.Hear(began, "")
		a.Settings.ListenLanguage = []string{"ko"}
		call := a.Listen()
		s.Hear(turn, "and more")
		call.Want("User said: and more")
		a.Listen()
		if got := s.ear().caller.Settings.ListenLanguage; len(got) != 1 {
			s.Fatalf("listening in %q", got)
		}
		s.wantEars(2, 2)
	},
	"a fixed recording waits for them, and carries them": func(s *Stage) {
		a := s.Agent("alpha")
		a.Listen()
		s.Say("first")
		s.Hear(began, "")
		call := a.ask(conversation.Listening{Fixed: time.Second})
		s.Hear(turn, "and more")
		s.Hear(turn, "recorded")
		call.Want("User said: recorded", "User added: and more")
	},
	"noise or chatter cannot keep the microphone open": func(s *Stage) {
		a := s.Agent("alpha")
		a.Listen()
		s.Say("first")
		s.Hear(began, "")
		s.Pass(3)
		s.Hear(dismissed, "")
		s.WantMic(false)
		a.Listen()
		for _, text := range []string{"turn", "one", "two", "three"} {
			s.Say(text)
		}
		s.Pass(1)
		s.WantMic(false)
		a.Listen().Want("User said: one two three")
	},
}
