package models

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/models/internal/fetch"
)

// fakeHub serves files by their last name, and notes each download.
type fakeHub struct {
	files map[string]string
	// before, if set, runs ahead of each download.
	before func()

	mu        sync.Mutex
	downloads []string
}

func newHub(t *testing.T, files map[string]string) *fakeHub {
	hub := &fakeHub{files: files}
	server := httptest.NewServer(hub)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("PATH", t.TempDir()) // no package manager may reach a real registry
	return hub
}

func (h *fakeHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	content, ok := h.files[path.Base(r.URL.Path)]
	if !ok {
		http.NotFound(w, r)
		return
	}
	if r.Method == http.MethodGet {
		h.mu.Lock()
		h.downloads = append(h.downloads, r.URL.Path)
		h.mu.Unlock()
		if h.before != nil {
			h.before()
		}
	}
	w.Header().Set("Etag", `"`+digestOf(content).SHA256+`"`)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// taken returns the downloads since the last call.
func (h *fakeHub) taken() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	downloads := h.downloads
	h.downloads = nil
	return downloads
}

func digestOf(content string) fetch.Digest {
	return fetch.Digest{Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
}

// pinnedModel is shaped like Kokoro: each file's content is its name.
func pinnedModel(name string, files ...string) model {
	m := model{name: name}
	for _, each := range files {
		pin := digestOf(each)
		m.files = append(m.files, file{path: name + "/" + each, pin: pin, sources: []fetch.Source{fetch.Hub{Repository: "a/b", Revision: "r", Path: each, Want: pin}}})
	}
	return m
}

// quickWhisper is a size that the hub vouches for, with a converter that only labels its input.
func quickWhisper() model {
	m := whisper("medium")
	m.recipe.convert = func(_ context.Context, inputs string, targets []string) error {
		weights, err := os.ReadFile(filepath.Join(inputs, "model.safetensors"))
		for _, target := range targets {
			if err == nil {
				err = os.WriteFile(target, append([]byte("converted "), weights...), 0o644)
			}
		}
		return err
	}
	return m
}

func checkpoint() map[string]string {
	return map[string]string{"model.safetensors": "weights", "config.json": "{}", "generation_config.json": "{}", "vocab.json": "{}"}
}

// run installs models, and returns what was printed.
func run(ctx context.Context, folder, from Folder, wanted ...model) (string, error) {
	var out bytes.Buffer
	in := newInstaller(folder, SetupOptions{From: string(from), Progress: &out})
	defer in.client.Close()
	in.client.Pause = 0
	err := in.run(ctx, wanted)
	return out.String(), err
}

func mustRun(t *testing.T, folder, from Folder, wanted ...model) {
	t.Helper()
	if out, err := run(t.Context(), folder, from, wanted...); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func put(t *testing.T, folder Folder, inside, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(folder.path(inside)), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(folder.path(inside), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, folder Folder, inside, want string) {
	t.Helper()
	if got, err := os.ReadFile(folder.path(inside)); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", inside, got, err, want)
	}
}

func wantAbsent(t *testing.T, folder Folder, inside string) {
	t.Helper()
	if _, err := os.Stat(folder.path(inside)); err == nil {
		t.Errorf("%s exists", inside)
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want one with %q", err, phrase)
		}
	}
}

func stateOf(items []Item, name string) State {
	return items[slices.IndexFunc(items, func(item Item) bool { return item.Name == name })].State
}
