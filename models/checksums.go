package models

import (
	"encoding/json"
	"os"

	"github.com/google/renameio/v2"

	"github.com/voice-mcp/voice-mcp/models/internal/fetch"
)

const checksumsPath = "checksums.json"

// checksums records each file as it was installed, by its path in the folder.
type checksums map[string]fetch.Digest

// checksums treats a record that cannot be read as empty. The models still
// load, and Setup writes it afresh.
func (f Folder) checksums() checksums {
	var sums checksums
	if data, err := os.ReadFile(f.path(checksumsPath)); err != nil || json.Unmarshal(data, &sums) != nil || sums == nil {
		return checksums{}
	}
	return sums
}

func (f Folder) saveChecksums(sums checksums) error {
	data, err := json.MarshalIndent(sums, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(f.path(checksumsPath), append(data, '\n'), 0o644)
}

// expected returns what a file must hold, which is unknown for one that the user put there.
func (c checksums) expected(f file) fetch.Digest {
	if f.pin.Known() {
		return f.pin
	}
	return c[f.path]
}
