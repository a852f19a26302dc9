package chat

import "slices"

// These keep a conversation within the few thousand tokens that a local model is usually given.
const (
	maxMessages     = 40
	maxHistoryBytes = 12 << 10
)

// Message is one entry of a conversation, as /v1/chat/completions takes it.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

const (
	roleSystem    = "system"
	roleUser      = "user"
	roleAssistant = "assistant"
)

// history starts with the user and alternates, which many models' templates insist on.
type history []Message

func (h *history) add(role, content string) {
	if content == "" {
		return
	}
	if last := len(*h) - 1; last >= 0 && (*h)[last].Role == role {
		(*h)[last].Content += " " + content
	} else {
		*h = append(*h, Message{role, content})
	}
	// The oldest exchanges go first, and the newest stays whatever its size.
	for len(*h) > 2 && (len(*h) > maxMessages || h.bytes() > maxHistoryBytes) {
		*h = slices.Delete(*h, 0, 2)
	}
}

func (h *history) bytes() (total int) {
	for _, message := range *h {
		total += len(message.Content)
	}
	return total
}
