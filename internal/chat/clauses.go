package chat

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// shortestOpening is the bytes below which a first clause ("Well,") is not worth a pause of its own.
const shortestOpening = 12

// clauses cuts a streamed answer into parts to say: the first clause, and then
// sentences. Each part is cleaned and redacted alone, so no cut falls inside a
// code block, table, key, quotation, bracket or emphasis, or between a name and its value.
type clauses struct {
	pending strings.Builder // not yet given out
	line    strings.Builder // the current line, whole
	fence   string          // what opened the code block that we are in
	inKey   bool
	begun   bool
}

// add takes more of the answer, and returns the parts that it completes.
// All the parts, and then rest, join into exactly the answer.
func (c *clauses) add(text string) []string {
	var parts []string
	for _, r := range text {
		c.pending.WriteRune(r)
		var cut int
		if r == '\n' {
			cut = c.endLine()
		} else {
			c.line.WriteRune(r)
			cut = c.cutInLine(r)
		}
		pending := c.pending.String()
		if strings.TrimSpace(pending[:cut]) != "" {
			parts, c.begun = append(parts, pending[:cut]), true
			c.pending.Reset()
			c.pending.WriteString(pending[cut:])
		}
	}
	return parts
}

func (c *clauses) rest() string { return c.pending.String() }

var (
	fenceMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^[\\s>]*(?:[-*+] +|\\d+[.)] +)?(?:(```+)[^`]*$|(~~~+))")
	})
	blockMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:[-*+]|#+|\d+[.)]) $`) })
)

// endLine returns how many pending bytes can be given out, as cutInLine does.
func (c *clauses) endLine() int {
	line := c.line.String()
	mayCut := !c.isSealed(line) && (strings.TrimSpace(line) == "" || c.endsClause(line))
	c.line.Reset()
	bare := strings.Trim(line, " \t\r>")
	switch opened := fenceMark().FindStringSubmatch(line); {
	case c.fence != "":
		if strings.HasPrefix(bare, c.fence) && strings.Trim(bare, c.fence[:1]) == "" {
			c.fence, c.inKey, mayCut = "", false, true
		}
	case opened != nil:
		c.fence = opened[1] + opened[2]
	case strings.Contains(line, "PRIVATE KEY"):
		c.inKey = strings.LastIndex(line, "BEGIN ") > strings.LastIndex(line, "END ")
	}
	if mayCut {
		return c.pending.Len()
	}
	return 0
}

func (c *clauses) cutInLine(r rune) int {
	unspaced := r > unicode.MaxASCII && (unicode.Is(unicode.Sentence_Terminal, r) || r == '、' || r == '，')
	if r != ' ' && !unspaced || c.fence != "" || c.inKey {
		return 0
	}
	line := c.line.String()
	if blockMark().MatchString(line) {
		return max(c.pending.Len()-len(line), 0)
	}
	if c.endsClause(line) && !c.isSealed(line) {
		return c.pending.Len()
	}
	return 0
}

// isSealed is true of a line that only makes sense with those around it.
func (c *clauses) isSealed(line string) bool {
	indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	return c.fence != "" || c.inKey || indented || strings.Contains(line, "|") ||
		strings.Contains(line, "PRIVATE KEY") || fenceMark().MatchString(line)
}

func (c *clauses) endsClause(line string) bool {
	text := strings.TrimRight(line, " \r\"'”’)*_")
	last, _ := utf8.DecodeLastRuneInString(text)
	switch {
	case last == '.' && isAbbreviation(text):
		return false
	case unicode.Is(unicode.Sentence_Terminal, last):
	case !c.begun && strings.ContainsRune(",;、，", last) && c.pending.Len() >= shortestOpening:
	default:
		return false
	}
	return isBalanced(c.pending.String())
}

func isAbbreviation(text string) bool {
	word := strings.ToLower(strings.TrimSuffix(text[strings.LastIndexAny(text, " (")+1:], "."))
	isInitial := len(word) == 1 && unicode.IsLetter(rune(word[0]))
	return isInitial || slices.Contains([]string{"e.g", "i.e", "vs", "mr", "mrs", "ms", "dr", "prof", "st", "u.s", "approx"}, word)
}

// isBalanced reports whether every quote, bracket and emphasis in text is closed.
func isBalanced(text string) bool {
	var closer rune // of the quote that we are in
	depth, emphasis, before := 0, false, ' '
	for i, r := range text {
		after, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):])
		switch {
		case closer != 0:
			if r == closer && (r == '`' || before != '\\' && !unicode.IsLetter(after)) || r == '\n' {
				closer = 0
			}
		case r == '`' || r == '"' || r == '\'' && !unicode.IsLetter(before) && !unicode.IsDigit(before):
			closer = r
		case strings.ContainsRune("([「（", r):
			depth++
		case strings.ContainsRune(")]」）", r):
			depth = max(depth-1, 0)
		case r == '*' && before != '*' && (!unicode.IsSpace(before) || !unicode.IsSpace(after)):
			emphasis = !emphasis
		}
		before = r
	}
	return closer == 0 && depth == 0 && !emphasis
}
