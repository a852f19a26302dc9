package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/speak"
)

func (t *trial) speech() {
	engines := []struct {
		name        string
		share       float64 // of the peer's time
		agent       *agent
		first, gaps series
	}{{name: "kokoro", share: 2.0 / 5}, {name: "piper", share: 1.0 / 10}}
	for i := range engines {
		engines[i].agent = t.newAgent("VOICE_ENGINE=" + engines[i].name)
	}
	peer := t.newVoicemode()

	var peerFirst, peerGaps series
	listen := func(who string, r *room.Room, call room.Span, first, gaps *series) {
		wait, gap := t.playback(r, call)
		first.add(wait)
		gaps.add(gap)
		t.note("  %s: first sound %d ms, longest pause %d ms", who, wait.Milliseconds(), gap.Milliseconds())
	}
	for _, sentence := range spread(replies(), t.clips) {
		t.note("%s", sentence)
		for i := range engines {
			e := &engines[i]
			listen(e.name, e.agent.room, e.agent.speak(sentence), &e.first, &e.gaps)
		}
		listen("peer", peer.room, peer.speak(sentence), &peerFirst, &peerGaps)
	}
	for _, e := range engines {
		t.report(race(fmt.Sprintf("`speak` to first sound, `%s`", e.name), e.first, peerFirst, e.share))
		t.reportGaps(e.name, slices.Max(e.gaps), slices.Max(peerGaps))
	}
}

// playback measures what the speaker played during a call.
func (t *trial) playback(r *room.Room, call room.Span) (first, longestPause time.Duration) {
	sounds := r.Heard(call.Began).Sounds(0)
	if len(sounds) == 0 {
		t.Fatalf("the speaker played nothing")
	}
	for i, sound := range sounds[1:] {
		longestPause = max(longestPause, sound.Began.Sub(sounds[i].Ended))
	}
	return sounds[0].Began.Sub(call.Began), longestPause
}

func (t *trial) reportGaps(engine string, ours, peer float64) {
	cost := t.synthesisCost(engine)
	gaps := row{fmt.Sprintf("Longest pause inside a sentence, `%s`", engine), fmt.Sprintf("%.0f ms", ours), fmt.Sprintf("%.0f ms", peer), "", "at most 450 ms", atMost(ours, 450)}
	if cost >= 1 {
		gaps.Verdict = "does not apply: slower than real time"
	}
	t.report(gaps)
	t.report(row{Measure: fmt.Sprintf("Time to make a second of speech, `%s`", engine), Ours: fmt.Sprintf("%.2f s", cost)})
}

// synthesisCost is the seconds of work for a second of speech, with nothing played.
func (t *trial) synthesisCost(engine string) float64 {
	speaker, options := speak.New(), speak.Options{ModelsDir: t.modelsDir, Engines: []string{engine}, Language: "en", Speed: 1, Volume: 1}
	defer speaker.Close()
	t.check(speaker.Warm(context.Background(), options))
	script, err := speaker.Prepare("This sentence shows how quickly the speech is made.", options)
	t.check(err)
	var seconds float64
	began := time.Now()
	_, err = script.Render(context.Background(), func(chunk speak.Chunk) error {
		seconds += float64(len(chunk.Samples)) / float64(chunk.Rate)
		return nil
	})
	t.check(err)
	return time.Since(began).Seconds() / seconds
}
