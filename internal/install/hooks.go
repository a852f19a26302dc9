package install

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

const (
	hooksName  = "hooks"
	hookSuffix = " hook"
)

// handler is one hook, as Claude Code and Codex both write it. It is not
// asynchronous, because `codex exec` loses those when it exits.
type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"` // seconds
}

// hooksPart runs `voice-mcp hook` on each of the events.
func hooksPart(path string, p program, events ...string) *part {
	onEach := func(change func(document, string) error) edit {
		return parser(parseJSON).edit(func(doc document) error {
			for _, event := range events {
				if err := change(doc, event); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return &part{name: hooksName, path: path, add: onEach(p.addHook), remove: onEach(p.removeHook)}
}

func (p program) addHook(doc document, event string) error {
	command := shellQuote(string(p)) + hookSuffix
	at, runs := p.findHook(doc, event)
	switch {
	case at == nil:
		return doc.Append(map[string]any{"hooks": []handler{{"command", command, 5}}}, "hooks", event)
	case p.isAt(runs):
		return nil
	}
	return doc.Set(command, append(at, "command")...)
}

func (p program) removeHook(doc document, event string) error {
	for {
		at, _ := p.findHook(doc, event)
		if at == nil {
			return nil
		}
		if group := at[:3]; len(listAt(doc, at[:4]...)) == 1 {
			at = group
		}
		if err := doc.Delete(at...); err != nil {
			return err
		}
	}
}

// findHook returns the path of our first handler, and the program that it runs.
// A longer command line that only includes ours is the user's.
func (p program) findHook(doc document, event string) (path []string, runs string) {
	for group := range listAt(doc, "hooks", event) {
		handlers := []string{"hooks", event, strconv.Itoa(group), "hooks"}
		for i, h := range listAt(doc, handlers...) {
			fields, _ := h.(map[string]any)
			command, _ := fields["command"].(string)
			word, isHook := strings.CutSuffix(command, hookSuffix)
			if runs, ok := shellUnquote(word); ok && isHook && p.isCopyAt(runs) {
				return append(handlers, strconv.Itoa(i)), runs
			}
		}
	}
	return nil, ""
}

// allowListPart pre-approves the tools in Claude Code's settings.
func allowListPart(path string) part {
	const rule = "mcp__" + serverName
	return part{
		name: "approval", path: path,
		add: parser(parseJSON).edit(func(doc document) error {
			return include(doc, []string{rule}, "permissions", "allow")
		}),
		remove: parser(parseJSON).edit(func(doc document) error {
			if i := slices.Index(listAt(doc, "permissions", "allow"), any(rule)); i >= 0 {
				return doc.Delete("permissions", "allow", strconv.Itoa(i))
			}
			return nil
		}),
	}
}

//go:embed opencode.js
var opencodePlugin string

// opencodePart is the plugin that stands in for hooks in opencode. Its first
// line marks the whole file as ours.
func opencodePart(path string, p program) *part {
	marker, _, _ := strings.Cut(opencodePlugin, "\n")
	return &part{
		name: hooksName, path: path, ownsFile: true,
		add: func(text string) (string, error) {
			if text != "" && !strings.HasPrefix(text, marker) {
				return "", errNotOurs
			}
			literal, err := json.Marshal(p)
			return strings.Replace(opencodePlugin, `"voice-mcp"`, string(literal), 1), err
		},
		remove: func(text string) (string, error) {
			if strings.HasPrefix(text, marker) {
				return "", nil
			}
			return text, nil
		},
	}
}
