package local

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/voice-mcp/voice-mcp/internal/paths"
)

const (
	// mostProjectWords is small, because each costs time and can be heard where it was not said.
	mostProjectWords = 8
	entriesRead      = 200
)

// everyday names are in every project, and Whisper spells them unaided.
const everyday = `readme license licence copying changelog contributing notice makefile package package-lock
	node_modules vendor target build dist docs test tests scripts internal public assets examples main index
	config setup requirements`

// projectWords returns the name of the project in dir, and a few names from its top, folders first.
func projectWords(dir string) []string {
	if home, _ := paths.Home(); dir == "" || dir == home || dir == filepath.Dir(dir) {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil // the agent's folder may be gone, or on another machine
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(entriesRead)
	var folders, files []string
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() {
			folders = append(folders, name)
		} else {
			files = append(files, strings.TrimSuffix(name, filepath.Ext(name)))
		}
	}
	slices.Sort(folders)
	slices.Sort(files)
	var words []string
	for _, name := range slices.Concat([]string{filepath.Base(dir)}, folders, files) {
		if len(words) < mostProjectWords && sayable(name) && !slices.Contains(words, name) {
			words = append(words, name)
		}
	}
	return words
}

// sayable leaves out hidden, numbered and everyday names.
func sayable(name string) bool {
	const shortest, longest, mostDigits = 4, 24, 2
	digits := 0
	for i, r := range name {
		switch {
		case unicode.IsLetter(r):
		case i > 0 && unicode.IsDigit(r):
			digits++
		case i == 0 || r != '-' && r != '_':
			return false
		}
	}
	return len(name) >= shortest && len(name) <= longest && digits <= mostDigits && !slices.Contains(strings.Fields(everyday), strings.ToLower(name))
}
