package config

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/voice-mcp/voice-mcp/internal/paths"
	"github.com/voice-mcp/voice-mcp/models"
)

// absolute expands a leading ~ or $HOME, which no shell does in a file or a
// client's settings. The host runs elsewhere, so a path cannot stay relative.
func absolute(path, dir string) (string, error) {
	first, rest, _ := strings.Cut(path, "/")
	if first == "~" || first == "$HOME" || first == "${HOME}" {
		home, err := paths.Home()
		return filepath.Join(home, rest), err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Abs(path)
}

func modelsFolder() format[string] {
	return format[string]{parse: func(w written) (string, error) {
		path, err := w.text()
		if err != nil {
			return "", err
		}
		if path != "" {
			return absolute(path, w.dir)
		}
		data, err := paths.Data()
		return filepath.Join(data, "models"), err
	}}
}

func whisperModel() format[string] {
	sizes := append([]string{"auto"}, models.WhisperSizes()...)
	return format[string]{choices: sizes, parse: func(w written) (string, error) {
		name, err := w.text()
		if err != nil {
			return "", err
		}
		if strings.Contains(name, "/") || strings.HasSuffix(name, ".bin") {
			return absolute(name, w.dir)
		}
		return pick(name, sizes)
	}}
}

// address never repeats what it was given, which may hold a password.
func address() format[string] {
	return scalar(func(text string) (string, error) {
		parsed, err := url.Parse(text)
		switch {
		case text == "":
		case err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "":
			return "", errors.New("needs a URL that starts with http:// or https://")
		case parsed.User != nil:
			return "", errors.New("must not hold a user or password; store a key with `voice-mcp key set`")
		}
		return strings.TrimRight(text, "/"), nil
	}, nil)
}

// command reads an array as it is, and splits text at spaces outside quotes.
func command() format[[]string] {
	return format[[]string]{show: showList, parse: func(w written) (words []string, err error) {
		if line, ok := w.raw.(string); ok && !strings.HasPrefix(line, "[") {
			words, err = splitCommand(line)
		} else {
			words, err = w.list()
		}
		if err == nil && len(words) > 0 && strings.Contains(words[0], "/") {
			words[0], err = absolute(words[0], w.dir)
		}
		return words, err
	}}
}

func splitCommand(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	for _, r := range line + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("has a %c that is never closed", quote)
	}
	return words, nil
}
