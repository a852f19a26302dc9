package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const (
	listenRate = 16000
	// measureFor is how long the level is measured. A microphone that has given
	// only zeros gets until wakeWithin, since Bluetooth starts that way.
	measureFor = 2 * time.Second
	wakeWithin = 5 * time.Second
	// loudRoom, in dBFS, is about the level of speech itself.
	loudRoom = -25
)

func (d Doctor) speaker(p place) Check {
	settings := d.Caller.Settings
	if len(settings.Player) > 0 {
		if _, err := exec.LookPath(settings.Player[0]); err != nil {
			return failed(err, "install it, or run `voice-mcp config unset player`")
		}
		return passed("played by %s", settings.Player[0])
	}
	speaker, err := audio.OpenSpeaker(settings.OutputDevice, nil)
	if err != nil {
		return deviceFailed(err, settings.OutputDevice, p)
	}
	defer speaker.Close()
	if p.ssh && !p.forwardsSound {
		return Check{State: Warn, Detail: speaker.Device() + ", which may be out of your hearing", Remedy: sshRemedy}
	}
	return passed("%s at %d Hz", speaker.Device(), speaker.Rate())
}

// deviceFailed keeps the error's own remedy where the user chose the device, as it lists the others.
func deviceFailed(err error, chosen string, p place) Check {
	check := failed(err, p.noDeviceRemedy())
	if chosen == "" {
		check.Remedy = p.noDeviceRemedy()
	}
	return check
}

func (d Doctor) microphone(ctx context.Context, p place, muted conversation.Muted) Check {
	if muted.Mic {
		return Check{State: Warn, Detail: "muted, so it was not opened", Remedy: "run `voice-mcp unmute mic`"}
	}
	chosen := d.Caller.Settings.InputDevice
	samples, err := record(ctx, chosen)
	if err != nil {
		return deviceFailed(err, chosen, p)
	}
	return judgeLevel(samples, p)
}

// record returns what the microphone gives from its first sound on, if it has any.
func record(ctx context.Context, device string) ([]float32, error) {
	microphone, err := audio.OpenMicrophone(device, listenRate)
	if err != nil {
		return nil, err
	}
	defer microphone.Close()
	var heard []float32
	for count := 0; count < audio.Count(measureFor, listenRate) || heard == nil && count < audio.Count(wakeWithin, listenRate); {
		samples, err := microphone.Read(ctx)
		if err != nil {
			return nil, err
		}
		count += len(samples)
		if heard != nil || audio.RMS(samples) > 0 {
			heard = append(heard, samples...)
		}
	}
	return heard, nil
}

func judgeLevel(samples []float32, p place) Check {
	if len(samples) == 0 {
		return Check{State: Fail, Detail: "it opens, but gives only digital silence", Remedy: p.onlyZerosRemedy()}
	}
	level := audio.DBFS(samples)
	if level > loudRoom {
		return Check{State: Warn, Detail: fmt.Sprintf("the room is at %.0f dBFS, as loud as speech", level),
			Remedy: "unless someone was speaking, lower the input volume and run `voice-mcp test-vad --calibrate`"}
	}
	return passed("the room is at %.0f dBFS", level)
}

func (d Doctor) bluetooth(ctx context.Context, p place) Check {
	devices, _ := audio.Devices() // the microphone's check has reported any fault
	inputs := slices.DeleteFunc(devices, func(d audio.Device) bool { return d.Inputs == 0 })
	chosen := strings.ToLower(d.Caller.Settings.InputDevice)
	i := slices.IndexFunc(inputs, func(d audio.Device) bool {
		return chosen == "" && d.DefaultInput || chosen != "" && strings.Contains(strings.ToLower(d.Name), chosen)
	})
	if i < 0 {
		return Check{State: Skipped, Detail: "no microphone"}
	}
	name := inputs[i].Name
	if !p.mac && slices.Contains([]string{"default", "pulse", "pipewire"}, name) {
		name = soundServerSource(ctx)
	}
	return judgeHeadset(name, inputs)
}

// soundServerSource names the microphone behind ALSA's "default", if pactl can tell.
func soundServerSource(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "pactl", "get-default-source").Output()
	return strings.TrimSpace(string(out))
}

// judgeHeadset goes by the name, as PortAudio does not say how a device is connected.
func judgeHeadset(name string, inputs []audio.Device) Check {
	if !regexp.MustCompile(`(?i)bluez|bluetooth|hands-?free|airpods|buds|beats|\bW[HF]-|bose`).MatchString(name) {
		return passed("the microphone is no headset that we know")
	}
	check := Check{State: Warn,
		Detail: name + " seems to be a Bluetooth headset, whose sound drops to telephone quality while its microphone is open",
		Remedy: "choose the built-in microphone as the input in the system's sound settings"}
	builtIn := regexp.MustCompile(`(?i)built-?in|internal|macbook|imac`)
	if i := slices.IndexFunc(inputs, func(d audio.Device) bool { return builtIn.MatchString(d.Name) }); i >= 0 {
		check.Remedy = fmt.Sprintf("listen with the built-in microphone: `voice-mcp config set input_device %q`", inputs[i].Name)
	}
	return check
}
