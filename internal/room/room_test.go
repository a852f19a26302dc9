package room

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
)

var rawAudio = []string{"--raw", "--format=float32le", "--channels=1", "--rate=16000", "--latency-msec=100"}

func tone(hertz float64, d time.Duration) []float32 {
	samples := make([]float32, Samples(d))
	for i := range samples {
		samples[i] = float32(0.3 * math.Sin(2*math.Pi*hertz*float64(i)/Rate))
	}
	return samples
}

func playOnSpeaker(t *testing.T, r *Room, samples []float32) {
	t.Helper()
	data, err := binary.Append(nil, binary.LittleEndian, samples)
	r.check(err)
	player := r.Program("pacat", rawAudio...)
	player.Stdin = bytes.NewReader(data)
	r.check(player.Run())
}

// record opens the microphone. The function returns what it has heard so far.
func record(t *testing.T, r *Room) (*exec.Cmd, func() []float32) {
	t.Helper()
	path := r.WriteFile("recording", "")
	recorder := r.Program("parec", slices.Concat(rawAudio, []string{path})...)
	r.check(recorder.Start())
	t.Cleanup(func() { end(recorder) })
	r.WaitMic(true)
	return recorder, func() []float32 {
		data, err := os.ReadFile(path)
		r.check(err)
		samples := make([]float32, len(data)/4)
		_, err = binary.Decode(data, binary.LittleEndian, samples)
		r.check(err)
		return samples
	}
}

// voicedLevel waits for the microphone to catch up, and measures the sound in it.
func voicedLevel(r *Room, heard func() []float32) float64 {
	enough := len(heard()) + Rate/2
	r.WaitFor("the recording", func() bool { return len(heard()) > enough })
	samples := heard()
	from, to := Voiced(samples)
	return 20 * math.Log10(rms(samples[from:to]))
}

func TestMicrophoneHearsTheUserAtTheChosenLevel(t *testing.T) {
	r := New(t)
	if r.MicOpen() {
		t.Fatal("the microphone is open in an empty room")
	}
	_, heard := record(t, r)
	pause := Silence(200 * time.Millisecond)
	span := r.Say(slices.Concat(pause, tone(300, 500*time.Millisecond), pause), Normal)
	if span.Duration() != 500*time.Millisecond {
		t.Errorf("the voiced part lasted %v, want 500ms", span.Duration())
	}
	if level := voicedLevel(r, heard); math.Abs(level-Normal) > 1 {
		t.Errorf("heard %.1f dBFS, want %v", level, Normal)
	}
}

func TestSoundBeforeTheMicrophoneOpensIsGone(t *testing.T) {
	r := New(t)
	r.Say(tone(300, 1200*time.Millisecond), Normal) // more than a pipe holds
	r.Play(Silence(300 * time.Millisecond)).Wait()
	_, heard := record(t, r)
	if level := voicedLevel(r, heard); math.Abs(level-DefaultNoise) > 1 {
		t.Errorf("heard %.1f dBFS, want only the noise floor", level)
	}
}

func TestEarTellsTheTonesApart(t *testing.T) {
	r := New(t)
	start := time.Now()
	playOnSpeaker(t, r, slices.Concat(Silence(100*time.Millisecond), tone(AcceptTone, 120*time.Millisecond),
		Silence(300*time.Millisecond), tone(PromptTone, 120*time.Millisecond), Silence(100*time.Millisecond)))
	beep, accept := r.WaitBeep(start), r.WaitTone(AcceptTone, start)
	if gap := beep.Began.Sub(accept.Ended); gap < 280*time.Millisecond {
		t.Errorf("the tones were %v apart, want 300ms", gap)
	}
	if first := r.WaitSound(start); first.After(accept.Began) {
		t.Errorf("the first sound came %v after the first tone", first.Sub(accept.Began))
	}
	if quiet := r.WaitQuiet(start, 100*time.Millisecond); quiet.Before(beep.Ended) {
		t.Errorf("quiet began %v before the beep ended", beep.Ended.Sub(quiet))
	}
}

func TestEchoReachesTheMicrophone(t *testing.T) {
	r := New(t)
	r.SetZeros()
	r.SetEcho(&Echo{Gain: -10, Delay: 30 * time.Millisecond})
	_, heard := record(t, r)
	playOnSpeaker(t, r, AtLevel(tone(300, 500*time.Millisecond), -20))
	if level := voicedLevel(r, heard); math.Abs(level+30) > 1.5 {
		t.Errorf("the echo was %.1f dBFS, want -30", level)
	}
}

func TestEchoPathDelaysAndConvolves(t *testing.T) {
	path := newEchoPath([]float32{1, 0, 0.5}, blockSize+3)
	got, played := make([]float32, 2*blockSize), make([]float32, 2*blockSize)
	played[1] = 1
	path.addTo(got[:blockSize], played[:blockSize])
	path.addTo(got[blockSize:], played[blockSize:])
	want := make([]float32, 2*blockSize)
	want[blockSize+4], want[blockSize+6] = 1, 0.5
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUnpluggingIsARealFault(t *testing.T) {
	r := New(t)
	recorder, _ := record(t, r)
	r.Unplug()
	r.WaitMic(false)
	if recorder.Wait() == nil {
		t.Error("the recorder outlived its microphone")
	}
	if r.Program("parec").Run() == nil {
		t.Error("a missing microphone could be opened")
	}
	r.Replug()
	_, heard := record(t, r)
	if level := voicedLevel(r, heard); math.Abs(level-DefaultNoise) > 1 {
		t.Errorf("the noise floor is %.1f dBFS, want %v", level, DefaultNoise)
	}
}
