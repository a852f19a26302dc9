// Package chat holds a spoken conversation with a language model, with no agent in between.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// DefaultPrompt asks a model for answers that suit the ear.
const DefaultPrompt = "You are talking with the user aloud. Their words are transcribed, and yours are spoken. " +
	"Answer in their language, in a few short sentences, without Markdown, lists or emoji."

// maxFailures is how many answers in a row may fail in a chat that has been working.
const maxFailures = 2

// Chat is one conversation.
type Chat struct {
	Voice  conversation.Voice
	Caller conversation.Caller
	Model  Model
	// Prompt is the system prompt; empty for none.
	Prompt string
	// Timeout is the silence that ends the chat, so that the microphone is not left open.
	Timeout time.Duration
	// Show gets each turn and each answer, and Note everything else that the user should know, once.
	Show func(Message)
	Note func(string)

	history history
	noted   map[string]bool
}

// Run talks until the user says goodbye, falls silent or runs `stop`, or ctx ends.
func (c *Chat) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.Caller.Settings.Mode = "full"
	c.noted = map[string]bool{}
	failuresLeft := 0
	next := c.listen(ctx)
	for next.err == nil && next.Outcome == conversation.UserSaid {
		turn := strings.TrimSpace(next.UserAdded + " " + next.Text)
		c.Show(Message{roleUser, turn})
		c.note(next.Notes...)
		if goodbye := farewell(turn); goodbye != "" {
			_, err := c.Voice.Speak(ctx, c.Caller, conversation.Speech{Text: goodbye + ".", Kind: conversation.KindReply, Wait: true})
			return err
		}
		c.history.add(roleUser, turn)

		r := &reply{Chat: c}
		switch err := r.deliver(ctx); {
		case err == nil:
			failuresLeft = maxFailures
		case failuresLeft == 0 || ctx.Err() != nil:
			return err
		default:
			failuresLeft--
			c.Note(err.Error())
		}
		next = r.nextTurn(ctx)
		c.history.add(roleAssistant, r.heard(next.Result))
	}
	return c.end(next)
}

func (c *Chat) end(last listened) error {
	switch {
	case last.err != nil && last.Partial != "":
		return fmt.Errorf("%w (heard so far: %s)", last.err, last.Partial)
	case last.err != nil:
		return last.err
	case last.Outcome == conversation.NotListening:
		return errors.New("not listening: " + last.Text)
	case last.Outcome == conversation.NoSpeech:
		c.Note(fmt.Sprintf("Nobody spoke for %v, so the chat has ended.", c.Timeout))
	}
	return nil
}

type listened struct {
	conversation.Result
	err error
}

func (c *Chat) listen(ctx context.Context) listened {
	for {
		result, err := c.Voice.Listen(ctx, c.Caller, conversation.Listening{Timeout: c.Timeout})
		if err != nil || result.Outcome != conversation.StillListening {
			return listened{result, err}
		}
	}
}

func (c *Chat) note(notes ...string) {
	for _, note := range notes {
		if !c.noted[note] {
			c.noted[note] = true
			c.Note(note)
		}
	}
}

func (c *Chat) messages() []Message {
	if c.Prompt == "" {
		return c.history
	}
	return append([]Message{{roleSystem, c.Prompt}}, c.history...)
}

// reply is one answer of the model, on its way to the speaker.
type reply struct {
	*Chat
	written, accepted strings.Builder
	// early is the outcome of a listen that began during the answer; nil without barge-in.
	early chan listened
	// added is what the user said just after their turn, too late for the model.
	added string
	// stopped says that the user ran `stop` while the answer was streaming.
	stopped bool
}

// errOvertaken ends an answer that the user has spoken over or stopped.
var errOvertaken = errors.New("the answer is no longer wanted")

// deliver queues the answer for speech as it streams, until it ends or the user speaks.
func (r *reply) deliver(ctx context.Context) error {
	streaming, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := r.Model.answer(streaming, r.messages(), func(part string) error {
		if err := context.Cause(streaming); err != nil {
			return err
		}
		if err := r.say(ctx, part); err != nil {
			return err
		}
		switch bargesIn := cmp.Or(r.Caller.Settings.BargeIn, "off") != "off"; {
		case r.early != nil:
		case r.added != "" || r.stopped:
			return errOvertaken
		case bargesIn && r.accepted.Len() > 0:
			r.early = make(chan listened, 1)
			go func() {
				r.early <- r.listen(ctx)
				stop(errOvertaken)
			}()
		}
		return nil
	})
	if answer := strings.TrimSpace(r.written.String()); answer != "" {
		r.Show(Message{roleAssistant, answer})
	}
	if errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}

func (r *reply) say(ctx context.Context, part string) error {
	r.written.WriteString(part)
	result, err := r.Voice.Speak(ctx, r.Caller, conversation.Speech{Text: part, Kind: conversation.KindReply, Continues: r.accepted.Len() > 0})
	if err != nil {
		return err
	}
	r.note(result.Notes...)
	r.added = strings.TrimSpace(r.added + " " + result.UserAdded)
	switch {
	case result.Outcome != conversation.NotSpoken:
		r.accepted.WriteString(part)
	case result.Text == conversation.ReasonStopped:
		r.stopped = true
	case r.accepted.Len() == 0:
		r.note("Not spoken: " + result.Text)
	}
	return nil
}

// nextTurn waits for what the user says to the answer.
func (r *reply) nextTurn(ctx context.Context) listened {
	switch {
	case r.early != nil:
		next := <-r.early
		next.UserAdded = strings.TrimSpace(r.added + " " + next.UserAdded)
		return next
	case r.stopped:
		return listened{Result: conversation.Result{Outcome: conversation.Stopped}}
	case r.added != "":
		return listened{Result: conversation.Result{Outcome: conversation.UserSaid, Text: r.added}}
	}
	return r.listen(ctx)
}

// heard is as much of the answer as reached the user, given the listen that followed it.
func (r *reply) heard(next conversation.Result) string {
	switch {
	case r.accepted.Len() == 0: // muted, so they read it
		return strings.TrimSpace(r.written.String())
	case next.HeardUpTo != "":
		return next.HeardUpTo
	case next.NotSpoken != "":
		return ""
	}
	return strings.TrimSpace(r.accepted.String())
}
