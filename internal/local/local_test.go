package local

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestProjectWordsAreFewAndSayable(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "billing-api")
	for _, name := range []string{".git/HEAD", "node_modules/x", "tantivy/x", "src/x", "README.md", "ledger.go", "ledger.md", "2024-01-01.log", "a b, c.txt", "f3a9c2e17.bin"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := projectWords(dir), []string{"billing-api", "tantivy", "ledger"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	t.Setenv("HOME", dir)
	if got := projectWords(dir); got != nil {
		t.Errorf("the home folder gave %q", got)
	}
}
