package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestEditsKeepTheRestOfTheFile(t *testing.T) {
	for _, c := range []struct{ name, before, key, value, after string }{
		{"new file", "", "speed", "+20%", "speed = 1.2\n"},
		{"comments", "# Mine\nspeed = 1  # slow # really\n# speed = 2\n", "speed", "2", "# Mine\nspeed = 2  # slow # really\n# speed = 2\n"},
		{"hash in text", "name = 'a#b' # why\n", "name", "c", "name = \"c\" # why\n"},
		{"no last newline", "beep = true", "mute", "on", "beep = true\nmute = true\n"},
		{"CRLF", "beep = true\r\n", "mute", "on", "beep = true\r\nmute = true\r\n"},
		{"long array", "vocabulary = [\n 'a]',\n 'b',\n] # terms\nbeep = true\n", "vocabulary", "c", "vocabulary = [\"c\"] # terms\nbeep = true\n"},
		{"above a table", "beep = true\n\n# Sounds\n[pronunciations]\na = 'b'\n", "mute", "on", "beep = true\nmute = true\n\n# Sounds\n[pronunciations]\na = 'b'\n"},
		{"a table", "[pronunciations]\na = 'b' # mine\nc = 'old'\n", "pronunciations", "c=d,e=f", "[pronunciations]\n\"c\" = \"d\"\n\"e\" = \"f\"\na = 'b' # mine\n"},
		{"an inline table", "pronunciations = {a = 'b'}\n", "pronunciations", "c=d", "pronunciations = {\"a\" = \"b\", \"c\" = \"d\"}\n"},
		{"unquoted", "language = en # mine\nbeep = true\n", "language", "en", "language = \"en\" # mine\nbeep = true\n"},
		{"colon", "speed: 1\n", "speed", "1", "speed = 1\n"},
		{"unclosed", "engine = ['edge'\nbeep = true\n", "engine", "edge", "engine = [\"edge\"]\nbeep = true\n"},
		{"twice", "speed = 1\nSpeed = 2\n", "speed", "1.5", "speed = 1.5\n"},
		{"broken elsewhere", "what is this\n", "beep", "no", "what is this\nbeep = false\n"},
		{"a word that follows the locale", "", "listen_language", "System", "listen_language = \"system\"\n"},
		{"unset", "speed = 1\n# mine\nbeep = true\n", "speed", "", "# mine\nbeep = true\n"},
		{"unset a mistyped key", "sped = 1\nbeep = true\n", "sped", "", "beep = true\n"},
		{"unset a section", "[voice]\nspeed = 1\n", "voice", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := freshHome(t, c.before)
			if c.value == "" {
				must(t, Unset(c.key))
			} else {
				must(t, Save(c.key, c.value))
			}
			if got, _ := os.ReadFile(path); string(got) != c.after {
				t.Errorf("got %q, want %q", got, c.after)
			}
		})
	}
}

func TestSavedValuesLoadAsTheyWereSet(t *testing.T) {
	freshHome(t, "")
	want := Defaults()
	for _, c := range spellings {
		written, _, _ := strings.Cut(c.written, "|")
		must(t, want.Set(c.key, written))
		must(t, Save(c.key, written))
		if got, err := Load(); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("after %s = %s: %v\n got %+v\nwant %+v", c.key, written, err, got, want)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		if values, err := decodeLines("name = " + Literal(text)); err != nil || len(values) != 1 || values["name"] != text {
			t.Fatalf("%s read as %v, %v", Literal(text), values, err)
		}
	})
}

func TestSavesAtOnceAllLand(t *testing.T) {
	freshHome(t, "")
	var savers sync.WaitGroup
	for _, key := range []string{"beep", "mute", "redact", "shared", "history"} {
		savers.Go(func() {
			if err := Save(key, "true"); err != nil {
				t.Error(err)
			}
		})
	}
	savers.Wait()
	if _, sources, err := Explain(); err != nil || len(sources) != 5 {
		t.Errorf("saved %v, %v", sources, err)
	}
}

func TestSaveWritesThroughALink(t *testing.T) {
	path, target := freshHome(t, "beep = false\n"), filepath.Join(t.TempDir(), "dotfile.toml")
	must(t, os.Rename(path, target))
	must(t, os.Symlink(target, path))
	must(t, Save("mute", "true"))
	if got, _ := os.ReadFile(target); string(got) != "beep = false\nmute = true\n" {
		t.Errorf("the link's target holds %q", got)
	}
}
