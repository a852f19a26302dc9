package voicetest

import (
	"fmt"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const (
	completion = conversation.KindCompletion
	status     = conversation.KindStatus
	question   = conversation.KindQuestion
	alert      = conversation.KindAlert

	// fourSeconds is a text that takes that long to say.
	fourSeconds = "one two three four five six seven eight"
)

var queueRules = map[string]func(*Stage){
	"speak answers at the first sound, or Queued after a second": func(s *Stage) {
		a := s.Agent("alpha")
		first, second := a.reply(fourSeconds), a.reply("next")
		first.WantWaiting()
		s.Pass(0.2)
		first.Want("Speaking.")
		s.Pass(0.8)
		second.Want("Queued.")
		s.Pass(3.2) // It was rendered ahead, so there is no gap.
		s.WantPlayed(fourSeconds, "next")
	},
	"wait answers at the end, or at the client's limit": func(s *Stage) {
		a := s.Agent("alpha")
		a.speakAndWait("hello").Wait().Want("Spoken.")
		a.Send(conversation.Speech{Text: fourSeconds, Wait: true, Patience: 2 * time.Second}).Wait().Want("Speaking.")
		s.Pass(3)
		s.wantCount("spoken", 2)
	},
	"kinds set the order, and a new speaker is named": func(s *Stage) {
		a, b := s.Agent("alpha"), s.Agent("beta")
		a.reply("first")
		a.speak(status, "status")
		b.speak(completion, "completion")
		b.speak(question, "question")
		a.speak("custom", "reply")
		a.speak(completion, "Alpha finished")
		s.Pass(10)
		s.WantPlayed("first", "beta: question", "alpha: reply", "beta: completion", "Alpha finished", "status")
	},
	"an alert cuts another agent, but not its own or another alert": func(s *Stage) {
		a, b := s.Agent("alpha"), s.Agent("beta")
		cut := a.speakAndWait(fourSeconds)
		s.Pass(1.3)
		b.speak(alert, "disk is full")
		cut.Want("Interrupted.", "Heard up to: one two")
		s.Pass(0.5)
		a.speak(alert, "me too")
		s.Pass(5)
		own := a.speakAndWait(fourSeconds)
		s.Pass(1)
		a.speak(alert, "again")
		own.Wait().Want("Spoken.")
		s.Pass(1)
		s.wantCount("interrupted", 1)
	},
	"accepted speech outlives its call and its agent": func(s *Stage) {
		a := s.Agent("alpha")
		a.reply(fourSeconds).Wait()
		a.reply("second").abandon()
		s.Must(s.Voice.Leave(s.ctx, "alpha"))
		s.Pass(6)
		s.wantCount("spoken", 2)
	},
	"cancelling a wait cuts its speech": func(s *Stage) {
		call := s.Agent("alpha").speakAndWait(fourSeconds)
		s.Pass(1)
		call.abandon()
		call.WantError("canceled")
		s.wantCount("interrupted", 1)
	},
	"a fault or a panic fails one call only": func(s *Stage) {
		a := s.Agent("alpha")
		a.reply(textBadVoice).WantError("unknown voice")
		a.speak("shout", "hello").WantError(`unknown kind "shout"`)
		a.reply(textPanicPrepare).WantError("internal error")
		a.reply(textPanicPlay).WantError("internal error")
		a.Converse(textPanicPlay).WantError("internal error")
		a.reply(textNoVoice).Want("Not spoken: no voice for this language")
		a.speakAndWait("hello").Wait().Want("Spoken.")
	},
	"a fault after Queued is told in the next result": func(s *Stage) {
		a := s.Agent("alpha")
		a.reply(fourSeconds)
		a.reply(textPanicPlay).Wait().Want("Queued.")
		s.Pass(5)
		if got := a.reply("hello").Wait().result.String(); !strings.Contains(got, "Note: An earlier message could not be played") {
			s.Fatalf("got %q", got)
		}
	},
	"parts stay together and pass the limits": func(s *Stage) {
		s.setManners(func(m *config.Manners) { m.QueueSize, m.RateLimit = 1, 2 })
		a := s.Agent("alpha")
		a.reply("start")
		s.Agent("beta").reply("other")
		for range 3 {
			a.Send(conversation.Speech{Text: "more", Continues: true}).Want("Queued.")
		}
		s.Pass(5)
		s.WantPlayed("start", "more", "more", "more", "beta: other")
	},
	"a message in parts ends when its agent leaves": func(s *Stage) {
		a := s.Agent("alpha")
		a.reply(fourSeconds).Wait()
		a.Send(conversation.Speech{Text: "more", Continues: true})
		s.Must(s.Voice.Leave(s.ctx, "alpha"))
		s.wantCount("interrupted", 1)
		s.Pass(10)
		s.WantPlayed(fourSeconds)
	},
}

var mannerRules = map[string]func(*Stage){
	"the queue is bounded, but not against alerts": func(s *Stage) {
		a := s.Agent("alpha")
		for i := range 21 { // One plays, and twenty wait.
			a.reply(fmt.Sprint("message ", i)).WantWaiting()
		}
		a.reply("too many").Want("Not spoken: queue full")
		a.speak(alert, "fire").WantWaiting()
		s.wantCount("queue_full", 1)
	},
	"thirty a minute, with alerts counted apart": func(s *Stage) {
		a := s.Agent("alpha")
		for i := range 30 {
			a.speakAndWait(fmt.Sprint(i)).Wait().Want("Spoken.")
		}
		a.reply("more").Want("Not spoken: rate limit")
		a.speak(alert, "fire").Wait().Want("Speaking.")
		s.Pass(40)
		a.reply("more").Wait().Want("Speaking.")
		s.wantCount("rate_limited", 1)
	},
	"a repeat is skipped, but not another project's, an old one or an unheard one": func(s *Stage) {
		a, b := s.Agent("alpha"), s.Agent("beta")
		a.speakAndWait("done").Wait()
		a.reply("done").Want("Not spoken: repeated")
		b.speakAndWait("done").Wait().Want("Spoken.")
		s.Pass(121)
		b.reply("done").Wait().Want("Speaking.")
		s.Must(s.Voice.Stop(s.ctx))
		b.reply("done").Wait().Want("Speaking.")
		s.wantCount("repeated", 1)
	},
	"status is one a minute for each agent": func(s *Stage) {
		a := s.Agent("alpha")
		a.speak(status, "one").Wait()
		s.Pass(58)
		a.speak(status, "two").Want("Not spoken: throttled")
		s.Agent("beta").speak(status, "three").Wait().Want("Speaking.")
		s.Pass(2)
		a.speak(status, "four").Wait().Want("Speaking.")
		s.wantCount("throttled", 1)
	},
	"commands at the terminal share one throttle": func(s *Stage) {
		first, second := s.Agent("first"), s.Agent("second")
		first.Project, second.Project = "", ""
		first.speak(status, "one").Wait()
		second.speak(status, "two").Want("Not spoken: throttled")
	},
	"stale news is dropped, and replies are not": func(s *Stage) {
		a, b := s.Agent("alpha"), s.Agent("beta")
		long := strings.TrimSpace(strings.Repeat("word ", 250))
		a.reply(long)
		news := b.Send(conversation.Speech{Text: "done", Kind: completion, Wait: true})
		b.reply("answer")
		s.Pass(120)
		news.Want("Not spoken: stale, it waited too long in the queue")
		s.Pass(10)
		s.WantPlayed(long, "beta: answer")
		s.wantCount("stale", 1)
	},
	"quiet hours cross midnight and spare alerts": func(s *Stage) {
		now := time.Duration(time.Now().Hour())*time.Hour + time.Duration(time.Now().Minute())*time.Minute
		s.setManners(func(m *config.Manners) {
			m.QuietHours = config.QuietHours{From: (now + 23*time.Hour) % (24 * time.Hour), To: (now + time.Hour) % (24 * time.Hour)}
		})
		a := s.Agent("alpha")
		a.reply("hello").Want("Not spoken: quiet hours")
		a.speak(alert, "fire").Wait().Want("Speaking.")
		s.Pass(3600)
		a.reply("hello").Wait().Want("Speaking.")
		s.wantCount("quiet_hours", 1)
	},
	"a live conversation is spared for two minutes": func(s *Stage) {
		s.setManners(func(m *config.Manners) { m.RateLimit, m.QuietHours = 1, config.QuietHours{To: 24 * time.Hour} })
		a := s.Agent("alpha")
		s.turn(a)
		for range 3 {
			a.speakAndWait("yes").Wait().Want("Spoken.")
		}
		a.speak(completion, "done").Want("Not spoken: quiet hours")
		s.Pass(120)
		a.reply("later").Want("Not spoken: quiet hours")
	},
	"a kind, or a caller, can be switched off": func(s *Stage) {
		s.setManners(func(m *config.Manners) { m.MutedKinds = []string{"status"} })
		a := s.Agent("alpha")
		a.speak(status, "working").Want("Not spoken: muted for this kind of message")
		a.reply("  ").Want("Not spoken: nothing to say")
		a.Settings.Mute = true
		a.reply("hello").Want("Not spoken: muted")
		call := a.Converse("ready?")
		s.Say("yes")
		call.Want("User said: yes", "Not spoken: muted")
		s.WantPlayed()
	},
	"a hook is silent when its project has just spoken": func(s *Stage) {
		hook := s.Agent("hook")
		hook.Project = "alpha"
		finished := conversation.Speech{Text: "alpha finished", Kind: completion, Detach: true, UnlessSpokeWithin: 30 * time.Second}
		s.Agent("alpha").speakAndWait("all done").Wait()
		hook.Send(finished).Want("Queued.")
		s.Pass(31)
		s.WantPlayed("all done")
		for range 2 {
			hook.Send(finished).Want("Queued.")
			s.Pass(5)
		}
		s.WantPlayed("all done", "alpha finished", "alpha finished")
	},
}
