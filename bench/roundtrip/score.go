package main

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"
	"github.com/mozillazg/go-pinyin"
	"golang.org/x/text/unicode/norm"
)

// The scorer shares no code with the product's own reading of text, whose faults it would otherwise hide.

// A unit is a word or a character, as the set of readings that it may have.
type unit []string

type score struct{ errors, units int }

func (s score) percent() float64 { return 100 * float64(s.errors) / float64(max(s.units, 1)) }

// compare scores what was heard against the nearest spelling of line.
func compare(line, heard, base string) score {
	got := units(heard, base)
	var best score
	for i, spelling := range spellings(line) {
		want := units(spelling, base)
		if errors := distance(want, got); i == 0 || errors < best.errors {
			best = score{errors, len(want)}
		}
	}
	return best
}

var (
	thousands = regexp.MustCompile(`(\d)[., ](\d{3})\b`)
	minus     = regexp.MustCompile(`(^| )-(\d)`)
	word      = regexp.MustCompile(`\d+|[\pL\pM]+|[%$€¥₹−]`)
	// Hindi is written with and without the nukta, and with either nasal mark.
	variants = strings.NewReplacer("\u093c", "", "\u0901", "\u0902")
)

func units(text, base string) []unit {
	text = variants.Replace(strings.ToLower(norm.NFKC.String(text)))
	text = minus.ReplaceAllString(thousands.ReplaceAllString(text, "$1$2"), " −$2")
	if base == "en" {
		text = strings.NewReplacer("'", "", "’", "").Replace(text)
	}
	words := word.FindAllString(text, -1)
	switch base {
	case "ja":
		words = strings.Split(katakana(strings.Join(words, "")), "")
	case "zh":
		words = strings.Split(strings.Join(words, ""), "")
	}
	all := make([]unit, len(words))
	for i, w := range words {
		all[i] = unit{w}
		if base == "zh" {
			all[i] = append(all[i], pinyin.SinglePinyin([]rune(w)[0], pinyin.Args{Style: pinyin.Tone, Heteronym: true})...)
		}
	}
	return all
}

var analyser = sync.OnceValue(func() *tokenizer.Tokenizer {
	t, err := tokenizer.New(ipa.Dict(), tokenizer.OmitBosEos())
	if err != nil {
		panic(err) // only a nil dictionary is refused
	}
	return t
})

func katakana(text string) string {
	var out strings.Builder
	for _, token := range analyser().Tokenize(text) {
		kana, known := token.Pronunciation()
		if !known {
			kana = token.Surface
		}
		out.WriteString(kana)
	}
	return strings.Map(func(r rune) rune {
		if 'ぁ' <= r && r <= 'ゖ' {
			return r + 'ァ' - 'ぁ'
		}
		return r
	}, out.String())
}

// distance counts substitutions, deletions and insertions.
func distance(want, got []unit) int {
	row := make([]int, len(got)+1)
	for j := range row {
		row[j] = j
	}
	for i, w := range want {
		diagonal := row[0]
		row[0] = i + 1
		for j, g := range got {
			if !slices.ContainsFunc(w, func(reading string) bool { return slices.Contains(g, reading) }) {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(got)]
}
