// Package jsonedit changes single values in a JSON text, which may have comments
// and trailing commas, and leaves every other byte as it was.
//
// A path names object members, and array elements by their decimal index.
package jsonedit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// Document is a JSON object and the text that it was read from.
type Document struct {
	source string // what Parse was given, until the first change
	text   string
	root   hujson.Value
}

// Parse reads an object. A text with no value in it counts as an empty one.
func Parse(text string) (*Document, error) {
	d := &Document{}
	if err := d.load(text); err != nil {
		if d.load(withEmptyObject(text)) != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	if d.root.Value.Kind() != '{' {
		return nil, errors.New("the top level is not an object")
	}
	d.source = text
	return d, nil
}

func withEmptyObject(text string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newlineOf(text)
	}
	return text + "{}" + newlineOf(text)
}

func (d *Document) load(text string) error {
	// The parser wants a newline after a final line comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return err
	}
	d.source, d.text, d.root = text, text, root
	return nil
}

// String returns the text with all changes so far.
func (d *Document) String() string { return d.source }

// Get returns the value at path as encoding/json decodes it, or nil.
func (d *Document) Get(path ...string) any {
	node, rest := d.walk(path)
	if len(rest) > 0 {
		return nil
	}
	plain := node.Clone()
	plain.Standardize()
	var value any
	if json.Unmarshal(plain.Pack(), &value) != nil {
		return nil
	}
	return value
}

// Set puts value at path, and makes the objects that lead there.
func (d *Document) Set(value any, path ...string) error {
	node, rest := d.walk(path)
	if len(rest) == 0 || node.Value.Kind() == 'n' {
		return d.replace(node, nest(value, rest))
	}
	if node.Value.Kind() != '{' {
		return fmt.Errorf("%q is not an object", strings.Join(path[:len(path)-len(rest)], "."))
	}
	return d.insert(node, rest[0], nest(value, rest[1:]))
}

// Append adds value to the array at path, which it makes if need be.
func (d *Document) Append(value any, path ...string) error {
	node, rest := d.walk(path)
	if len(rest) > 0 || node.Value.Kind() == 'n' {
		return d.Set([]any{value}, path...)
	}
	if node.Value.Kind() != '[' {
		return fmt.Errorf("%q is not a list", strings.Join(path, "."))
	}
	return d.insert(node, "", value)
}

// Delete removes the value at path, and each container that this leaves with
// nothing in it, not even a comment.
func (d *Document) Delete(path ...string) error {
	for ; len(path) > 0; path = path[:len(path)-1] {
		parent, rest := d.walk(path[:len(path)-1])
		index := indexOf(parent, path[len(path)-1])
		if len(rest) > 0 || index < 0 {
			return nil
		}
		emptied, err := d.remove(parent, index)
		if err != nil || !emptied {
			return err
		}
	}
	return nil
}

// walk follows path as far as it exists, and returns what is left of it.
func (d *Document) walk(path []string) (node *hujson.Value, rest []string) {
	node = &d.root
	for i, name := range path {
		index := indexOf(node, name)
		if index < 0 {
			return node, path[i:]
		}
		node = itemsOf(node)[index].value
	}
	return node, nil
}

// item is a member of an object or an element of an array.
type item struct {
	name  string
	start int // of the name, where there is one
	value *hujson.Value
}

func itemsOf(container *hujson.Value) []item {
	var items []item
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			member := &c.Members[i]
			name, _ := member.Name.Value.(hujson.Literal)
			items = append(items, item{name.String(), member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{strconv.Itoa(i), c.Elements[i].StartOffset, &c.Elements[i]})
		}
	}
	return items
}

// indexOf finds the last item of that name, which is the one that clients obey.
func indexOf(container *hujson.Value, name string) int {
	for i, item := range slices.Backward(itemsOf(container)) {
		if item.name == name {
			return i
		}
	}
	return -1
}

func nest(value any, path []string) any {
	for _, name := range slices.Backward(path) {
		value = map[string]any{name: value}
	}
	return value
}
