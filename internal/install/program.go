package install

import (
	"os"
	"path/filepath"
	"strings"
)

// program is the absolute path that clients are told to run.
type program string

// isAt reports whether path is absolute and leads to this very program.
func (p program) isAt(path string) bool {
	if path == string(p) {
		return true
	}
	ours, err := os.Stat(string(p))
	if err != nil || !filepath.IsAbs(path) {
		return false
	}
	theirs, err := os.Stat(path)
	return err == nil && os.SameFile(ours, theirs)
}

// isCopyAt reports whether path names this program or another installation of it.
func (p program) isCopyAt(path string) bool {
	return filepath.Base(path) == programName || p.isAt(path)
}

// shellQuote makes one word of text for sh.
func shellQuote(text string) string {
	const plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._-"
	if strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// shellUnquote undoes shellQuote, and refuses whatever that would not have written.
func shellUnquote(word string) (text string, ok bool) {
	text = strings.TrimSuffix(strings.TrimPrefix(word, "'"), "'")
	text = strings.ReplaceAll(text, `'\''`, "'")
	return text, shellQuote(text) == word
}
