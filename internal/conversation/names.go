package conversation

import (
	"slices"
	"strings"
	"unicode"
)

// waitingNames lists the other projects that a turn for l could be addressed to.
func (c *Conversation) waitingNames(l *listener) []string {
	var names []string
	for _, other := range c.listeners {
		name := other.caller.Project
		if name != "" && name != l.caller.Project && !other.fixed() && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// addressee is the listener whose project's name opens the turn, if any. The
// longest name wins, and among equals the floor, then the one that asked last.
// Late words have no addressee: they belong with the turn before them.
func (c *Conversation) addressee(turn string) *listener {
	if c.floor == nil {
		return nil
	}
	best, longest := c.floor, openingName(turn, c.floor.caller.Project)
	for _, l := range slices.Backward(c.listeners) {
		if n := openingName(turn, l.caller.Project); n > longest && !l.fixed() {
			best, longest = l, n
		}
	}
	return best
}

// openingName returns the length of the name if the turn opens with it, or zero.
// Case, spaces and punctuation are ignored, so "Voice MCP, ..." names voice-mcp.
func openingName(turn, name string) int {
	want := strings.Join(wordsOf(name), "")
	said := wordsOf(turn[:min(len(turn), 4*len(name)+32)])
	greeted := len(said) > 0 && slices.Contains([]string{"hey", "hi", "ok", "okay"}, said[0])
	if want != "" && (spells(said, want) || greeted && spells(said[1:], want)) {
		return len(want)
	}
	return 0
}

// spells reports whether some whole words from the start join up to the name.
func spells(said []string, name string) bool {
	for _, word := range said {
		rest, found := strings.CutPrefix(name, word)
		if !found || rest == "" {
			return found
		}
		name = rest
	}
	return false
}

// wordsOf splits text into lower-case words. Where a script has no spaces, or
// joins particles to a name, each character stands alone.
func wordsOf(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark), r == '\'', r == '’':
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}
