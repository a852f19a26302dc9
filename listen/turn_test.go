package listen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/vad"
)

// stage plays a script to a turnTaker. Each frame carries the number of its word
// in place of audio, and a job takes lag frames to read those words back.
type stage struct {
	taker   turnTaker
	lag     int
	words   []string
	rewrite func(string) string

	now, age int
	running  *job
	longest  int // job
	turns    []Event
	endedAt  []int
	kinds    []EventKind
}

func newStage(lag int) *stage {
	s := &stage{lag: lag, words: []string{""}}
	s.taker = turnTaker{quick: true, emit: func(event Event) {
		s.kinds = append(s.kinds, event.Kind)
		if event.Kind == Turn {
			s.turns, s.endedAt = append(s.turns, event), append(s.endedAt, s.now)
		}
	}}
	return s
}

func (s *stage) play(word, frames int, speech bool) {
	for range frames {
		s.now++
		level := 0.001
		if speech {
			level = 0.05
		}
		s.taker.push(frame{[]float32{float32(word)}, vad.Reading{Speech: speech, Probability: 1, Level: level}})
		for j := s.taker.wanted(); j != nil; j = s.taker.wanted() {
			if s.age++; j != s.running {
				s.running, s.age, s.longest = j, 0, max(s.longest, j.frames)
			}
			if s.age < s.lag {
				break
			}
			s.taker.finished(j, s.read(j))
		}
	}
}

// read hears a word when the job holds its middle frame.
func (s *stage) read(j *job) heard {
	var said []string
	for _, word := range j.samples {
		if word > 0 {
			said = append(said, s.words[int(word)])
		}
	}
	text := strings.Join(said, " ")
	if s.rewrite != nil {
		text = s.rewrite(text)
	}
	return heard{text: text, language: "en", belief: 0.8}
}

func (s *stage) say(text string) {
	for word := range strings.FieldsSeq(text) {
		s.words = append(s.words, word)
		s.play(0, 4, true)
		s.play(len(s.words)-1, 1, true)
		s.play(0, 4, true)
		s.play(0, 1, false)
	}
}

func (s *stage) wait(d time.Duration)  { s.play(0, int(d/frameLength), false) }
func (s *stage) noise(d time.Duration) { s.play(0, int(d/frameLength), true) }

func (s *stage) texts() (texts []string) {
	for _, turn := range s.turns {
		texts = append(texts, turn.Text)
	}
	return texts
}

func (s *stage) expect(t *testing.T, want ...string) {
	t.Helper()
	if got := s.texts(); !slices.Equal(got, want) {
		t.Fatalf("turns = %q, want %q", got, want)
	}
}

func TestPauseIsJudgedByTheWords(t *testing.T) {
	for _, c := range []struct {
		first string
		pause time.Duration
		joins bool
	}{
		{"Yes.", 450 * time.Millisecond, false},
		{"Run the tests.", 600 * time.Millisecond, true},
		{"Run the tests.", time.Second, false},
		{"Run the tests and.", 2 * time.Second, true},
		{"Run the tests and.", 2500 * time.Millisecond, false},
	} {
		s := newStage(3)
		s.say(c.first)
		s.wait(c.pause)
		s.say("Then commit.")
		s.wait(3 * time.Second)
		if c.joins {
			s.expect(t, c.first+" Then commit.")
		} else {
			s.expect(t, c.first, "Then commit.")
		}
	}
}

func TestFixedSilenceIgnoresTheWords(t *testing.T) {
	s := newStage(3)
	s.taker.silence = 1500 * time.Millisecond
	s.say("Yes.")
	s.wait(1200 * time.Millisecond)
	s.say("Change the")
	s.wait(1700 * time.Millisecond)
	s.expect(t, "Yes. Change the")
}

func TestClickIsNothingAndCoughIsDismissed(t *testing.T) {
	s := newStage(3)
	s.noise(2 * frameLength)
	s.wait(time.Second)
	s.noise(300 * time.Millisecond)
	s.wait(time.Second)
	if want := []EventKind{Began, Paused, Dismissed}; !slices.Equal(s.kinds, want) {
		t.Errorf("events = %v, want %v", s.kinds, want)
	}
}

func TestNoiseDoesNotHoldATurnOpen(t *testing.T) {
	steady, bursts := newStage(3), newStage(3)
	steady.say("Run the tests.")
	steady.noise(7 * time.Second)
	steady.expect(t, "Run the tests.")
	bursts.say("Run the tests.")
	for range 3 {
		bursts.wait(400 * time.Millisecond)
		bursts.noise(200 * time.Millisecond)
	}
	bursts.expect(t, "Run the tests.")
}

func TestSkippedOpeningIsKept(t *testing.T) {
	s := newStage(3)
	s.rewrite = func(text string) string { return strings.Replace(text, "Don't. Delete", "Delete", 1) }
	s.say("Don't.")
	s.wait(time.Second)
	s.say("Delete the branch.")
	s.wait(2 * time.Second)
	s.expect(t, "Don't Delete the branch.")
}

func TestLongTurnEndsAsSoonAsAShortOne(t *testing.T) {
	var waits []int
	for _, sentences := range []int{1, 100} {
		s := newStage(8)
		for range sentences {
			s.wait(450 * time.Millisecond)
			s.say("This sentence has just about nine words, no more.")
		}
		end := s.now
		s.wait(3 * time.Second)
		if len(s.turns) != 1 || strings.Count(s.turns[0].Text, "sentence") != sentences {
			t.Fatalf("%d sentences came back as %q", sentences, s.texts())
		}
		waits = append(waits, s.endedAt[0]-end)
	}
	if waits[0] != waits[1] {
		t.Errorf("waited %d frames after one sentence and %d after five minutes", waits[0], waits[1])
	}
}

func TestMaxTurnCutsWithoutLosingAWord(t *testing.T) {
	s := newStage(3)
	s.taker.maxTurn = 2 * time.Second
	s.say("a1 a2 a3 a4 a5 a6 a7 a8 a9 end.")
	s.wait(2 * time.Second)
	if s.expect(t, "a1 a2 a3 a4 a5 a6 a7", "a8 a9 end."); !s.turns[0].Cut || s.turns[1].Cut {
		t.Errorf("only the first turn should be marked as cut: %+v", s.turns)
	}
}

func TestEveryWordComesOnceAndInOrder(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := newStage([]int{0, 3, 15, 120}[random.IntN(4)])
		s.taker.quick = random.IntN(3) > 0
		s.taker.maxTurn = time.Duration(random.IntN(3)) * 20 * time.Second
		for range 1 + random.IntN(25) {
			for range 1 + random.IntN([]int{3, 12, 120}[random.IntN(3)]) {
				s.say(fmt.Sprint("w", len(s.words), []string{"", "", ",", "."}[random.IntN(4)]))
			}
			s.play(0, random.IntN([]int{10, 30, 100}[random.IntN(3)]), false)
			if random.IntN(5) == 0 {
				s.play(0, random.IntN(300), true)
			}
		}
		s.wait(5 * time.Minute)
		if got, want := letters(strings.Join(s.texts(), " ")), letters(strings.Join(s.words, " ")); got != want {
			t.Fatalf("seed %d: heard %q, said %q", seed, s.texts(), s.words)
		}
		if time.Duration(s.longest)*frameLength > 30*time.Second {
			t.Fatalf("seed %d: a stretch of %d frames does not fit Whisper", seed, s.longest)
		}
		open := false
		for _, kind := range s.kinds {
			if open == (kind == Began) {
				t.Fatalf("seed %d: events out of order: %v", seed, s.kinds)
			}
			open = kind != Turn && kind != Dismissed
		}
		if open {
			t.Fatalf("seed %d: the last turn never ended", seed)
		}
	}
}

func TestStretchesHoldAllSpeechOnceAndFitWhisper(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		var frames []frame
		for range 1 + random.IntN(30) {
			frames = append(frames, make([]frame, random.IntN([]int{4, 30, 300}[random.IntN(3)]))...)
			speech := frame{Reading: vad.Reading{Speech: true, Level: random.Float64()}}
			frames = append(frames, slices.Repeat([]frame{speech}, beginFrames+random.IntN([]int{20, 200, 2500}[random.IntN(3)]))...)
		}
		taken := 0
		for _, s := range append(stretches(frames), span{len(frames), len(frames)}) {
			if s.from < taken || time.Duration(s.to-s.from)*frameLength > 30*time.Second {
				t.Fatalf("seed %d: %v overlaps the stretch before, or is too long", seed, s)
			}
			if slices.ContainsFunc(frames[taken:s.from], func(f frame) bool { return f.Speech }) {
				t.Fatalf("seed %d: speech before %v is in no stretch", seed, s)
			}
			taken = s.to
		}
	}
}
