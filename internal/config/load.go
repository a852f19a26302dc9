package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/lang"
)

// Defaults are the settings of a user who has set nothing.
func Defaults() Settings {
	var s Settings
	if tag := lang.System(); tag != (lang.Tag{}) {
		s.SystemLanguage = tag.String()
	}
	for _, key := range table() {
		_ = key.set(&s, written{raw: key.Default}) // fails only with no home folder, which Load reports
	}
	return s
}

// Load reads the environment, then the file, then the defaults. It is cheap
// enough for every request. An error names every bad key and value, and comes
// with the settings that could be read.
func Load() (Settings, error) {
	s, _, err := Explain()
	return s, err
}

// LoadFile is Load without the environment.
func LoadFile() (Settings, error) {
	s := Defaults()
	err := s.applyFile(Sources{})
	return s, err
}

// Sources says, by key, where a value came from: "file", or a variable's name.
// A key that is absent has its default.
type Sources map[string]string

// Explain is Load, with the source of each value.
func Explain() (Settings, Sources, error) {
	s, sources := Defaults(), Sources{}
	err := errors.Join(s.applyFile(sources), s.applyEnvironment(sources))
	return s, sources, err
}

// Set gives a key the value of a flag or an argument. On an error, s is unchanged.
func (s *Settings) Set(key, value string) error {
	k, err := Find(key)
	if err != nil {
		return err
	}
	if err := k.set(s, written{raw: value}); err != nil {
		return fmt.Errorf("%s: %w", k.Name, err)
	}
	return nil
}

// applyEnvironment looks only for our own names, since other programs use VOICE_ too.
func (s *Settings) applyEnvironment(sources Sources) error {
	var problems []error
	for _, key := range table() {
		variable := key.Variable()
		if key.Name == "speed" && unquote(os.Getenv(variable)) == "" {
			variable = "VOICE_RATE"
		}
		value := os.Getenv(variable)
		if unquote(value) == "" {
			continue
		}
		if err := key.set(s, written{raw: value}); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", variable, err))
			continue
		}
		sources[key.Name] = variable
	}
	return errors.Join(problems...)
}

func (s *Settings) applyFile(sources Sources) error {
	path, err := Path()
	if err != nil {
		return err
	}
	doc, err := readDocument(path)
	if err != nil {
		return err
	}
	values, err := doc.decode()
	if err != nil {
		return err
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := s.applyEntry(name, written{values[name], filepath.Dir(path)}, sources); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", doc.place(name), err))
		}
	}
	return errors.Join(problems...)
}

func (s *Settings) applyEntry(name string, value written, sources Sources) error {
	key, err := Find(name)
	if _, isTable := value.raw.(map[string]any); isTable && err != nil && !strings.HasPrefix(keyName(name), "pron") {
		return fmt.Errorf("settings have no sections; remove the [%.40s] line", name)
	}
	if err != nil {
		return err
	}
	if sources[key.Name] != "" {
		return fmt.Errorf("%s is set twice; remove one", key.Name)
	}
	if err := key.set(s, value); err != nil {
		return fmt.Errorf("%s: %w", key.Name, err)
	}
	sources[key.Name] = "file"
	return nil
}
