package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

func TestNoiseIsNoTurnButTheShortestWordIs(t *testing.T) {
	r := newRoom(t)
	no, thanks, faint := testvoice.Say(t, "No."), testvoice.Say(t, "Thank you."), testvoice.Say(t, "Never push to the main branch.")
	agent := r.Serve("claude-code")

	call := agent.Start("listen", nil)
	promptOf(t, r, call)
	for _, noise := range [][]float32{testvoice.Click(), testvoice.Typing(1500 * time.Millisecond), testvoice.Cough(), testvoice.Music(2 * time.Second)} {
		r.Play(slices.Concat(noise, room.Silence(time.Second))).Wait()
	}
	if tones := r.Heard(call.Began).Tones(room.AcceptTone); len(tones) > 0 || call.Finished() {
		t.Errorf("noise was accepted as a turn:\n%v", call.Wait())
	}
	r.Say(no, room.Normal)
	wantSaid(t, call.Wait(), "No.")

	wantSaid(t, agent.Answer("listen", nil, thanks), "Thank you.")

	call = agent.Start("listen", nil)
	promptOf(t, r, call)
	r.Say(faint, room.Faint)
	wantSaid(t, call.Wait(), "Never push to the main branch.")
}

func TestDeadlines(t *testing.T) {
	r := newRoom(t)
	const long = "Keep the first change, but take the second one out before you commit."
	speech, short := testvoice.Say(t, long), testvoice.Say(t, "Good morning.")
	agent := r.Serve("claude-code")

	// Someone still talking at the deadline is heard out.
	wantSaid(t, agent.Answer("listen", room.Args{"timeout_seconds": 1.5}, speech), long)

	// A fixed recording goes on past the pause that would end a turn.
	fixed := agent.Answer("listen_fixed", room.Args{"duration_seconds": 4}, short)
	wantSaid(t, fixed, "Good morning.")
	if fixed.Duration() < 4*time.Second {
		t.Errorf("a 4 s recording took %v", fixed.Duration())
	}
	wantOutcome(t, agent.Call("listen_fixed", room.Args{"duration": 0.5}), "No speech.")

	silence := agent.Call("listen", room.Args{"timeout_seconds": 1})
	wantOutcome(t, silence, "No speech.")
	if silence.Duration() < time.Second {
		t.Errorf("a 1 s timeout took %v", silence.Duration())
	}
	r.WaitMic(false)
}

// collect calls listen for as long as the answer is "Still listening.", as an agent is told to.
func collect(agent *room.Client, reply room.Reply, args room.Args) (_ room.Reply, calls int) {
	for ; reply.FirstLine() == "Still listening." && calls < 40; calls++ {
		reply = agent.Call("listen", args)
	}
	return reply, calls
}

func TestATurnOutlivesTheClientsLimitOnACall(t *testing.T) {
	r := newRoom(t)
	const long = "Keep the first change, but take the second one out before you commit."
	speech := testvoice.Say(t, long)
	agent := r.Serve("claude-code", "VOICE_CALL_LIMIT=2")

	call := agent.Start("converse", room.Args{"text": "What next?"})
	r.WaitBeep(call.Began) // which may come after this call's end
	sound := r.Play(room.AtLevel(speech, room.Normal))
	first := call.Wait()
	wantOutcome(t, first, "Still listening.")
	time.Sleep(time.Until(sound.Span().Began.Add(2500 * time.Millisecond))) // the agent thinks, with no call open
	reply, _ := collect(agent, first, nil)
	wantSaid(t, reply, long)
	if beeps := r.Heard(call.Began).Tones(room.PromptTone); len(beeps) != 1 {
		t.Errorf("%d beeps for one turn", len(beeps))
	}

	// The wait carries over, so asking again does not start it afresh.
	wait := room.Args{"timeout_seconds": 3}
	reply, calls := collect(agent, agent.Call("listen", wait), wait)
	if wantOutcome(t, reply, "No speech."); calls == 0 {
		t.Error("one call outlasted the client's limit")
	}
}

func TestLateWordsAreDeliveredOnce(t *testing.T) {
	r := newRoom(t)
	first, late := testvoice.Say(t, "Go ahead and merge it."), testvoice.Say(t, "Wait, don't do that.")
	agent := r.Serve("claude-code")
	sayBoth := func() {
		wantSaid(t, agent.Answer("listen", nil, first), "Go ahead and merge it.")
		r.Say(late, room.Normal)
	}

	sayBoth()
	reply := agent.Call("converse", room.Args{"text": "It is merged. Anything else?"})
	wantSaid(t, reply, "Wait, don't do that.")
	if sounds := r.Heard(reply.Began).Sounds(time.Second / 4); reply.Field("Not spoken") == "" || (len(sounds) > 0 && sounds[0].Duration() > time.Second) {
		t.Errorf("converse must not speak, and must say so:\n%v", reply)
	}

	sayBoth()
	r.WaitMic(false)
	reply = agent.Call("speak", room.Args{"text": "Merging.", "wait": true})
	if plainWords(reply.Field("User added")) != "wait don't do that" {
		t.Errorf("want the late words, got:\n%v", reply)
	}
	if reply = agent.Call("listen", room.Args{"timeout_seconds": 1}); strings.Contains(reply.Text, "User") {
		t.Errorf("they came twice:\n%v", reply)
	}
}
