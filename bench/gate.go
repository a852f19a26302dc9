package main

import (
	"fmt"
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/room"
)

// noisePeak is how loud the noises are played.
const noisePeak = 0.3

func (t *trial) gate() {
	a, words := t.newAgent(), t.load("short")
	for _, level := range []float64{room.Normal, room.Faint} {
		var started, right count
		for _, c := range words {
			u := a.hear(c, level)
			t.noteTurn(fmt.Sprintf("at %v dBFS", level), u)
			started.add(u.heard != "")
			right.add(t.score(c, u.heard).errors == 0)
		}
		t.report(started.atLeast(fmt.Sprintf("`short` words that give a turn at %v dBFS", level), count{20, 20}))
		t.report(row{Measure: fmt.Sprintf("`short` words right at %v dBFS", level), Ours: right.String()})
	}

	var invented count
	for _, c := range t.load("noise") {
		u := a.hearAsIs(c, slices.Concat(room.Silence(reaction), room.AtPeak(c.samples, noisePeak)))
		if u.heard != "" { // its late words must not count against the next noise
			a.settle()
		}
		t.noteTurn("ours", u)
		invented.add(u.all() != "")
	}
	t.report(invented.atMost("`noise` clips that give any text", count{1, 27}))
}
