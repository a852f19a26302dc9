// Package room is a virtual room for tests and the benchmark: a private
// PulseAudio server with one speaker and one microphone, a temporary home
// folder, and a user who can talk and listen. Programs in it use real PortAudio.
//
// All audio is mono float32 at Rate. Methods are safe to call concurrently, but
// those that wait or start a program fail through TB, so they belong on the
// test's own goroutine.
package room

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Rate is the sample rate of all that is played into the room or heard in it.
const Rate = 16000

// Patience bounds every wait. It is generous, since only a failure reaches it.
const Patience = 90 * time.Second

const defaultDevice = "pcm.!default { type pulse }\n"

// TB is the part of testing.TB that a room needs.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Room is one virtual room. Rooms share nothing, so tests may open several.
type Room struct {
	// Home is the temporary home folder of every program in the room.
	Home string

	t          TB
	mixer      *mixer
	ear        *ear
	usedBinary atomic.Bool

	mu        sync.Mutex
	extraEnv  []string
	micModule string // PulseAudio's index of the microphone; empty when unplugged
}

// New opens a room with a noise floor of DefaultNoise. When the test ends it
// stops the room's clients, the host that they started, and the sound server.
func New(t TB) *Room {
	t.Helper()
	// Not the test's own temporary folder: socket paths must be short.
	home, err := os.MkdirTemp("", "room")
	if err != nil {
		t.Fatalf("room: %v", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	r := &Room{Home: home, t: t, mixer: newMixer(), ear: &ear{}}
	r.configure()
	r.startServer()
	// Streams follow the server's default source when it changes, so that is never the microphone.
	r.pactl("set-default-source", "speaker.monitor")
	r.Replug()
	r.startMixer()
	t.Cleanup(r.stopHost)
	return r
}

// Env is the whole environment of a program in the room, followed by extra.
// Of the caller's own it keeps only where programs, libraries and models are.
func (r *Room) Env(extra ...string) []string {
	env := []string{"HOME=" + r.Home, "XDG_RUNTIME_DIR=" + r.Home, "PULSE_SERVER=unix:" + r.socket(), "LANG=en_US.UTF-8"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "VOICE_MODELS_DIR", "VOICE_ONNXRUNTIME"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return append(append(env, r.extraEnv...), extra...)
}

// Setenv adds a variable to the environment of programs started from now on.
func (r *Room) Setenv(name, value string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.extraEnv = append(r.extraEnv, name+"="+value)
}

// Enter moves the test's own process into the room, to use PortAudio directly.
func (r *Room) Enter(t interface{ Setenv(name, value string) }) {
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(r.Home, ".config"))
	for _, pair := range r.Env() {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

// WriteFile writes a file under Home, making its folders, and returns its path.
func (r *Room) WriteFile(name, content string) string {
	r.t.Helper()
	path := filepath.Join(r.Home, name)
	r.check(os.MkdirAll(filepath.Dir(path), 0o700))
	r.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// WaitFor polls until done reports true, and fails the test after Patience.
func (r *Room) WaitFor(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("room: waited %v for %s", Patience, what)
		}
	}
}

func (r *Room) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("room: %v", err)
	}
}

func (r *Room) socket() string { return filepath.Join(r.Home, "pulse.sock") }

// configure ties ALSA and PulseAudio's clients to this room through Home alone,
// so that a program with a stripped environment still finds it.
func (r *Room) configure() {
	r.WriteFile(".asoundrc", defaultDevice)
	// With the source named, and streams never rescued, a missing microphone is
	// an error and not a silent move to the speaker's monitor.
	r.WriteFile(".config/pulse/client.conf", "default-server = unix:"+r.socket()+
		"\ndefault-sink = speaker\ndefault-source = microphone\nautospawn = no\nenable-shm = no\n")
	r.WriteFile(".config/pulse/daemon.conf", "rescue-streams = no\nhigh-priority = no\nrealtime-scheduling = no\nresample-method = speex-float-3\n")
}

func (r *Room) startServer() {
	r.t.Helper()
	// The idle limit ends a server whose test crashed.
	server := r.Program("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=60", "--disable-shm", "--use-pid-file=no",
		"-L", "module-null-sink sink_name=speaker rate=48000 channels=1 format=float32le norewinds=1",
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+r.socket())
	if err := server.Start(); err != nil {
		r.t.Fatalf("room: %v; install pulseaudio, pulseaudio-utils and libasound2-plugins", err)
	}
	r.t.Cleanup(func() { end(server) })
	r.WaitFor("PulseAudio to start", func() bool {
		conn, err := net.Dial("unix", r.socket())
		return err == nil && conn.Close() == nil
	})
}

func (r *Room) startMixer() {
	r.t.Helper()
	recorder := r.Program("parec", "-d", "speaker.monitor", "--format=float32le", "--channels=1", fmt.Sprint("--rate=", Rate), "--latency-msec=20")
	played, err := recorder.StdoutPipe()
	r.check(err)
	r.check(recorder.Start())
	go r.mixer.run(played, r.ear)
	r.t.Cleanup(func() {
		end(recorder)
		r.mixer.connect(nil)
	})
	r.WaitFor("the room's clock to start", func() bool { return r.ear.length() > 2 })
}

func (r *Room) pactl(args ...string) string {
	r.t.Helper()
	out, err := r.Program("pactl", args...).Output()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		err = fmt.Errorf("pactl %s: %w: %s", args[0], err, exit.Stderr)
	}
	r.check(err)
	return strings.TrimSpace(string(out))
}

func end(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
