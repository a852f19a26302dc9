package install

import (
	"fmt"
	"strings"
)

const (
	blockBegin = "<!-- voice-mcp:begin -->"
	blockEnd   = "<!-- voice-mcp:end -->"

	summariesRequest = "When you finish a task, call the `voice` server's `speak` tool with kind `completion`, " +
		"and say the outcome in one or two plain sentences. When you cannot go on without me, " +
		"call it with kind `question`. Leave code, paths and long lists on the screen."
)

// summariesPart is a block in the agent's instructions that asks for spoken summaries.
func summariesPart(path string) part {
	return part{name: "summaries", path: path, add: addBlock, remove: removeBlock}
}

func addBlock(text string) (string, error) {
	newline := newlineOf(text)
	block := strings.Join([]string{blockBegin, "## Spoken summaries", "", summariesRequest, blockEnd}, newline)
	before, after, found, err := cutBlock(text)
	switch {
	case err != nil:
		return "", err
	case found:
		return before + block + after, nil
	case text == "":
		return block + newline, nil
	}
	before = strings.TrimSuffix(text, newline)
	return before + newline + newline + block + text[len(before):], nil
}

func removeBlock(text string) (string, error) {
	before, after, found, err := cutBlock(text)
	if !found {
		return text, err
	}
	newline := newlineOf(text)
	if paragraph, ok := strings.CutSuffix(before, newline+newline); ok && (after == "" || after == newline) {
		return paragraph + after, nil
	}
	return before + strings.TrimPrefix(after, newline), nil
}

// cutBlock refuses markers that do not pair up, since the user's text might lie between them.
func cutBlock(text string) (before, after string, found bool, err error) {
	begins, ends := strings.Count(text, blockBegin), strings.Count(text, blockEnd)
	if begins+ends == 0 {
		return "", "", false, nil
	}
	before, rest, _ := strings.Cut(text, blockBegin)
	_, after, found = strings.Cut(rest, blockEnd)
	if !found || begins+ends != 2 {
		return "", "", false, fmt.Errorf("expected one %s followed by one %s", blockBegin, blockEnd)
	}
	return before, after, true, nil
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
