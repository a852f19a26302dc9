package conversation

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

// Stop implements Voice.
func (c *Conversation) Stop(context.Context) error {
	c.update(c.stop)
	return nil
}

func (c *Conversation) stop() {
	c.stops++
	c.endListening(Result{Outcome: Stopped})
	c.endSpeech(refusedStopped)
}

// StopFile is an empty file whose time is that of the latest stop.
type StopFile string

// StopFileIn names the file in a state folder.
func StopFileIn(folder string) StopFile { return StopFile(filepath.Join(folder, "stopped")) }

// Touch stops every conversation that watches the file, within a quarter of a second.
func (f StopFile) Touch() error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(string(f), nil, 0o600); err != nil {
		return err
	}
	return os.Chtimes(string(f), time.Time{}, time.Now())
}

// obeyStopFile runs ahead of every change, so an old stop never ends a later call.
func (c *Conversation) obeyStopFile() {
	if c.options.StopFile == "" {
		return
	}
	if info, err := os.Stat(string(c.options.StopFile)); err == nil && !info.ModTime().Equal(c.lastStop) {
		c.lastStop = info.ModTime()
		c.stop()
	}
}
