package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

func agentOfProject(t *testing.T, r *room.Room, project string) *room.Client {
	t.Helper()
	cmd := r.Command("serve")
	cmd.Dir = filepath.Join(r.Home, project)
	if err := os.Mkdir(cmd.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return r.Connect("codex-mcp-client", cmd, nil)
}

func TestHostServesEightAgentsAtOnce(t *testing.T) {
	answers := map[string]string{
		"apple": "Run the tests.", "banana": "Do not push.", "cherry": "Open the door.", "garden": "Show me the list.",
		"island": "Start again.", "lemon": "Thank you very much.", "mountain": "Change the color.", "window": "Wait for me.",
	}
	r := piperRoom(t)
	r.SetEcho(&room.Echo{Gain: -10}) // Whatever we say would be heard, if it were listened to.
	speech, agents, calls := map[string][]float32{}, map[string]*room.Client{}, map[string]*room.Call{}
	for project, answer := range answers {
		speech[project], agents[project] = testvoice.Say(t, answer), agentOfProject(t, r, project)
	}
	since := time.Now()
	for project, agent := range agents {
		agent.Start("speak", room.Args{"text": "Done."})
		calls[project] = agent.Start("converse", room.Args{"text": "Next?"})
	}

	for len(calls) > 0 {
		r.WaitBeep(since)
		project := statusOf(t, r).Project
		call := calls[project]
		if call == nil {
			t.Fatalf("%q has the floor, and is not waiting for an answer", project)
		}
		spoke := r.Say(speech[project], room.Normal)
		wantSaid(t, call.Wait(), answers[project])
		delete(calls, project)
		for other, call := range calls {
			if call.Finished() {
				t.Fatalf("the answer to %s ended the call of %s: %v", project, other, call.Wait())
			}
		}
		// Its own "Done." may come between its question and the beep, but nothing after.
		if sounds := r.Heard(spoke.Began).During(spoke).Sounds(time.Second); len(sounds) > 0 {
			t.Errorf("we talked over the answer to %s: %v", project, sounds)
		}
		since = time.Now()
		agents[project].Close()
	}
	awaitSpoken(t, r, 2*len(answers))
	if status := statusOf(t, r); status.Counters["turns"] != len(answers) {
		t.Errorf("status is %+v", status)
	}
}

func TestHostRoutesATurnByName(t *testing.T) {
	const turn = "Banana, run the tests."
	r := newRoom(t)
	speech := testvoice.Say(t, turn)
	waiting, last := agentOfProject(t, r, "banana"), agentOfProject(t, r, "garden")
	named := waiting.Start("listen", nil)
	named.WaitBeep()
	other := last.Start("listen", nil)
	beep := r.WaitBeep(other.Began)
	r.Say(speech, room.Normal)
	wantSaid(t, named.Wait(), turn)
	if other.Finished() {
		t.Errorf("the other agent got %v", other.Wait())
	}
	other.Cancel()

	notice := r.Heard(other.Began).During(room.Span{Began: other.Began, Ended: beep.Began})
	if got := wordsIn(t, r, notice.Samples()); got != "garden is listening" {
		t.Errorf("the change of listener was announced as %q", got)
	}
}
