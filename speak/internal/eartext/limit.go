package eartext

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	sentenceMarks = ".!?…。！？।؟"
	closers       = `"')]”’»」』）`
)

var sentenceEnd = lazy(`[` + sentenceMarks + `]+["')\]”’»」』）]*\s*`)

// Sentences splits clean text after each sentence, though not within "3.5",
// "main.go" or "e.g. this". Joined, the parts give the text back.
func Sentences(text string) []string {
	var sentences []string
	start := 0
	for _, at := range sentenceEnd().FindAllStringIndex(text, -1) {
		mark := text[at[0]:at[1]]
		isWide := strings.ContainsAny(mark, "。！？।") || isUnspaced(firstRune(text[at[1]:])) && isUnspaced(lastRune(text[:at[0]]))
		if isWide || lastRune(mark) == ' ' && (mark != ". " || !endsInAbbreviation(text[:at[0]])) {
			sentences = append(sentences, text[start:at[1]])
			start = at[1]
		}
	}
	if start < len(text) {
		sentences = append(sentences, text[start:])
	}
	return sentences
}

func endsInAbbreviation(text string) bool {
	near := text[max(0, len(text)-contextBytes):]
	return among(near[strings.LastIndexAny(near, " (")+1:], "e.g i.e E.g I.e vs cf approx Dr Mr Mrs Ms Prof Sr Sra Mme")
}

// Length is counted in twelfths of a word, so that scripts without spaces can be
// weighed by the time that they take to say.
const (
	wordWeight     = 12
	hanWeight      = 8 // one and a half characters to a word
	syllableWeight = 4 // three kana to a word
	longWordRunes  = 24
)

// weigh returns the length of the longest start of text that weighs at most budget, and its weight.
func weigh(text string, budget int) (end, weight int) {
	run := 0 // characters so far in this word
	for i, r := range text {
		cost := 0
		switch {
		case r == ' ':
			run = 0
		case isUnspaced(r):
			cost, run = syllableWeight, 0
			if r >= '㐀' {
				cost = hanWeight
			}
		case isAlphanumeric(r) || run > 0:
			// An endless word counts again and again, or one blob would escape the limit.
			if run%longWordRunes == 0 {
				cost = wordWeight
			}
			run++
		}
		if weight+cost > budget {
			return i, weight
		}
		weight += cost
	}
	return len(text), weight
}

func weightOf(text string) int {
	_, weight := weigh(text, wordWeight*len(text))
	return weight
}

// limit cuts text at a sentence to fit maxWords, and keeps its last sentence, which is often the question.
func limit(text string, maxWords int) Result {
	total, budget := weightOf(text), min(maxWords, MaxBytes)*wordWeight
	if maxWords <= 0 || total <= budget {
		return Result{Text: text}
	}
	sentences := Sentences(text)
	last := sentences[len(sentences)-1]
	if weightOf(last) > budget {
		last = ending(last, budget/4)
	}
	budget -= weightOf(last)

	var head strings.Builder
	for _, sentence := range sentences {
		end, weight := weigh(sentence, budget)
		if end < len(sentence) {
			// Half a sentence can mislead, so one is cut only if it could never fit.
			if head.Len() == 0 && end > 0 && weightOf(sentence) > maxWords*wordWeight {
				head.WriteString(strings.TrimSpace(sentence[:end]) + "… ")
			}
			break
		}
		head.WriteString(sentence)
		budget -= weight
	}
	kept := strings.TrimSpace(head.String() + last)
	note := fmt.Sprintf("The text was cut from %d words to %d (max_words is %d); its ending was kept.",
		total/wordWeight, weightOf(kept)/wordWeight, maxWords)
	return Result{Text: kept, Notes: []string{note}}
}

// ending returns the last words of text, weighing at most budget.
func ending(text string, budget int) string {
	start, _ := weigh(text, weightOf(text)-budget+wordWeight-1)
	for weightOf(text[start:]) > budget {
		_, size := utf8.DecodeRuneInString(text[start:])
		start += size
	}
	return text[start:]
}
