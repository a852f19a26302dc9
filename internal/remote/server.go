// Package remote speaks and transcribes through other programs and machines.
// It sends the text that it is given, so callers redact first.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/keys"
)

const maxJSON = 4 << 20

// Server is an HTTP service, as one caller's settings and keys describe it.
type Server struct {
	Service keys.Service
	URL     string
	// Environment is what keys.FromEnvironment gave the caller.
	Environment map[string]string
	// Patience is the longest silence allowed, before the answer or within it.
	Patience time.Duration
}

// Call is one request: a GET, or with a body a POST.
type Call struct {
	// Route is the path after the API's version, such as "audio/speech".
	Route  string
	Query  url.Values
	Header http.Header
	Body   []byte
	// MaxBytes bounds the answer.
	MaxBytes int64
}

// JSONCall posts a value as JSON.
func JSONCall(route string, value any, maxBytes int64) (Call, error) {
	body, err := json.Marshal(value)
	return Call{Route: route, Header: http.Header{"Content-Type": {"application/json"}}, Body: body, MaxBytes: maxBytes}, err
}

// formCall posts fields, and a WAV file if there is one, as a multipart form.
func formCall(route string, fields url.Values, wav []byte, maxBytes int64) (Call, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	var failures error
	for name, values := range fields {
		for _, value := range values {
			failures = errors.Join(failures, form.WriteField(name, value))
		}
	}
	if wav != nil {
		part, err := form.CreatePart(map[string][]string{
			"Content-Disposition": {multipart.FileContentDisposition("file", "speech.wav")},
			"Content-Type":        {"audio/wav"},
		})
		if err == nil {
			_, err = part.Write(wav)
		}
		failures = errors.Join(failures, err)
	}
	failures = errors.Join(failures, form.Close())
	return Call{Route: route, Header: http.Header{"Content-Type": {form.FormDataContentType()}}, Body: body.Bytes(), MaxBytes: maxBytes}, failures
}

// Do returns a successful answer, which the caller must close. A refusal that
// may pass is tried once more, if that keeps nobody waiting long. Errors name
// the server and the remedy, and never hold the key.
func (s Server) Do(ctx context.Context, call Call) (*Answer, error) {
	to, err := s.resolve()
	if err != nil {
		return nil, err
	}
	answer, err := to.send(ctx, call)
	var refused *refusal
	if !errors.As(err, &refused) || !refused.mayPass {
		return answer, err
	}
	select {
	case <-time.After(refused.wait):
		return to.send(ctx, call)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Get decodes the JSON at a route.
func (s Server) Get(ctx context.Context, route string, query url.Values, value any) error {
	answer, err := s.Do(ctx, Call{Route: route, Query: query, MaxBytes: maxJSON})
	if err != nil {
		return err
	}
	defer answer.Close()
	return answer.DecodeJSON(value)
}

// target is a server whose address has been checked and whose key has been found.
type target struct {
	Server
	base        *url.URL
	origin, key string
}

func (s Server) resolve() (target, error) {
	setting := s.Service.Setting()
	if s.URL == "" {
		return target{}, fmt.Errorf("%s is not set; run `voice-mcp config set %[1]s URL`", setting)
	}
	origin, err := keys.Origin(s.URL)
	if err != nil {
		return target{}, fmt.Errorf("%s: %w", setting, err)
	}
	key, err := keys.Find(s.Service, s.URL, s.Environment)
	if err != nil {
		return target{}, err
	}
	if key == "" && keys.Required(origin) {
		return target{}, fmt.Errorf("%s needs a key; run `voice-mcp key set %s`", origin, s.Service)
	}
	base, err := url.Parse(strings.TrimSpace(s.URL))
	return target{s, base, origin, key}, err
}

// address accepts a base URL with or without its version, and a whole endpoint pasted in its place.
func (t target) address(call Call) string {
	address := *t.base
	path := strings.TrimRight(address.Path, "/")
	for _, pasted := range []string{"/audio/speech", "/audio/transcriptions", "/audio/synthesize", "/chat/completions"} {
		path = strings.TrimSuffix(path, pasted)
	}
	switch {
	case t.Service == keys.ElevenLabs: // its routes differ in version, so they carry their own
		path = strings.TrimSuffix(path, "/v1")
	case path == "" || t.Service == keys.Bridge && !strings.HasSuffix(path, "/v1"):
		path += "/v1"
	}
	query := address.Query()
	for name, values := range call.Query {
		query[name] = values
	}
	address.Path, address.RawPath, address.RawQuery, address.User = path+"/"+call.Route, "", query.Encode(), nil
	return address.String()
}

func (t target) request(ctx context.Context, call Call) (*http.Request, error) {
	method, body := http.MethodGet, io.Reader(nil)
	if call.Body != nil {
		method, body = http.MethodPost, bytes.NewReader(call.Body)
	}
	request, err := http.NewRequestWithContext(ctx, method, t.address(call), body)
	if err != nil {
		return nil, err
	}
	for name, values := range call.Header {
		request.Header[name] = values
	}
	request.Header.Set("User-Agent", "voice-mcp")
	switch {
	case t.key == "":
	case t.Service == keys.ElevenLabs:
		request.Header.Set("xi-api-key", t.key)
	default:
		request.Header.Set("Authorization", "Bearer "+t.key)
	}
	return request, nil
}

func (t target) send(ctx context.Context, call Call) (*Answer, error) {
	answer := newAnswer(ctx, t, call.MaxBytes)
	request, err := t.request(answer.ctx, call)
	if err == nil {
		// A redirect would take the key and the words to a place that the user did not choose.
		client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		answer.await(func() { answer.response, err = client.Do(request) })
	}
	if err != nil {
		defer answer.Close()
		return nil, answer.explain(err, "cannot be reached", "; check that it is running, and the "+t.Service.Setting()+" setting")
	}
	if answer.response.StatusCode/100 != 2 {
		defer answer.Close()
		return nil, answer.refusal()
	}
	return answer, nil
}
