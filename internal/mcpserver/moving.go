package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// movingTools keep the agent rules of people who come from other voice servers
// working. Each is a thin mapping onto speak.
func movingTools() []tool {
	sized := []param{
		{name: "summary_text", kind: "string", required: true},
		{name: "paragraph_count", kind: "integer", help: "Paragraphs in the full answer"},
		{name: "new_code_lines", kind: "integer", help: "Lines of code written"},
		{name: "rate", kind: "integer", least: -10, most: 10},
		{name: "volume", kind: "integer", least: 0, most: 100},
	}
	return []tool{{
		name: "speak_summary",
		help: "Announce finished work aloud. Give text, or a headline with details.",
		params: []param{
			{name: "text", kind: "string"},
			{name: "headline", kind: "string"},
			{name: "details", kind: "string", help: "Logged, not spoken"},
		},
		run: speakSummary,
	},
		announcer("speak_status", "Say a short progress update aloud, at most once a minute.", "message", conversation.KindStatus),
		announcer("speak_blocker", "Interrupt to say aloud that you cannot go on without the user.", "question", conversation.KindAlert),
		{name: "speak_text", help: "Say a summary aloud. With a count, only if the work was large.", params: sized, run: speakIfLarge},
		{name: "speak_existing_summary", help: "Say a summary that you already wrote aloud. With a count, only if the work was large.", params: sized, run: speakIfLarge},
	}
}

func announcer(name, help, argument string, kind conversation.Kind) tool {
	return tool{
		name: name, help: help, params: []param{{name: argument, kind: "string", required: true}},
		run: func(ctx context.Context, c *call) (string, error) {
			return c.speak(ctx, conversation.Speech{Text: c.args.text(argument), Kind: kind})
		},
	}
}

func speakSummary(ctx context.Context, c *call) (string, error) {
	text, headline := c.args.text("text"), c.args.text("headline")
	if (text == "") == (headline == "") {
		return "", errors.New("speak_summary needs either text or headline")
	}
	return c.speak(ctx, conversation.Speech{Text: cmp.Or(text, headline), Details: c.args.text("details"), Kind: conversation.KindCompletion})
}

func speakIfLarge(ctx context.Context, c *call) (string, error) {
	settings := &c.caller.Settings
	paragraphs, hasParagraphs := c.args.number("paragraph_count")
	lines, hasLines := c.args.number("new_code_lines")
	if (hasParagraphs || hasLines) && paragraphs <= float64(settings.ParagraphThreshold) && lines <= float64(settings.CodeLineThreshold) {
		reason := fmt.Sprintf("not over %d paragraphs or %d lines of code", settings.ParagraphThreshold, settings.CodeLineThreshold)
		return conversation.Result{Outcome: conversation.NotSpoken, Text: reason}.String(), nil
	}
	if rate, given := c.args.number("rate"); given {
		settings.Speed = math.Exp2(rate / 10) // SAPI's scale, laid over 0.5 to 2
	}
	if volume, given := c.args.number("volume"); given {
		settings.Volume = volume / 100
	}
	return c.speak(ctx, conversation.Speech{Text: c.args.text("summary_text"), Kind: conversation.KindCompletion})
}
