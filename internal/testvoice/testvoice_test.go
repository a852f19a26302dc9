package testvoice

import (
	"slices"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
)

func TestSpeechIsMadeOnceAndThenRead(t *testing.T) {
	defer func(kept string) { userCache = kept }(userCache)
	userCache = t.TempDir()
	made := Say(t, "Run the tests.")
	from, to := room.Voiced(made)
	if length := room.Duration(to - from); length < 500*time.Millisecond || length > 2*time.Second {
		t.Errorf("three words last %v", length)
	}
	t.Setenv("VOICE_MODELS_DIR", t.TempDir())
	if !slices.Equal(made, Say(t, "Run the tests.")) {
		t.Error("the cache changed the speech")
	}
}

func TestNoisesHaveTheirStatedPeak(t *testing.T) {
	for i, noise := range [][]float32{Click(), Cough(), Typing(time.Second), Music(time.Second), Hum(time.Second)} {
		if peak := max(slices.Max(noise), -slices.Min(noise)); peak < 0.299 || peak > 0.301 {
			t.Errorf("noise %d peaks at %v", i, peak)
		}
	}
}
