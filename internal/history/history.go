// Package history keeps the opt-in log of what was said, as JSON Lines.
package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/redact"
)

// rotateAt is the size past which the log is moved aside. One older file is kept.
const rotateAt = 5 << 20

// Append adds a line to history.jsonl in the folder, with its secrets removed
// whatever the redact setting says. Several processes may append at once.
func Append(folder string, line conversation.Line) error {
	line.Text, line.Details = redact.Secrets(line.Text), redact.Secrets(line.Details)
	if err := appendLine(folder, line); err != nil {
		return fmt.Errorf("cannot write the history: %w", err)
	}
	return nil
}

func appendLine(folder string, line conversation.Line) (err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(folder, "history.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	path := filepath.Join(folder, "history.jsonl")
	if info, err := os.Stat(path); err == nil && info.Size() >= rotateAt {
		if err := os.Rename(path, filepath.Join(folder, "history.1.jsonl")); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := file.Chmod(0o600); err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(line)
}
