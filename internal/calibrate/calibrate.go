// Package calibrate turns measurements of a room into settings.
package calibrate

import (
	"errors"
	"math"
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/vad"
)

// Report is what was measured, with levels in dBFS, and the settings that suit it.
type Report struct {
	Room  float64 `json:"room_dbfs"`
	Voice float64 `json:"voice_dbfs"`
	// Echo is our own speech at the microphone, where that was measured.
	Echo *float64 `json:"echo_dbfs,omitempty"`

	VADThreshold float64  `json:"vad_threshold"`
	RMSThreshold float64  `json:"rms_threshold"`
	BargeIn      string   `json:"barge_in,omitempty"`
	Advice       []string `json:"advice,omitempty"`
}

const (
	// speechScore separates a voice from the room, whatever the present settings are.
	speechScore = 0.5
	leastFrames = 10
	// Margins are in decibels.
	goodMargin, faintVoice, noEchoMargin = 15.0, -50.0, 4.0
	// mostResidue is the share of the time for which a cancelled echo may still come through.
	mostResidue = 0.02
)

// Levels compares the room, heard while the user was quiet, with their voice.
func Levels(quiet, speaking []vad.Reading) (Report, error) {
	var room, voice, roomScores []float64
	for _, reading := range quiet {
		room, roomScores = append(room, reading.Level), append(roomScores, reading.Probability)
	}
	for _, reading := range speaking {
		if reading.Probability >= speechScore {
			voice = append(voice, reading.Level)
		}
	}
	if len(voice) < leastFrames || len(room) < leastFrames {
		return Report{}, errors.New("no speech was heard; speak nearer to the microphone, or choose another with `voice-mcp devices`")
	}
	r := Report{Room: audio.Decibels(quantile(room, 0.5)), Voice: audio.Decibels(quantile(voice, 0.7))}
	// A third of the way up from the room keeps a word's soft edges.
	r.RMSThreshold = round(math.Pow(10, max(r.Room+(r.Voice-r.Room)/3, r.Voice-30)/20), 5)
	r.VADThreshold = round(min(0.85, max(speechScore, quantile(roomScores, 0.9)+0.2)), 2)
	if r.Voice-r.Room < goodMargin {
		r.Advice = append(r.Advice, "Your voice is not far above the room. Move nearer to the microphone, or use a headset.")
	}
	if r.Voice < faintVoice {
		r.Advice = append(r.Advice, "Your voice is faint. Raise the input volume in the system's sound settings.")
	}
	return r, nil
}

// Pauses returns the readings of a recording that are clearly not speech, to stand for its room.
func Pauses(readings []vad.Reading) []vad.Reading {
	return slices.DeleteFunc(slices.Clone(readings), func(r vad.Reading) bool { return r.Probability >= speechScore/2 })
}

// AddEcho chooses the barge-in mode, from what the microphone heard of our speech
// and what was left once the echo was cancelled.
func (r *Report) AddEcho(heard, cleaned []float32) {
	r.Echo = new(audio.DBFS(heard))
	// The canceller has learned the room by the second half.
	loud, blocks := 0.0, slices.Collect(slices.Chunk(cleaned[len(cleaned)/2:], vad.FrameSamples))
	for _, block := range blocks {
		if audio.DBFS(block) > r.Room+2*noEchoMargin {
			loud++
		}
	}
	switch {
	case *r.Echo < r.Room+noEchoMargin:
		r.BargeIn = "headphones"
	case loud <= mostResidue*float64(len(blocks)):
		r.BargeIn = "speakers"
	default:
		r.BargeIn = "off"
		r.Advice = append(r.Advice, "Too much of the echo is left after cancelling it. For barge-in, lower the volume or use headphones.")
	}
}

func quantile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1))]
}

func round(value float64, places int) float64 {
	return math.Round(value*math.Pow10(places)) / math.Pow10(places)
}
