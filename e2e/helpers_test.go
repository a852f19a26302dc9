package e2e

import (
	"bytes"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

// newRoom opens a room, and lets the test run beside others.
func newRoom(t *testing.T) *room.Room {
	t.Helper()
	t.Parallel()
	return room.New(t)
}

// plainWords drops case and punctuation, which Whisper chooses freely.
func plainWords(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' })
	return strings.Join(words, " ")
}

// wantSaid checks that a reply is a turn of exactly these words, with none lost or invented.
func wantSaid(t *testing.T, reply room.Reply, words string) {
	t.Helper()
	if reply.IsError || !strings.HasPrefix(reply.Text, "User said: ") || plainWords(reply.Field("User said")) != plainWords(words) {
		t.Errorf("want the turn %q, got:\n%v", words, reply)
	}
}

// wantOutcome checks a reply's first line.
func wantOutcome(t *testing.T, reply room.Reply, firstLine string) {
	t.Helper()
	if reply.IsError || reply.FirstLine() != firstLine {
		t.Errorf("want %q, got:\n%v", firstLine, reply)
	}
}

// wantFault checks that a tool failed, the session did not, and the text names each part.
func wantFault(t *testing.T, reply room.Reply, parts ...string) {
	t.Helper()
	if !reply.IsError || reply.Err != nil {
		t.Errorf("want a fault, got:\n%v", reply)
	}
	for _, part := range parts {
		if !strings.Contains(reply.Text, part) {
			t.Errorf("want %q in:\n%v", part, reply)
		}
	}
}

// wantWorkingListen checks that the agent can hear a turn.
func wantWorkingListen(t *testing.T, agent *room.Client) {
	t.Helper()
	const words = "Please open the other window."
	wantSaid(t, agent.Answer("listen", nil, testvoice.Say(t, words)), words)
}

// saveWAV writes a file in the room's home folder, and returns its path.
func saveWAV(t *testing.T, r *room.Room, name string, samples []float32) string {
	t.Helper()
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, samples, room.Rate); err != nil {
		t.Fatal(err)
	}
	return r.WriteFile(name, wav.String())
}

// wordsIn is what `voice-mcp transcribe` hears in some audio, as plain words.
func wordsIn(t *testing.T, r *room.Room, samples []float32, flags ...string) string {
	t.Helper()
	out := r.Run(append([]string{"transcribe", saveWAV(t, r, "heard.wav", samples)}, flags...)...)
	if out.Code != 0 {
		t.Fatalf("transcribe: %+v", out)
	}
	return plainWords(out.Stdout)
}

// promptOf waits for a call's beep, and ends the test if the call ends without one.
func promptOf(t *testing.T, r *room.Room, call *room.Call) room.Span {
	t.Helper()
	if !call.WaitBeep() {
		t.Fatalf("no beep:\n%v", call.Wait())
	}
	return r.WaitBeep(call.Began)
}

// waitForSomeWords returns once we have spoken for two seconds, not counting
// a slow machine's pauses. Speech that is cut in its first word counts as unheard.
func waitForSomeWords(r *room.Room, since time.Time) {
	r.WaitFor("two seconds of speech", func() bool {
		var spoken time.Duration
		for _, sound := range r.Heard(since).Sounds(time.Second / 4) {
			spoken += sound.Duration()
		}
		return spoken >= 2*time.Second
	})
}
