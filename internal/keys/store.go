package keys

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	indexFile      = "keys.json"
	keyringService = "voice-mcp"
	// A locked keyring waits for its password, perhaps on a screen that nobody sees.
	keyringTimeout = 20 * time.Second
)

// entry is one stored key. The index has one for a key in the keyring too, so
// that a user who stored none is never asked to unlock it.
type entry struct {
	Origin string `json:"origin"`
	Key    string `json:"key,omitempty"` // empty: in the keyring
}

type index map[Service]entry

// account includes the origin, so that editing the index cannot send a key elsewhere.
func (e entry) account(service Service) string { return string(service) + " " + e.Origin }

// Stored describes a stored key without revealing it.
type Stored struct {
	Service Service `json:"name"`
	Origin  string  `json:"origin"`
	// Place is "keyring" or "file".
	Place string `json:"place"`
}

func (e entry) describe(service Service) Stored {
	if e.Key == "" {
		return Stored{service, e.Origin, "keyring"}
	}
	return Stored{service, e.Origin, "file"}
}

// Set stores a key for the origin of address, in the system's keyring or, where
// there is none or with fileOnly, in a file that only the user can read.
func Set(service Service, address, key string, fileOnly bool) (Stored, error) {
	origin, err := Origin(address)
	if err != nil {
		return Stored{}, err
	}
	if err := check(key); err != nil {
		return Stored{}, err
	}
	fresh := entry{Origin: origin}
	if fileOnly || askKeyring(func() error { return keyring.Set(keyringService, fresh.account(service), key) }) != nil {
		fresh.Key = key
	}
	return fresh.describe(service), changeIndex(func(entries index) error {
		if old, had := entries[service]; had && old != fresh {
			_ = old.forget(service) // a keyring out of reach must not keep the new key from use
		}
		entries[service] = fresh
		return nil
	})
}

// Clear removes a service's stored key, and reports whether it had one.
func Clear(service Service) (had bool, err error) {
	err = changeIndex(func(entries index) error {
		var old entry
		if old, had = entries[service]; !had {
			return nil
		}
		delete(entries, service)
		return old.forget(service)
	})
	return had, err
}

// List describes the stored keys.
func List() ([]Stored, error) {
	entries, err := readIndex()
	stored := []Stored{}
	for _, service := range Services() {
		if e, has := entries[service]; has {
			stored = append(stored, e.describe(service))
		}
	}
	return stored, err
}

func findStored(wanted Service, origin string) (string, error) {
	entries, err := readIndex()
	for _, service := range ownFirst(wanted) {
		if e := entries[service]; e.Origin == origin {
			return e.reveal(service)
		}
	}
	return "", err
}

func (e entry) reveal(service Service) (string, error) {
	if e.Key != "" {
		return e.Key, nil
	}
	var key string
	err := askKeyring(func() (err error) {
		key, err = keyring.Get(keyringService, e.account(service))
		return err
	})
	if err != nil {
		return "", fmt.Errorf("cannot read the %s key from the keyring (%w); unlock it, or run `voice-mcp key set %[1]s --file`", service, err)
	}
	return key, nil
}

func (e entry) forget(service Service) error {
	if e.Key != "" {
		return nil
	}
	err := askKeyring(func() error { return keyring.Delete(keyringService, e.account(service)) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return fmt.Errorf("cannot remove the %s key from the keyring (%w); unlock it and try again", service, err)
	}
	return nil
}

func askKeyring(ask func() error) error {
	answered := make(chan error, 1)
	go func() { answered <- ask() }()
	select {
	case err := <-answered:
		return err
	case <-time.After(keyringTimeout):
		return fmt.Errorf("no answer in %v", keyringTimeout)
	}
}

func readIndex() (index, error) {
	path, err := configFile(indexFile)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return index{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the stored keys: %w", err)
	}
	var entries index
	if json.Unmarshal(data, &entries) != nil || entries == nil { // the parser's message could quote a key
		return nil, fmt.Errorf("%s is damaged; delete it and run `voice-mcp key set` again", path)
	}
	return entries, nil
}

func changeIndex(change func(index) error) error {
	path, err := configFile(indexFile)
	if err != nil {
		return err
	}
	return whileLocked(path, func() error {
		entries, err := readIndex()
		if err != nil {
			return err
		}
		if err := change(entries); err != nil {
			return err
		}
		data, err := json.MarshalIndent(entries, "", "  ")
		if err != nil {
			return err
		}
		return writePrivate(path, append(data, '\n'))
	})
}
