package vad

import "slices"

const (
	// sustain lowers the threshold of probability once speech has begun.
	sustain = 0.7
	// roomFrames is how far back, about 3 s, the quietest moment stands for the room.
	roomFrames = 96
	// overRoom is how much louder than the room speech must be: 4 dB.
	overRoom = 1.6
	// quietestRoom, -76 dBFS, is assumed until the room is known, and for digital silence.
	quietestRoom = 0.00016
)

// Reading is the verdict on one frame.
type Reading struct {
	// Probability is Silero's score.
	Probability float64 `json:"probability"`
	// Level is the frame's RMS, and Threshold the RMS that speech must reach, both from 0 to 1.
	Level     float64 `json:"level"`
	Threshold float64 `json:"threshold"`
	Speech    bool    `json:"speech"`
}

// Gate calls a frame speech when both its probability and its level are high enough.
type Gate struct {
	// Probability is the least score that begins speech.
	Probability float64
	// Level is the least RMS. When nil, it follows the room.
	Level *float64

	speaking bool
	recent   [roomFrames]float64
	frames   int
}

// Judge takes the next frame's score and RMS.
func (g *Gate) Judge(probability, level float64) Reading {
	g.recent[g.frames%roomFrames] = level
	g.frames++
	threshold := overRoom * max(quietestRoom, slices.Min(g.recent[:]))
	if g.Level != nil {
		threshold = *g.Level
	}
	least := g.Probability
	if g.speaking {
		least *= sustain
	}
	g.speaking = probability >= least && level >= threshold
	return Reading{Probability: probability, Level: level, Threshold: threshold, Speech: g.speaking}
}
