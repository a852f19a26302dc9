package main

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/speak"
)

// runVoiceCommand runs a command in this process, and returns all that it printed.
func runVoiceCommand(t *testing.T, input string, args ...string) (output string, code int) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("LC_ALL", "C")
	var printed strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(input))
	root.SetOut(&printed)
	root.SetErr(&printed)
	if err := root.ExecuteContext(t.Context()); err != nil {
		if exit, ok := errors.AsType[*exitError](err); ok {
			return printed.String() + err.Error(), exit.code
		}
		return err.Error(), exitUsage
	}
	return printed.String(), 0
}

func TestSpeakWithoutSound(t *testing.T) {
	t.Setenv("VOICE_NAME", "af_bella")
	for _, c := range []struct {
		input, args, want string
		code              int
	}{
		{"", "--dry-run **Done** now.", "Voice: kokoro af_bella (en-US)\nWords: Done now.\nPhonemes: dˈʌn nˈW.\n", 0},
		{"\xef\xbb\xbfDone.\r\n", "--dry-run", "Words: Done.\n", 0},
		{"\xff\xfeH\x00i\x00", "--dry-run -", "Words: Hi\n", 0},
		{"", "--dry-run --language es Hola", "ef_dora (es)", 0},
		{"", "--dry-run --json Done.", `"phonemes": "dˈʌn."`, 0},
		{"👍", "--out unused.wav", "Not spoken: nothing to say", exitNotSpoken},
		{"caf\xe9", "--dry-run", "not UTF-8", exitFailed},
		{strings.Repeat("a ", speak.MaxTextBytes), "--dry-run", "1 MB", exitFailed},
		{"", "--dry-run --voice af_hart Hi", "nearest is af_heart", exitFailed},
		{"", "--speed 9 Hi", "--speed", exitUsage},
		{"", "--kind shout Hi", "--kind", exitUsage},
	} {
		if got, code := runVoiceCommand(t, c.input, strings.Fields("speak "+c.args)...); code != c.code || !strings.Contains(got, c.want) {
			t.Errorf("speak %s: exit %d, %q; want %d, %q", c.args, code, got, c.code, c.want)
		}
	}
}

func TestSpeakWritesAFile(t *testing.T) {
	t.Setenv("VOICE_ENGINE", "piper")
	path := filepath.Join(t.TempDir(), "out.wav")
	if got, code := runVoiceCommand(t, "All tests pass.", "speak", "--out", path); code != 0 || got != "" {
		t.Fatalf("exit %d, %q", code, got)
	}
	if samples, err := audio.ReadFile(path, 16000); err != nil || len(samples) < 8000 || audio.RMS(samples) < 0.01 {
		t.Errorf("%d samples, %v", len(samples), err)
	}
}

func TestVoicesLists(t *testing.T) {
	if got, _ := runVoiceCommand(t, "", "voices", "French"); !strings.Contains(got, "ff_siwis  kokoro  fr") || strings.Contains(got, "af_bella") {
		t.Errorf("got %q", got)
	}
	got, _ := runVoiceCommand(t, "", "voices", "--json")
	var catalogue speak.Catalogue
	if err := json.Unmarshal([]byte(got), &catalogue); err != nil || catalogue.Voice != "af_heart" || len(catalogue.Voices) < 54 {
		t.Errorf("got %+v, %v", catalogue, err)
	}
}
