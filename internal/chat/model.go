package chat

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/internal/remote"
)

const (
	// modelPatience allows for a server that loads its model on the first request.
	modelPatience = 2 * time.Minute
	maxStream     = 32 << 20
	maxEvent      = 1 << 20
	// maxAnswer is over half an hour of speech: a model that gets there is looping.
	maxAnswer = 32 << 10
)

// Model is a language model behind /v1/chat/completions.
type Model struct {
	Name   string
	server remote.Server
}

// FindModel returns the model in the caller's settings, or else the first that the server lists.
func FindModel(ctx context.Context, caller conversation.Caller) (Model, error) {
	s := caller.Settings
	model := Model{s.ChatModel, remote.Server{Service: keys.Chat, URL: s.ChatURL, Environment: caller.Keys, Patience: modelPatience}}
	if model.Name != "" {
		return model, nil
	}
	var list struct{ Data []struct{ ID string } }
	if err := model.server.Get(ctx, "models", nil, &list); err != nil {
		return model, fmt.Errorf("no model was named with --model, and none could be listed: %w", err)
	}
	for _, listed := range list.Data {
		if !strings.Contains(listed.ID, "embed") {
			model.Name = listed.ID
			return model, nil
		}
	}
	return model, errors.New("the server lists no model to chat with; name one with --model, or fetch one with `ollama pull`")
}

// event is one chunk of a streamed completion. Thoughts that a server sends in a field of their own are not read.
type event struct {
	Error   any
	Choices []struct {
		Delta        struct{ Content string }
		FinishReason string `json:"finish_reason"`
	}
}

// answer calls say with each part of the model's answer as soon as it is complete.
func (m Model) answer(ctx context.Context, messages []Message, say func(part string) error) error {
	call, err := remote.JSONCall("chat/completions", map[string]any{"model": m.Name, "messages": messages, "stream": true}, maxStream)
	if err != nil {
		return err
	}
	stream, err := m.server.Do(ctx, call)
	if err != nil {
		return err
	}
	defer stream.Close()
	var unspoken thoughts
	var splitter clauses
	length := 0
	sayAll := func(parts []string) error {
		for _, part := range parts {
			if err := say(stream.WithoutKey(part)); err != nil {
				return err
			}
		}
		return nil
	}
	err = readEvents(stream, func(text string) error {
		text = unspoken.filter(text)
		if length += len(text); length > maxAnswer {
			return stream.Errorf("sent an answer over the limit of %d bytes; ask for a shorter one", maxAnswer)
		}
		return sayAll(splitter.add(text))
	})
	if err != nil {
		return err
	}
	if rest := splitter.rest() + unspoken.rest(); strings.TrimSpace(rest) != "" {
		return sayAll([]string{rest})
	}
	if !splitter.begun {
		return stream.Errorf("sent an empty answer")
	}
	return nil
}

// readEvents passes on the text of each server-sent event, and fails unless the server says that it has finished.
func readEvents(stream *remote.Answer, each func(text string) error) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxEvent)
	for lines.Scan() {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if data = bytes.TrimSpace(data); !isData || len(data) == 0 {
			continue
		}
		if string(data) == "[DONE]" {
			return nil
		}
		var e event
		if json.Unmarshal(data, &e) != nil {
			break
		}
		if e.Error != nil {
			return stream.Errorf("failed in mid-answer (%s)", stream.Quote(remote.Complaint(data)))
		}
		if len(e.Choices) == 0 {
			continue
		}
		if err := each(e.Choices[0].Delta.Content); err != nil || e.Choices[0].FinishReason != "" {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return stream.Errorf("did not finish a streamed answer; check that chat_url is an OpenAI-compatible base URL")
}
