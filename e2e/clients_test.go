package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
)

// fireHook runs a hook's command line as a client would, and waits for the
// detached process to report.
func fireHook(t *testing.T, r *room.Room, command, event string) {
	t.Helper()
	reports := func() int {
		log, _ := os.ReadFile(filepath.Join(r.Home, ".local/state/voice-mcp/hook.log"))
		return bytes.Count(log, []byte("voice-mcp hook:"))
	}
	before := reports()
	cmd := r.Program("sh", "-c", command)
	cmd.Stdin = strings.NewReader(event)
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("%s printed %q, %v", command, out, err)
	}
	r.WaitFor("the hook's report", func() bool { return reports() > before })
}

// installedHook returns the command that `install` gives Claude Code.
func installedHook(t *testing.T, r *room.Room) string {
	t.Helper()
	out := r.Run("install", "claude-code")
	var settings struct {
		Hooks struct {
			Stop []struct{ Hooks []struct{ Command string } }
		}
	}
	data, _ := os.ReadFile(filepath.Join(r.Home, ".claude/settings.json"))
	if err := json.Unmarshal(data, &settings); err != nil || out.Code != 0 {
		t.Fatalf("install gave %+v, and its settings %v", out, err)
	}
	return settings.Hooks.Stop[0].Hooks[0].Command
}

// announcedSince transcribes what the speaker played, once the queue is empty.
func announcedSince(t *testing.T, r *room.Room, since time.Time) string {
	t.Helper()
	r.WaitQuiet(r.WaitSound(since), time.Second)
	r.WaitFor("an empty queue", func() bool {
		status := r.Run("status").Stdout
		return strings.Contains(status, "idle") && !strings.Contains(status, "Queue:")
	})
	return wordsIn(t, r, r.Heard(since).Samples())
}

func TestHookAnnouncesOnePromptOnce(t *testing.T) {
	r := newRoom(t)
	command := installedHook(t, r)
	const from = `{"session_id":"s","cwd":"/work/garden",`
	const prompt = from + `"hook_event_name":"PermissionRequest","tool_name":"Bash"}`

	began := time.Now()
	fireHook(t, r, command, prompt)
	fireHook(t, r, command, prompt) // as the plugin's copy of the hook would
	fireHook(t, r, command, from+`"hook_event_name":"Notification","notification_type":"permission_prompt"}`)
	if heard := announcedSince(t, r, began); strings.Count(heard, "garden") != 1 || !strings.Contains(heard, "your input") {
		t.Errorf("heard %q", heard)
	}

	server := r.Command("serve")
	server.Dir = filepath.Dir(r.WriteFile("garden/file", ""))
	r.Connect("claude-code", server, nil).Call("speak", room.Args{"text": "Done.", "wait": true})
	for project, want := range map[string]string{"garden": "Not spoken", "kitchen": "Spoken."} {
		out := r.Run("hook", "--wait", `{"hook_event_name":"Stop","cwd":"/work/`+project+`"}`)
		if !strings.Contains(out.Stderr, want) {
			t.Errorf("after garden spoke, the end of %s's turn gave %+v", project, out)
		}
	}
}

func TestHookSpeaksWithoutTheHost(t *testing.T) {
	r := newRoom(t)
	r.Setenv("VOICE_SHARED", "false")
	began := time.Now()
	fireHook(t, r, installedHook(t, r), `{"hook_event_name":"Stop","cwd":"/work/garden"}`)
	if sounds := r.Heard(began).Sounds(time.Second); len(sounds) != 1 || len(r.Hosts()) > 0 {
		t.Errorf("sounds are %v, and hosts %v", sounds, r.Hosts())
	}
}

func TestHookNeverFailsOrWaitsForItsInput(t *testing.T) {
	r := newRoom(t)
	r.WriteFile(".config/voice-mcp/config.toml", "speed = [")
	for _, args := range [][]string{{"--wait"}, {"--no-such-flag"}, {"--wait", `{"hook_event_name":"Stop"}`}} {
		if out := r.Run(append([]string{"hook"}, args...)...); out.Code != 0 || out.Stdout != "" || out.Stderr == "" {
			t.Errorf("hook %v gave %+v", args, out)
		}
	}

	input, unfinished, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	defer unfinished.Close()
	cmd := r.Command("hook")
	cmd.Stdin = input
	out, err := cmd.CombinedOutput()
	log, _ := os.ReadFile(filepath.Join(r.Home, ".local/state/voice-mcp/hook.log"))
	if err != nil || len(out) > 0 || len(log) > 0 {
		t.Errorf("with its input still open it gave %q, %v, and logged %q", out, err, log)
	}
}

func TestInstallReportsThroughItsExitCode(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, ".claude.json"), []byte("{broken"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args, stdout string
		code         int
	}{
		{"install cursor claude", "", 2},
		{"uninstall cursor", "cursor: not installed", 0},
		{"install claude-code cursor", `"mcpServers"`, 1},
		{"install cursor", "is up to date", 0},
		{"install --json", `"current": true`, 0},
		{"uninstall cursor --dry-run", "would have deleted", 0},
	} {
		cmd := exec.Command(room.Binary(t), strings.Fields(c.args)...)
		cmd.Env = []string{"HOME=" + home, "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
		out, _ := cmd.Output()
		if code := cmd.ProcessState.ExitCode(); code != c.code || !strings.Contains(string(out), c.stdout) {
			t.Errorf("%s exited %d with %q", c.args, code, out)
		}
	}
}

type finding struct{ Name, State, Detail, Remedy string }

func runDoctor(t *testing.T, r *room.Room) (findings map[string]finding, code int) {
	t.Helper()
	out := r.Run("doctor", "--json")
	var report struct{ Checks []finding }
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
		t.Fatalf("%v in %+v", err, out)
	}
	findings = map[string]finding{}
	for _, f := range report.Checks {
		findings[f.Name] = f
	}
	return findings, out.Code
}

func TestDoctorPassesAWorkingMachine(t *testing.T) {
	r := newRoom(t)
	r.Run("install", "cursor")
	findings, code := runDoctor(t, r)
	for _, name := range []string{"settings", "libraries", "models", "espeak-ng", "voice", "host", "speaker", "microphone", "clients", "round trip"} {
		if findings[name].State != "ok" || code != 0 {
			t.Errorf("exit %d, and %s is %+v", code, name, findings[name])
		}
	}
}

func TestDoctorNamesEachRemedy(t *testing.T) {
	r := newRoom(t)
	r.Setenv("VOICE_MODELS_DIR", t.TempDir())
	r.WriteFile(".config/voice-mcp/config.toml", "sped = 1\n")
	r.Unplug()
	findings, code := runDoctor(t, r)
	for name, remedy := range map[string]string{"settings": "config.toml", "models": "setup-models", "microphone": "connect one", "round trip": "setup-models"} {
		if f := findings[name]; f.State != "fail" || !strings.Contains(f.Remedy, remedy) || code != 1 {
			t.Errorf("exit %d, and %s is %+v", code, name, f)
		}
	}

	r.Run("mute", "mic")
	if findings, _ = runDoctor(t, r); !strings.Contains(findings["microphone"].Remedy, "unmute mic") {
		t.Errorf("a muted microphone is %+v", findings["microphone"])
	}
}
