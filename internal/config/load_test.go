package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

// freshHome gives the test a home folder whose settings file holds content, and no variables of ours.
func freshHome(t *testing.T, content string) (path string) {
	t.Helper()
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "VOICE_") || strings.HasPrefix(name, "LC_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("LANG", "C")
	t.Setenv("HOME", t.TempDir())
	path, err := Path()
	must(t, err)
	if content != "" {
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDefaults(t *testing.T) {
	freshHome(t, "")
	for _, key := range Keys() {
		must(t, new(Settings).Set(key.Name, key.Default))
	}
	s, err := Load()
	must(t, err)
	manners := Manners{QueueSize: 20, RateLimit: 30, SkipRepeats: true, StaleAfter: 2 * time.Minute, StatusInterval: time.Minute, HostIdle: 30 * time.Minute}
	if !reflect.DeepEqual(s.Manners, manners) || s.Speed != 1 || !s.Redact || !s.Shared || s.RMSThreshold != nil || s.MaxTurn != 10*time.Minute ||
		s.ModelsDir != filepath.Join(os.Getenv("HOME"), ".local/share/voice-mcp/models") {
		t.Errorf("got %+v", s)
	}
}

func TestTheLocaleSetsTheListeningLanguage(t *testing.T) {
	freshHome(t, "")
	for locale, want := range map[string][2]string{"ko_KR.UTF-8": {"ko-KR", "ko-KR"}, "C.UTF-8": {}, "zu_ZA": {"zu-ZA", ""}} {
		t.Setenv("LANG", locale)
		if s := Defaults(); [2]string{s.SystemLanguage, strings.Join(s.ListenLanguage, ",")} != want || s.Language != "" {
			t.Errorf("%s: system %q, listening %q, speaking %q", locale, s.SystemLanguage, s.ListenLanguage, s.Language)
		}
	}
}

func TestTheEnvironmentOutranksTheFile(t *testing.T) {
	freshHome(t, "speed = 1.5\nvolume = 0.5\nname = 'af_bella'\n")
	t.Setenv("VOICE_RATE", "+20%")
	t.Setenv("VOICE_NAME", "")
	t.Setenv("VOICE_OF_ANOTHER_PROGRAM", "on")
	s, sources, err := Explain()
	must(t, err)
	if want := (Sources{"speed": "VOICE_RATE", "volume": "file", "name": "file"}); s.Speed != 1.2 || s.Name != "af_bella" || !reflect.DeepEqual(sources, want) {
		t.Errorf("speed %v, name %q, from %v", s.Speed, s.Name, sources)
	}
	t.Setenv("VOICE_SPEED", "0.8")
	if s, _ := Load(); s.Speed != 0.8 {
		t.Errorf("VOICE_SPEED gave %v", s.Speed)
	}
	if s, _ := LoadFile(); s.Speed != 1.5 {
		t.Errorf("the file alone gave %v", s.Speed)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "listen_language = [\"en\", \"ko\"]\nspeed = 1.2\nbeep = false\n"
	freshHome(t, clean)
	want, err := Load()
	must(t, err)
	for name, content := range map[string]string{
		"Windows":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":   "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"as text":  "listen_language = 'English, Korean'\nspeed = '120%'\nbeep = 'off'",
		"any case": "Listen-Language = 'en,ko'\nVOICE_SPEED = 120\n  BEEP=0 # quiet",
	} {
		freshHome(t, content)
		got, err := Load()
		if got.ModelsDir = want.ModelsDir; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\n%+v", name, err, got)
		}
	}
}

func TestABadFileNamesTheLineAndTheRemedy(t *testing.T) {
	for content, want := range map[string]string{
		"beep = true\nsped = 1":                  `config.toml:2: unknown setting "sped"; the nearest is "speed"`,
		"voice = 'af_bella'":                     `the nearest is "name"`,
		"\n\nlanguage = en":                      "config.toml:3: not valid TOML",
		"language = “en”":                        "`voice-mcp config set language VALUE`",
		"engine = 'kokorro'":                     `did you mean "kokoro"?`,
		"[voice]\nspeed = 1":                     "remove the [voice] line",
		"speed = 1\nSpeed = 2":                   "speed is set twice",
		"speed = [1]":                            "takes one value",
		"[pronunciations]\nlanguage = 'fr'":      "move its line above [pronunciations]",
		"[pronunciations]\nnode.js = 'node'":     `"node.js" = `,
		"openai_api_key = 'hunter2'":             "voice-mcp key set",
		"openai_url = 'https://me:hunter2@a.b/'": "voice-mcp key set",
		strings.Repeat("# a comment\n", 100_000): "too large",
	} {
		freshHome(t, content)
		if s, err := Load(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") || len(s.Tools) == 0 {
			t.Errorf("%.40q: got %v, want %s", content, err, want)
		}
	}
}

func TestEveryProblemIsNamedAndTheRestIsRead(t *testing.T) {
	freshHome(t, "speed = 9000\nbeeep = true\nmute = true\n")
	t.Setenv("VOICE_GENDER", "robot")
	s, err := Load()
	if err == nil || strings.Count(err.Error(), "\n") != 2 || !strings.Contains(err.Error(), "VOICE_GENDER") || !s.Mute || s.Speed != 1 {
		t.Errorf("mute %v, speed %v, error %v", s.Mute, s.Speed, err)
	}
}

func TestRelativePathsInTheFileStartAtTheFile(t *testing.T) {
	dir := filepath.Dir(freshHome(t, "models_dir = 'mine'\nwhisper_model = '~/ggml.bin'\n"))
	s, err := Load()
	must(t, err)
	if s.ModelsDir != filepath.Join(dir, "mine") || s.WhisperModel != filepath.Join(os.Getenv("HOME"), "ggml.bin") {
		t.Errorf("got %q and %q", s.ModelsDir, s.WhisperModel)
	}
}
