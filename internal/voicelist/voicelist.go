// Package voicelist chooses among the voices that an outside program offers.
package voicelist

import (
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"
)

// Voice is one voice of an outside program.
type Voice struct {
	Name     string
	Language string // a tag, such as "ko-KR"
	Gender   string // "f", "m", or empty when it is unknown or can be either
	// Program is what speaks it, and ID what that program calls it.
	Program, ID string
}

// Named finds a voice by its name or ID, in any case.
func Named(voices []Voice, name string) (Voice, bool) {
	i := slices.IndexFunc(voices, func(v Voice) bool {
		return strings.EqualFold(v.Name, name) || strings.EqualFold(v.ID, name)
	})
	if i < 0 {
		return Voice{}, false
	}
	return voices[i], true
}

// Fitting finds the first of the voices that best fit a language and gender.
// The language must match. Then a region that was asked for counts most, then
// the gender, then the language's main region.
func Fitting(voices []Voice, tag, gender string) (best Voice, found bool) {
	base, region := split(tag)
	mainRegion, _ := language.Make(base).Region()
	bestScore := -1
	for _, voice := range voices {
		voiceBase, voiceRegion := split(voice.Language)
		if voiceBase != base {
			continue
		}
		score := 0
		if region != "" && voiceRegion == region {
			score += 4
		}
		if gender == "" || voice.Gender == gender {
			score += 2
		}
		if voiceRegion == "" || voiceRegion == mainRegion.String() {
			score++
		}
		if score > bestScore {
			best, bestScore = voice, score
		}
	}
	return best, bestScore >= 0
}

func split(tag string) (base, region string) {
	base, region, _ = strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	base = strings.ToLower(base)
	// Programs and people name these languages differently.
	switch base {
	case "cmn":
		base = "zh"
	case "no":
		base = "nb"
	case "tl":
		base = "fil"
	}
	return base, strings.ToUpper(region)
}

// Gender turns "Female" or "Male" into "f" or "m", and anything else into "".
func Gender(word string) string {
	return map[string]string{"female": "f", "male": "m"}[strings.ToLower(word)]
}

const cacheLife = 10 * time.Minute

// Cache remembers lists for a while, since a program can take a second to give one.
// Its zero value is ready, and it is safe to use concurrently.
type Cache struct{ lists sync.Map }

type cached struct {
	voices []Voice
	at     time.Time
}

// Get returns the list of the program at a path, calling load if there is no fresh one.
func (c *Cache) Get(path string, load func() ([]Voice, error)) ([]Voice, error) {
	if hit, ok := c.lists.Load(path); ok && time.Since(hit.(cached).at) < cacheLife {
		return hit.(cached).voices, nil
	}
	voices, err := load()
	if err == nil {
		c.lists.Store(path, cached{voices, time.Now()})
	}
	return voices, err
}
