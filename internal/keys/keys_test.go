package keys

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/zalando/go-keyring"
)

func freshHome(t *testing.T) (configFolder string) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	keyring.MockInit()
	return filepath.Join(home, ".config", "voice-mcp")
}

func mustFind(t *testing.T, service Service, address string, environment map[string]string) string {
	t.Helper()
	key, err := Find(service, address, environment)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func mustSet(t *testing.T, service Service, address, key string, fileOnly bool) Stored {
	t.Helper()
	stored, err := Set(service, address, key, fileOnly)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func TestEnvironmentKeysGoOnlyWhereTheyBelong(t *testing.T) {
	freshHome(t)
	vendors := map[string]string{"OPENAI_API_KEY": "o", "ELEVENLABS_API_KEY": "e"}
	moved := map[string]string{"OPENAI_API_KEY": "o", "OPENAI_BASE_URL": "https://gateway.test/v1"}
	own := map[string]string{"VOICE_CHAT_KEY": "c", "VOICE_CHAT_URL": "http://gpu.test:8000/v1", "VOICE_BRIDGE_KEY": "untied"}
	for _, c := range []struct {
		environment   map[string]string
		service       Service
		address, want string
	}{
		{vendors, OpenAI, "https://api.openai.com/v1", "o"},
		{vendors, Chat, "HTTPS://API.OpenAI.com:443/v1", "o"},
		{vendors, ElevenLabs, "https://api.elevenlabs.io", "e"},
		{vendors, OpenAI, "http://api.openai.com/v1", ""},
		{vendors, OpenAI, "https://api.openai.com:8443/v1", ""},
		{vendors, OpenAI, "https://api.openai.com.other.test/v1", ""},
		{vendors, OpenAI, "https://api.openai.com@other.test/v1", ""},
		{vendors, OpenAI, "http://127.0.0.1:8880/v1", ""},
		{moved, OpenAI, "https://gateway.test/v1", "o"},
		{moved, OpenAI, "https://api.openai.com/v1", ""},
		{own, Chat, "http://gpu.test:8000", "c"},
		{own, Chat, "http://gpu.test:8001", ""},
		{own, Bridge, "http://bridge.test", ""},
	} {
		if got := mustFind(t, c.service, c.address, c.environment); got != c.want {
			t.Errorf("%s at %s got %q, want %q", c.service, c.address, got, c.want)
		}
	}
}

func TestEnvironmentWinsOverAStoredKey(t *testing.T) {
	freshHome(t)
	const address = "https://api.openai.com/v1"
	mustSet(t, OpenAI, address, "stored", false)
	t.Setenv("OPENAI_API_KEY", " fresh\r\n")
	t.Setenv("OPENAI_BASE_URL", "")
	if got := mustFind(t, OpenAI, address, FromEnvironment()); got != "fresh" {
		t.Errorf("got %q", got)
	}
}

func TestStoredKeys(t *testing.T) {
	for place, keyringErr := range map[string]error{"keyring": nil, "file": errors.New("no keyring")} {
		t.Run(place, func(t *testing.T) {
			path := filepath.Join(freshHome(t), indexFile)
			keyring.MockInitWithError(keyringErr)
			if stored := mustSet(t, Bridge, "http://gpu.test:9000/v1/", "the-secret", false); stored != (Stored{Bridge, "http://gpu.test:9000", place}) {
				t.Errorf("stored %+v", stored)
			}
			for address, want := range map[string]string{"http://gpu.test:9000": "the-secret", "http://other.test:9000": ""} {
				if got := mustFind(t, Bridge, address, nil); got != want {
					t.Errorf("%s got %q, want %q", address, got, want)
				}
			}
			data, _ := os.ReadFile(path)
			if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || strings.Contains(string(data), "the-secret") != (place == "file") {
				t.Errorf("the index is %v, %v: %s", info, err, data)
			}
			if had, err := Clear(Bridge); !had || err != nil || mustFind(t, Bridge, "http://gpu.test:9000", nil) != "" {
				t.Errorf("Clear gave %v, %v, or left the key", had, err)
			}
			if _, err := keyring.Get(keyringService, "bridge http://gpu.test:9000"); err == nil {
				t.Error("the keyring still has the key")
			}
		})
	}
}

func TestServicesOnOneServerShareAKeyUnlessTheyHaveTheirOwn(t *testing.T) {
	freshHome(t)
	mustSet(t, OpenAI, "http://gpu.test", "shared", true)
	mustSet(t, Chat, "http://gpu.test", "own", true)
	if listening, chatting := mustFind(t, OpenAIListen, "http://gpu.test", nil), mustFind(t, Chat, "http://gpu.test", nil); listening != "shared" || chatting != "own" {
		t.Errorf("got %q and %q", listening, chatting)
	}
}

func TestBadKeysAreRefusedUnquoted(t *testing.T) {
	folder := freshHome(t)
	for _, key := range []string{"", "Bearer hunter2", "hunter2\nX-Other: 1", strings.Repeat("hunter2", MaxLength)} {
		if _, err := Set(Chat, "http://gpu.test", key, true); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.20q gave %v", key, err)
		}
	}
	mustSet(t, Chat, "http://gpu.test", "fine", true)
	if err := os.WriteFile(filepath.Join(folder, indexFile), []byte("hunter2"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Find(Chat, "http://gpu.test", nil); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a damaged index gave %v", err)
	}
}

func TestTokenIsMadeOnceAndCanBeReplaced(t *testing.T) {
	folder := freshHome(t)
	tokens := make([]string, 8)
	var group sync.WaitGroup
	for i := range tokens {
		group.Go(func() { tokens[i], _ = Token() })
	}
	group.Wait()
	for _, token := range tokens {
		if token != tokens[0] || len(token) < 26 {
			t.Fatalf("got %q", tokens)
		}
	}
	if info, err := os.Stat(filepath.Join(folder, tokenFile)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file is %v, %v", info, err)
	}
	replaced, err := NewToken()
	if now, _ := Token(); err != nil || replaced == tokens[0] || now != replaced {
		t.Errorf("NewToken gave %q, %v, and then Token %q", replaced, err, now)
	}
}
