package room

import (
	"math"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
)

func TestStereoDeviceCarriesSoundBothWays(t *testing.T) {
	r := New(t)
	name := r.StereoDevice(48000)
	r.Enter(t)

	speaker, err := audio.OpenSpeaker(name, nil)
	r.check(err)
	defer speaker.Close()
	if speaker.Rate() != 48000 {
		t.Errorf("the device opened at %d Hz", speaker.Rate())
	}
	start := time.Now()
	speaker.Write(audio.PromptTone.Samples(speaker.Rate()))
	r.WaitBeep(start)

	microphone, err := audio.OpenMicrophone(name, Rate)
	r.check(err)
	defer microphone.Close()
	r.Say(tone(300, 500*time.Millisecond), Normal)
	var heard []float32
	for len(heard) < Rate {
		samples, err := microphone.Read(t.Context())
		r.check(err)
		heard = append(heard, samples...)
	}
	from, to := Voiced(heard)
	if level := audio.Decibels(rms(heard[from:to])); math.Abs(level-Normal) > 1 || purity(heard[to-2*blockSize:to-blockSize], 300) < 0.9 {
		t.Errorf("heard %.1f dBFS for %v, want a pure tone at %v", level, Duration(to-from), Normal)
	}
}
