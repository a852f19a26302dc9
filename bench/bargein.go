package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

const (
	echoGain  = -10.0
	echoDelay = 20 * time.Millisecond
	// quickestStop is less than hearing and reacting can take. Speech that ends
	// sooner has met a pause of its own, which measures nothing.
	quickestStop = 120 * time.Millisecond
)

func (t *trial) bargeIn() {
	clips := spread(t.load("english", isBrief), 10)
	stops, kept := t.interruptions(t.newAgent("VOICE_BARGE_IN=headphones"), clips)
	t.report(row{Measure: "Headphones: first word to silence", Ours: stops.String(), Target: "at most 400 ms", Verdict: atMost(stops.median(), 400)})
	t.report(kept.atLeast("Headphones: first word in the transcript", count{10, 10}))
	t.close()

	stops, kept = t.interruptions(t.agentWithEcho(), clips)
	var prompt count
	for _, stop := range stops {
		prompt.add(stop <= 700)
	}
	t.report(row{Measure: "Speakers: first word to silence", Ours: stops.String()})
	t.report(prompt.atLeast("Speakers: stopped within 700 ms", count{8, 10}))
	t.report(row{Measure: "Speakers: first word in the transcript", Ours: kept.String()})
}

func (t *trial) interruptions(a *agent, clips []clip) (stops series, firstWordKept count) {
	for i, c := range clips {
		var stop time.Duration
		var reply room.Reply
		for try := i; try < i+3 && stop < quickestStop; try++ {
			stop, reply = a.interrupt(c, paragraph(try, 3), 400*time.Millisecond+time.Duration(try%5)*300*time.Millisecond)
		}
		// The recording's first word counts as kept even where Whisper always mishears it.
		first := t.firstWord(reply.Field("User said"))
		kept := first != "" && (first == t.firstWord(c.text) || first == t.firstWord(t.peerText(c)))
		if stop >= quickestStop {
			stops.add(stop)
		}
		firstWordKept.add(kept)
		t.note("%s\n  said: %s\n  ours: %q [silent after %d ms, first word kept: %v]", c.name, c.text, reply, stop.Milliseconds(), kept)
	}
	return stops, firstWordKept
}

func (t *trial) firstWord(text string) string { return append(t.words(text), "")[0] }

// interrupt says a clip over the agent's speech, once that has lasted for a time. The
// stop runs from the user's first sound to the agent's last, even if it paused in between.
func (a *agent) interrupt(c clip, text string, after time.Duration) (stop time.Duration, reply room.Reply) {
	const lead = 50 * time.Millisecond
	speech := room.AtLevel(withLead(c.samples, lead), room.Normal)
	call := a.converse(text)
	a.awaitSpeech(call, after)
	sound, spoken := play(a.room, speech)
	defer sound.Stop()
	reply = a.succeed(call.Wait())

	heard := a.room.Heard(spoken.Began)
	tones := slices.Concat(heard.Tones(room.PromptTone), heard.Tones(room.AcceptTone))
	for _, s := range heard.Sounds(0) {
		if !slices.ContainsFunc(tones, func(tone room.Span) bool { return tone.Began.Sub(s.Began).Abs() < 100*time.Millisecond }) {
			stop = s.Ended.Sub(spoken.Began)
		}
	}
	if reply.Ended.Before(spoken.Ended) { // late words would answer the next call
		sound.Stop()
		a.settle()
	}
	return stop, reply
}

// converse starts a call that speaks, and then listens for as short a time as it can.
func (a *agent) converse(text string) *room.Call {
	a.awaitSilence()
	return a.client.Start("converse", room.Args{"text": text, "timeout_seconds": 1})
}

// awaitSpeech returns at a moment when the speaker is sounding, at least so long after it began.
func (a *agent) awaitSpeech(call *room.Call, after time.Duration) {
	sounding := func() bool {
		return len(a.room.Heard(time.Now().Add(-30*time.Millisecond)).Sounds(0)) > 0 || call.Finished()
	}
	a.room.WaitFor("speech", sounding)
	time.Sleep(after)
	a.room.WaitFor("speech", sounding)
	if call.Finished() {
		a.Fatalf("converse ended before it could be interrupted: %v", call.Wait())
	}
}

func (t *trial) falseInterruptions() {
	noises := t.load("noise", func(c clip) bool {
		name := filepath.Base(c.name)
		return strings.HasPrefix(name, "cough") || strings.HasPrefix(name, "keyboard")
	})
	t.noisesOverSpeech("Headphones", t.newAgent("VOICE_BARGE_IN=headphones"), noises)
	t.close()

	a := t.agentWithEcho()
	t.selfInterruptions(a)
	t.noisesOverSpeech("Speakers", a, noises)
}

func (t *trial) selfInterruptions(a *agent) {
	goal := time.Duration(t.repeats(30)) * 10 * time.Second
	var played time.Duration
	var interrupted count
	for played < goal {
		reply := t.succeed(a.converse(paragraph(3*interrupted.all, t.repeats(5))).Wait())
		sounds := a.room.Heard(reply.Began).Sounds(500 * time.Millisecond)
		if len(sounds) == 0 {
			t.Fatalf("converse played nothing: %v", reply)
		}
		for _, sound := range sounds {
			played += sound.Duration()
		}
		interrupted.add(wasInterrupted(reply))
		t.note("%v of speech so far: %q", played, reply)
	}
	t.report(row{Measure: fmt.Sprintf("Speakers: calls that interrupted or heard themselves, in %.0f s of speech", played.Seconds()),
		Ours: interrupted.String(), Target: "none", Verdict: atMost(interrupted.share(), 0)})
}

func (t *trial) noisesOverSpeech(mode string, a *agent, noises []clip) {
	var interrupted count
	for i, c := range noises {
		call := a.converse(paragraph(i, 1))
		a.awaitSpeech(call, 500*time.Millisecond)
		a.room.Play(room.AtPeak(c.samples, noisePeak)).Wait()
		reply := t.succeed(call.Wait())
		interrupted.add(wasInterrupted(reply))
		t.note("%s, %s: %q", mode, c.name, reply)
	}
	t.report(row{Measure: mode + ": coughs and keyboards that end the speech", Ours: interrupted.String(), Target: "none", Verdict: atMost(interrupted.share(), 0)})
}

func wasInterrupted(reply room.Reply) bool {
	return reply.FirstLine() != "No speech." || strings.Contains(reply.Text, "\nHeard up to:")
}

// paragraph joins some of the replies, starting at a different one for each number.
func paragraph(number, sentences int) string {
	all := replies()
	return strings.Join(slices.Concat(all, all)[number%len(all):][:sentences], " ")
}

// agentWithEcho starts an agent whose speech comes back at echoGain through the room response.
func (t *trial) agentWithEcho() *agent {
	responses := t.load("rir")
	if len(responses) == 0 {
		t.Fatalf("the echo needs a room response")
	}
	response := responses[0].samples
	colouring := gainOnSpeech(response, testvoice.Say(t, replies()[0]))
	a := t.newAgent("VOICE_BARGE_IN=speakers")
	a.room.SetEcho(&room.Echo{Gain: echoGain - colouring, Response: response, Delay: echoDelay})
	return a
}

// gainOnSpeech is how many decibels louder a response passes this speech than it passes white noise.
func gainOnSpeech(response, speech []float32) float64 {
	echo := make([]float32, len(speech)+len(response))
	for i, sample := range speech {
		for j, tap := range response {
			echo[i+j] += sample * tap
		}
	}
	norm := func(samples []float32) float64 { return audio.RMS(samples) * math.Sqrt(float64(len(samples))) }
	return audio.Decibels(norm(echo) / (norm(speech) * norm(response)))
}
