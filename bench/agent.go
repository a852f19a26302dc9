package main

import (
	"math"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

// clientName gets the longest limit on a call.
const clientName = "claude-code"

// reaction is how long the user takes to start after the beep.
const reaction = 300 * time.Millisecond

// agent is an MCP client of voice-mcp, in a room of its own.
type agent struct {
	*trial
	room   *room.Room
	client *room.Client
	last   *turn // whose late words may still come
}

// newAgent starts voice-mcp at its defaults, but for the given NAME=value settings.
// It returns when the models have been loaded and used once.
func (t *trial) newAgent(settings ...string) *agent {
	greeting := testvoice.Say(t, "Are you ready?")
	a := &agent{trial: t, room: room.New(t)}
	// The benchmark talks more, and repeats itself more, than good manners allow.
	a.room.WriteFile(".config/voice-mcp/config.toml", "rate_limit = 0\nskip_repeats = false\n")
	a.room.Setenv("VOICE_WHISPER_MODEL", whisperModel)
	a.client = a.room.Serve(clientName, settings...)
	a.speak("Ready.")
	a.hear(clip{samples: greeting}, room.Normal)
	return a
}

func (a *agent) pids() []int { return append(a.room.Hosts(), a.client.Process.Pid) }

// awaitSilence lets the last turn's accept tone end, so that it is not taken for the next call's sound.
func (a *agent) awaitSilence() { a.room.WaitQuiet(time.Now(), 200*time.Millisecond) }

// speak says text to its end, and returns the call's span.
func (a *agent) speak(text string) room.Span {
	a.awaitSilence()
	reply := a.succeed(a.client.Call("speak", room.Args{"text": text, "wait": true}))
	if reply.Text != "Spoken." { // a note would mean that another engine stood in
		a.Fatalf("speak answered %q", reply)
	}
	return reply.Span
}

// turn is what became of one thing that the user said.
type turn struct {
	clip
	heard string
	late  string        // words that came with later calls
	wait  time.Duration // from the end of speech to the result
	cut   bool          // the server stopped listening before the user had finished
}

func (u *turn) all() string { return strings.TrimSpace(u.heard + " " + u.late) }

// timed reports whether the wait is that for a whole answer.
func (u *turn) timed() bool { return !u.cut && u.heard != "" }

func (u *turn) addLate(words string) {
	if words != "" {
		u.late, u.cut = strings.TrimSpace(u.late+" "+words), true
	}
}

// hear has the user say a clip at the given level. The turn may yet gain late
// words, until the next one has begun or settle has been called.
func (a *agent) hear(c clip, dBFS float64) *turn {
	return a.hearAsIs(c, room.AtLevel(withLead(c.samples, reaction), dBFS))
}

func (a *agent) hearAsIs(c clip, samples []float32) *turn {
	call := a.listen(math.Ceil(room.Duration(len(samples)).Seconds() + 1))
	sound, spoken := play(a.room, samples)
	defer sound.Stop()
	select { // a long clip may outlast the room's patience
	case <-call.Done():
	case <-time.After(time.Until(spoken.Ended)):
	}
	reply := a.succeed(call.Wait())
	a.creditLast(reply.Field("User added"))
	a.last = &turn{clip: c, heard: reply.Field("User said"), wait: reply.Ended.Sub(spoken.Ended)}

	// As an agent would, call again at once while the user is still talking.
	for reply.Ended.Before(spoken.Ended) && reply.FirstLine() != "No speech." {
		a.last.cut = true
		reply = a.collect()
	}
	return a.last
}

// listen starts a call, and returns after its beep. A call that answers
// without one has brought the last turn's late words, and is made again.
func (a *agent) listen(timeoutSeconds float64) *room.Call {
	for range 5 {
		call := a.client.Start("listen", room.Args{"timeout_seconds": timeoutSeconds})
		if call.WaitBeep() {
			return call
		}
		a.creditLast(userWords(a.succeed(call.Wait())))
	}
	a.Fatalf("listen keeps answering without a beep")
	return nil
}

// collect makes one short call for the last turn's late words.
func (a *agent) collect() room.Reply {
	reply := a.succeed(a.client.Call("listen", room.Args{"timeout_seconds": 2}))
	a.creditLast(userWords(reply))
	return reply
}

// settle makes sure that the last turn has all its late words.
func (a *agent) settle() { a.collect() }

func (a *agent) creditLast(words string) {
	if a.last != nil {
		a.last.addLate(words)
	}
}

func userWords(reply room.Reply) string {
	return strings.TrimSpace(reply.Field("User added") + " " + reply.Field("User said"))
}

func (t *trial) noteTurn(who string, u *turn) {
	outcome := ""
	if u.cut {
		outcome = ", CUT SHORT, late words: " + u.late
	}
	t.note("%s\n  said: %s\n  %s: %s [%d ms%s]", u.name, u.text, who, u.heard, u.wait.Milliseconds(), outcome)
}
