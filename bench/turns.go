package main

import (
	"fmt"

	"github.com/voice-mcp/voice-mcp/internal/room"
)

func (t *trial) turns() {
	ours, peer := t.newAgent(), t.newVoicemode()
	takeTurns := func(clips []clip) (ourTurns, peerTurns []*turn) {
		for _, c := range clips {
			our, their := ours.hear(c, room.Normal), peer.hear(c)
			t.noteTurn("ours", our)
			t.noteTurn("peer", their)
			ourTurns, peerTurns = append(ourTurns, our), append(peerTurns, their)
		}
		ours.settle()
		return ourTurns, peerTurns
	}

	ourTurns, peerTurns := takeTurns(t.load("short"))
	t.report(race("End of speech to result, one word", waits(ourTurns), waits(peerTurns), 1.0/4))

	ourTurns, peerTurns = takeTurns(t.load("english"))
	t.sentenceWaits = waits(ourTurns)
	t.report(race("End of speech to result, `english`", t.sentenceWaits, waits(peerTurns), 2.0/5))
	ourCuts, peerCuts := cuts(ourTurns), cuts(peerTurns)
	t.report(row{"`english` turns cut short", ourCuts.String(), peerCuts.String(), "", "no more than the peer", atMost(ourCuts.share(), peerCuts.share())})
	t.reportWords(ourTurns, peerTurns)
}

func (t *trial) reportWords(ourTurns, peerTurns []*turn) {
	var ours, peer, files, oursCut, filesCut tally
	var delivered count
	for i, u := range ourTurns {
		our, file := t.score(u.clip, u.all()), t.score(u.clip, t.peerText(u.clip))
		ours.add(our)
		files.add(file)
		peer.add(t.score(u.clip, peerTurns[i].heard))
		if u.cut {
			oursCut.add(our)
			filesCut.add(file)
			delivered.add(u.late != "")
			t.note("%s was cut short: %s // %s [%d words dropped]", u.name, u.heard, u.late, our.dropped)
		}
	}
	t.report(row{Measure: "Turns cut short whose late words came with the next call", Ours: delivered.String(), Target: "all", Verdict: atMost(float64(delivered.all-delivered.some), 0)})
	t.report(row{Measure: "Words missing from those turns", Ours: count{oursCut.dropped, oursCut.words}.String(), Peer: fmt.Sprint(filesCut.dropped, " (faster-whisper on the files)")})
	words := accuracy("Word errors through the microphone", ours, files)
	words.Peer += fmt.Sprintf(" (faster-whisper on the files; voicemode %.1f%%)", peer.rate())
	t.report(words)
}

// waits are those of the turns that were heard whole.
func waits(turns []*turn) (s series) {
	for _, u := range turns {
		if u.timed() {
			s.add(u.wait)
		}
	}
	return s
}

func cuts(turns []*turn) (c count) {
	for _, u := range turns {
		c.add(u.cut)
	}
	return c
}
