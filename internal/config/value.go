package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/suggest"
)

// written is a value as someone gave it: text from a flag or variable, or
// whatever the TOML decoder made of it.
type written struct {
	raw any
	dir string // what a relative path starts from; empty for the working directory
}

// text is the value as one trimmed string.
func (w written) text() (string, error) {
	switch raw := w.raw.(type) {
	case string:
		return unquote(raw), nil
	case float64:
		return strconv.FormatFloat(raw, 'f', -1, 64), nil
	case []any, map[string]any:
		return "", errors.New("takes one value, not a list or table")
	default:
		return fmt.Sprint(raw), nil
	}
}

// list accepts an array, or text with commas, which may itself look like an array.
func (w written) list() ([]string, error) {
	raw, isArray := w.raw.([]any)
	if !isArray {
		if _, isTable := w.raw.(map[string]any); isTable {
			return nil, errors.New("takes a list, not a table")
		}
		text, _ := w.text()
		if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
			text = text[1 : len(text)-1]
		}
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;\n，、", r) }) {
			raw = append(raw, item)
		}
	}
	var items []string
	for _, item := range raw {
		text, err := written{raw: item}.text()
		if err != nil {
			return nil, errors.New("takes a plain list")
		}
		if text != "" {
			items = append(items, text)
		}
	}
	return items, nil
}

// unquote drops the quotes that survive in env files and clients' settings forms.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	for _, quote := range []string{`"`, `'`} {
		if strings.Count(text, quote) == 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return strings.TrimSpace(text[1 : len(text)-1])
		}
	}
	return text
}

// format reads and shows one type of value.
type format[T any] struct {
	parse   func(written) (T, error)
	show    func(T) any // nil shows the value itself
	choices []string
}

// codec is a format tied to its field.
type codec struct {
	set     func(*Settings, written) error
	get     func(*Settings) any
	choices []string
}

func field[T any](of func(*Settings) *T, f format[T]) codec {
	return codec{
		choices: f.choices,
		set: func(s *Settings, w written) error {
			value, err := f.parse(w)
			if err == nil {
				*of(s) = value
			}
			return err
		},
		get: func(s *Settings) any {
			if f.show == nil {
				return *of(s)
			}
			return f.show(*of(s))
		},
	}
}

// scalar is the format of a value that is written as one piece of text.
func scalar[T any](parse func(string) (T, error), show func(T) any, choices ...string) format[T] {
	return format[T]{show: show, choices: choices, parse: func(w written) (value T, err error) {
		text, err := w.text()
		if err != nil {
			return value, err
		}
		return parse(text)
	}}
}

// listOf is the format of a list in which each item stands for any number of values.
func listOf(expand func(string) ([]string, error), choices ...string) format[[]string] {
	return format[[]string]{choices: choices, show: showList, parse: func(w written) ([]string, error) {
		items, err := w.list()
		var values []string
		seen := map[string]bool{}
		for _, item := range items {
			expanded, err := expand(item)
			if err != nil {
				return nil, err
			}
			for _, value := range expanded {
				if !seen[value] {
					seen[value], values = true, append(values, value)
				}
			}
		}
		return values, err
	}}
}

func showList(items []string) any { return append([]string{}, items...) }

// pick finds a word among the valid ones, whatever its case and punctuation.
func pick(word string, valid []string) (string, error) {
	bare := strings.NewReplacer("-", "", "_", "", ".", "", " ", "").Replace
	wanted := bare(strings.ToLower(word))
	if i := slices.IndexFunc(valid, func(v string) bool { return bare(v) == wanted }); i >= 0 {
		return valid[i], nil
	}
	if near := suggest.Likely(word, valid); near != "" {
		return "", fmt.Errorf("%.40q is not one of %s; did you mean %q?", word, strings.Join(valid, ", "), near)
	}
	return "", fmt.Errorf("%.40q is not one of %s", word, strings.Join(valid, ", "))
}

func isWord(text string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(text))
}

func meansOff(text string) bool {
	return isWord(text, "false", "no", "n", "off", "0", "none", "disabled")
}
