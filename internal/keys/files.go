package keys

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/voice-mcp/voice-mcp/internal/paths"
)

func configFile(name string) (string, error) {
	folder, err := paths.Config()
	return filepath.Join(folder, name), err
}

// whileLocked runs change while no other process can be changing the file.
func whileLocked(path string, change func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return errors.Join(change(), lock.Unlock())
}

func writePrivate(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o600, renameio.IgnoreUmask(), renameio.WithStaticPermissions(0o600))
}
