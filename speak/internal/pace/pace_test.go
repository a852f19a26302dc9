package pace

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/voice-mcp/voice-mcp/speak/internal/phrase"
)

func kokoroAt(cost float64) Pace { return Pace{Phoneme: 0.058, Padding: 0.75, Cost: cost} }

type outcome struct {
	firstSound, longestWait float64
	chunks                  []Step
}

// play follows the plan for one sentence on a machine that keeps its pace.
func play(p Pace, steps []Step, speed float64) outcome {
	var o outcome
	now := Moment{Opening: true, Speed: speed}
	for len(steps) > 0 {
		count := p.Next(steps, now)
		chunk := Step{End: steps[count-1].End}
		for _, step := range steps[:count] {
			chunk.Phonemes += step.Phonemes
		}
		speech := float64(chunk.Phonemes) * p.Phoneme / speed
		work := (speech + p.Padding/speed) * p.Cost
		if now.Opening {
			o.firstSound = work
		} else {
			o.longestWait = max(o.longestWait, work-now.Ahead)
		}
		now.Ahead, now.Opening = max(0, now.Ahead-work)+speech, false
		o.chunks, steps = append(o.chunks, chunk), steps[count:]
	}
	return o
}

func sentence(t *rapid.T, mostSteps int) []Step {
	steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Step {
		return Step{rapid.IntRange(4, 30).Draw(t, "phonemes"), phrase.Break(rapid.IntRange(0, int(phrase.Clause)).Draw(t, "end"))}
	}), 1, mostSteps).Draw(t, "steps")
	steps[len(steps)-1].End = phrase.Sentence
	return steps
}

func TestPlaybackNeverRunsDryWhereSynthesisIsFasterThanRealTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cost := rapid.Float64Range(0.02, 0.99).Draw(t, "cost")
		mostSteps := 6 // one chunk's worth: nothing can sustain an endless sentence at a cost near 1
		if cost < 0.7 {
			mostSteps = 14
		}
		if o := play(kokoroAt(cost), sentence(t, mostSteps), rapid.Float64Range(0.5, 2).Draw(t, "speed")); o.longestWait > longestPause {
			t.Fatalf("%+v", o)
		}
	})
}

func TestASlowMachinePausesOnlyBetweenClauses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, chunk := range play(kokoroAt(rapid.Float64Range(1, 3).Draw(t, "cost")), sentence(t, 6), 1).chunks {
			if chunk.End == phrase.Weak {
				t.Fatalf("%+v ends inside a clause", chunk)
			}
		}
	})
}

func TestTheFirstChunk(t *testing.T) {
	weak, clause, last := phrase.Weak, phrase.Clause, phrase.Sentence
	for _, c := range []struct {
		name  string
		cost  float64
		steps []Step
		want  int
	}{
		{"is one phrase", 0.4, []Step{{18, weak}, {20, weak}, {20, weak}, {25, last}}, 18},
		{"is never a scrap", 0.4, []Step{{7, weak}, {12, weak}, {20, weak}, {25, last}}, 19},
		{"waits a little for a comma", 0.4, []Step{{18, weak}, {5, clause}, {20, weak}, {25, last}}, 23},
		{"covers the phrase after it", 0.5, []Step{{14, weak}, {25, weak}, {50, last}}, 39},
		{"is whole on a very fast machine", 0.01, []Step{{18, weak}, {20, weak}, {25, last}}, 63},
		{"is a clause until the speed is known", 0, []Step{{18, weak}, {20, clause}, {25, last}}, 38},
	} {
		if got := play(kokoroAt(c.cost), c.steps, 1).chunks[0].Phonemes; got != c.want {
			t.Errorf("%s: %d phonemes, want %d", c.name, got, c.want)
		}
	}
}

func TestPaceFollowsTheRuns(t *testing.T) {
	p := kokoroAt(3)
	for range 20 {
		p.Observe(Run{Phonemes: 40, Speed: 2, Took: 1, Made: 2, Speech: 1.6})
	}
	if math.Abs(p.Cost-0.5)+math.Abs(p.Phoneme-0.08)+math.Abs(p.Padding-0.8) > 0.001 {
		t.Errorf("got %+v", p)
	}
}
