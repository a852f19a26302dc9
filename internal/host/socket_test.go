package host

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run serves a place with no devices. The channel is closed when the host has left.
func run(t *testing.T, place Place) <-chan struct{} {
	t.Helper()
	h, err := Claim(place)
	must(t, err)
	left := make(chan struct{})
	t.Cleanup(func() {
		<-left
		_ = os.RemoveAll(filepath.Dir(place.socket()))
	})
	go func() {
		defer close(left)
		options := Options{Idle: func() time.Duration { return 0 }, Log: log.New(io.Discard, "", 0)}
		h.Serve(t.Context(), conversation.New(nil, conversation.Options{}), options)
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	}()
	return left
}

func TestOneHostOnAPrivateSocketHoweverLongTheHomeFolder(t *testing.T) {
	for _, name := range []string{"s", strings.Repeat("long name ", 20)} {
		place := Place(filepath.Join(t.TempDir(), name))
		must(t, place.prepare())
		must(t, os.WriteFile(place.socket(), nil, 0o600)) // as a killed host leaves it
		left := run(t, place)
		if _, err := Claim(place); !errors.Is(err, ErrRunning) {
			t.Fatalf("a second claim gave %v", err)
		}
		folder, err := os.Stat(filepath.Dir(place.socket()))
		if must(t, err); folder.Mode().Perm() != 0o700 {
			t.Errorf("the folder's mode is %v", folder.Mode())
		}
		client := NewClient(ClientOptions{Place: place})
		info, err := client.Info(t.Context())
		if must(t, err); info.PID != os.Getpid() {
			t.Errorf("info is %+v", info)
		}
		must(t, client.Quit(t.Context()))
		<-left
		if _, err := client.Info(t.Context()); !errors.Is(err, ErrNotRunning) {
			t.Errorf("after Quit: %v", err)
		}
	}
}

func TestAHostLeavesWhenItsSocketIsRemoved(t *testing.T) {
	t.Parallel()
	place := Place(t.TempDir())
	left := run(t, place)
	must(t, os.Remove(place.socket()))
	select {
	case <-left:
	case <-time.After(20 * time.Second):
		t.Fatal("the host stayed")
	}
}

func TestAHostThatCannotStartIsQuoted(t *testing.T) {
	place := Place(t.TempDir())
	t.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(place.socket())) })
	client := NewClient(ClientOptions{Place: place, Command: []string{"sh", "-c", "echo no library >&2; exit 1"}})
	err := client.Warm(t.Context(), conversation.Caller{})
	if err == nil || !strings.Contains(err.Error(), "no library") || !strings.Contains(err.Error(), "shared = false") {
		t.Fatalf("got %v", err)
	}
}

func TestTheHostInheritsNoDescriptor(t *testing.T) {
	inherited, err := syscall.Open(os.DevNull, syscall.O_RDONLY, 0) // without close-on-exec
	must(t, err)
	defer func() { _ = syscall.Close(inherited) }()
	place := Place(t.TempDir())
	t.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(place.socket())) })
	client := NewClient(ClientOptions{Place: place, Command: []string{"sh", "-c", fmt.Sprint("test ! -e /dev/fd/", inherited)}})
	exited, err := client.start(nil)
	if must(t, err); <-exited != nil {
		t.Error("the host holds a descriptor of its starter")
	}
}

func TestTheHostInheritsNeitherKeysNorSettings(t *testing.T) {
	t.Chdir("/usr")
	got := environment([]string{
		"PATH=/bin", "OPENAI_API_KEY=secret", "VOICE_SPEED=2", "PULSE_SERVER=unix:/p", "LC_ALL=C",
		"CLAUDECODE=1", "XDG_RUNTIME_DIR=/r", "VOICE_ONNXRUNTIME=lib/onnx.so",
	})
	want := []string{"PATH=/bin", "PULSE_SERVER=unix:/p", "LC_ALL=C", "XDG_RUNTIME_DIR=/r", "VOICE_ONNXRUNTIME=/usr/lib/onnx.so"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRelativePathsAreResolvedByTheClient(t *testing.T) {
	t.Chdir("/usr")
	got := portable(conversation.Caller{Settings: config.Settings{
		ModelsDir: "models", WhisperModel: "ggml.bin", Player: []string{"bin/env", "-i", "./play"},
	}}).Settings
	if got.ModelsDir != "/usr/models" || got.WhisperModel != "/usr/ggml.bin" || !slices.Equal(got.Player, []string{"/usr/bin/env", "-i", "/usr/play"}) {
		t.Errorf("got %q, %q and %q", got.ModelsDir, got.WhisperModel, got.Player)
	}
	if got := portable(conversation.Caller{Settings: config.Settings{WhisperModel: "base.en"}}).Settings; got.WhisperModel != "base.en" || got.ModelsDir != "" {
		t.Errorf("got %q and %q", got.WhisperModel, got.ModelsDir)
	}
}
