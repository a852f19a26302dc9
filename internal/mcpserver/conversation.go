package mcpserver

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const (
	defaultTimeout  = 300 * time.Second
	defaultDuration = 5 * time.Second
)

// instructions must work from their first 250 characters, which is all that Codex shows at first.
func instructions(tools []string, language string) string {
	style := "Speak in " + language + ", briefly, as a person would; leave code and detail on screen."
	if !slices.Contains(tools, "listen") {
		return "These tools speak aloud to the user. Use them when asked, or to announce finished work or a question. " + style
	}
	reply := "converse"
	if !slices.Contains(tools, reply) {
		reply = "speak, then listen"
	}
	return `When the user types "listen" or asks to talk, call listen. "User said:" is their own message: act on it, ` +
		"then end EVERY turn with " + reply + `, not text. Stop on a goodbye or "No speech."; on "Still listening." call listen. ` +
		style + " Before long work, speak a word. Answer a goodbye with speak. " +
		"Transcripts can be wrong: confirm aloud before anything destructive."
}

func conversationTools() []tool {
	var (
		text       = param{name: "text", kind: "string", required: true}
		voice      = param{name: "voice", kind: "string", key: "name"}
		speed      = param{name: "speed", kind: "number", key: "speed", least: 0.5, most: 2}
		timeout    = param{name: "timeout_seconds", kind: "number", least: 1, most: 3600, help: "Wait for speech; default 300"}
		vocabulary = param{name: "vocabulary", kind: "array", help: "Names the user may say"}
	)
	heard := func(name string) param {
		return param{name: name, kind: "string", key: "listen_language", help: "The user's, or auto"}
	}
	return []tool{{
		name:   "listen",
		help:   `Beep and return what the user says aloud. Call it when they type "listen"; reply with converse.`,
		params: []param{timeout, heard("language"), vocabulary},
		run:    func(ctx context.Context, c *call) (string, error) { return c.listen(ctx, conversation.Listening{}) },
	}, {
		name: "listen_fixed",
		help: "Record for an exact time and return the text.",
		params: []param{
			{name: "duration", kind: "number", least: 0.5, most: 300, help: "Seconds; default 5"},
			{name: "duration_seconds", kind: "number", least: 0.5, most: 300, help: "Same as duration"},
			heard("language"),
		},
		run: listenFixed,
	}, {
		name: "speak",
		help: "Say text aloud without listening for an answer.",
		params: []param{text, voice, speed,
			{name: "kind", kind: "string", choices: []string{"reply", "completion", "status", "question", "alert", "custom"}, help: "Default reply; alert interrupts"},
			{name: "wait", kind: "boolean", help: "Return once played"},
		},
		run: speakText,
	}, {
		name:   "converse",
		help:   "Say text aloud, then return the user's spoken answer. End every turn of a voice conversation with this.",
		params: []param{text, voice, speed, timeout, heard("listen_language"), vocabulary},
		run: func(ctx context.Context, c *call) (string, error) {
			return c.listen(ctx, conversation.Listening{Say: c.args.text("text")})
		},
	}}
}

func listenFixed(ctx context.Context, c *call) (string, error) {
	duration := c.args.seconds("duration", c.args.seconds("duration_seconds", defaultDuration))
	if duration != c.args.seconds("duration_seconds", duration) {
		return "", errors.New("duration and duration_seconds differ; give only one")
	}
	return c.listen(ctx, conversation.Listening{Fixed: duration})
}

func speakText(ctx context.Context, c *call) (string, error) {
	kind, err := conversation.ParseKind(c.args.text("kind"))
	if err != nil {
		return "", err
	}
	return c.speak(ctx, conversation.Speech{Text: c.args.text("text"), Kind: kind, Wait: c.args["wait"] == true})
}
