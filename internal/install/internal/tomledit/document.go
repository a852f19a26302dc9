// Package tomledit changes single values in a TOML text, and leaves every other
// byte as it was. The keys that it writes must be bare ones.
package tomledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Document is a TOML table and the text that it was read from.
type Document struct {
	text       string
	values     map[string]any
	statements []statement
}

// statement is a table's header, or a key with its value.
type statement struct {
	path  []string // from the top level
	scope int      // how many names of path the enclosing table supplies
	// Offsets into the text. Those of a header span only its key.
	start, valueStart, end int
	// lastStringEnd follows an array's last element if that is a string, and is zero otherwise.
	lastStringEnd int

	isHeader      bool
	isInlineTable bool
	inInlineTable bool
}

// Parse reads a TOML text.
func Parse(text string) (*Document, error) {
	d := &Document{}
	return d, d.load(text)
}

func (d *Document) load(text string) error {
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := placed.Position()
			return fmt.Errorf("line %d, column %d: %s", line, column, cause)
		}
		return errors.New(cause)
	}
	*d = Document{text: text, values: values}

	var parser unstable.Parser
	parser.Reset([]byte(text))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.notePair(node, table, false)
			continue
		}
		var start, end int
		table, start, end = keyOf(node)
		d.statements = append(d.statements, statement{path: table, scope: len(table), start: start, end: end, isHeader: true})
	}
	return parser.Error()
}

func (d *Document) notePair(node *unstable.Node, table []string, inInlineTable bool) {
	key, start, keyEnd := keyOf(node)
	pair := statement{
		path:          slices.Concat(table, key),
		scope:         len(table),
		start:         start,
		valueStart:    len(d.text) - len(strings.TrimLeft(d.text[keyEnd:], " \t=")),
		end:           int(node.Raw.Offset + node.Raw.Length),
		isInlineTable: node.Value().Kind == unstable.InlineTable,
		inInlineTable: inInlineTable,
	}
	for elements := node.Value().Children(); elements.Next(); {
		if last := elements.Node(); elements.IsLast() && last.Kind == unstable.String {
			pair.lastStringEnd = int(last.Raw.Offset + last.Raw.Length)
		}
	}
	d.statements = append(d.statements, pair)
	if pair.isInlineTable {
		for children := node.Value().Children(); children.Next(); {
			d.notePair(children.Node(), pair.path, true)
		}
	}
}

func keyOf(node *unstable.Node) (names []string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if names == nil {
			start = int(part.Raw.Offset)
		}
		names = append(names, string(part.Data))
		end = int(part.Raw.Offset + part.Raw.Length)
	}
	return names, start, end
}

// String returns the text with all changes so far.
func (d *Document) String() string { return d.text }

// Get returns the value at path, or nil.
func (d *Document) Get(path ...string) any {
	var value any = d.values
	for _, name := range path {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	return value
}

// Set puts value at path, which must lie in a table. It adds to that table in
// whichever way the text defines it, or else starts it at the end.
func (d *Document) Set(value any, path ...string) error {
	written, err := format(value)
	if err != nil {
		return err
	}
	if old, ok := d.pairAt(path); ok {
		return d.splice(old.valueStart, old.end, written)
	}
	table := path[:len(path)-1]
	pair := func(scope int) string { return strings.Join(path[scope:], ".") + " = " + written }

	isSibling := func(s statement) bool { return s.scope <= len(table) && hasPrefix(s.path, table) && !s.opens(table) }
	if sibling, ok := d.last(isSibling); ok {
		if sibling.inInlineTable {
			return d.splice(sibling.end, sibling.end, ", "+pair(sibling.scope))
		}
		at := d.lineEnd(sibling.end)
		return d.splice(at, at, d.newline()+pair(sibling.scope))
	}
	if outer, ok := d.last(func(s statement) bool { return s.opens(table) }); ok {
		return d.prependInline(outer, pair(len(outer.path)))
	}
	return d.appendLines("[" + strings.Join(table, ".") + "]" + d.newline() + pair(len(table)))
}

// Append adds value to the array at path, which it makes if need be. Unless the
// array ends in a string, the value goes first.
func (d *Document) Append(value any, path ...string) error {
	if d.Get(path...) == nil {
		return d.Set([]any{value}, path...)
	}
	list, isList := d.Get(path...).([]any)
	array, isPair := d.pairAt(path)
	if !isList || !isPair {
		return fmt.Errorf("%q is not a list", strings.Join(path, "."))
	}
	written, err := format(value)
	switch {
	case err != nil:
		return err
	case array.lastStringEnd > 0:
		return d.splice(array.lastStringEnd, array.lastStringEnd, ", "+written)
	case len(list) > 0:
		written += ", "
	}
	return d.splice(array.valueStart+1, array.valueStart+1, written)
}

// Delete removes the value or table at path. Comments on lines of their own stay.
func (d *Document) Delete(path ...string) error {
	// An inline table takes its own keys with it.
	isOutermost := func(s statement) bool { return hasPrefix(s.path, path) && (s.scope < len(path) || !s.inInlineTable) }
	for {
		found, ok := d.last(isOutermost)
		if !ok {
			return nil
		}
		start, end := d.extent(found)
		if err := d.splice(start, end, ""); err != nil {
			return err
		}
	}
}

// opens reports whether s is an inline table that holds table, or is it.
func (s statement) opens(table []string) bool { return s.isInlineTable && hasPrefix(table, s.path) }

func (d *Document) pairAt(path []string) (statement, bool) {
	return d.last(func(s statement) bool { return !s.isHeader && slices.Equal(s.path, path) })
}

func (d *Document) last(matches func(statement) bool) (statement, bool) {
	for _, s := range slices.Backward(d.statements) {
		if matches(s) {
			return s, true
		}
	}
	return statement{}, false
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
