// Package pace decides how much of a sentence to synthesise next, so that the
// first sound comes early and playback then never runs dry. Times are in seconds.
package pace

import (
	"math"

	"github.com/voice-mcp/voice-mcp/speak/internal/phrase"
)

const (
	// MaxPhonemes bounds a chunk of several phrases. Voices rush longer ones, and
	// the memory of a run grows with its length.
	MaxPhonemes = 200
	// minPhonemes, two or three words, is the least that sounds like a phrase.
	// A clause may be shorter, since a speaker pauses after it anyway.
	minPhonemes = 12
	// instant is a wait that is not worth a cut to shorten.
	instant = 0.1
	// longestPause is how late a chunk may be inside a sentence. With the quiet
	// edges of the chunks, it is about the longest pause that Kokoro itself makes.
	longestPause = 0.32
	// caution allows for a run that is slower than the last few.
	caution = 1.12
	// learning is the weight of the latest run.
	learning = 0.4
	// clausePremium is how much longer we wait for a first chunk that ends at a clause.
	clausePremium = 1.2
)

// Pace is how fast a model speaks and computes on this machine.
type Pace struct {
	// Phoneme is how long one phoneme sounds at normal speed.
	Phoneme float64
	// Padding is the silence that each run also makes, at normal speed.
	Padding float64
	// Cost is the computing time for each second made; zero until it is measured.
	Cost float64
}

// Run is one measured inference.
type Run struct {
	Phonemes int
	Speed    float64
	// Took is the computing time for all that was Made, of which Speech was not padding.
	Took, Made, Speech float64
}

// Observe learns from a run.
func (p *Pace) Observe(run Run) {
	if run.Speech <= 0 {
		return
	}
	if cost := run.Took / run.Made; p.Cost == 0 {
		p.Cost = cost
	} else {
		p.Cost += learning * (cost - p.Cost)
	}
	p.Padding += learning * ((run.Made-run.Speech)*run.Speed - p.Padding)
	if run.Phonemes >= minPhonemes {
		p.Phoneme += learning * (run.Speech*run.Speed/float64(run.Phonemes) - p.Phoneme)
	}
}

// Step is a phrase as the planner sees it.
type Step struct {
	Phonemes int
	End      phrase.Break
}

// Moment is the state of playback.
type Moment struct {
	// Ahead is how much speech is made but not yet heard.
	Ahead float64
	// Opening is set at the start of a sentence, where a wait does no harm.
	Opening bool
	Speed   float64
}

// Next returns how many of the steps, at least one, make the next chunk. The
// steps are what is left of one sentence, or a long start of it.
func (p Pace) Next(steps []Step, now Moment) int {
	plan := newPlan(p, steps, now.Speed)
	// Where speech cannot be made as fast as it is heard, pauses are certain, and
	// belong between clauses.
	if p.Cost == 0 || p.Cost >= 1 {
		return plan.clause()
	}
	budget := now.Ahead + longestPause
	if now.Opening && now.Ahead == 0 {
		budget = instant
	}
	var inTime, late []int
	for _, to := range plan.ends(0) {
		switch {
		case !plan.sustains(to, max(0, now.Ahead-plan.work(0, to))+plan.speech(0, to)):
		case plan.work(0, to) <= budget:
			inTime = append(inTime, to)
		default:
			late = append(late, to)
		}
	}
	switch {
	case len(inTime) > 0:
		return plan.strongest(inTime)
	case now.Opening && len(late) > 0:
		return plan.soonest(late)
	}
	return plan.salvage(budget)
}

// Longest is Next for speech that nobody is waiting for.
func Longest(steps []Step) int {
	plan := newPlan(Pace{}, steps, 1)
	return plan.strongest(plan.ends(0))
}

type plan struct {
	steps []Step
	// sums[i] is the number of phonemes before step i.
	sums                   []int
	phoneme, padding, cost float64
}

func newPlan(p Pace, steps []Step, speed float64) plan {
	sums := make([]int, len(steps)+1)
	for i, step := range steps {
		sums[i+1] = sums[i] + step.Phonemes
	}
	return plan{steps: steps, sums: sums, phoneme: p.Phoneme / speed, padding: p.Padding / speed, cost: p.Cost * caution}
}

func (p plan) speech(from, to int) float64 { return float64(p.sums[to]-p.sums[from]) * p.phoneme }
func (p plan) work(from, to int) float64   { return (p.speech(from, to) + p.padding) * p.cost }
func (p plan) end(to int) phrase.Break     { return p.steps[to-1].End }

// ends lists where a chunk that starts at from may end. There is always one.
func (p plan) ends(from int) []int {
	var ends []int
	last := len(p.steps)
	for to := from + 1; to <= last; to++ {
		size, rest := p.sums[to]-p.sums[from], p.sums[last]-p.sums[to]
		if size > MaxPhonemes && len(ends) > 0 {
			break
		}
		least := minPhonemes
		if p.end(to) == phrase.Clause {
			least /= 2
		}
		if to == last || size >= least && rest >= least {
			ends = append(ends, to)
		}
	}
	return ends
}

// sustains reports whether the steps from here on can be said with no long
// pause, given so much speech in hand.
func (p plan) sustains(from int, ahead float64) bool {
	most := make([]float64, len(p.sums)) // the most speech in hand on reaching each step
	for i := range most {
		most[i] = math.Inf(-1)
	}
	most[from] = ahead
	for i := from; i < len(p.steps); i++ {
		for _, to := range p.ends(i) {
			if work := p.work(i, to); work <= most[i]+longestPause {
				most[to] = max(most[to], max(0, most[i]-work)+p.speech(i, to))
			}
		}
	}
	return most[len(p.steps)] >= 0
}

// strongest picks the last of the most natural ends.
func (p plan) strongest(ends []int) int {
	best := ends[0]
	for _, to := range ends {
		if p.end(to) >= p.end(best) {
			best = to
		}
	}
	return best
}

// soonest picks the first end, or a more natural one that costs little more.
func (p plan) soonest(ends []int) int {
	for _, to := range ends {
		if p.end(to) > phrase.Weak && p.work(0, to) <= clausePremium*p.work(0, ends[0]) {
			return to
		}
	}
	return ends[0]
}

// salvage serves when a long pause is coming whatever we do: it takes the rest of
// the clause, unless only a part of it can be ready in time.
func (p plan) salvage(budget float64) int {
	clause := p.clause()
	best := clause
	for _, to := range p.ends(0) {
		if to <= clause && p.work(0, to) <= budget {
			best = to
		}
	}
	return best
}

// clause returns the end of the first clause, or of as much of it as fits a chunk.
func (p plan) clause() int {
	ends := p.ends(0)
	for _, to := range ends {
		if p.end(to) > phrase.Weak {
			return to
		}
	}
	return ends[len(ends)-1]
}
