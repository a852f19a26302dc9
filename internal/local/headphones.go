package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/paths"
)

// headphonesFile, in the state folder, holds the name of the output that is known to have no echo.
const headphonesFile = "headphones"

// checkHeadphones fails when the output is not the one that barge_in =
// "headphones" was first used with, or last calibrated with.
func checkHeadphones(ctx context.Context, s config.Settings) error {
	state, err := paths.State()
	if err != nil {
		return err
	}
	known, err := os.ReadFile(filepath.Join(state, headphonesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return RememberHeadphones(ctx, s)
	}
	if err != nil {
		return err
	}
	if now, was := outputName(ctx, s), strings.TrimSpace(string(known)); now != was {
		return fmt.Errorf("the output changed from %q to %q; if these are headphones, run `voice-mcp test-vad --calibrate`", was, now)
	}
	return nil
}

// RememberHeadphones records that the present output has no echo.
func RememberHeadphones(ctx context.Context, s config.Settings) error {
	state, err := paths.State()
	if err == nil {
		err = os.MkdirAll(state, 0o700)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(state, headphonesFile), []byte(outputName(ctx, s)+"\n"), 0o600)
}

// outputName says where sound comes out now. On Linux PortAudio sees only
// "default", so the sound server is asked for its sink and that sink's socket.
func outputName(ctx context.Context, s config.Settings) string {
	name := s.OutputDevice
	if name == "" {
		devices, _ := audio.Devices() // with none, playback reports it
		for _, device := range devices {
			if device.DefaultOutput {
				name = device.Name
			}
		}
	}
	if name != "default" && name != "pulse" && name != "pipewire" {
		return name
	}
	sink := valueAfter(pactl(ctx, "info"), "Default Sink: ")
	if sink == "" {
		return name
	}
	_, details, _ := strings.Cut(pactl(ctx, "list", "sinks"), "Name: "+sink+"\n")
	details, _, _ = strings.Cut(details, "\nSink #")
	return strings.TrimSpace(sink + " " + valueAfter(details, "Active Port: "))
}

// pactl returns nothing where there is no such sound server.
func pactl(ctx context.Context, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "pactl", args...)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	printed, _ := cmd.Output()
	return string(printed)
}

func valueAfter(text, label string) string {
	_, value, _ := strings.Cut(text, label)
	value, _, _ = strings.Cut(value, "\n")
	return strings.TrimSpace(value)
}
