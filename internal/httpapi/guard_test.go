package httpapi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/internal/keys"
)

// start serves on a free loopback port until the test ends.
func start(t *testing.T, serve func(context.Context, *Listener) error) (url string) {
	t.Setenv("HOME", t.TempDir())
	listener, err := Listen("0")
	if err != nil || !listener.Loopback() {
		t.Fatalf("Listen gave %v, %v", listener, err)
	}
	ended := make(chan error, 1)
	go func() { ended <- serve(t.Context(), listener) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return listener.URL()
}

// post sends headers given as name and value in turn. Without a body it is a GET.
func post(t *testing.T, url string, body io.Reader, headers ...string) (status int, answer string) {
	t.Helper()
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequest(method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(data)
}

var readBody = route(func(_ http.ResponseWriter, r *http.Request) error {
	_, err := io.ReadAll(r.Body)
	return err
})

func TestGuard(t *testing.T) {
	url := start(t, func(ctx context.Context, l *Listener) error {
		return l.Serve(ctx, readBody, Options{AlwaysToken: true, MaxBody: 10})
	})
	token, err := keys.Token()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, value string
		want        int
	}{
		{"Origin", url, 200}, {"Host", "localhost:9999", 200}, {"Host", "[::1]:1", 200}, {"Authorization", "bearer " + token, 200},
		{"Host", "other.test", 403}, {"Host", "localhost.other.test", 403}, {"Host", "192.0.2.1", 403},
		{"Origin", "http://other.test", 403}, {"Origin", "http://127.0.0.1:1", 403}, {"Origin", "null", 403},
		{"Authorization", "", 401}, {"Authorization", "Bearer ", 401}, {"Authorization", "Bearer " + token[1:], 401}, {"Authorization", token, 401},
	} {
		if got, answer := post(t, url, nil, "Authorization", "Bearer "+token, c.name, c.value); got != c.want || strings.Contains(answer, token) {
			t.Errorf("%s: %s gave %d %s, want %d", c.name, c.value, got, answer, c.want)
		}
	}
	for _, body := range []io.Reader{strings.NewReader("over ten bytes"), io.MultiReader(strings.NewReader("and of unknown length"))} {
		if got, _ := post(t, url, body, "Authorization", "Bearer "+token); got != http.StatusRequestEntityTooLarge {
			t.Errorf("a large body gave %d", got)
		}
	}
	if _, err := keys.NewToken(); err != nil {
		t.Fatal(err)
	}
	if got, _ := post(t, url, nil, "Authorization", "Bearer "+token); got != http.StatusUnauthorized {
		t.Errorf("a replaced token gave %d", got)
	}
}

func TestBeyondLoopbackTheTokenIsNeeded(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	g, err := (&Listener{name: "voice.test"}).guard(readBody, Options{})
	if err != nil {
		t.Fatal(err)
	}
	g.machine = "gpu"
	for host, want := range map[string]int{"192.0.2.1:8880": 401, "voice.test": 401, "GPU.lan:8880": 401, "localhost": 401, "other.test": 403} {
		recorder := httptest.NewRecorder()
		g.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "http://"+host, nil))
		if recorder.Code != want {
			t.Errorf("%s gave %d, want %d", host, recorder.Code, want)
		}
	}
}

func TestRequestsOverTheLimitAreRefusedAndOpenOnesEndWithTheServer(t *testing.T) {
	url := start(t, func(ctx context.Context, l *Listener) error {
		return l.Serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}), Options{MaxRequests: 1})
	})
	open, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := io.ReadAll(open.Body); errors.Join(err, open.Body.Close()) != nil {
			t.Errorf("the open request ended with %v", err)
		}
	})
	if got, _ := post(t, url, nil); got != http.StatusTooManyRequests {
		t.Errorf("got %d", got)
	}
	if _, err := Listen(strings.TrimPrefix(url, "http://")); err == nil || !strings.Contains(err.Error(), "choose another") {
		t.Errorf("a port in use gave %v", err)
	}
}

func TestAddresses(t *testing.T) {
	for _, address := range []string{"", "localhost", "127.0.0.1:99999", "127.0.0.1:"} {
		if _, err := Listen(address); !errors.Is(err, ErrAddress) {
			t.Errorf("%q gave %v", address, err)
		}
	}
	for _, address := range []string{":0", "localhost:0"} {
		if listener, err := Listen(address); err != nil || !listener.Loopback() || listener.Close() != nil {
			t.Errorf("%q gave %v, %v", address, listener, err)
		}
	}
}
