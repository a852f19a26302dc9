// Package eartext turns what agents write into what a person would say.
//
// Clean gives text that is still readable and suits any engine. Expand then
// writes out what a phonemiser would misread.
package eartext

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/voice-mcp/voice-mcp/internal/redact"
)

// MaxBytes is the size of the longest text that Clean takes.
const MaxBytes = 1 << 20

// ErrTooLong is returned for text over MaxBytes.
var ErrTooLong = errors.New("the text is over the limit of 1 MB")

// Options says how to clean.
type Options struct {
	Redact   bool
	MaxWords int // zero: no limit
	// Language is called once with the prose, and returns the language in which
	// to write mentions such as "a code block". Nil means English.
	Language func(prose string) string
}

// Result is clean text.
type Result struct {
	// Text is one line, and empty when there is nothing to say.
	Text  string
	Notes []string
}

// Clean redacts text, removes its Markdown, emoji and control codes, shortens
// paths, URLs and hashes, and cuts it to MaxWords. Time is linear in the text.
func Clean(text string, o Options) (Result, error) {
	if len(text) > MaxBytes {
		return Result{}, fmt.Errorf("%w (%d bytes): send a summary instead", ErrTooLong, len(text))
	}
	// Markdown can both break a secret up and put one together, so redact on either side of it.
	text = o.redacted(printable(text))
	text = o.redacted(printable(flatten(text)))
	text = joinBlocks(shorten(text))

	language := "en"
	if o.Language != nil {
		language = o.Language(strings.TrimSpace(withoutMentions(text)))
	}
	text = writeMentions(text, language)
	if !strings.ContainsFunc(text, isAlphanumeric) {
		return Result{}, nil
	}
	return limit(text, o.MaxWords), nil
}

// redacted leaves a mention for each secret, since Markdown would take the mask's brackets for a link.
func (o Options) redacted(text string) string {
	if !o.Redact {
		return text
	}
	text = redact.Secrets(strings.ReplaceAll(text, mentionSecret, redact.Mask))
	return strings.ReplaceAll(text, redact.Mask, mentionSecret)
}

var terminalCode = lazy(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9])`)

// printable drops terminal codes, emoji and invisible characters.
func printable(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\r\n", "\n")
	text = terminalCode().ReplaceAllString(text, "")
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || strings.ContainsRune("°℃℉№\u202f", r):
			return r
		case r == '\r' || r == '\u2028' || r == '\u2029':
			return '\n'
		case r == '➖':
			return '−'
		case r == '➕':
			return '+'
		case r == '➡':
			return '→'
		case r >= '㌀' && r <= '㏿': // squared units, such as ㎏
			return r
		case unicode.IsSpace(r) || unicode.Is(unicode.So, r) || r == '•' || r >= 0x1F000 && r <= 0x1FAFF:
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Me, unicode.Variation_Selector):
			return -1
		}
		return r
	}, text))
}

var spaceBeforeMark = lazy(` ([.,!?])( |$)`)

// joinBlocks puts the lines on one, closing each as a sentence when there are several.
func joinBlocks(text string) string {
	var blocks []string
	for line := range strings.Lines(text) {
		if block := strings.Join(strings.FieldsFunc(line, isPlainSpace), " "); block != "" {
			blocks = append(blocks, spaceBeforeMark().ReplaceAllString(block, "$1$2"))
		}
	}
	if len(blocks) > 1 {
		for i, block := range blocks {
			blocks[i] = closeSentence(block)
		}
	}
	return strings.Join(blocks, " ")
}

// isPlainSpace spares the narrow space that groups digits.
func isPlainSpace(r rune) bool { return r != '\u202f' && unicode.IsSpace(r) }

func closeSentence(text string) string {
	last := lastRune(strings.TrimRight(text, closers))
	switch {
	case strings.ContainsRune(sentenceMarks+":;,：；，、", last):
		return text
	case isUnspaced(last):
		return text + "。"
	}
	return text + "."
}
