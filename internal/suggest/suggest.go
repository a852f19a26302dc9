// Package suggest finds the valid word that a mistyped one was meant to be.
package suggest

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestCompared bounds the work for input that cannot be a typing slip.
const longestCompared = 64

// Nearest returns the valid word that is most like typed, whatever its case.
// It is empty only when valid is. The earlier word wins a tie.
func Nearest(typed string, valid []string) string {
	word, _ := nearest(typed, valid)
	return word
}

// Likely is Nearest, but empty when no word is near enough to have been meant.
func Likely(typed string, valid []string) string {
	word, edits := nearest(typed, valid)
	if edits > max(2, utf8.RuneCountInString(word)/3) || edits >= utf8.RuneCountInString(typed) {
		return ""
	}
	return word
}

func nearest(typed string, valid []string) (word string, edits int) {
	typed = strings.ToLower(typed[:min(len(typed), longestCompared)])
	for i, candidate := range valid {
		if d := distance(typed, strings.ToLower(candidate)); i == 0 || d < edits {
			word, edits = candidate, d
		}
	}
	return word, edits
}

// distance counts a part of a name ("heart" for "af_heart") as two edits at most.
func distance(typed, candidate string) int {
	edits := levenshtein.ComputeDistance(typed, candidate)
	if len(typed) >= 4 && strings.Contains(candidate, typed) {
		return min(edits, 2)
	}
	return edits
}
