package hook

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const (
	// openingBytes is about forty English words, or eighty Japanese characters.
	openingBytes = 240
	// searchedBytes bounds the work on a long message.
	searchedBytes = 16 << 10
)

// opening returns the first sentences of a message's first paragraph, past any
// heading, table or code. It cuts only between sentences, since half of one may
// say the opposite of the whole.
func opening(message string) string {
	paragraph := firstParagraph([]byte(message[:min(len(message), searchedBytes)]))
	if len(paragraph) <= openingBytes {
		return paragraph
	}
	ends := regexp.MustCompile(`[.!?]["')*_]*\s|[。！？।]`).FindAllStringIndex(paragraph+" ", -1)
	cut := 0
	for _, end := range ends {
		if end[1] <= openingBytes || cut == 0 && end[1] <= 2*openingBytes {
			cut = min(end[1], len(paragraph))
		}
	}
	return strings.TrimSpace(paragraph[:cut])
}

func firstParagraph(source []byte) string {
	var words []string
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, _ bool) (ast.WalkStatus, error) { // never fails
		if node.Kind() != ast.KindParagraph && node.Kind() != ast.KindTextBlock {
			return ast.WalkContinue, nil
		}
		lines := string(node.Lines().Value(source))
		if strings.HasPrefix(lines, "|") {
			return ast.WalkSkipChildren, nil
		}
		words = strings.Fields(lines)
		return ast.WalkStop, nil
	})
	return strings.Join(words, " ")
}
