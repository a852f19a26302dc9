package jsonedit

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

const whitespace = " \t\r\n"

func (d *Document) replace(node *hujson.Value, value any) error {
	written, err := d.format(value, d.indentAt(node.StartOffset), true)
	if err != nil {
		return err
	}
	return d.load(d.text[:node.StartOffset] + written + d.text[node.EndOffset:])
}

// insert adds a last item, laid out like its neighbours. Arrays ignore the name.
func (d *Document) insert(container *hujson.Value, name string, value any) error {
	items := itemsOf(container)
	closing := container.EndOffset - 1
	at := len(strings.TrimRight(d.text[:closing], whitespace))
	lineEnd := strings.IndexAny(d.text[at:closing], "\r\n")
	at += max(lineEnd, 0)

	outer := d.indentAt(container.StartOffset)
	indent := outer + d.indentUnit()
	ownLine := lineEnd >= 0 || len(items) == 0 && !d.isOneLine()
	if len(items) > 0 && strings.Contains(d.text[container.StartOffset:items[0].start], "\n") {
		indent, ownLine = d.indentAt(items[0].start), true
	}
	written, err := d.format(value, indent, ownLine)
	if err != nil {
		return err
	}
	if container.Value.Kind() == '{' {
		written = string(hujson.String(name)) + ": " + written
	}
	if ownLine {
		written = newlineOf(d.text) + indent + written
	}

	before := d.text[:at]
	if len(items) == 0 {
		if ownLine && lineEnd < 0 {
			written += newlineOf(d.text) + outer
		}
	} else if last := items[len(items)-1].value; hasTrailingComma(last) {
		written += ","
	} else {
		before = d.text[:last.EndOffset] + "," + d.text[last.EndOffset:at]
	}
	return d.load(before + written + d.text[at:])
}

// remove undoes insert. Comments around the item stay.
func (d *Document) remove(container *hujson.Value, index int) (emptied bool, err error) {
	items := itemsOf(container)
	target := items[index]
	before, after := d.text[:target.start], d.text[target.value.EndOffset:]
	if index < len(items)-1 || hasTrailingComma(target.value) {
		after = without(after, len(target.value.AfterExtra))
	} else if index > 0 {
		previous := items[index-1].value
		before = without(before, previous.EndOffset+len(previous.AfterExtra))
	}
	if rest := strings.TrimLeft(after, " \t\r"); strings.HasPrefix(rest, "\n") {
		before = strings.TrimRight(before, " \t")
		before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	}
	if len(items) == 1 {
		opened, closed := strings.TrimRight(before, whitespace), strings.TrimLeft(after, whitespace)
		emptied = len(opened) == container.StartOffset+1 && len(closed) == len(d.text)-container.EndOffset+1
		if emptied {
			before, after = opened, closed
		}
	}
	return emptied, d.load(before + after)
}

// hasTrailingComma relies on the parser, which gives a container's last value
// an AfterExtra only when a comma follows.
func hasTrailingComma(last *hujson.Value) bool { return last.AfterExtra != nil }

func without(text string, offset int) string { return text[:offset] + text[offset+1:] }

func (d *Document) format(value any, indent string, manyLines bool) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if manyLines {
		encoder.SetIndent(indent, d.indentUnit())
	}
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", newlineOf(d.text)), nil
}

// indentAt returns the indentation of the line that holds offset.
func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *Document) indentUnit() string {
	if items := itemsOf(&d.root); len(items) > 0 && d.indentAt(items[0].start) != "" {
		return d.indentAt(items[0].start)
	}
	return "  "
}

func (d *Document) isOneLine() bool {
	return len(itemsOf(&d.root)) > 0 && !strings.Contains(d.text[d.root.StartOffset:d.root.EndOffset], "\n")
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
