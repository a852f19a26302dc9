package echo

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

// overheard is what a microphone gets of played in a room with three walls and a noise floor.
func overheard(played []float32, delay int) []float32 {
	random, heard := rand.New(rand.NewPCG(1, 2)), make([]float32, len(played))
	for i := range heard {
		heard[i] = float32(random.NormFloat64() * 0.001)
		for extra, gain := range map[int]float32{0: 0.28, 170: -0.12, 900: 0.06} {
			if from := i - delay - extra; from >= 0 {
				heard[i] += gain * played[from]
			}
		}
	}
	return heard
}

func process(c *Canceller, played, heard []float32) (cleaned []float32) {
	stream := new(Stream)
	for at := 0; at+blockSamples <= len(played); at += blockSamples {
		c.Played(stream, played[at:at+blockSamples], Rate)
		cleaned = append(cleaned, c.Process(heard[at:at+blockSamples])...)
	}
	return cleaned
}

func TestOnlyTheUserComesThrough(t *testing.T) {
	played := slices.Concat(make([]float32, Rate/2), testvoice.Say(t, "I have changed the parser, and all of the tests pass now. Shall I commit the change?"))
	user := room.AtLevel(testvoice.SayAs(t, "am_michael", "Wait, don't do that."), room.Normal)
	canceller := New()
	for _, delay := range []int{2400, 7000, 600} { // each opening of the devices has its own
		canceller.Restart()
		if got := audio.DBFS(process(canceller, played, overheard(played, delay))); got > -60 {
			t.Errorf("with a delay of %d samples, the echo comes through at %.0f dBFS", delay, got)
		}
	}

	const at = 2 * Rate
	heard := overheard(played, 3000)
	for i, sample := range user {
		heard[at+i] += sample
	}
	canceller.Restart()
	cleaned := process(canceller, played, heard)[at : at+len(user)]
	first, _ := room.Voiced(user)
	for name, span := range map[string][2]int{"first word": {first, first + Rate/5}, "sentence": {0, len(user)}} {
		loss := audio.DBFS(user[span[0]:span[1]]) - audio.DBFS(cleaned[span[0]:span[1]])
		if loss < -2 || loss > 2 {
			t.Errorf("the user's %s lost %.1f dB", name, loss)
		}
	}
}

func TestAGlitchLetsNoEchoThroughAndCostsNoWord(t *testing.T) {
	played := slices.Concat(make([]float32, Rate/2), testvoice.Say(t, "I have changed the parser, and all of the tests pass now. Shall I commit the change?"))
	user := room.AtLevel(testvoice.SayAs(t, "am_michael", "Don't."), room.Normal)
	first, last := room.Voiced(user)
	user = user[first:last]
	for _, at := range []int{Rate * 5 / 2, Rate * 3} {
		for glitch, heard := range map[string][]float32{
			"the speaker ran dry":         overheard(slices.Insert(slices.Clone(played), at, make([]float32, 700)...), 2400),
			"the microphone lost samples": append(slices.Delete(overheard(played, 2400), at, at+700), make([]float32, 700)...),
		} {
			if got := audio.DBFS(process(New(), played, heard)); got > -60 {
				t.Errorf("when %s at sample %d, the echo came through at %.0f dBFS", glitch, at, got)
			}
			for i, sample := range user {
				heard[at+i] += sample
			}
			if loss := audio.DBFS(user) - audio.DBFS(process(New(), played, heard)[at:at+len(user)]); loss > 2 {
				t.Errorf("when %s at sample %d, a word said at that moment lost %.1f dB", glitch, at, loss)
			}
		}
	}
}

func TestStrip(t *testing.T) {
	const ours = "I can delete the old branch now, if you like."
	for transcript, want := range map[string]string{
		"delete the old branch":                   "",
		"I can delete old branch.":                "",
		"the old branch now. Wait, which one?":    "Wait, which one?",
		"Don't delete the old branch.":            "Don't delete the old branch.",
		"Delete the new branch.":                  "Delete the new branch.",
		"Now delete the branch.":                  "Now delete the branch.",
		"I can don't...":                          "I can don't...",
		"The old box.":                            "The old box.",
		"Stop.":                                   "Stop.",
		"Delete the old branch and the tags too.": "and the tags too.",
	} {
		if got := Strip(transcript, ours); got != want {
			t.Errorf("Strip(%q) = %q, want %q", transcript, got, want)
		}
	}
}
