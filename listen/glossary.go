package listen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/voice-mcp/voice-mcp/internal/words"
)

const (
	// mostTerms bounds a glossary, and mostPrompted the terms that go into one prompt.
	mostTerms, mostPrompted = 500, 8
	// longestMishearing is how many words Whisper may make of one term.
	longestMishearing = 4
	// nearEnough is the share of its sounds in which a mishearing may differ from the term.
	nearEnough = 0.5
)

// glossary is terms that the user may say, as they are to be written.
type glossary []string

func newGlossary(vocabulary []string) glossary {
	var g glossary
	for _, term := range vocabulary {
		if term = strings.Join(strings.Fields(term), " "); len(g) < mostTerms && len(words.Split(term)) > 0 && !slices.Contains(g, term) {
			g = append(g, term)
		}
	}
	return g
}

func (g glossary) prompt() string {
	return strings.Join(g, ", ") + "."
}

// mayBeMisheardIn returns the terms that text lacks but has something like, nearest first.
func (g glossary) mayBeMisheardIn(text string) glossary {
	if len(g) == 0 || text == "" || isAnswer(text) {
		return nil
	}
	var phrases []string
	said := words.Split(text)
	for i, word := range said {
		said[i] = letters(word)
	}
	for from := range said {
		for to := from + 1; to <= min(len(said), from+longestMishearing); to++ {
			phrases = append(phrases, strings.Join(said[from:to], ""))
		}
	}
	var near glossary
	distances := map[string]float64{}
	for _, term := range g {
		if hasWords(text, term) {
			continue
		}
		distances[term] = 1
		spelling := letters(term)
		for _, phrase := range phrases {
			distances[term] = min(distances[term], soundDistance(phrase, spelling))
		}
		if distances[term] <= nearEnough {
			near = append(near, term)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return near[:min(len(near), mostPrompted)]
}

// respell takes from biased, a transcript made with the glossary as its prompt,
// only the places where a term replaces words that sound like it. So the list can
// neither add a word nor lose one.
func (g glossary) respell(plain, biased string) string {
	ours, theirs := words.Locate(plain), words.Locate(biased)
	for _, change := range slices.Backward(words.Differences(ours, theirs)) {
		if change.From == change.To || change.OtherFrom == change.OtherTo {
			continue
		}
		start, end := ours[change.From].Offset, ours[change.To-1].End
		offered := biased[theirs[change.OtherFrom].Offset:theirs[change.OtherTo-1].End]
		hasTerm := slices.ContainsFunc(g, func(term string) bool { return strings.Contains(letters(offered), letters(term)) })
		if hasTerm && soundDistance(letters(plain[start:end]), letters(offered)) <= nearEnough && !negates(plain[start:end]) {
			plain = plain[:start] + offered + plain[end:]
		}
	}
	return plain
}

func negates(text string) bool {
	return slices.ContainsFunc(strings.Fields(negations), func(negation string) bool { return hasWords(text, negation) })
}

func hasWords(text, phrase string) bool {
	return strings.Contains(" "+strings.Join(words.Split(text), " ")+" ", " "+strings.Join(words.Split(phrase), " ")+" ")
}

func letters(text string) string {
	return strings.ReplaceAll(strings.Join(words.Split(text), ""), "'", "")
}

// soundDistance is the share of sounds in which two runs of letters differ, from 0 to 1.
func soundDistance(a, b string) float64 {
	a, b = strings.Map(sound, a), strings.Map(sound, b)
	return float64(levenshtein.ComputeDistance(a, b)) / float64(max(1, len([]rune(a)), len([]rune(b))))
}

// sound joins letters that English spells one sound with.
func sound(letter rune) rune {
	switch letter {
	case 'c', 'q':
		return 'k'
	case 'z':
		return 's'
	case 'y':
		return 'i'
	}
	return letter
}
