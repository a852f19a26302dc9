package vad

import "testing"

func TestGateNeedsBothScoreAndLevel(t *testing.T) {
	for _, c := range []struct {
		name               string
		probability, level float64
		want               bool
	}{
		{"both", 0.9, 0.05, true},
		{"a loud noise", 0.2, 0.5, false},
		{"a far voice", 0.9, 0.005, false},
	} {
		gate := Gate{Probability: 0.5, Level: new(0.01)}
		if got := gate.Judge(c.probability, c.level).Speech; got != c.want {
			t.Errorf("%s: speech = %t, want %t", c.name, got, c.want)
		}
	}
}

func TestGateHoldsThroughADipOnlyOnceOpen(t *testing.T) {
	gate := Gate{Probability: 0.5}
	for i, step := range []struct {
		probability float64
		want        bool
	}{{0.4, false}, {0.6, true}, {0.4, true}, {0.3, false}, {0.4, false}} {
		if got := gate.Judge(step.probability, 0.05).Speech; got != step.want {
			t.Errorf("frame %d: speech = %t, want %t", i, got, step.want)
		}
	}
}

func TestGateFollowsTheRoom(t *testing.T) {
	const faintVoice, quietRoom, fan = 0.0056, 0.001, 0.02
	gate := Gate{Probability: 0.5}
	if !gate.Judge(0.9, faintVoice).Speech {
		t.Error("a faint first word was not heard before the room was known")
	}
	fill := func(probability, level float64) (last Reading) {
		for range roomFrames {
			last = gate.Judge(probability, level)
		}
		return last
	}
	if fill(0.9, fan).Speech {
		t.Error("a steady noise that Silero likes still holds the gate open")
	}
	if !gate.Judge(0.9, 3*fan).Speech {
		t.Error("a voice over that noise was not heard")
	}
	gate.Judge(0, quietRoom)
	if !gate.Judge(0.9, faintVoice).Speech {
		t.Error("a faint voice was not heard as soon as the noise stopped")
	}
}
