package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

// piperRoom is a room whose programs speak with the quick engine. Piper never
// makes the same sound twice, so a test that transcribes our speech uses newRoom.
func piperRoom(t *testing.T) *room.Room {
	t.Helper()
	r := newRoom(t)
	r.Setenv("VOICE_ENGINE", "piper")
	r.Setenv("VOICE_NAME", "en_US-ljspeech-medium")
	return r
}

type hostStatus struct {
	Running bool
	Host    struct {
		PID  int
		HTTP string
	}
	conversation.Status
}

func statusOf(t *testing.T, r *room.Room) (status hostStatus) {
	t.Helper()
	out := r.Run("status", "--json")
	if err := json.Unmarshal([]byte(out.Stdout), &status); err != nil || out.Code != 0 {
		t.Fatalf("status: %v, %+v", err, out)
	}
	return status
}

func runOK(t *testing.T, r *room.Room, args ...string) room.Output {
	t.Helper()
	out := r.Run(args...)
	if out.Code != 0 {
		t.Fatalf("%q: %+v", args, out)
	}
	return out
}

func awaitSpoken(t *testing.T, r *room.Room, messages int) {
	t.Helper()
	r.WaitFor(fmt.Sprint(messages, " messages to be spoken"), func() bool {
		time.Sleep(100 * time.Millisecond) // Each look costs a process.
		return statusOf(t, r).Counters["spoken"] == messages
	})
}

func TestHostKilledInACall(t *testing.T) {
	r := piperRoom(t)
	agent := r.Serve("claude-code")
	call := agent.Start("listen", nil)
	call.WaitBeep()
	if err := syscall.Kill(statusOf(t, r).Host.PID, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	wantFault(t, call.Wait(), "host ended", "call again")
	const words = "Open the door."
	wantSaid(t, agent.Answer("listen", nil, testvoice.Say(t, words)), words)
}

func TestHostOutlivesAKilledAgent(t *testing.T) {
	r := piperRoom(t)
	listener := r.Serve("claude-code")
	listener.Start("listen", nil).WaitBeep()
	killed := time.Now()
	listener.Kill()
	t.Log("the microphone was free after", r.WaitMic(false).Sub(killed))

	speaker := r.Serve("claude-code")
	if reply := speaker.Call("speak", room.Args{"text": "This sentence is said to its end."}); reply.IsError {
		t.Fatal(reply)
	}
	speaker.Kill()
	awaitSpoken(t, r, 1)
}

func TestHostIsOneForTenClients(t *testing.T) {
	r := piperRoom(t)
	var clients []*exec.Cmd
	for i := range 10 {
		cmd := r.Command("speak", fmt.Sprint(i+1))
		cmd.Stderr = &strings.Builder{}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		clients = append(clients, cmd)
	}
	for _, cmd := range clients {
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v: %v", err, cmd.Stderr)
		}
	}
	if hosts, status := r.Hosts(), statusOf(t, r); len(hosts) != 1 || status.Counters["spoken"] != 10 {
		t.Errorf("hosts are %v, and the status is %+v", hosts, status)
	}
	runOK(t, r, "host", "--stop")
	if statusOf(t, r).Running {
		t.Error("the host is still running")
	}
}

func TestHostStopAndMuteReachEveryAgent(t *testing.T) {
	for _, shared := range []bool{true, false} {
		t.Run(fmt.Sprint("shared=", shared), func(t *testing.T) {
			r := piperRoom(t)
			runOK(t, r, "stop")
			runOK(t, r, "mute")
			if status := statusOf(t, r); status.Running || status.Muted != (conversation.Muted{Speaker: true, Mic: true}) {
				t.Fatalf("status is %+v", status)
			}
			agent := r.Serve("claude-code", fmt.Sprint("VOICE_SHARED=", shared))
			wantOutcome(t, agent.Call("speak", room.Args{"text": "Hello."}), "Not spoken: muted")
			wantOutcome(t, agent.Call("listen", nil), "Not listening: the microphone is muted")
			runOK(t, r, "unmute")

			for _, step := range [][2]string{{"stop", "Stopped."}, {"mute mic", "Not listening: the microphone is muted"}} {
				call := agent.Start("listen", room.Args{"timeout_seconds": 15})
				if !call.WaitBeep() {
					t.Fatalf("no beep before %s: %v; the speaker sounded at %v", step[0], call.Wait(), r.Heard(call.Began).Sounds(50*time.Millisecond))
				}
				runOK(t, r, strings.Fields(step[0])...)
				wantOutcome(t, call.Wait(), step[1])
				r.WaitMic(false)
			}
			if running := statusOf(t, r).Running; running != shared {
				t.Errorf("a host is running: %v", running)
			}
		})
	}
}

func TestHostKeepsAHistoryAndLeavesWhenIdle(t *testing.T) {
	r := piperRoom(t)
	r.WriteFile(".config/voice-mcp/config.toml", "history = true\nhost_idle = 1\n")
	runOK(t, r, "speak", "Zebra, kim@example.com")
	r.WaitFor("the host to leave", func() bool { return len(r.Hosts()) == 0 })

	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(r.Home, ".local/state/voice-mcp", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	if history := read("history.jsonl"); !strings.Contains(history, "Zebra") || strings.Contains(history, "kim@") {
		t.Errorf("the history holds %q", history)
	}
	if log := read("host.log"); !strings.Contains(log, "idle") || strings.Contains(log, "Zebra") {
		t.Errorf("the log holds %q", log)
	}
}

func TestHostWithHTTPTakesOver(t *testing.T) {
	r := piperRoom(t)
	runOK(t, r, "speak", "One.")
	serving := r.Command("host", "--http", "127.0.0.1:0")
	if err := serving.Start(); err != nil {
		t.Fatal(err)
	}
	r.WaitFor("the new host", func() bool {
		time.Sleep(100 * time.Millisecond)
		return statusOf(t, r).Host.PID == serving.Process.Pid
	})
	runOK(t, r, "speak", "Two.")
	status := statusOf(t, r)
	if status.Counters["spoken"] != 1 || status.Host.HTTP == "" {
		t.Errorf("status is %+v", status)
	}
	if out := r.Run("host", "--http", "127.0.0.1:0"); out.Code != 1 || !strings.Contains(out.Stderr, status.Host.HTTP) {
		t.Errorf("a second one gave %+v", out)
	}
	runOK(t, r, "host", "--stop")
	if err := serving.Wait(); err != nil {
		t.Error(err)
	}
}
