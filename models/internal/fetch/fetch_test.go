package fetch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const content = "0123456789abcdefghij"

func digestOf(content string) Digest {
	return Digest{Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
}

func pinned() Hub {
	return Hub{Repository: "owner/model", Revision: "abc", Path: "onnx/file", Want: digestOf(content)}
}

func whole(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// firstFive sends a quarter of what it promises.
func firstFive(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	fmt.Fprint(w, content[:5])
	w.(http.Flusher).Flush()
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// serve answers requests with each handler in turn, and then keeps to the
// last. The function that it returns lists the Range of each request.
func serve(t *testing.T, handlers ...http.HandlerFunc) func() []string {
	var mu sync.Mutex
	var ranges []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		handler := handlers[min(len(ranges), len(handlers)-1)]
		ranges = append(ranges, r.Header.Get("Range"))
		mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/mirror/")
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(ranges)
	}
}

// get fetches with a client of its own, as a new run of the program would.
func get(t *testing.T, path string, sources ...Source) error {
	client := NewClient()
	defer client.Close()
	client.Pause = 0
	return client.Fetch(t.Context(), sources, path, func(int64) {})
}

// wantOnly checks that the file is right and that nothing is left beside it.
func wantOnly(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != want || len(entries) != 1 {
		t.Errorf("got %q (%v) among %v, want only %q", got, err, entries, want)
	}
}

func TestATransferRecovers(t *testing.T) {
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
	stalls := func(w http.ResponseWriter, r *http.Request) { firstFive(w, r); <-r.Context().Done() }
	ignoresRange := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) }
	for name, each := range map[string]struct {
		handlers []http.HandlerFunc
		ranges   []string
	}{
		"dropped line":  {[]http.HandlerFunc{firstFive, whole}, []string{"", "bytes=5-"}},
		"silent line":   {[]http.HandlerFunc{stalls, whole}, []string{"", "bytes=5-"}},
		"Range ignored": {[]http.HandlerFunc{firstFive, ignoresRange}, []string{"", "bytes=5-"}},
		"busy server":   {[]http.HandlerFunc{status(503), status(429), whole}, []string{"", "", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			ranges, path := serve(t, each.handlers...), t.TempDir()+"/file"
			if err := get(t, path, pinned()); err != nil {
				t.Fatal(err)
			}
			wantOnly(t, path, content)
			if !slices.Equal(ranges(), each.ranges) {
				t.Errorf("asked for %q, want %q", ranges(), each.ranges)
			}
		})
	}
}

func TestALaterRunResumes(t *testing.T) {
	for held, want := range map[string][]string{
		content[:5]:      {"bytes=5-"},
		"wrong":          {"bytes=5-", ""},
		content:          nil,
		content + "more": {""},
	} {
		path := t.TempDir() + "/file"
		serve(t, firstFive) // never gets further, so the run must give up
		if err := get(t, path, pinned()); err == nil {
			t.Fatal("a quarter of the file was accepted")
		}
		parts, _ := filepath.Glob(path + "*")
		if len(parts) != 1 || parts[0] == path {
			t.Fatalf("the failed run left %v", parts)
		}
		if err := os.WriteFile(parts[0], []byte(held), 0o644); err != nil {
			t.Fatal(err)
		}
		ranges := serve(t, whole)
		if err := get(t, path, pinned()); err != nil {
			t.Fatal(err)
		}
		wantOnly(t, path, content)
		if !slices.Equal(ranges(), want) {
			t.Errorf("holding %q, asked for %q, want %q", held, ranges(), want)
		}
	}
}

func TestWrongContentLeavesNothing(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"changed":      func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.ToUpper(content)) },
		"sign-in page": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"endless": func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, content)
			}
		},
	} {
		serve(t, handler)
		folder := t.TempDir()
		err := get(t, folder+"/file", pinned())
		if entries, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), "checksum") || len(entries) > 0 {
			t.Errorf("%s: got %v and left %v", name, err, entries)
		}
	}
}

func TestAnUnpinnedFileIsHeldToWhatTheHubStates(t *testing.T) {
	const address, gitBlob = "/mirror/owner/model/resolve/main/file", "56ff40728f21b53527a89782b698b6b9cf15bc65"
	stating := func(header, tag string, redirect int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == address && redirect == http.StatusFound: // a large file, kept in a store
				w.Header().Set(header, tag)
				w.Header().Set("X-Linked-Size", fmt.Sprint(len(content)))
				http.Redirect(w, r, "/store", redirect)
			case r.URL.Path == address:
				http.Redirect(w, r, "/cache", redirect)
			case r.URL.Path == "/store":
				w.Header().Set("Etag", `"`+digestOf("the store's own hash").SHA256+`"`)
				whole(w, r)
			case r.URL.Path == "/cache":
				w.Header().Set(header, tag)
				whole(w, r)
			default:
				http.NotFound(w, r)
			}
		}
	}
	for name, each := range map[string]struct {
		handler http.HandlerFunc
		failure string
	}{
		"large":       {stating("X-Linked-Etag", `"`+digestOf(content).SHA256+`"`, 302), ""},
		"small":       {stating("Etag", `W/"`+gitBlob+`"`, 307), ""},
		"large wrong": {stating("X-Linked-Etag", `"`+digestOf("other").SHA256+`"`, 302), "does not match"},
		"small wrong": {stating("Etag", `"`+strings.Repeat("0", 40)+`"`, 307), "does not match"},
		"not stated":  {stating("Etag", `"5f-1a"`, 307), "cannot be verified"},
	} {
		serve(t, each.handler)
		err := get(t, t.TempDir()+"/file", Hub{Repository: "owner/model", Revision: "main", Path: "file"})
		if (err == nil) != (each.failure == "") || err != nil && !strings.Contains(err.Error(), each.failure) {
			t.Errorf("%s: got %v, want %q", name, err, each.failure)
		}
	}
}

func TestABadEndpointIsNamedAndItsPasswordIsNot(t *testing.T) {
	serve(t, status(http.StatusForbidden))
	t.Setenv("HF_ENDPOINT", strings.Replace(os.Getenv("HF_ENDPOINT"), "//", "//ada:secret@", 1))
	if err := get(t, t.TempDir()+"/file", pinned()); err == nil || !strings.Contains(err.Error(), "403") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
	t.Setenv("HF_ENDPOINT", "mirror.example")
	if err := get(t, t.TempDir()+"/file", pinned()); err == nil || !strings.Contains(err.Error(), "HF_ENDPOINT") {
		t.Errorf("got %v", err)
	}
}
