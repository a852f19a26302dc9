package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

// languageModel is a loopback server whose answers the test writes, a piece at a time.
type languageModel struct {
	url    string
	asked  chan string // the conversation so far, in plain words
	pieces chan string // an empty one ends the answer
}

func newLanguageModel(t *testing.T) *languageModel {
	m := &languageModel{asked: make(chan string, 10), pieces: make(chan string, 10)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []struct{ Role, Content string }
		}
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &request) // no messages fail the test
		m.asked <- plainWords(fmt.Sprint(request.Messages))
		for {
			select {
			case <-r.Context().Done():
				return
			case piece := <-m.pieces:
				if piece == "" {
					_, _ = io.WriteString(w, "data: [DONE]\n\n")
					return
				}
				_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\n\n", piece)
				w.(http.Flusher).Flush()
			}
		}
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *languageModel) startChat(t *testing.T, r *room.Room) *running {
	return startCommand(t, r, "chat", "--url", m.url, "--model", "talker", "--system", "")
}

func (m *languageModel) question(r *room.Room) string {
	r.WaitFor("a request to the model", func() bool { return len(m.asked) > 0 })
	return <-m.asked
}

// waitForAnswer returns when speech begins after the tone that accepts a turn.
func waitForAnswer(r *room.Room, turn room.Span) time.Time {
	return r.WaitSound(r.WaitTone(room.AcceptTone, turn.Began).Ended.Add(100 * time.Millisecond))
}

func wantCleanEnd(t *testing.T, r *room.Room, chat *running) {
	t.Helper()
	r.WaitFor("the end of the chat", chat.hasEnded)
	if code := chat.cmd.ProcessState.ExitCode(); code != 0 {
		t.Errorf("chat exited with %d", code)
	}
	r.WaitMic(false)
}

func TestChatHoldsTwoTurnsAndEndsOnAGoodbye(t *testing.T) {
	r, model := newRoom(t), newLanguageModel(t)
	first, second, goodbye := testvoice.Say(t, "What is the capital of France?"), testvoice.Say(t, "How many people live there?"), testvoice.Say(t, "Goodbye.")
	began := time.Now()
	chat := model.startChat(t, r)

	r.WaitBeep(began)
	turn := r.Say(first, room.Normal)
	model.question(r)
	model.pieces <- "<think>Easy.</think>According to the map, it"
	answered := waitForAnswer(r, turn) // while the model has yet to finish
	model.pieces <- " is Paris."
	model.pieces <- ""
	spoken := room.Span{Began: answered.Add(-50 * time.Millisecond), Ended: r.WaitBeep(answered).Began}
	answer := r.Heard(began).During(spoken)

	turn = r.Say(second, room.Normal)
	if got := model.question(r); got != "user what is the capital of france assistant according to the map it is paris user how many people live there" {
		t.Errorf("the model got %q", got)
	}
	model.pieces <- "Yes."
	model.pieces <- ""
	r.WaitBeep(turn.Ended)
	r.Say(goodbye, room.Normal)
	wantCleanEnd(t, r, chat)
	if got := wordsIn(t, r, answer.Samples()); got != "according to the map it is paris" {
		t.Errorf("the room heard %q", got)
	}
	if !strings.Contains(chat.output.String(), "Model: Yes.\n") {
		t.Error("the second answer was not shown")
	}
}

func TestChatCanBeInterruptedByVoiceAndByCtrlC(t *testing.T) {
	const story = "Once upon a time, a king lived in a castle by the sea. " +
		"Every morning he walked along the shore and counted the ships that came in from the islands. " +
		"Every evening he climbed the tower and counted them again as they left. Then came the dragon. "
	r, model := newRoom(t), newLanguageModel(t)
	request, interruption := testvoice.Say(t, "Tell me a story."), testvoice.Say(t, "No, a different one please.")
	r.Setenv("VOICE_BARGE_IN", "headphones")
	began := time.Now()
	chat := model.startChat(t, r)

	r.WaitBeep(began)
	turn := r.Say(request, room.Normal)
	model.question(r)
	model.pieces <- story
	waitForSomeWords(r, waitForAnswer(r, turn))
	turn = r.Say(interruption, room.Normal)
	got := model.question(r)
	if !strings.Contains(got, "assistant once") || strings.Contains(got, "dragon") || !strings.HasSuffix(got, "user no a different one please") {
		t.Errorf("the model got %q", got)
	}

	model.pieces <- story
	waitForAnswer(r, turn)
	if err := chat.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	wantCleanEnd(t, r, chat)
	ended := time.Now()
	if quiet := r.WaitQuiet(ended, time.Second); quiet.Sub(ended) > 3*time.Second {
		t.Errorf("the answer played on for %v", quiet.Sub(ended))
	}
}
