package room

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// MicOpen reports whether any program is recording from the microphone.
func (r *Room) MicOpen() bool {
	r.t.Helper()
	// The room's own ear is always the first recorder.
	return strings.Count(r.pactl("list", "short", "source-outputs"), "protocol-native") > 1
}

// WaitMic waits until the microphone is open or closed, and returns when it saw that.
func (r *Room) WaitMic(open bool) time.Time {
	r.t.Helper()
	r.WaitFor(fmt.Sprintf("the microphone's open state to be %v", open), func() bool { return r.MicOpen() == open })
	return time.Now()
}

// Unplug removes the microphone: open streams fail, and so does opening a new one.
func (r *Room) Unplug() {
	r.t.Helper()
	r.mu.Lock()
	module := r.micModule
	r.micModule = ""
	r.mu.Unlock()
	r.mixer.connect(nil)
	r.pactl("unload-module", module)
}

// Replug brings back a microphone that Unplug removed.
func (r *Room) Replug() {
	r.t.Helper()
	// A pipe has no clock of its own, so it neither drifts from the speaker nor runs dry.
	path := filepath.Join(r.Home, "microphone.pipe")
	module := r.pactl("load-module", "module-pipe-source", "source_name=microphone", "file="+path, "format=float32le", "channels=1", fmt.Sprint("rate=", Rate))
	// PulseAudio reads the pipe only while something records, and sound must not pile up in between.
	r.pactl("load-module", "module-remap-source", "source_name=drain", "master=microphone")
	pipe, err := os.OpenFile(path, os.O_WRONLY, 0)
	r.check(err)
	r.mixer.connect(pipe)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.micModule = module
}
