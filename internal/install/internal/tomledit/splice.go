package tomledit

import (
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func (d *Document) splice(start, end int, written string) error {
	return d.load(d.text[:start] + written + d.text[end:])
}

// appendLines adds a paragraph. A text that lacks its last newline still does afterwards.
func (d *Document) appendLines(lines string) error {
	if d.text == "" {
		return d.load(lines + "\n")
	}
	at := len(trimNewline(d.text))
	return d.splice(at, at, d.newline()+d.newline()+lines)
}

func (d *Document) prependInline(table statement, pair string) error {
	if values, _ := d.Get(table.path...).(map[string]any); len(values) > 0 {
		pair += ","
	}
	return d.splice(table.valueStart+1, table.valueStart+1, " "+pair)
}

// extent is a statement with the separators that Set would have added for it.
func (d *Document) extent(s statement) (start, end int) {
	if s.inInlineTable {
		before := strings.TrimRight(d.text[:s.start], " \t")
		if rest, ok := strings.CutPrefix(strings.TrimLeft(d.text[s.end:], " \t"), ","); ok {
			return len(before), len(d.text) - len(rest)
		}
		return len(strings.TrimSuffix(before, ",")), s.end
	}
	before := d.text[:strings.LastIndexByte(d.text[:s.start], '\n')+1]
	end = d.lineEnd(s.end)
	if before == "" {
		return 0, end + strings.IndexByte(d.text[end:], '\n') + 1
	}
	before = trimNewline(before)
	if s.isHeader {
		before = trimNewline(before)
	}
	return len(before), end
}

// lineEnd returns the offset of the first line break from offset on, or of the text's end.
func (d *Document) lineEnd(offset int) int {
	if length := strings.IndexAny(d.text[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(d.text)
}

func (d *Document) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func trimNewline(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

func format(value any) (string, error) {
	line, err := toml.Marshal(map[string]any{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = ")), err
}
