package main

import (
	"cmp"
	"slices"
)

// tally counts word errors over some clips.
type tally struct {
	words   int // in the references
	errors  int // substituted, dropped and inserted
	dropped int
	clips   int
	perfect int // clips with no error
}

func (a *tally) add(b tally) {
	*a = tally{a.words + b.words, a.errors + b.errors, a.dropped + b.dropped, a.clips + b.clips, a.perfect + b.perfect}
}

// rate is the word error rate in per cent, and not a number without any words.
func (a tally) rate() float64 { return 100 * float64(a.errors) / float64(a.words) }

func (t *trial) score(c clip, heard string) tally { return align(t.words(c.text), t.words(heard)) }

// align finds the fewest edits between two texts, and among those the fewest dropped words.
func align(reference, heard []string) tally {
	type edits struct{ all, dropped int }
	above := make([]edits, len(heard)+1)
	for j := range above {
		above[j].all = j
	}
	for i, word := range reference {
		row := []edits{{i + 1, i + 1}}
		for j, other := range heard {
			paired := above[j]
			if word != other {
				paired.all++
			}
			inserted, dropped := edits{row[j].all + 1, row[j].dropped}, edits{above[j+1].all + 1, above[j+1].dropped + 1}
			row = append(row, slices.MinFunc([]edits{paired, inserted, dropped}, func(a, b edits) int {
				return cmp.Or(a.all-b.all, a.dropped-b.dropped)
			}))
		}
		above = row
	}
	best := above[len(heard)]
	return tally{words: len(reference), errors: best.all, dropped: best.dropped, clips: 1, perfect: oneIf(best.all == 0)}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
