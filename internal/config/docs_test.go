package config

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table in docs/settings.md")

func TestTheReferencePageMatchesTheTable(t *testing.T) {
	const path, heading = "../../docs/settings.md", "| Key | Default | Whose | Meaning |\n|---|---|---|---|\n"
	var rows strings.Builder
	for _, key := range Keys() {
		fmt.Fprintf(&rows, "| `%s` | %s | %s | %s |\n", key.Name, strings.TrimPrefix("`"+key.Default+"`", "``"), key.Scope, key.Help)
	}
	page, err := os.ReadFile(path)
	must(t, err)
	prose, table, _ := strings.Cut(string(page), heading)
	if *update {
		must(t, os.WriteFile(path, []byte(prose+heading+rows.String()), 0o644))
	} else if table != rows.String() {
		t.Error("docs/settings.md is out of date; run go test ./internal/config -update")
	}
}
