package e2e

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

func TestListenAtTheTerminal(t *testing.T) {
	r := newRoom(t)
	speech := testvoice.Say(t, "Good morning.")
	var stdout bytes.Buffer
	listen := r.Command("listen", "--language", "English", "--timeout", "30")
	listen.Stdout = &stdout
	began := time.Now()
	if err := listen.Start(); err != nil {
		t.Fatal(err)
	}
	r.WaitBeep(began)
	r.Say(speech, room.Normal)
	if err := listen.Wait(); err != nil || plainWords(stdout.String()) != "good morning" || strings.Count(stdout.String(), "\n") != 1 {
		t.Errorf("got %q, %v", &stdout, err)
	}
	if out := r.Run("listen", "--duration", "0.5"); out != (room.Output{Stdout: "\n"}) {
		t.Errorf("with no speech: %+v", out)
	}
	r.Run("mute", "mic")
	if out := r.Run("listen"); out.Code != 75 || !strings.Contains(out.Stderr, "muted") {
		t.Errorf("when muted: %+v", out)
	}
}

func TestOneBadFileLosesNoOtherTranscript(t *testing.T) {
	r := newRoom(t)
	files := []string{
		saveWAV(t, r, "first.wav", testvoice.Say(t, "Good morning.")),
		r.WriteFile("notes.wav", "This is not audio."),
		saveWAV(t, r, "typing.wav", testvoice.Typing(2*time.Second)),
		"absent.wav",
		saveWAV(t, r, "last.wav", testvoice.Say(t, "Thank you.")),
	}
	out := r.Run(append([]string{"transcribe"}, files...)...)
	var lines []string
	for line := range strings.Lines(out.Stdout) {
		lines = append(lines, plainWords(line))
	}
	if out.Code != 1 || !slices.Equal(lines, []string{"good morning", "", "", "", "thank you"}) ||
		strings.Count(out.Stderr, "\n") != 2 || !strings.Contains(out.Stderr, "notes.wav") || !strings.Contains(out.Stderr, "absent.wav") {
		t.Errorf("%+v", out)
	}

	var results []struct{ File, Text, Error string }
	out = r.Run("transcribe", "--json", files[1], files[0])
	if err := json.Unmarshal([]byte(out.Stdout), &results); err != nil || len(results) != 2 || results[0].Error == "" || plainWords(results[1].Text) != "good morning" {
		t.Errorf("%+v", out)
	}
}
