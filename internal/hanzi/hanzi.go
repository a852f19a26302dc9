// Package hanzi converts between Simplified and Traditional Chinese characters.
// Each table is loaded on first use.
package hanzi

import (
	"fmt"
	"sync"

	"github.com/longbridgeapp/opencc"
)

var (
	// Taiwan's own table, tw2s, would turn the 么 of Simplified text into 幺.
	toSimplified  = converter("t2s")
	toTraditional = converter("s2tw")
)

// Simplified returns text in Simplified characters. Text that is already so is unchanged.
func Simplified(text string) (string, error) { return toSimplified(text) }

// Traditional returns text in Traditional characters, as Taiwan writes them.
func Traditional(text string) (string, error) { return toTraditional(text) }

func converter(name string) func(string) (string, error) {
	load := sync.OnceValues(func() (*opencc.OpenCC, error) { return opencc.New(name) })
	return func(text string) (string, error) {
		table, err := load()
		if err != nil {
			return "", fmt.Errorf("load the table of Chinese characters: %w", err)
		}
		return table.Convert(text)
	}
}
