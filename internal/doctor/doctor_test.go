package doctor

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/install"
)

func TestEachFindingHasItsRemedy(t *testing.T) {
	noDevice := errors.New("no microphone was found; run the doctor")
	inputs := []audio.Device{{Name: "AirPods Pro"}, {Name: "MacBook Air Microphone"}}
	for name, c := range map[string]struct {
		check  Check
		state  State
		remedy string
	}{
		"quiet room":       {judgeLevel(slices.Repeat([]float32{0.001}, 99), place{}), OK, ""},
		"loud room":        {judgeLevel(slices.Repeat([]float32{0.3}, 99), place{}), Warn, "--calibrate"},
		"zeros on macOS":   {judgeLevel(nil, place{mac: true}), Fail, "Privacy & Security, Microphone"},
		"zeros in WSL":     {judgeLevel(nil, place{wsl: true}), Fail, "desktop apps"},
		"no device in WSL": {deviceFailed(noDevice, "", place{wsl: true}), Fail, "WSLg"},
		"no device by SSH": {deviceFailed(noDevice, "", place{ssh: true, mac: true}), Fail, "PULSE_SERVER"},
		"a chosen device":  {deviceFailed(errors.New("no such; set input_device"), "usb", place{}), Fail, "set input_device"},

		"AirPods":         {judgeHeadset("AirPods Pro", inputs), Warn, `input_device "MacBook Air Microphone"`},
		"BlueZ":           {judgeHeadset("bluez_input.00_11", nil), Warn, "built-in"},
		"wired":           {judgeHeadset("USB Headset", inputs), OK, ""},
		"heard":           {judgeTranscript("the test have past so we can talk about what comes next"), OK, ""},
		"misheard":        {judgeTranscript("The tests have passed."), Fail, "setup-models"},
		"heard in a loop": {judgeTranscript(sentence + sentence), Fail, "setup-models"},
		"fast":            {judgeSpeed(3*time.Second, 2*time.Second), OK, ""},
		"slow":            {judgeSpeed(3*time.Second, 4*time.Second), Warn, "config set engine piper"},

		"installed":     {judgeClients([]install.Status{{Name: "codex", Installed: true, Current: true}, {Name: "cline", Detected: true}}), OK, ""},
		"moved":         {judgeClients([]install.Status{{Name: "codex", Installed: true}}), Warn, "`voice-mcp install codex`"},
		"not installed": {judgeClients([]install.Status{{Name: "codex"}, {Name: "cline", Detected: true}}), Warn, "`voice-mcp install cline`"},
	} {
		if c.check.State != c.state || !strings.Contains(c.check.Remedy, c.remedy) || (c.check.Remedy == "") != (c.state == OK) {
			t.Errorf("%s: got %+v, want %s with %q", name, c.check, c.state, c.remedy)
		}
	}
}
