package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/voice-mcp/voice-mcp/internal/paths"
)

const maxFileSize = 256 << 10

// Path is where the settings file is, whether or not it exists.
func Path() (string, error) {
	dir, err := paths.Config()
	return filepath.Join(dir, "config.toml"), err
}

// document is the settings file as lines, each with its ending. Edits work on
// lines, so that they keep comments and can repair a file that is not valid TOML.
type document struct {
	path  string
	lines []string
}

func readDocument(path string) (document, error) {
	doc := document{path: path}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return doc, nil
	}
	if err != nil {
		return doc, fmt.Errorf("reading the settings: %w", err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return doc, fmt.Errorf("reading the settings: %w", err)
	}
	if len(data) > maxFileSize {
		return doc, fmt.Errorf("%s is over %d KB, which is too large for a settings file", path, maxFileSize>>10)
	}
	doc.lines = strings.SplitAfter(string(data), "\n")
	return doc, nil
}

func decodeLines(lines ...string) (map[string]any, error) {
	var values map[string]any
	err := toml.Unmarshal([]byte(strings.Join(lines, "")), &values)
	return values, err
}

func (d document) decode() (map[string]any, error) {
	values, err := decodeLines(d.lines...)
	if err == nil {
		return values, nil
	}
	place, remedy := d.path, `each line reads key = value, with text in straight quotes: language = "en"`
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := syntax.Position()
		place = fmt.Sprintf("%s:%d", d.path, row)
		if key, err := Find(assignedName(d.lines[min(row, len(d.lines))-1])); err == nil {
			remedy = fmt.Sprintf("text needs straight quotes, and `voice-mcp config set %s VALUE` rewrites the line", key.Name)
		}
	}
	return nil, fmt.Errorf("%s: not valid TOML (%s); %s", place, strings.TrimPrefix(err.Error(), "toml: "), remedy)
}

// place names the file, with the line that sets a key where that can be found.
func (d document) place(name string) string {
	for i, line := range d.lines {
		if assignedName(line) == name || tableName(line) == name {
			return fmt.Sprintf("%s:%d", d.path, i+1)
		}
	}
	return d.path
}

// assignedName is the key that a line sets, even when the line is malformed.
func assignedName(line string) string {
	name := strings.TrimSpace(line)
	if strings.HasPrefix(name, "#") {
		return ""
	}
	if end := strings.IndexAny(name, "=:."); end >= 0 {
		return unquote(name[:end])
	}
	name, _, _ = strings.Cut(name, " ")
	return name
}

// tableName is the name in a [table] line, and otherwise empty.
func tableName(line string) string {
	rest, opens := strings.CutPrefix(strings.TrimSpace(line), "[")
	name, _, closes := strings.Cut(rest, "]")
	if !opens || !closes {
		return ""
	}
	return unquote(name)
}
