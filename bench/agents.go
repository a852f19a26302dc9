package main

import (
	"fmt"
	"math"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

func (t *trial) agents() {
	a := t.newAgent()
	a.room.WaitMic(false)
	t.commandAgainstTool(a)
	t.furtherAgents(a)
}

// commandAgainstTool speaks a cached phrase, so that synthesis adds no noise to the difference.
func (t *trial) commandAgainstTool(a *agent) {
	const phrase = "Done."
	firstSounds := func(speak func() room.Span) (s series) {
		speak() // a new speaker may be announced, and the phrase is cached
		for range t.repeats(7) {
			wait, _ := t.playback(a.room, speak())
			s.add(wait)
		}
		return s
	}
	tool := firstSounds(func() room.Span { return a.speak(phrase) })
	command := firstSounds(func() room.Span {
		a.awaitSilence()
		began := time.Now()
		if out := a.room.Run("speak", phrase); out.Code != 0 {
			t.Fatalf("the speak command failed: %s", out.Stderr)
		}
		return room.Span{Began: began, Ended: time.Now()}
	})
	lag := command.median() - tool.median()
	t.report(row{Measure: "A cached phrase to first sound, over MCP", Ours: tool.String()})
	t.report(row{Measure: "The same, from the command line", Ours: fmt.Sprintf("%v, %+.0f ms", command, lag), Target: "within 100 ms", Verdict: atMost(math.Abs(lag), 100)})
}

func (t *trial) furtherAgents(first *agent) {
	const further = 4
	pids := first.pids()
	before := t.resident(pids...)
	for range further {
		next := &agent{trial: t, room: first.room, client: first.room.Serve(clientName)}
		next.speak("Done.")
		pids = append(pids, next.client.Process.Pid)
	}
	// The host may shrink meanwhile, which is no credit to the agents.
	each := max(t.resident(pids...)-before, t.resident(pids[len(pids)-further:]...)) / further
	t.report(row{Measure: "Resident memory for each further agent", Ours: megabytes(each), Target: "at most 30 MB", Verdict: atMost(each, 30)})
}

// memory holds a long conversation, in which every fifth turn has a new reply and a whole sentence.
func (t *trial) memory() {
	early := t.repeats(50)
	late := 6 * early
	words := []clip{{samples: testvoice.Say(t, "Yes.")}, {samples: testvoice.Say(t, "Go ahead.")}}
	sentence := clip{samples: testvoice.Say(t, "Now run the tests again.")}
	a := t.newAgent()
	pids := a.pids()
	var sizes series
	var heard count
	for i := range late {
		c := words[i%len(words)]
		if i%5 == 0 {
			a.speak(fmt.Sprintf("Step %d is done.", i/5+1))
			c = sentence
		}
		heard.add(a.hear(c, room.Normal).heard != "")
		sizes = append(sizes, t.resident(pids...))
		t.note("turn %d: %s", i+1, megabytes(sizes[i]))
	}
	// A median of ten turns evens out the garbage collector.
	after := func(turns int) float64 { return sizes[max(0, turns-10):turns].median() }
	growth := 100 * (after(late)/after(early) - 1)
	t.report(row{Measure: "Turns heard", Ours: heard.String()})
	t.report(row{Measure: fmt.Sprintf("Resident memory after %d turns", early), Ours: megabytes(after(early))})
	t.report(row{Measure: fmt.Sprintf("Resident memory after %d turns", late), Ours: fmt.Sprintf("%s, %+.1f%%", megabytes(after(late)), growth),
		Target: "at most +10%", Verdict: atMost(growth, 10)})
}
