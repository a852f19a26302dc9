package install

import (
	"fmt"
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/install/internal/jsonedit"
	"github.com/voice-mcp/voice-mcp/internal/install/internal/tomledit"
)

// document is a settings file that can be changed one value at a time.
type document interface {
	Get(path ...string) any
	Set(value any, path ...string) error
	Append(value any, path ...string) error
	Delete(path ...string) error
	String() string
}

type parser func(text string) (document, error)

func parseJSON(text string) (document, error) {
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	return doc, nil
}

func parseTOML(text string) (document, error) {
	doc, err := tomledit.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("not valid TOML: %w", err)
	}
	return doc, nil
}

// edit turns a change of a document into one of its text.
func (parse parser) edit(change func(document) error) edit {
	return func(text string) (string, error) {
		doc, err := parse(text)
		if err != nil {
			return "", err
		}
		err = change(doc)
		return doc.String(), err
	}
}

// listAt returns the array at path; anything else counts as an empty one.
func listAt(doc document, path ...string) []any {
	list, _ := doc.Get(path...).([]any)
	return list
}

// include adds to the array at path whichever values it lacks.
func include(doc document, values []string, path ...string) error {
	for _, value := range values {
		if !slices.Contains(listAt(doc, path...), any(value)) {
			if err := doc.Append(value, path...); err != nil {
				return err
			}
		}
	}
	return nil
}
