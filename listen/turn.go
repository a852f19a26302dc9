package listen

import (
	"slices"
	"time"

	"github.com/voice-mcp/voice-mcp/vad"
)

const frameLength = time.Second * vad.FrameSamples / Rate

// Lengths in frames of 32 ms.
const (
	// beginFrames of speech in a row begin a turn, which a click never reaches;
	// resumeFrames end a pause.
	beginFrames, resumeFrames = 3, 2
	// preRoll is kept from before the gate opens, so that the first sound survives.
	preRoll = 14
	// quickPause and slowPause are the silence after which transcription starts,
	// where work is cheap to abandon and where it is not.
	quickPause, slowPause = 6, 14
	// firstProbe and probeEvery are the speech after which it starts without a pause.
	firstProbe, probeEvery = 24, 96
	// A stretch is settled at a clear pause once it is settleAfter long, at any
	// pause from settleSoon, and at its quietest moment at settleBy.
	clearPause, settleAfter, settleSoon, settleBy = 12, 280, 440, 800
)

// firmBelief is enough to keep words that a later draft leaves out.
const firmBelief = 0.2

// frame is 32 ms of audio and the gate's verdict on it.
type frame struct {
	samples []float32
	vad.Reading
}

// job is a stretch of a turn for the recogniser.
type job struct {
	clip
	// frames is its length, and speechEnd where its last speech ends.
	frames, speechEnd int
	done              bool
	heard             heard
}

func newJob(frames []frame, speechEnd int) *job {
	j := &job{frames: len(frames), speechEnd: speechEnd}
	for _, f := range frames {
		j.samples = append(j.samples, f.samples...)
		if f.Speech && f.Probability >= sureProbability {
			j.sureFrames++
		}
	}
	return j
}

// turnTaker finds turns in a stream of frames. It counts time in frames and does
// no work itself: its driver runs the job that it wants, and reports back.
//
// A turn is some settled stretches, whose words are final, and an open one, whose
// draft is made during each pause. So when a pause proves to be the end, the words
// are ready, however long the turn was.
type turnTaker struct {
	silence, maxTurn time.Duration
	quick            bool
	emit             func(Event)

	open []frame // between turns, only the pre-roll
	run  int     // frames of speech in a row
	turn
}

type turn struct {
	active    bool
	length    int
	speechEnd int // in open
	paused    bool

	said     heard  // of the settled stretches that are done
	settling []*job // the others
	draft    *job
	drafted  *job // the latest draft that is done
	// opening is a draft of the open stretch's first phrase, which a clear pause followed.
	opening *job
	// idleFrames counts sound since the last words that proved to hold none.
	idleFrames int
	reported   string
	// ending says that the open stretch has been settled for the last time.
	ending, cut bool
}

func (t *turnTaker) push(f frame) {
	t.open = append(t.open, f)
	if t.run++; !f.Speech {
		t.run = 0
	}
	switch {
	case t.ending: // it belongs to the next turn
	case t.active:
		t.follow()
	case t.run >= beginFrames:
		t.turn = turn{active: true, speechEnd: len(t.open)}
		t.emit(Event{Kind: Began})
	default:
		t.open = t.open[max(0, len(t.open)-preRoll-t.run):]
	}
}

func (t *turnTaker) follow() {
	t.length++
	switch {
	case t.paused && t.run >= resumeFrames:
		t.resume()
	case !t.paused && t.run > 0:
		t.speechEnd = len(t.open)
	case !t.paused && len(t.open)-t.speechEnd >= t.pauseFrames():
		t.paused, t.draft = true, newJob(t.open, t.speechEnd)
		t.emit(Event{Kind: Paused})
	}
	switch {
	case t.maxTurn > 0 && time.Duration(t.length)*frameLength >= t.maxTurn && !t.paused:
		t.cut = true
		t.end()
	case t.paused:
		t.endIfOver()
	case len(t.open) >= settleBy:
		t.settle(quietest(t.open, settleSoon))
	case t.quick && t.probeDue():
		t.draft = newJob(t.open, t.speechEnd)
	}
}

func (t *turnTaker) pauseFrames() int {
	if t.quick {
		return quickPause
	}
	return slowPause
}

// probeDue keeps the words coming through speech, or noise, that has no pause.
func (t *turnTaker) probeDue() bool {
	switch {
	case t.draft != t.drafted:
		return false
	case t.drafted != nil:
		return len(t.open)-t.drafted.frames >= probeEvery
	case t.reported == "":
		return len(t.open) >= preRoll+firstProbe
	}
	return len(t.open) >= probeEvery
}

func (t *turnTaker) resume() {
	gap := len(t.open) - t.run - t.speechEnd
	if t.speechEnd >= settleSoon || t.speechEnd >= settleAfter && gap >= clearPause {
		t.settle(max(t.speechEnd+gap/2, len(t.open)-t.run-preRoll))
	} else if t.opening == nil && gap >= clearPause && t.draft.heard.belief >= firmBelief {
		t.opening = t.draft
	}
	t.paused, t.speechEnd, t.draft, t.idleFrames = false, len(t.open), t.drafted, 0
	t.emit(Event{Kind: Resumed})
}

// settle closes the first frames of the open stretch. A draft of the same speech is kept.
func (t *turnTaker) settle(frames int) {
	j := t.draft
	if j == nil || j.speechEnd != t.speechEnd || j.frames > frames {
		j = newJob(t.open[:frames], t.speechEnd)
	}
	t.settleAs(j, frames)
}

func (t *turnTaker) settleAs(j *job, frames int) {
	t.settling = append(t.settling, j)
	t.open, t.speechEnd = slices.Clone(t.open[frames:]), max(0, t.speechEnd-frames)
	t.draft, t.drafted, t.opening = nil, nil, nil
	t.collect()
}

// end finishes the turn with what has been heard, as soon as its words are ready.
func (t *turnTaker) end() {
	if t.active && !t.ending {
		t.ending = true
		t.settle(len(t.open))
	}
}

// wanted returns the job that should be running now, if any. Any other is to be abandoned.
func (t *turnTaker) wanted() *job {
	j := t.draft
	if len(t.settling) > 0 {
		j = t.settling[0]
	}
	if j == nil || j.done {
		return nil
	}
	j.before = t.said.text
	return j
}

// finished takes the words of the wanted job.
func (t *turnTaker) finished(j *job, h heard) {
	j.done, j.heard = true, h
	if j != t.draft {
		t.collect()
		return
	}
	if t.opening != nil && !opensWith(h.text, t.opening.heard.text) {
		// Whisper now and then skips a short phrase before a pause, such as "Don't."
		t.settleAs(t.opening, t.opening.frames)
		t.draft = newJob(t.open, t.speechEnd)
		return
	}
	earlier := t.drafted
	t.drafted = j
	t.report()
	if earlier != nil && sameWords(earlier.heard.text, h.text) {
		t.idleFrames = j.speechEnd - earlier.speechEnd
	}
	if t.paused {
		t.endIfOver()
	} else if t.idleFrames >= probeEvery-t.pauseFrames() && t.overdue(t.idleFrames) {
		t.ending = true // noise is holding the gate open
		t.speechEnd = j.speechEnd
		t.settle(j.frames)
	}
}

// collect moves finished stretches into the turn's words.
func (t *turnTaker) collect() {
	for len(t.settling) > 0 && t.settling[0].done {
		t.said, t.settling = t.said.then(t.settling[0].heard), t.settling[1:]
	}
	if t.ending && len(t.settling) == 0 {
		t.close()
		return
	}
	t.report()
}

func (t *turnTaker) soFar() heard {
	if t.drafted == nil || len(t.settling) > 0 {
		return t.said
	}
	return t.said.then(t.drafted.heard)
}

func (t *turnTaker) report() {
	if text := t.soFar().text; text != "" && text != t.reported && len(t.settling) == 0 {
		t.reported = text
		t.emit(Event{Kind: Words, Text: text})
	}
}

func (t *turnTaker) endIfOver() {
	if t.draft.done && t.run == 0 && t.overdue(len(t.open)-t.speechEnd+t.idleFrames) {
		t.ending = true
		t.settle(max(t.draft.frames, len(t.open)-preRoll))
	}
}

func (t *turnTaker) overdue(silentFrames int) bool {
	allowed := t.silence
	if words := t.soFar(); allowed == 0 || words.text == "" {
		allowed = pauseAllowed(words)
	}
	return time.Duration(silentFrames)*frameLength >= allowed
}

// close reports the turn. Frames that came while its words were awaited may begin the next.
func (t *turnTaker) close() {
	event, waiting := Event{Kind: Turn, Text: t.said.text, Cut: t.cut}, t.open
	if event.Text == "" {
		event = Event{Kind: Dismissed}
	}
	t.turn, t.open, t.run = turn{}, nil, 0
	t.emit(event)
	for _, f := range waiting {
		t.push(f)
	}
}

// then continues h with the next stretch.
func (h heard) then(next heard) heard {
	if next.text == "" {
		return h
	}
	next.text = joinText(h.text, next.text)
	return next
}

// quietest returns the best place to cut speech that has no pause, no earlier than from.
func quietest(frames []frame, from int) int {
	const around = 2
	best, lowest := len(frames)-1, float64(2*around)
	for at := max(from, around); at+around <= len(frames); at++ {
		var level float64
		for _, f := range frames[at-around : at+around] {
			level += f.Level
		}
		if level < lowest {
			best, lowest = at, level
		}
	}
	return best
}
