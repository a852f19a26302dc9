package doctor

import (
	"os"
	"runtime"
	"strings"
)

// place is what matters about this machine when sound does not work.
type place struct{ mac, wsl, ssh, forwardsSound bool }

func locate() place {
	kernel, _ := os.ReadFile("/proc/sys/kernel/osrelease") // only Linux has it
	return place{
		mac: runtime.GOOS == "darwin",
		wsl: os.Getenv("WSL_DISTRO_NAME") != "" || strings.Contains(strings.ToLower(string(kernel)), "microsoft"),
		ssh: os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_TTY") != "",

		forwardsSound: os.Getenv("PULSE_SERVER") != "",
	}
}

const sshRemedy = "this is an SSH session, so the devices are those of the remote machine: " +
	"forward your own sound server and set PULSE_SERVER, as docs/troubleshooting.md shows"

// noDeviceRemedy is for a system's device that is absent or does not open.
func (p place) noDeviceRemedy() string {
	switch {
	case p.ssh:
		return sshRemedy
	case p.wsl:
		return "WSL has sound only through WSLg: run `wsl --update` in Windows, `sudo apt install libasound2-plugins` here, " +
			"and put `pcm.!default { type pulse }` in ~/.asoundrc"
	case p.mac:
		return "connect one, and choose it in System Settings, Sound"
	}
	return "connect one; under PipeWire or PulseAudio install pipewire-alsa or libasound2-plugins; `voice-mcp devices` lists what is found"
}

// onlyZerosRemedy is for a microphone that opens and gives nothing.
func (p place) onlyZerosRemedy() string {
	const gate = "; if it has a noise gate, speak during this check"
	switch {
	case p.ssh:
		return sshRemedy
	case p.wsl:
		return "in Windows, turn on Settings, Privacy & security, Microphone, Let desktop apps access your microphone" + gate
	case p.mac:
		return "allow your terminal or editor in System Settings, Privacy & Security, Microphone, restart it, and run `voice-mcp host --stop`" + gate
	}
	return "unmute it in the system's sound settings, or set input_device to another from `voice-mcp devices`" + gate
}
