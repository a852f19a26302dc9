package audio

import (
	"fmt"
	"strings"
	"time"

	"github.com/gordonklaus/portaudio"
)

// Device is a microphone, a speaker or both.
type Device struct {
	Name          string  `json:"name"`
	Inputs        int     `json:"inputs"`
	Outputs       int     `json:"outputs"`
	Rate          float64 `json:"rate"`
	DefaultInput  bool    `json:"default_input"`
	DefaultOutput bool    `json:"default_output"`
}

// Devices lists what is connected now.
func Devices() ([]Device, error) {
	var devices []Device
	err := control(func() error {
		if err := acquire(); err != nil {
			return err
		}
		defer release()
		all, err := portaudio.Devices()
		if err != nil {
			return fmt.Errorf("list the audio devices: %w", err)
		}
		defaultInput, _ := portaudio.DefaultInputDevice() // having none is no fault here
		defaultOutput, _ := portaudio.DefaultOutputDevice()
		for _, d := range all {
			devices = append(devices, Device{d.Name, d.MaxInputChannels, d.MaxOutputChannels, d.DefaultSampleRate, d == defaultInput, d == defaultOutput})
		}
		return nil
	}, func() {})
	if err != nil {
		return nil, err
	}
	return devices, nil
}

// direction holds all that differs between capture and playback.
type direction struct {
	noun, setting string
	capture       bool
	// buffer is how long we may be kept from the CPU without a glitch.
	buffer time.Duration
}

var (
	input  = direction{noun: "microphone", setting: "input_device", capture: true, buffer: 200 * time.Millisecond}
	output = direction{noun: "speaker", setting: "output_device", buffer: 60 * time.Millisecond}
)

// period is how much audio one callback carries.
const period = 16 * time.Millisecond

func (way direction) channels(device *portaudio.DeviceInfo) int {
	if way.capture {
		return device.MaxInputChannels
	}
	return device.MaxOutputChannels
}

func (way direction) parameters(device *portaudio.DeviceInfo, rate, channels int) portaudio.StreamParameters {
	parameters := portaudio.StreamParameters{SampleRate: float64(rate), FramesPerBuffer: Count(period, rate)}
	side := portaudio.StreamDeviceParameters{Device: device, Channels: channels, Latency: way.buffer}
	if way.capture {
		parameters.Input = side
	} else {
		parameters.Output = side
	}
	return parameters
}

// find returns the system's device for an empty name; else the one with that
// name, else the first whose name contains it, whatever the case.
func (way direction) find(name string) (*portaudio.DeviceInfo, error) {
	if name == "" {
		byDefault := portaudio.DefaultOutputDevice
		if way.capture {
			byDefault = portaudio.DefaultInputDevice
		}
		if device, err := byDefault(); err == nil && device != nil {
			return device, nil
		}
		return nil, fmt.Errorf("no %s was found; connect one, or run `voice-mcp doctor`", way.noun)
	}
	all, err := portaudio.Devices()
	if err != nil {
		return nil, fmt.Errorf("list the audio devices: %w", err)
	}
	var names []string
	var partial *portaudio.DeviceInfo
	for _, device := range all {
		switch {
		case way.channels(device) == 0:
			continue
		case strings.EqualFold(device.Name, name):
			return device, nil
		case partial == nil && strings.Contains(strings.ToLower(device.Name), strings.ToLower(name)):
			partial = device
		}
		names = append(names, device.Name)
	}
	if partial == nil {
		return nil, fmt.Errorf("no %s named %q was found; connect it, or set %s to one of %q", way.noun, name, way.setting, names)
	}
	return partial, nil
}
