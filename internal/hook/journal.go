package hook

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	// sameEventWithin is how far apart two installations' hooks may run for one event.
	sameEventWithin = 3 * time.Second
	// Claude Code reminds 6 s into a prompt, and 60 s after a turn.
	promptReminderWithin = 15 * time.Second
	idleReminderWithin   = 2 * time.Minute
)

// entry is a recent event. It holds hashes, never what was said.
type entry struct {
	Session string    `json:"session"`
	Kind    kind      `json:"kind"`
	Text    string    `json:"text"`
	Time    time.Time `json:"time"`
}

// Claim notes the event in a journal in folder, and reports whether it is news:
// neither a second copy of an event nor a reminder of one. Of several processes
// that claim one event at once, one gets true.
func (e Event) Claim(ctx context.Context, folder string, now time.Time) (bool, error) {
	if e.kind == ignored {
		return false, nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return false, err
	}
	path := filepath.Join(folder, "hook-events.json")
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return false, fmt.Errorf("lock %s: %w", path, err)
	}
	defer lock.Close()

	this := entry{Session: digest(e.session + "\n" + e.Dir), Kind: e.kind, Text: digest(e.text), Time: now}
	if e.session != "" {
		this.Session = digest(e.session) // the agent may change its directory
	}
	recent := readJournal(path, now)
	if slices.ContainsFunc(recent, this.repeats) {
		return false, nil
	}
	data, err := json.Marshal(append(recent, this))
	if err != nil {
		return false, err
	}
	return true, os.WriteFile(path, data, 0o600)
}

// readJournal takes a missing or damaged journal as empty, at the risk of one repeat.
func readJournal(path string, now time.Time) []entry {
	var entries []entry
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &entries) != nil {
		return nil
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return now.Sub(e.Time).Abs() > idleReminderWithin })
}

func (e entry) repeats(earlier entry) bool {
	age := e.Time.Sub(earlier.Time).Abs()
	switch {
	case e.Session != earlier.Session:
		return false
	case e.Kind == stillIdle:
		return true
	case e.Kind == stillBlocked && earlier.Kind == blocked:
		return age <= promptReminderWithin
	case e.Kind == blocked && earlier.Kind == stillBlocked:
		return age <= sameEventWithin
	}
	return e.Kind == earlier.Kind && e.Text == earlier.Text && age <= sameEventWithin
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}
