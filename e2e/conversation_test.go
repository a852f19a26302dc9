package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

func TestAWholeConversation(t *testing.T) {
	r := newRoom(t)
	const request, question, answer = "Don't delete the old branch.", "I kept the branch. Shall I open a pull request?", "Yes, and then goodbye."
	asking, answering := testvoice.Say(t, request), testvoice.Say(t, answer)
	agent := r.Serve("claude-code")

	// The user starts the instant that the beep does, and the first word decides the meaning.
	call := agent.Start("listen", nil)
	r.WaitFor("the beep to start", func() bool { return call.Finished() || len(r.Heard(call.Began).Sounds(0)) > 0 })
	from, _ := room.Voiced(asking)
	said := r.Say(append(room.Silence(100*time.Millisecond), asking[from:]...), room.Normal)
	wantSaid(t, call.Wait(), request)
	if t.Failed() {
		return
	}
	r.WaitTone(room.AcceptTone, said.Ended)

	call = agent.Start("converse", room.Args{"text": question})
	beep := promptOf(t, r, call)
	r.Say(answering, room.Normal)
	wantSaid(t, call.Wait(), answer)
	spoken := r.Heard(call.Began).During(room.Span{Began: call.Began, Ended: beep.Began})

	farewell := agent.Call("speak", room.Args{"text": "Goodbye for now.", "wait": true})
	wantOutcome(t, farewell, "Spoken.")
	if quiet := r.WaitQuiet(farewell.Began, time.Second); quiet.After(farewell.Ended.Add(200*time.Millisecond)) || !quiet.After(farewell.Began) {
		t.Errorf("the sound ended %v after Spoken.", quiet.Sub(farewell.Ended))
	}
	r.WaitMic(false)

	if got := wordsIn(t, r, spoken.Samples()); got != plainWords(question) {
		t.Errorf("before the beep, the user heard %q", got)
	}
	if log := strings.ToLower(agent.Stderr()); strings.Contains(log, "branch") || strings.Contains(log, "goodbye") {
		t.Errorf("the diagnostics hold text:\n%s", log)
	}
}

func TestOurOwnSoundsAreNeverTranscribed(t *testing.T) {
	r := newRoom(t)
	r.SetEcho(&room.Echo{Gain: -3, Delay: 40 * time.Millisecond})
	answer := testvoice.Say(t, "Not yet, thanks.")
	agent := r.Serve("claude-code")

	wantOutcome(t, agent.Call("converse", room.Args{"text": "Shall I delete everything?", "timeout_seconds": 2}), "No speech.")

	wantSaid(t, agent.Answer("converse", room.Args{"text": "Are you there?"}, answer), "Not yet, thanks.")

	// This speech starts while the microphone is still open for late words, and listen must wait for it.
	speaking := agent.Call("speak", room.Args{"text": "Then I will wait for you."})
	silence := agent.Call("listen", room.Args{"timeout_seconds": 2})
	wantOutcome(t, silence, "No speech.")
	if speaking.IsError || strings.Contains(speaking.Text+silence.Text, "User added") {
		t.Errorf("got:\n%v\n%v", speaking, silence)
	}
	heard := r.Heard(speaking.Began)
	beeps, sounds := heard.Tones(room.PromptTone), heard.Sounds(0)
	if len(beeps) != 1 || sounds[len(sounds)-1].Ended.After(beeps[0].Ended.Add(100*time.Millisecond)) {
		t.Errorf("the beep was not the last sound: %d beeps", len(beeps))
	}
}

func TestKoreanInJapaneseOut(t *testing.T) {
	r := newRoom(t)
	korean := testvoice.SayAs(t, "jf_alpha", "アンニョンハセヨ。") // Kokoro has no Korean, but kana can spell this
	agent := r.Serve("claude-code")

	chosen := agent.Call("set_language", room.Args{"language": "Japanese"})
	if chosen.IsError || !strings.HasPrefix(chosen.Field("Voice"), "j") {
		t.Fatalf("set_language:\n%v", chosen)
	}
	call := agent.Start("converse", room.Args{"text": "今日は天気がいいですね。", "listen_language": "한국어"})
	beep := promptOf(t, r, call)
	r.Say(korean, room.Normal)
	if reply := call.Wait(); !strings.Contains(reply.Field("User said"), "안녕하세요") {
		t.Errorf("want Korean, got:\n%v", reply)
	}
	spoken := r.Heard(call.Began).During(room.Span{Began: call.Began, Ended: beep.Began})
	if got := wordsIn(t, r, spoken.Samples(), "--language", "auto"); !strings.Contains(got, "今日は天気") {
		t.Errorf("the user heard %q", got)
	}
}
