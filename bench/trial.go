package main

import (
	"path/filepath"
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/room"
)

// trial is one section's run.
type trial struct {
	*bench
	*scope
	table table
}

// load reads the clips of a set that the flags allow and that pass every test.
func (t *trial) load(set string, tests ...func(clip) bool) []clip {
	var clips []clip
	for _, c := range t.corpus[set] {
		if set != "rir" && !t.match.MatchString(c.name) {
			continue
		}
		var err error
		c.samples, err = audio.ReadFile(filepath.Join(t.audio, c.name), room.Rate)
		t.check(err)
		if !slices.ContainsFunc(tests, func(passes func(clip) bool) bool { return !passes(c) }) {
			clips = append(clips, c)
		}
	}
	if len(clips) == 0 {
		progress("%s has no usable recordings in the set %q", t.audio, set)
	}
	return spread(clips, t.clips)
}

// spread picks at most limit items at even steps. A limit of zero keeps all.
func spread[T any](items []T, limit int) []T {
	if limit == 0 || limit >= len(items) {
		return items
	}
	picked := make([]T, limit)
	for i := range picked {
		picked[i] = items[(2*i+1)*len(items)/(2*limit)]
	}
	return picked
}

// note lists one clip's outcome, when the user asked for that.
func (t *trial) note(format string, args ...any) {
	if t.detail {
		progress(format, args...)
	}
}

func (t *trial) peer() *peers {
	p, err := t.peers()
	t.check(err)
	return p
}

// succeed ends the section if a call failed.
func (t *trial) succeed(reply room.Reply) room.Reply {
	if reply.IsError {
		t.Fatalf("%v", reply)
	}
	return reply
}

// repeats is how often to do something that a whole run does usual times.
func (t *trial) repeats(usual int) int {
	if t.clips > 0 {
		return min(usual, t.clips)
	}
	return usual
}
