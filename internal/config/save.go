package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"
)

// Save checks a value and writes it to the file, keeping every other line and
// comment. It works on a file that is broken elsewhere. Pronunciations are added
// to those already there.
func Save(key, value string) error {
	k, err := Find(key)
	if err != nil {
		return err
	}
	var s Settings
	if err := s.Set(key, value); err != nil {
		return err
	}
	for word := range s.Pronunciations {
		if isKey(word) {
			return fmt.Errorf("pronunciations: %q is a setting's name, which the file cannot hold as a word", word)
		}
	}
	if len(s.Pronunciations) > 0 {
		return edit(func(d *document) { d.addPronunciations(s.Pronunciations) })
	}
	saved := k.Value(s)
	if isWord(unquote(value), "system", "default", "all") && k.choices != nil {
		saved = strings.ToLower(unquote(value)) // these follow the locale and the version, so they stay words
	}
	return edit(func(d *document) { d.replace(k.Name, k.Name+" = "+Literal(saved)) })
}

// Unset takes a key out of the file. It also takes out one that is not a
// setting, since that is how a mistyped key is repaired.
func Unset(key string) error {
	removed := false
	if err := edit(func(d *document) { removed = d.replace(keyName(key), "") }); err != nil || removed {
		return err
	}
	_, err := Find(key)
	return err
}

// Literal writes a Key's Value as TOML, on one line.
func Literal(value any) string {
	var items []string
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case string:
		if quoted := strconv.Quote(value); quoted == `"`+value+`"` {
			return quoted
		}
		line, _ := toml.Marshal(map[string]string{"k": value}) // a string always encodes
		return strings.TrimSpace(strings.TrimPrefix(string(line), "k = "))
	case []string:
		for _, item := range value {
			items = append(items, Literal(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]string:
		for _, word := range slices.Sorted(maps.Keys(value)) {
			items = append(items, Literal(word)+" = "+Literal(value[word]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return fmt.Sprint(value)
}

// edit changes the file under a lock and replaces it in one step, through any symbolic link.
func edit(change func(*document)) error {
	path, err := Path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("saving the settings: %w", err)
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), ".config.lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("saving the settings: %w", err)
	}
	defer func() { _ = lock.Close() }()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	doc, err := readDocument(path)
	if err != nil {
		return err
	}
	change(&doc)
	data := []byte(strings.Join(doc.lines, ""))
	if len(data) > maxFileSize {
		return fmt.Errorf("that would take %s over its limit of %d KB", path, maxFileSize>>10)
	}
	if err := renameio.WriteFile(path, data, 0o600, renameio.WithExistingPermissions()); err != nil {
		return fmt.Errorf("saving the settings: %w", err)
	}
	return nil
}

// replace puts statement in the place of the first line that sets name, or else
// above the first table, and drops any others. An empty statement only drops.
func (d *document) replace(name, statement string) (found bool) {
	ending := d.ending()
	var top []string
	rest := d.lines
	for len(rest) > 0 && tableName(rest[0]) == "" {
		length := statementLength(rest)
		if assigned := assignedName(rest[0]); assigned == "" || keyName(assigned) != name {
			top = append(top, rest[:length]...)
		} else {
			if !found && statement != "" {
				top = append(top, statement+trailingComment(rest[:length])+ending)
			}
			found = true
		}
		rest = rest[length:]
	}
	if !found && statement != "" {
		top = addStatement(top, statement+ending, ending, len(rest) > 0)
	}
	tables := withoutTable(rest, name)
	d.lines = append(top, tables...)
	return found || len(tables) < len(rest)
}

// addPronunciations edits the user's table in place, or else the one line that holds them all.
func (d *document) addPronunciations(sounds map[string]string) {
	const name = "pronunciations"
	header := slices.IndexFunc(d.lines, func(line string) bool { return keyName(tableName(line)) == name })
	if header < 0 {
		all := d.inlinePronunciations()
		maps.Copy(all, sounds)
		d.replace(name, name+" = "+Literal(all))
		return
	}
	for _, word := range slices.Backward(slices.Sorted(maps.Keys(sounds))) {
		entries := slices.DeleteFunc(slices.Clone(d.lines[header+1:]), func(line string) bool {
			values, _ := decodeLines(line)
			return values[word] != nil
		})
		d.lines = addStatement(d.lines[:header+1], Literal(word)+" = "+Literal(sounds[word])+d.ending(), d.ending(), false)
		d.lines = append(d.lines, entries...)
	}
}

// inlinePronunciations reads only their own lines, so the rest of the file may be broken.
func (d *document) inlinePronunciations() map[string]string {
	all := map[string]string{}
	for i, line := range d.lines {
		if keyName(assignedName(line)) == "pronunciations" {
			values, _ := decodeLines(d.lines[i : i+statementLength(d.lines[i:])]...)
			for _, value := range values {
				sounds, _ := pronunciations().parse(written{raw: value})
				maps.Copy(all, sounds)
			}
		}
	}
	return all
}

func (d *document) ending() string {
	if len(d.lines) > 0 && strings.HasSuffix(d.lines[0], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// addStatement keeps the blank lines and comments that lead into a table with that table.
func addStatement(lines []string, statement, ending string, beforeTable bool) []string {
	at := len(lines)
	for beforeTable && at > 0 && strings.HasPrefix(strings.TrimSpace(lines[at-1]), "#") {
		at--
	}
	for at > 0 && strings.TrimSpace(lines[at-1]) == "" {
		at--
	}
	if at > 0 && !strings.HasSuffix(lines[at-1], "\n") {
		statement = ending + statement
	}
	return slices.Insert(lines, at, statement)
}

func withoutTable(lines []string, name string) (kept []string) {
	inside := false
	for _, line := range lines {
		if table := tableName(line); table != "" {
			inside = keyName(table) == name
		}
		if !inside || assignedName(line) == "" {
			kept = append(kept, line)
		}
	}
	return kept
}

// statementLength counts the lines of the first statement: the fewest that are
// valid TOML, or one if it is broken.
func statementLength(lines []string) int {
	if _, err := decodeLines(lines[0]); err == nil || !strings.ContainsAny(lines[0], `[{"'`) {
		return 1
	}
	for i := 1; i < len(lines); i++ {
		line := lines[i]
		if !strings.ContainsAny(line, "]}") && !strings.Contains(line, `"""`) && !strings.Contains(line, "'''") {
			continue
		}
		if _, err := decodeLines(lines[:i+1]...); err == nil {
			return i + 1
		}
	}
	return 1
}

// trailingComment is the comment after a statement, with the space before it.
func trailingComment(statement []string) string {
	before := strings.Join(statement[:len(statement)-1], "")
	last := strings.TrimRight(statement[len(statement)-1], "\r\n")
	for i, r := range last {
		if r != '#' {
			continue
		}
		if _, err := decodeLines(before, last[:i]); err == nil || !strings.ContainsAny(last, `"'`) {
			return last[len(strings.TrimRight(last[:i], " \t")):]
		}
	}
	return ""
}
