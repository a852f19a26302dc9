package eartext

import (
	"strings"
	"unicode/utf8"
)

// Markdown parsers take quadratic time on some input, so long text is parsed in pieces of bounded size.
const (
	pieceBytes    = 3 << 10 // from here, a piece ends at the next blank line
	maxPieceBytes = 6 << 10 // from here, at the next line; and longer lines are cut
)

type piece struct {
	text    string
	midLine bool // its last line goes on in the next piece
}

// pieces splits Markdown between blocks where it can. Rather than split a long
// code block or table, it leaves out lines of it, which would not be spoken.
func pieces(source string) []piece {
	var all []piece
	var current strings.Builder
	flush := func(midLine bool) {
		all = append(all, piece{current.String(), midLine})
		current.Reset()
	}
	fence, inTable := "", false
	for line := range strings.Lines(source) {
		trimmed := strings.TrimSpace(line)
		isRow := inTable && strings.Contains(line, "|")
		inTable = isRow || strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(trimmed, "|-: ") == ""
		inCode := fence != ""
		switch {
		case inCode && strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "":
			fence = ""
		case inCode || isRow:
			if current.Len()+len(line) > maxPieceBytes {
				continue
			}
		default:
			if current.Len() > maxPieceBytes && !inTable || current.Len() > pieceBytes && trimmed == "" {
				flush(false)
			}
			fence = openingFence(trimmed)
		}
		for len(line) > maxPieceBytes {
			cut := cutPoint(line)
			current.WriteString(line[:cut])
			flush(true)
			line = line[cut:]
		}
		current.WriteString(line)
	}
	flush(false)
	return all
}

// openingFence returns the backticks or tildes with which line opens a code block, if it does.
func openingFence(line string) string {
	line = strings.TrimLeft(line, "-*+0123456789.) ")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// cutPoint prefers the start of a word, which cannot be mistaken for the start of a list or quotation.
func cutPoint(line string) int {
	for i := maxPieceBytes; i > pieceBytes; i-- {
		if line[i-1] == ' ' && isWordRune(firstRune(line[i:])) && !isDigit(rune(line[i])) {
			return i
		}
	}
	cut := maxPieceBytes
	for !utf8.RuneStart(line[cut]) {
		cut--
	}
	return cut
}
