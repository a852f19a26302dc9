package history

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

func TestLinesAreRedactedPrivateAndRotated(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "history.jsonl")
	if err := os.WriteFile(path, make([]byte, rotateAt), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		line := conversation.Line{Project: "alpha", Text: "Mail kim@example.com\nnow", Details: "password=hunter2hunter2"}
		if err := Append(folder, line); err != nil {
			t.Fatal(err)
		}
	}

	if old, err := os.Stat(filepath.Join(folder, "history.1.jsonl")); err != nil || old.Size() != rotateAt {
		t.Errorf("the full file was not moved aside: %v", err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private: %v, %v", info, err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	if strings.Count(text, "\n") != 2 || strings.Contains(text, "kim@") || strings.Contains(text, "hunter2") {
		t.Errorf("the history holds %q", text)
	}
	for row := range strings.Lines(text) {
		var line conversation.Line
		if err := json.Unmarshal([]byte(row), &line); err != nil || line.Project != "alpha" || !strings.HasSuffix(line.Text, "\nnow") {
			t.Errorf("row %q: %v", row, err)
		}
	}
}
