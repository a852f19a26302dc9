package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/models"
)

func TestSetupModelsInstallsWhatTheSettingsNeed(t *testing.T) {
	other := t.TempDir()
	err := errors.Join(os.Mkdir(other+"/whisper", 0o755), os.Mkdir(other+"/piper", 0o755))
	for _, name := range []string{"whisper/tiny.v1.ggml.bin", "piper/mine.onnx", "piper/mine.onnx.json"} {
		err = errors.Join(err, os.WriteFile(other+"/"+name, []byte("x"), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range []struct {
		settings string
		flags    models.SetupOptions
		want     string
	}{
		{settings: "listen_language=en-GB", want: "base"},
		{settings: "listen_language=en,ko", want: "small"},
		{settings: "listen_language=auto", want: "small"},
		{settings: "whisper_model=medium", want: "medium"},
		{settings: "whisper_model=/models/ggml-mine.bin", want: ""},
		{settings: "whisper_model=tiny engine=kokoro,piper", want: "tiny en_US-ljspeech-medium"},
		{settings: "whisper_model=tiny engine=piper name=de_DE-thorsten-low", want: "tiny de_DE-thorsten-low"},
		{"whisper_model=medium", models.SetupOptions{Whisper: []string{"Tiny", " whisper-base"}}, "tiny base"},
		{"whisper_model=medium", models.SetupOptions{From: other}, "tiny mine"},
	} {
		settings := config.Defaults()
		settings.ModelsDir = t.TempDir()
		for pair := range strings.FieldsSeq(each.settings) {
			key, value, _ := strings.Cut(pair, "=")
			if err := settings.Set(key, value); err != nil {
				t.Fatal(err)
			}
		}
		options := completeSetup(each.flags, settings)
		if got := strings.Join(append(options.Whisper, options.Piper...), " "); got != each.want {
			t.Errorf("%s with %+v installs %q, want %q", each.settings, each.flags, got, each.want)
		}
	}
}
