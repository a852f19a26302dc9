package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/suggest"
)

// tool is the one definition from which a tool is described, checked and run.
type tool struct {
	name, help string
	params     []param
	readOnly   bool
	// run returns the result's text. Text that comes with an error follows it.
	run func(context.Context, *call) (string, error)
}

type param struct {
	name, help  string
	kind        string // its JSON Schema type; an array holds strings
	required    bool
	least, most float64  // a number's range; a zero most is no upper limit
	choices     []string // the only strings allowed
	key         string   // the setting that it overrides
}

const (
	maxWords      = 500
	maxWordLength = 200
)

func (t tool) describe() *mcp.Tool {
	properties := map[string]any{}
	schema := map[string]any{"type": "object", "properties": properties}
	var required []string
	for _, p := range t.params {
		properties[p.name] = p.schema()
		if p.required {
			required = append(required, p.name)
			schema["required"] = required
		}
	}
	return &mcp.Tool{
		Name: t.name, Description: t.help, InputSchema: schema,
		Meta: mcp.Meta{"anthropic/alwaysLoad": true},
		// Codex asks no approval for these hints. Claude Code runs read-only tools
		// in parallel, so nothing that makes or hears a sound may claim that one.
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.readOnly, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
}

func (p param) schema() map[string]any {
	schema := map[string]any{"type": p.kind}
	if p.help != "" {
		schema["description"] = p.help
	}
	if p.most != 0 {
		schema["minimum"], schema["maximum"] = p.least, p.most
	}
	if p.choices != nil {
		schema["enum"] = p.choices
	}
	if p.kind == "array" {
		schema["items"] = map[string]any{"type": "string"}
	}
	return schema
}

// arguments holds each given argument as a string, float64, bool or []string.
type arguments map[string]any

// parse takes null as absent, and a number, boolean or list that a model put in quotes as meant.
func (t tool) parse(raw json.RawMessage) (arguments, error) {
	var given map[string]any
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, errors.New("the arguments must be a JSON object")
	}
	args := arguments{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(t.params, func(p param) bool { return p.name == name })
		if i < 0 {
			return nil, t.unknown(name)
		}
		if given[name] == nil || (given[name] == "" && !t.params[i].required) {
			continue
		}
		value, err := t.params[i].parse(given[name])
		if err != nil {
			return nil, fmt.Errorf("%s %w", name, err)
		}
		args[name] = value
	}
	for _, p := range t.params {
		if p.required && args[p.name] == nil {
			return nil, fmt.Errorf("%s needs %s", t.name, p.name)
		}
	}
	return args, nil
}

func (t tool) unknown(name string) error {
	var names []string
	for _, p := range t.params {
		names = append(names, p.name)
	}
	if near := suggest.Likely(name, names); near != "" {
		return fmt.Errorf("%s has no argument %.40q; did you mean %q?", t.name, name, near)
	}
	return fmt.Errorf("%s has no argument %.40q; it takes %s", t.name, name, strings.Join(names, ", "))
}

func (p param) parse(value any) (any, error) {
	switch p.kind {
	case "number", "integer":
		return p.parseNumber(value)
	case "array":
		return parseWords(value)
	case "boolean":
		on, err := strconv.ParseBool(fmt.Sprint(value))
		if err != nil {
			return nil, errors.New("must be true or false")
		}
		return on, nil
	}
	text, ok := value.(string)
	if !ok {
		return nil, errors.New("must be a string")
	}
	if p.choices != nil {
		if text = strings.ToLower(strings.TrimSpace(text)); !slices.Contains(p.choices, text) {
			return nil, fmt.Errorf("must be one of %s, not %.40q", strings.Join(p.choices, ", "), text)
		}
	}
	return text, nil
}

func (p param) parseNumber(value any) (float64, error) {
	number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	switch {
	case err == nil && number >= p.least && (p.most == 0 || number <= p.most):
		return number, nil
	case p.most == 0:
		return 0, fmt.Errorf("must be a number, %g or more, not %.40s", p.least, fmt.Sprint(value))
	}
	return 0, fmt.Errorf("must be a number from %g to %g, not %.40s", p.least, p.most, fmt.Sprint(value))
}

func parseWords(value any) ([]string, error) {
	var words []string
	if text, ok := value.(string); ok {
		if json.Unmarshal([]byte(text), &words) != nil {
			words = strings.Split(text, ",")
		}
	} else if data, err := json.Marshal(value); err != nil || json.Unmarshal(data, &words) != nil {
		return nil, errors.New("must be a list of words")
	}
	if len(words) > maxWords || slices.ContainsFunc(words, func(word string) bool { return len(word) > maxWordLength }) {
		return nil, fmt.Errorf("takes at most %d words of %d bytes each", maxWords, maxWordLength)
	}
	for i, word := range words {
		words[i] = strings.TrimSpace(word)
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" }), nil
}

func (t tool) applySettings(args arguments, settings *config.Settings) error {
	for _, p := range t.params {
		if p.key == "" || args[p.name] == nil {
			continue
		}
		if err := settings.Set(p.key, fmt.Sprint(args[p.name])); err != nil {
			return fmt.Errorf("%s: %w", p.name, errors.Unwrap(err))
		}
	}
	return nil
}

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

func (a arguments) words(name string) []string {
	words, _ := a[name].([]string)
	return words
}

func (a arguments) number(name string) (float64, bool) {
	number, given := a[name].(float64)
	return number, given
}

func (a arguments) seconds(name string, otherwise time.Duration) time.Duration {
	if number, given := a.number(name); given {
		return time.Duration(number * float64(time.Second))
	}
	return otherwise
}
