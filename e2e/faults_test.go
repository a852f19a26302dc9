package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

const settingsFile = ".config/voice-mcp/config.toml"

func TestDevicesThatOnlyDoStereo(t *testing.T) {
	for _, rate := range []int{44100, 48000} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			r := newRoom(t)
			device := r.StereoDevice(rate)
			if out := r.Run("devices"); out.Code != 0 || out.Stderr != "" || !strings.Contains(out.Stdout, device) {
				t.Errorf("devices: %+v", out)
			}
			// The room knows the beep by its pitch, so this also checks the speaker's rate.
			wantWorkingListen(t, r.Serve("claude-code", "VOICE_INPUT_DEVICE="+device, "VOICE_OUTPUT_DEVICE="+device))
		})
	}
}

func TestEachMicrophoneFaultHasItsOwnErrorAndTheNextCallWorks(t *testing.T) {
	r := newRoom(t)
	speech := room.AtLevel(slices.Concat(testvoice.Say(t, "Don't publish the release"), testvoice.Say(t, "until everybody has looked at all of the changes.")), room.Normal)
	agent := r.Serve("claude-code")

	r.WriteFile(settingsFile, `input_device = "Studio Mic"`)
	wantFault(t, agent.Call("listen", nil), "Studio Mic", "input_device")
	r.WriteFile(settingsFile, "")

	r.Unplug()
	missing := agent.Call("listen", nil)
	wantFault(t, missing, "microphone")
	r.Replug()
	wantWorkingListen(t, agent)

	call := agent.Start("listen", nil)
	promptOf(t, r, call)
	sound := r.Play(speech)
	time.Sleep(time.Until(sound.Span().Began.Add(2500 * time.Millisecond)))
	r.Unplug()
	sound.Stop()
	unplugged := call.Wait()
	if wantFault(t, unplugged, "microphone"); !strings.HasPrefix(plainWords(unplugged.Field("Partial")), "don't publish the release") {
		t.Errorf("want what was heard as Partial, got:\n%v", unplugged)
	}
	r.Replug()
	wantWorkingListen(t, agent)

	r.SetZeros()
	r.WaitMic(false)
	zeros := agent.Call("listen", room.Args{"timeout_seconds": 2})
	wantFault(t, zeros, "microphone")
	// With a noise gate, zeros between words are no fault.
	wantWorkingListen(t, agent)

	if a, b, c := missing.FirstLine(), unplugged.FirstLine(), zeros.FirstLine(); a == b || b == c || a == c {
		t.Errorf("the faults look alike:\n%s\n%s\n%s", a, b, c)
	}
}

func TestWithoutModelsEachToolNamesTheRemedy(t *testing.T) {
	r := newRoom(t)
	agent := r.Serve("claude-code", "VOICE_MODELS_DIR="+t.TempDir())
	for tool, args := range map[string]room.Args{"listen": nil, "listen_fixed": nil, "speak": {"text": "Hello."}, "converse": {"text": "Hello."}} {
		wantFault(t, agent.Call(tool, args), "voice-mcp setup-models")
	}
	for _, tool := range []string{"list_voices", "set_language"} {
		if reply := agent.Call(tool, nil); !strings.Contains(reply.Text, "voice-mcp setup-models") {
			t.Errorf("%s:\n%v", tool, reply)
		}
	}
	r.WaitMic(false)
}

func TestABrokenSettingsFileIsRepairedUnderARunningServer(t *testing.T) {
	r := newRoom(t)
	r.WriteFile(settingsFile, "# Mine\nname = af_bella\n")
	agent := r.Serve("claude-code")
	hello := room.Args{"text": "Hello.", "wait": true}
	wantFault(t, agent.Call("speak", hello), "config.toml:2", "voice-mcp config set name")

	if out := r.Run("config", "set", "name", "af_bella"); out != (room.Output{}) {
		t.Fatalf("config set: %+v", out)
	}
	wantFault(t, agent.Call("speak", room.Args{"text": "Hello.", "voice": "af_hart"}), "af_heart")
	wantFault(t, agent.Call("speak", room.Args{"text": strings.Repeat("word ", 300_000)}), "1 MB")
	wantOutcome(t, agent.Call("speak", hello), "Spoken.")
	if voices := agent.Call("list_voices", nil); voices.Field("Voice") != "af_bella" || !strings.Contains(voices.Field("Counters"), "spoken 1") {
		t.Errorf("list_voices:\n%v", voices)
	}
}
