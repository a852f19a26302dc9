// Package hook turns an event of Claude Code, Codex or opencode into an
// announcement: that the agent is blocked, or has finished.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxEventSize leaves room for a prompt to write a large file, whose content the event holds.
const maxEventSize = 16 << 20

// Event is what a client reported.
type Event struct {
	// Dir is the agent's working directory; empty if the client did not say.
	Dir string

	session string
	kind    kind
	// text is the agent's question or last message, where the event has it.
	text string
}

type kind string

const (
	ignored  kind = ""
	blocked  kind = "blocked"
	finished kind = "finished"
	// Claude Code repeats each of those as a notification when the user has not reacted.
	stillBlocked kind = "still-blocked"
	stillIdle    kind = "still-idle"
)

// payload is a hook's standard input, or the argument of Codex's `notify`.
type payload struct {
	Name             string          `json:"hook_event_name"`
	Session          string          `json:"session_id"`
	Dir              string          `json:"cwd"`
	Tool             string          `json:"tool_name"`
	ToolInput        json.RawMessage `json:"tool_input"`
	NotificationType string          `json:"notification_type"`
	LastMessage      string          `json:"last_assistant_message"`

	NotifyType        string `json:"type"`
	NotifyThread      string `json:"thread-id"`
	NotifyLastMessage string `json:"last-assistant-message"`
}

// Read parses one event. It does not wait for the input's end, and its errors
// never quote the input.
func Read(input io.Reader) (Event, error) {
	limited := &io.LimitedReader{R: input, N: maxEventSize}
	var p payload
	err := json.NewDecoder(transform.NewReader(limited, unicode.UTF8BOM.NewDecoder())).Decode(&p)
	// A field of another type than we expect costs only that field.
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); err == nil || ok && mistyped.Field != "" {
		return p.event(), nil
	}
	if limited.N == 0 {
		return Event{}, fmt.Errorf("the event is larger than %d MB", maxEventSize>>20)
	}
	return Event{}, errors.New("the input is not a client's event, which is one JSON object")
}

func (p payload) event() Event {
	event := Event{Dir: p.Dir, session: cmp.Or(p.Session, p.NotifyThread)}
	switch cmp.Or(p.Name, p.NotifyType) {
	case "Stop", "agent-turn-complete":
		event.kind, event.text = finished, cmp.Or(p.LastMessage, p.NotifyLastMessage)
	case "PermissionRequest":
		// Whoever is asked to allow `listen` is at the keyboard and about to speak.
		// If they are not, Claude Code's notification follows, and that is announced.
		if !isOurTool(p.Tool) {
			event.kind, event.text = blocked, p.question()
		}
	case "Notification":
		switch p.NotificationType {
		case "permission_prompt", "elicitation_dialog", "":
			event.kind = stillBlocked
		case "idle_prompt":
			event.kind = stillIdle
		}
	}
	return event
}

// isOurTool knows the names under Claude Code and Codex, under the plugin, and under opencode.
func isOurTool(name string) bool {
	for _, prefix := range []string{"mcp__voice__", "mcp__plugin_voice_voice__", "voice_"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// question returns the first question of a tool that asks the user. The others
// appear on the screen only after that one is answered.
func (p payload) question() string {
	var input struct{ Questions []struct{ Question string } }
	if json.Unmarshal(p.ToolInput, &input) != nil || len(input.Questions) == 0 {
		return ""
	}
	return strings.TrimSpace(input.Questions[0].Question)
}
