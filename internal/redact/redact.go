// Package redact removes secrets from text before it is spoken, logged or sent.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// Secrets replaces private keys, tokens, passwords and e-mail addresses with
// Mask. Applying it twice changes nothing.
func Secrets(text string) string {
	text = maskPrivateKeys(text)
	for {
		// A mask makes new word boundaries, so a secret that was glued to another shows up in the next pass.
		before, lower := text, strings.ToLower(text)
		for _, r := range rules {
			if slices.ContainsFunc(r.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
				text = r.apply(text, maxNesting)
			}
		}
		if text == before {
			return text
		}
	}
}

// A rule masks the last group of its pattern.
type rule struct {
	hints   []string // in lower case; text that holds none is not searched
	pattern func() *regexp.Regexp
	// secret has the last word, given the groups and the text after them. Nil accepts every match.
	secret func(groups []string, rest string) bool
}

// maxNesting is how deep a rule looks within harmless values, as in `key: "token=…"`. A bound keeps it linear.
const maxNesting = 2

func (r rule) apply(text string, nesting int) string {
	var out strings.Builder
	done := 0
	for _, at := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		groups := make([]string, len(at)/2)
		for i := range groups {
			if at[2*i] >= 0 {
				groups[i] = text[at[2*i]:at[2*i+1]]
			}
		}
		value := groups[len(groups)-1]
		if r.secret == nil || r.secret(groups, text[at[1]:]) {
			value = Mask
		} else if nesting > 0 {
			value = r.apply(value, nesting-1)
		}
		out.WriteString(text[done:at[len(at)-2]] + value)
		done = at[len(at)-1]
	}
	return out.String() + text[done:]
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	keyBegin = lazy(`-{4,5} ?BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY[A-Z ]{0,8}-{4,5}`)
	keyEnd   = lazy(`-{4,5} ?END [A-Z0-9 ]{0,24}PRIVATE KEY[A-Z ]{0,8}-{4,5}`)
	keyBody  = lazy(`^(?:(?:[\s>]|\\[rn])*(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info): \S+))*`)
)

// maskPrivateKeys masks each key up to its END line or, where that was cut off, its last line of Base64.
func maskPrivateKeys(text string) string {
	var out strings.Builder
	endsRemain := true
	for strings.Contains(text, "PRIVATE KEY") {
		begin := keyBegin().FindStringIndex(text)
		if begin == nil {
			break
		}
		out.WriteString(text[:begin[0]] + Mask)
		text = text[begin[1]:]
		var end []int
		if endsRemain {
			end = keyEnd().FindStringIndex(text)
		}
		if end == nil {
			endsRemain = false
			end = keyBody().FindStringIndex(text)
		}
		text = text[end[1]:]
	}
	return out.String() + text
}
