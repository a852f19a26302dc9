package voicetest

import (
	"fmt"
	"slices"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

var floorRules = map[string]func(*Stage){
	"nobody gets between a question and its answer": func(s *Stage) {
		a, b, c := s.Agent("alpha"), s.Agent("beta"), s.Agent("gamma")
		first := a.Converse("ready?")
		second := b.Converse("deploy?")
		s.Pass(1)
		c.speak(alert, "fire")
		third := c.Listen()
		s.Pass(13)
		s.Say("yes")
		first.Want("User said: yes")
		s.WantPlayed("ready?")
		second.WantWaiting()
		third.WantWaiting()
	},
	"speak and then listen count as one question": func(s *Stage) {
		a := s.Agent("alpha")
		a.reply("ready?")
		s.Agent("beta").reply("news")
		call := a.Listen()
		s.Pass(5)
		s.Say("yes")
		call.Want("User said: yes")
		s.WantPlayed("ready?")
	},
	"a question that an alert cuts is asked again": func(s *Stage) {
		call := s.Agent("alpha").Converse(fourSeconds)
		s.Pass(1)
		s.Agent("beta").speak(alert, "fire")
		s.Pass(6)
		s.WantPlayed(fourSeconds, "beta: fire", "alpha: "+fourSeconds)
		s.Say("yes")
		call.Want("User said: yes")
	},
	"a long wait does not block announcements": func(s *Stage) {
		call := s.Agent("alpha").Listen()
		s.Agent("beta").speak(completion, "done")
		s.Pass(14.9)
		s.WantPlayed()
		s.Pass(1)
		s.WantPlayed("beta: done")
		s.Say("hello")
		call.Want("User said: hello")
		s.wantEars(1, 1)
	},
	"not even an alert talks over the user": func(s *Stage) {
		s.Agent("alpha").Listen()
		s.Pass(20)
		s.Agent("beta").speak(alert, "fire")
		s.Pass(0.1) // It has the speaker, and has not yet made a sound.
		s.Hear(began, "")
		s.Pass(30)
		s.Hear(turn, "a long thought")
		s.Pass(1.9)
		s.WantPlayed()
		s.Pass(0.1)
		s.WantPlayed("beta: fire")
	},
	"the one that asked last listens, and each change is announced": func(s *Stage) {
		first := s.Agent("alpha").Listen()
		second := s.Agent("beta").Listen()
		s.Pass(2)
		if got := s.status().Listeners; !slices.Equal(got, []string{"beta", "alpha"}) {
			s.Fatalf("listeners are %q", got)
		}
		s.Say("for the second")
		second.Want("User said: for the second")
		s.Pass(7)
		s.WantPlayed("beta is listening.", "alpha is listening.")
		s.Say("for the first")
		first.Want("User said: for the first")
	},
	"a question waits out 15 s of another's silence": func(s *Stage) {
		first := s.Agent("alpha").Converse("ready?")
		second := s.Agent("beta").Converse("deploy?")
		s.Pass(15.6)
		s.WantPlayed("ready?")
		s.Pass(1)
		s.WantPlayed("ready?", "beta: deploy?")
		if got := s.ear().hearing.Names; !slices.Equal(got, []string{"alpha"}) {
			s.Fatalf("listening out for %q", got)
		}
		s.Say("yes")
		second.Want("User said: yes")
		first.WantWaiting()
	},
	"a turn that opens with a waiting project's name goes to it": func(s *Stage) {
		named := s.Agent("voice-mcp").Listen()
		other := s.Agent("voice").Listen()
		s.Pass(2)
		s.Say("Voice MCP, run the tests.")
		named.Want("User said: Voice MCP, run the tests.")
		s.Say("All of them.")
		other.WantWaiting()
		s.Agent("voice-mcp").Listen().Want("User said: All of them.")
	},
	"a waiting listener times out, and says why": func(s *Stage) {
		s.Agent("alpha").Converse("ready?")
		s.Pass(1)
		s.Agent("beta").ask(within(5)).Wait().Want("No speech.", "Note: Another agent had the microphone.")
	},
	"the floor is held between one agent's turns": func(s *Stage) {
		a := s.Agent("alpha")
		s.turn(a)
		s.Agent("beta").reply("news")
		s.Pass(2)
		a.speakAndWait(fourSeconds).Wait()
		s.Pass(0.5)
		a.reply("more")
		s.Pass(3)
		s.WantPlayed(fourSeconds, "more", "beta: news")
	},
}

func (s *Stage) interruptible(name string) *Agent {
	a := s.Agent(name)
	a.Settings.BargeIn = "headphones"
	return a
}

var bargeInRules = map[string]func(*Stage){
	"words cut the question, and the agent learns how much was heard": func(s *Stage) {
		call := s.interruptible("alpha").Converse(fourSeconds)
		s.Pass(1.3)
		s.Hear(began, "")
		s.wantCount("interrupted", 0)
		s.Hear(words, "wait")
		s.wantCount("interrupted", 1)
		s.Pass(1)
		s.Hear(turn, "wait, not that")
		call.Want("User said: wait, not that", "Heard up to: one two")
		s.wantEars(1, 0)
	},
	"a turn alone cuts it too": func(s *Stage) {
		call := s.interruptible("alpha").Converse(fourSeconds)
		s.Pass(0.3)
		s.Say("no")
		call.Want("User said: no", "Heard up to: one two")
	},
	"noise does not interrupt, and the beep follows": func(s *Stage) {
		call := s.interruptible("alpha").Converse(fourSeconds)
		s.Pass(1)
		s.Hear(began, "")
		s.Hear(dismissed, "")
		s.wantEars(1, 0)
		s.Pass(4)
		s.wantEars(1, 1)
		s.Say("yes")
		call.Want("User said: yes")
	},
	"an answer in parts is cut whole": func(s *Stage) {
		a := s.interruptible("alpha")
		part := func(text string) *Call { return a.Send(conversation.Speech{Text: text, Continues: true}) }
		a.reply("well then")
		call := a.Listen()
		s.WantMic(true)
		s.Pass(2) // The queue runs dry for a moment.
		part(fourSeconds)
		part("never said")
		s.Pass(0.3)
		s.Say("stop")
		call.Want("User said: stop", "Heard up to: well then one two")
		part("too late").Want("Not spoken: the user spoke first")
		s.Pass(10)
		s.WantPlayed("well then", fourSeconds)
	},
}

var controlRules = map[string]func(*Stage){
	"stop acts on every agent": func(s *Stage) {
		a, b, c := s.Agent("alpha"), s.Agent("beta"), s.Agent("gamma")
		playing := a.speakAndWait(fourSeconds)
		queued, asking, listening := b.speakAndWait("news"), b.Converse("ready?"), c.Listen()
		s.Pass(1)
		s.Must(s.Voice.Stop(s.ctx))
		playing.Want("Interrupted.", "Heard up to: one")
		queued.Want("Not spoken: stopped by the user")
		asking.Want("Stopped.", "Not spoken: listening ended first")
		listening.Want("Stopped.")
		s.Pass(10)
		s.WantPlayed(fourSeconds)
		s.turn(c)
	},
	"stop between two calls is told to the second": func(s *Stage) {
		a := s.Agent("alpha")
		a.ask(within(300)).Wait()
		s.Must(s.Voice.Stop(s.ctx))
		s.WantMic(false)
		a.Listen().Want("Stopped.")
	},
	"each device is muted by itself": func(s *Stage) {
		a := s.Agent("alpha")
		listening := a.Listen()
		s.Must(s.Voice.SetMute(s.ctx, conversation.Muted{Mic: true}, true))
		listening.Want("Not listening: the microphone is muted")
		s.interruptible("alpha").Converse("ready?").Wait().Want("Not listening: the microphone is muted")
		s.wantEars(1, 1)
		playing := a.speakAndWait(fourSeconds)
		s.Pass(1)
		s.Must(s.Voice.SetMute(s.ctx, conversation.Muted{Speaker: true}, true))
		playing.Want("Interrupted.", "Heard up to: one")
		a.speak(alert, "fire").Want("Not spoken: muted")
		s.WantPlayed("ready?", fourSeconds)
		s.Must(s.Voice.SetMute(s.ctx, conversation.Muted{Speaker: true, Mic: true}, false))
		s.turn(a)
	},
	"only Watch shows text": func(s *Stage) {
		changes := make(chan conversation.Status, 100)
		go func() { _ = s.Voice.Watch(s.ctx, func(status conversation.Status) { changes <- status }) }()
		s.Pass(0)
		s.Agent("alpha").Converse("ready?")
		s.Agent("beta").speak(status, "working")
		s.Pass(1)
		if got := s.status(); got.Caption != nil || !slices.Equal(got.Queue, []conversation.Waiting{{Project: "beta", Kind: status}}) {
			s.Fatalf("status is %+v", got)
		}
		s.Hear(began, "")
		s.Hear(words, "not")
		s.Hear(conversation.EarPaused, "")
		s.Hear(turn, "not yet")
		s.Pass(60)
		var seen []string
		for len(changes) > 0 {
			change := <-changes
			line := string(change.Activity)
			if change.Caption != nil {
				line += fmt.Sprint(" ", change.Caption.Serial, " ", change.Caption.Text)
			}
			seen = append(seen, line)
		}
		want := []string{"idle", "speaking", "speaking 1 ready?", "listening 1 ready?", "listening 2 not", "transcribing 2 not",
			"listening 2 not yet", "idle 2 not yet", "speaking 2 not yet", "speaking 3 working", "idle 3 working", "idle"}
		if seen = slices.Compact(seen); !slices.Equal(seen, want) {
			s.Fatalf("saw %q\nwant %q", seen, want)
		}
	},
	"the history is opt-in": func(s *Stage) {
		a := s.Agent("alpha")
		a.speakAndWait("private").Wait()
		s.setManners(func(m *config.Manners) { m.History = true })
		a.Send(conversation.Speech{Text: "done", Details: "three files", Kind: completion, Wait: true}).Wait()
		s.turn(a)
		s.mu.Lock()
		defer s.mu.Unlock()
		for i := range s.history {
			s.history[i].Time = time.Time{}
		}
		want := []conversation.Line{
			{Project: "alpha", Kind: completion, Outcome: "spoken", Text: "done", Details: "three files"},
			{Project: "alpha", User: true, Text: "hello"},
		}
		if !slices.Equal(s.history, want) {
			s.Fatalf("history is %+v", s.history)
		}
	},
}
