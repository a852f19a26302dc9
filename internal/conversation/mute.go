package conversation

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// mutePoll is how soon a busy conversation notices a mute set by another process.
const mutePoll = 250 * time.Millisecond

// Mutes stores the two mute switches. Its methods are quick, and safe to call concurrently.
type Mutes interface {
	Get() Muted
	Set(devices Muted, muted bool) error
}

// SetMute implements Voice.
func (c *Conversation) SetMute(_ context.Context, devices Muted, muted bool) error {
	err := c.options.Mutes.Set(devices, muted)
	c.update(func() {})
	return err
}

func (c *Conversation) obeyMutes() {
	if c.muted.Speaker {
		c.endSpeech(refusedMuted)
	}
	if c.muted.Mic {
		c.closeMicrophone()
	}
	if !c.idle() || len(c.display.watchers) > 0 {
		c.due(c.now.Add(mutePoll))
	}
}

// MuteFolder keeps each switch as an empty file in a folder, there when muted.
type MuteFolder string

func (f MuteFolder) speaker() string { return filepath.Join(string(f), "muted-speaker") }
func (f MuteFolder) mic() string     { return filepath.Join(string(f), "muted-mic") }

// Get implements Mutes.
func (f MuteFolder) Get() Muted {
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	return Muted{Speaker: exists(f.speaker()), Mic: exists(f.mic())}
}

// Set implements Mutes.
func (f MuteFolder) Set(devices Muted, muted bool) error {
	err := os.MkdirAll(string(f), 0o700)
	if err == nil && devices.Speaker {
		err = setMarker(f.speaker(), muted)
	}
	if err == nil && devices.Mic {
		err = setMarker(f.mic(), muted)
	}
	if err != nil {
		return fmt.Errorf("cannot save the mute switch: %w; make %s writable", err, f)
	}
	return nil
}

func setMarker(path string, present bool) error {
	if present {
		return os.WriteFile(path, nil, 0o600)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

type mutesInMemory struct {
	mu    sync.Mutex
	muted Muted
}

func (m *mutesInMemory) Get() Muted {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.muted
}

func (m *mutesInMemory) Set(devices Muted, muted bool) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if devices.Speaker {
		m.muted.Speaker = muted
	}
	if devices.Mic {
		m.muted.Mic = muted
	}
	return nil
}
