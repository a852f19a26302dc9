package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/local"
)

func (t *trial) onnxFiles() {
	ours, peer := t.files("onnx")
	t.report(race("Time for an `english` clip of up to 5 s", ours, peer, 1.0/5))
}

func (t *trial) whisperCppFiles() {
	ours, peer := t.files("whisper.cpp")
	t.report(row{Measure: "Time for an `english` clip of up to 5 s", Ours: ours.String(), Peer: peer.String(), Ratio: fmt.Sprintf("%.3f", ours.median()/peer.median())})
}

// files reports an engine's accuracy, and returns its times and the peer's for brief sentences.
func (t *trial) files(engine string) (ourTimes, peerTimes series) {
	t.table.Peer = "faster-whisper"
	sentences, words := slices.Concat(t.load("english"), t.load("long")), t.load("short")
	transcribe := t.ourEngine(engine)
	for _, c := range spread(slices.Concat(words, sentences), 1) { // warms both
		transcribe(c)
		t.fasterWhisper(c)
	}
	compare := func(clips []clip, timed func(clip) bool) (ours, peer tally) {
		for _, c := range clips {
			our, their := transcribe(c), transcript{}
			if timed(c) {
				their = t.fasterWhisper(c)
				ourTimes.add(our.Took)
				peerTimes.add(their.Took)
			}
			ourScore, peerScore := t.score(c, our.Text), t.score(c, t.peerText(c))
			ours.add(ourScore)
			peer.add(peerScore)
			t.note("%s, %v\n  said: %s\n  ours: %s [%d errors, %d ms]\n  peer: %s [%d errors, %d ms]", c.name, c.length(), c.text,
				our.Text, ourScore.errors, our.Took.Milliseconds(), t.peerText(c), peerScore.errors, their.Took.Milliseconds())
		}
		return ours, peer
	}
	ours, peer := compare(sentences, isBrief)
	t.report(accuracy("Word errors on `english` and `long`", ours, peer))

	ours, peer = compare(words, func(clip) bool { return false })
	right := count{ours.perfect, ours.clips}.atLeast("`short` words right", count{18, 20})
	right.Peer = count{peer.perfect, peer.clips}.String()
	t.report(right)
	return ourTimes, peerTimes
}

// ourEngine transcribes as the `transcribe` command does, but in this process, so that it stays loaded.
func (t *trial) ourEngine(engine string) func(clip) transcript {
	caller := conversation.Caller{Settings: config.Defaults()}
	caller.Settings.ModelsDir = t.modelsDir
	for key, value := range map[string]string{"listen_engine": engine, "listen_language": "en", "whisper_model": whisperModel} {
		t.check(caller.Settings.Set(key, value))
	}
	devices := local.New()
	t.Cleanup(devices.Close)
	return func(c clip) transcript {
		samples, began := slices.Clone(c.samples), time.Now()
		text, err := devices.Transcribe(context.Background(), caller, samples)
		t.check(err)
		return transcript{text, time.Since(began)}
	}
}
