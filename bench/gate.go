package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/host"
	"github.com/voice-mcp/voice-mcp/internal/room"
)

// noisePeak is how loud the noises are played.
const noisePeak = 0.3

func (t *trial) gate() {
	a, words := t.newAgent(), t.load("short")
	transcribed := a.watchFor(conversation.ActivityTranscribing)
	for _, level := range []float64{room.Normal, room.Faint} {
		var started, returned, right count
		for _, c := range words {
			transcribed.Store(false)
			u := a.hear(c, level)
			t.noteTurn(fmt.Sprintf("at %v dBFS", level), u)
			started.add(transcribed.Load())
			returned.add(u.heard != "")
			right.add(t.score(c, u.heard).errors == 0)
		}
		t.report(started.atLeast(fmt.Sprintf("`short` words that start a turn at %v dBFS", level), count{20, 20}))
		t.report(row{Measure: fmt.Sprintf("`short` words that give text at %v dBFS", level), Ours: returned.String()})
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

// watchFor returns a flag that is set whenever the agent's host shows the activity.
func (a *agent) watchFor(activity conversation.Activity) *atomic.Bool {
	ctx, stop := context.WithCancel(context.Background())
	a.Cleanup(stop)
	client := host.NewClient(host.ClientOptions{Place: host.Place(filepath.Join(a.room.Home, ".local/state/voice-mcp"))})
	seen := new(atomic.Bool)
	go func() {
		_ = client.Watch(ctx, func(status conversation.Status) { // it ends only with ctx
			if status.Activity == activity {
				seen.Store(true)
			}
		})
	}()
	return seen
}
