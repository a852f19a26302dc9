package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func sine(hertz float64, rate, count int) []float32 {
	samples := make([]float32, count)
	for i := range samples {
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return samples
}

// errorLevel is the level, in dBFS, of the difference between two clips, away from their ends.
func errorLevel(got, want []float32) float64 {
	difference := make([]float32, min(len(got), len(want)))
	for i := range difference {
		difference[i] = got[i] - want[i]
	}
	return DBFS(difference[200 : len(difference)-200])
}

func TestResampleMatchesTheSameSoundMadeAtTheNewRate(t *testing.T) {
	for _, rates := range [][2]int{{44100, 16000}, {48000, 16000}, {8000, 16000}, {24000, 44100}, {16000, 16000}} {
		from, to := rates[0], rates[1]
		resampler := NewResampler(from, to)
		var got []float32
		for part := range slices.Chunk(sine(1000, from, from), 333) {
			got = append(got, resampler.Push(part)...)
		}
		got = append(got, resampler.Flush()...)
		if level := errorLevel(got, sine(1000, to, to)); len(got) != to || level > -60 {
			t.Errorf("%d to %d Hz: %d samples, wrong by %.0f dBFS", from, to, len(got), level)
		}
	}
}

func TestNotchTakesTheToneAndLeavesAVoice(t *testing.T) {
	const rate = 16000
	for _, tone := range []Tone{PromptTone, AcceptTone} {
		for sound, wantLoss := range map[string][2]float64{"tone": {40, 200}, "voice": {-1, 1}} {
			samples := append(tone.Samples(rate), make([]float32, rate/10)...)
			if sound == "voice" {
				samples = sine(220, rate, rate)
			}
			before := DBFS(samples)
			tone.Notch(rate).Apply(samples)
			if loss := before - DBFS(samples); loss < wantLoss[0] || loss > wantLoss[1] {
				t.Errorf("the notch at %v Hz takes %.1f dB from a %s", tone, loss, sound)
			}
		}
	}
}

// floatWAV has the sound in its last channel only.
func floatWAV(t *testing.T, sound []float32, rate, channels int) []byte {
	t.Helper()
	data := make([]float32, len(sound)*channels)
	for i, sample := range sound {
		data[(i+1)*channels-1] = sample * float32(channels)
	}
	var file []byte
	for _, field := range []any{
		[]byte("RIFF"), uint32(36 + 4*len(data)), []byte("WAVEfmt "), uint32(16), uint16(3), uint16(channels),
		uint32(rate), uint32(4 * rate * channels), uint16(4 * channels), uint16(32), []byte("data"), uint32(4 * len(data)), data,
	} {
		var err error
		if file, err = binary.Append(file, binary.LittleEndian, field); err != nil {
			t.Fatal(err)
		}
	}
	return file
}

func TestDecodeHearsEveryChannelAtAnyRate(t *testing.T) {
	var ours bytes.Buffer
	if err := WriteWAV(&ours, sine(440, 24000, 24000), 24000); err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string][]byte{"our own": ours.Bytes(), "six channels of float": floatWAV(t, sine(440, 96000, 96000), 96000, 6)} {
		got, err := Decode(bytes.NewReader(file), 16000)
		if err != nil || len(got) != 16000 || errorLevel(got, sine(440, 16000, 16000)) > -60 {
			t.Errorf("%s: %d samples, %v", name, len(got), err)
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	dir := t.TempDir()
	var long bytes.Buffer
	if err := WriteWAV(&long, make([]float32, Count(MaxFileDuration, minFileRate)+1), minFileRate); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{"empty.wav": nil, "notes.mp3": []byte("not audio at all"), "long.wav": long.Bytes()} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := ReadFile(path, 16000)
		if err == nil || !strings.Contains(err.Error(), name) || errors.Is(err, ErrTooLong) != (name == "long.wav") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
