// Package paths says where the program keeps its files.
//
// Everything derives from the home folder. Clients strip or change XDG_* and
// TMPDIR, and every process of one user must find the same places.
package paths

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
)

// Home returns $HOME, or the account's home folder where that is unset.
func Home() (string, error) {
	if home := os.Getenv("HOME"); home != "" {
		return filepath.Abs(home)
	}
	account, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("find the home folder: %w; set HOME", err)
	}
	if account.HomeDir == "" {
		return "", errors.New("this account has no home folder; set HOME")
	}
	return account.HomeDir, nil
}

// Config returns the folder of the settings. It may not exist yet.
func Config() (string, error) { return under(".config") }

// Data returns the folder of what is costly to fetch again. It may not exist yet.
func Data() (string, error) { return under(".local/share") }

// State returns the folder of sockets, logs and switches. It may not exist yet.
func State() (string, error) { return under(".local/state") }

func under(parent string) (string, error) {
	home, err := Home()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, parent, "voice-mcp"), nil
}
