package host

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// maxSocketPath is below the limit of both Linux (107) and macOS (103).
const maxSocketPath = 100

// Place is the state folder, which holds the host's socket, lock and log.
type Place string

// Log is the path of the host's diagnostics.
func (p Place) Log() string { return filepath.Join(string(p), "host.log") }

func (p Place) lock() string { return filepath.Join(string(p), "host.lock") }

// socket is in the state folder, or, where that path is too long for a socket,
// in a folder under /tmp that is named after it.
func (p Place) socket() string {
	path := filepath.Join(string(p), "run", "host.sock")
	if len(path) > maxSocketPath {
		digest := sha256.Sum256([]byte(p))
		path = fmt.Sprintf("/tmp/voice-mcp-%d-%x/host.sock", os.Getuid(), digest[:8])
	}
	return path
}

// prepare makes the folders.
func (p Place) prepare() error {
	folder := filepath.Dir(p.socket())
	for _, path := range []string{string(p), folder} {
		if err := os.MkdirAll(path, 0o700); err != nil {
			return fmt.Errorf("cannot make the host's folder: %w; make it writable, or set shared = false", err)
		}
	}
	if err := p.checkOwner(); err != nil {
		return err
	}
	return os.Chmod(folder, 0o700)
}

// checkOwner refuses a socket that another user could have put there, since
// requests carry the caller's text and keys.
func (p Place) checkOwner() error {
	folder := filepath.Dir(p.socket())
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() {
		return fmt.Errorf("%s is not a folder of your own; remove it, or set shared = false", folder)
	}
	return nil
}
