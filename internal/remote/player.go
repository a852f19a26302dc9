package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/child"
)

const (
	filePlaceholder = "{file}"
	// playerGrace is how much longer than the clip a player may run.
	playerGrace = 15 * time.Second
)

// Play plays one clip to its end through a command, which gets it as a WAV on
// standard input. Unless an argument is "-", it is also given a temporary file:
// where an argument holds {file}, or else last. Cancelling ctx cuts the sound.
func Play(ctx context.Context, command []string, samples []float32, rate int) error {
	if len(command) == 0 {
		return errors.New("the player setting is empty")
	}
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, samples, rate); err != nil {
		return err
	}
	args := slices.Clone(command[1:])
	hasPlaceholder := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, filePlaceholder) })
	if !hasPlaceholder && !slices.Contains(args, "-") {
		args, hasPlaceholder = append(args, filePlaceholder), true
	}
	if hasPlaceholder {
		folder, err := os.MkdirTemp("", "voice-mcp-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		path := filepath.Join(folder, "speech.wav")
		if err := os.WriteFile(path, wav.Bytes(), 0o600); err != nil {
			return err
		}
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], filePlaceholder, path)
		}
	}
	length := time.Duration(len(samples)) * time.Second / time.Duration(rate)
	_, err := child.Run(ctx, length+playerGrace, wav.Bytes(), command[0], args...)
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w; check the player setting", err)
	}
	return err
}
