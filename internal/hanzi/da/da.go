// Package da stands in for the module of that name, which opencc imports and
// which links GPL code. It has only what opencc calls, written afresh on a map.
package da

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"
)

// Dict gives the replacements for each phrase.
type Dict struct {
	replacements map[string]string
}

// Build reads lines of a phrase, a tab, and its replacements with spaces between.
func Build(r io.Reader) (*Dict, error) {
	d := &Dict{map[string]string{}}
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		if phrase, replacements, found := strings.Cut(strings.TrimSpace(lines.Text()), "\t"); found {
			d.replacements[phrase] = replacements
		}
	}
	return d, lines.Err()
}

// PrefixMatch returns the phrases that text starts with, each with its replacements.
func (d *Dict) PrefixMatch(text string) (map[string][]string, error) {
	var matches map[string][]string
	for end := 0; end < len(text); {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
		if replacements, found := d.replacements[text[:end]]; found {
			if matches == nil {
				matches = map[string][]string{}
			}
			matches[text[:end]] = strings.Fields(replacements)
		}
	}
	return matches, nil
}
