package main

import (
	"embed"
	"strings"
)

// Each file has sentences, a blank line, then one-word replies. In {a|b|c}, a is
// given to the speaker, and b and c are other ways to write the same spoken words.
//
//go:embed sentences
var files embed.FS

type language struct {
	tag, name string
	target    float64 // percent of errors; zero: only reported
}

var languages = []language{
	{"en-US", "US English", 4},
	{"en-GB", "UK English", 4},
	{"es", "Spanish", 10},
	{"fr", "French", 10},
	{"it", "Italian", 10},
	{"pt", "Portuguese", 10},
	{"hi", "Hindi", 0},
	{"ja", "Japanese", 15},
	{"zh", "Mandarin", 15},
}

func (l language) base() string { return l.tag[:2] }

func (l language) lines() (sentences, replies []string, err error) {
	data, err := files.ReadFile("sentences/" + l.base() + ".txt")
	long, short, _ := strings.Cut(strings.TrimSpace(string(data)), "\n\n")
	return strings.Split(long, "\n"), strings.Split(short, "\n"), err
}

// spellings returns every way to write a line, the one to be spoken first.
func spellings(line string) []string {
	before, rest, found := strings.Cut(line, "{")
	if !found {
		return []string{line}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var all []string
	for choice := range strings.SplitSeq(choices, "|") {
		for _, ending := range spellings(after) {
			all = append(all, before+choice+ending)
		}
	}
	return all
}
