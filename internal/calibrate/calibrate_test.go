package calibrate

import (
	"slices"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/vad"
)

func readings(probability, level float64) []vad.Reading {
	return slices.Repeat([]vad.Reading{{Probability: probability, Level: level}}, 50)
}

func TestThresholdsLieBetweenRoomAndVoice(t *testing.T) {
	quiet, err := Levels(readings(0.01, 0.001), readings(0.95, 0.064))
	if err != nil || quiet.RMSThreshold != 0.004 || quiet.VADThreshold != 0.5 || len(quiet.Advice) > 0 {
		t.Errorf("a quiet room: %+v, %v", quiet, err)
	}
	chatter, err := Levels(readings(0.5, 0.02), readings(0.95, 0.05))
	if err != nil || chatter.VADThreshold != 0.7 || !strings.Contains(strings.Join(chatter.Advice, " "), "headset") {
		t.Errorf("a room with chatter: %+v, %v", chatter, err)
	}
	if _, err := Levels(readings(0.01, 0.001), readings(0.01, 0.001)); err == nil {
		t.Error("settings were offered though nobody spoke")
	}
}

func TestEchoChoosesTheMode(t *testing.T) {
	steady := func(level float32) []float32 { return slices.Repeat([]float32{level}, vad.Rate) }
	for want, levels := range map[string][2]float32{"headphones": {0.001, 0.001}, "speakers": {0.03, 0}, "off": {0.03, 0.01}} {
		report := Report{Room: -60}
		if report.AddEcho(steady(levels[0]), steady(levels[1])); report.BargeIn != want {
			t.Errorf("barge_in = %s, want %s", report.BargeIn, want)
		}
	}
}
