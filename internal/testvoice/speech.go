// Package testvoice makes what a user might say, or sound like, in tests:
// Kokoro's speech and synthetic noises, as mono samples at room.Rate.
package testvoice

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/speak"
)

// DefaultVoice is the voice of Say.
const DefaultVoice = "af_heart"

// The cache is found before any test changes HOME.
var userCache, _ = os.UserCacheDir()

var speaker = sync.OnceValue(speak.New)

// Say returns text as Kokoro says it in English, with little silence around it.
func Say(t room.TB, text string) []float32 {
	t.Helper()
	return SayAs(t, DefaultVoice, text)
}

// SayAs is Say in any Kokoro voice, in that voice's language. The models come
// from VOICE_MODELS_DIR, and speech is kept in the user's cache folder.
func SayAs(t room.TB, voice, text string) []float32 {
	t.Helper()
	path := filepath.Join(userCache, "voice-mcp-test", "speech", fmt.Sprintf("%s-%x.pcm", voice, sha256.Sum256([]byte(text))))
	data, err := os.ReadFile(path)
	if err != nil {
		if data, err = render(voice, text); err == nil {
			err = store(path, data)
		}
	}
	if err != nil {
		t.Fatalf("testvoice: saying %q as %s: %v", text, voice, err)
	}
	return audio.FromPCM16(data)
}

func render(voice, text string) ([]byte, error) {
	script, err := speaker().Prepare(text, speak.Options{
		ModelsDir: os.Getenv("VOICE_MODELS_DIR"), Engines: []string{"kokoro"}, Voice: voice, Speed: 1, Volume: 1,
	})
	if err != nil {
		return nil, err
	}
	speech, notes, err := script.Record(context.Background())
	if err != nil {
		return nil, err
	}
	if len(notes) > 0 { // another engine stood in, and must not be cached as Kokoro
		return nil, fmt.Errorf("not said as asked: %q", notes)
	}
	return audio.PCM16(audio.Resample(speech.Samples, speech.Rate, room.Rate)), nil
}

func store(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600)
}
