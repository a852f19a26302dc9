package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

func (t *trial) pauses() {
	hanging := t.hangingClips()
	a := t.newAgent()
	var turns []*turn
	for _, c := range hanging {
		turns = append(turns, a.hear(c, room.Normal))
	}
	a.settle()
	var whole count
	for _, u := range turns {
		t.noteTurn("ours", u)
		whole.add(u.timed())
	}
	t.report(whole.atLeast("Sentences that hang for 1.5 s and stay one turn", count{9, 10}))
	t.longTurns(a)
}

// hangingClips makes sentences that stop for 1.5 s after "and", "the" or "to".
func (t *trial) hangingClips() (clips []clip) {
	for _, s := range spread(hangingSentences(), t.clips) {
		// With a comma, the voice does not fall as it does at a full stop.
		before, after := testvoice.SayAs(t, s.voice, s.before+","), testvoice.SayAs(t, s.voice, s.after)
		_, end := room.Voiced(before)
		pause := room.Samples(1500 * time.Millisecond)
		start, _ := room.Voiced(after)
		samples := slices.Concat(slices.Concat(before, make([]float32, pause))[:end+pause-start], after)
		clips = append(clips, clip{name: s.voice, text: s.before + " … " + s.after, samples: samples})
	}
	return clips
}

func (t *trial) longTurns(a *agent) {
	// Read passages pause between sentences for long enough to end a turn.
	const longestPause = 300 * time.Millisecond
	clips := t.load("long", func(c clip) bool { return c.length() >= time.Minute })
	if len(clips) == 0 {
		return
	}
	if t.sentenceWaits == nil {
		var turns []*turn
		for _, c := range spread(t.load("english", isBrief), 7) {
			turns = append(turns, a.hear(c, room.Normal))
		}
		t.sentenceWaits = waits(turns)
	}
	for _, c := range clips {
		c.samples = withoutLongPauses(c.samples, longestPause)
		u := a.hear(c, room.Normal)
		a.settle()
		t.noteTurn("ours", u)
		ratio := waits([]*turn{u}).median() / t.sentenceWaits.median()
		ours := fmt.Sprintf("%d ms, %.2f times the %.0f ms after one sentence", u.wait.Milliseconds(), ratio, t.sentenceWaits.median())
		if !u.timed() {
			ours, ratio = "not heard as one turn", math.Inf(1)
		}
		t.report(row{Measure: fmt.Sprintf("End of speech to result, after a turn of %.0f s", c.length().Seconds()), Ours: ours, Target: "at most 1.5 times", Verdict: atMost(ratio, 1.5)})
		t.report(row{Measure: "Word errors in that turn", Ours: fmt.Sprintf("%.1f%%", t.score(c, u.all()).rate())})
	}
}
