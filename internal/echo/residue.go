package echo

import (
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/audio"
)

// Levels are in decibels, and times in blocks of 16 ms.
const (
	// ringDown is how fast a room forgets a sound, for each block.
	ringDown = 1.2
	// overResidue and overNoise are how far a voice must stand above each.
	overResidue, overNoise = 12.0, 8.0
	// The estimate of the leak starts at firstLeak. It rises faster than it falls,
	// since a false alarm pauses our speech.
	firstLeak, leakRise, leakFall = -10.0, 0.3, 0.15
	// audible is the level from which what we play says anything about the leak.
	audible = -40.0
	// The gate opens after openAfter loud blocks, from lookBack before, and stays so for hangOver.
	openAfter, lookBack, hangOver = 3, 14, 40
	noiseBlocks                   = 128
)

// residueGate silences what the filter leaves of an echo. That is faint, but
// Silero and Whisper understand faint speech well. A block passes only when it is
// louder than the echo's residue can explain.
type residueGate struct {
	// leak is the usual level of the residue, relative to what was played.
	leak    float64
	ringing float64 // the level of what was played, dying away
	recent  [noiseBlocks]float64
	count   int
	loud    int
	open    int
	// shut counts blocks that may not open the gate. A voice among them is kept by lookBack.
	shut    int
	waiting [][]float32
}

// learn follows the leak with the levels of one block.
func (g *residueGate) learn(cleaned, played float64) {
	g.ringing = max(played, g.ringing-ringDown)
	g.recent[g.count%noiseBlocks] = cleaned
	g.count++
	if g.ringing > audible {
		if cleaned-g.ringing > g.leak {
			g.leak += leakRise
		} else {
			g.leak -= leakFall
		}
	}
}

func (g *residueGate) exceedsResidue(cleaned float64) bool {
	return cleaned > max(g.ringing+g.leak+overResidue, slices.Min(g.recent[:])+overNoise)
}

// pass takes the next block, and returns those that are decided.
func (g *residueGate) pass(cleaned, played []float32) []float32 {
	level := audio.DBFS(cleaned)
	g.learn(level, audio.DBFS(played))
	if g.loud++; !g.exceedsResidue(level) {
		g.loud = 0
	}
	g.open = max(0, g.open-1)
	if g.shut > 0 {
		g.shut--
	} else if g.loud >= openAfter {
		g.open = hangOver
	}
	g.waiting = append(g.waiting, cleaned)
	if g.open > 0 {
		return g.flush()
	}
	if len(g.waiting) <= lookBack {
		return nil
	}
	g.waiting = g.waiting[1:]
	return make([]float32, blockSamples)
}

func (g *residueGate) flush() []float32 {
	samples := slices.Concat(g.waiting...)
	g.waiting = nil
	return samples
}
