package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
)

const (
	// maxWaiting ends an answer that trickles in. Time that the reader spends elsewhere does not count.
	maxWaiting = 10 * time.Minute
	maxQuoted  = 300
	// keyFragment is how much of a key gives it away.
	keyFragment = 8
	// shortestRealKey tells keys from placeholders such as "ollama", which people also say.
	shortestRealKey = 12
	hiddenKey       = "[key]"
)

// Answer is the body of a response. Reading fails when it stalls, is cut or grows too large.
type Answer struct {
	target   target
	response *http.Response
	ctx      context.Context
	cancel   context.CancelCauseFunc
	maxBytes int64
	read     int64
	waited   time.Duration
}

func newAnswer(ctx context.Context, t target, maxBytes int64) *Answer {
	ctx, cancel := context.WithCancelCause(ctx)
	return &Answer{target: t, ctx: ctx, cancel: cancel, maxBytes: maxBytes}
}

// await runs a step that waits on the server, and cancels the request if it takes too long.
func (a *Answer) await(step func()) {
	started := time.Now()
	stalled := time.AfterFunc(a.target.Patience, func() {
		a.cancel(a.Errorf("sent nothing for %v; check that it is not overloaded", a.target.Patience))
	})
	step()
	stalled.Stop()
	if a.waited += time.Since(started); a.waited > maxWaiting {
		a.cancel(a.Errorf("had not finished after %v", maxWaiting))
	}
}

func (a *Answer) Read(data []byte) (n int, err error) {
	a.await(func() { n, err = a.response.Body.Read(data) })
	if a.read += int64(n); a.read > a.maxBytes {
		return 0, a.Errorf("sent more than the limit of %d bytes", a.maxBytes)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = a.explain(err, "broke off its answer", "")
	}
	return n, err
}

// Close ends the request, also if the server is still answering.
func (a *Answer) Close() {
	if a.response != nil {
		_ = a.response.Body.Close() // nothing was written to it
	}
	a.cancel(nil)
}

// MediaType is the answer's content type, without parameters.
func (a *Answer) MediaType() string {
	mediaType, _, _ := mime.ParseMediaType(a.response.Header.Get("Content-Type"))
	return mediaType
}

// DecodeJSON reads the whole answer into value.
func (a *Answer) DecodeJSON(value any) error {
	body, err := io.ReadAll(a)
	switch {
	case err != nil:
		return err
	case len(body) == 0:
		return a.Errorf("sent an empty answer")
	case json.Unmarshal(body, value) != nil:
		return a.Errorf("did not answer with the JSON expected; check the %s setting", a.target.Service.Setting())
	}
	return nil
}

// Errorf says what the server did. Any word that holds part of the key is taken out.
func (a *Answer) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s %s", a.target.origin, a.scrub(fmt.Sprintf(format, args...)))
}

// Quote makes a server's own words fit for an error: on one short line, and without the key.
func (a *Answer) Quote(words string) string {
	return fmt.Sprintf("%.*s", maxQuoted, a.scrub(words))
}

// WithoutKey takes the key out of a result, should a server echo it there.
func (a *Answer) WithoutKey(text string) string {
	if len(a.target.key) < shortestRealKey {
		return text
	}
	return strings.ReplaceAll(text, a.target.key, hiddenKey)
}

func (a *Answer) scrub(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	for i, word := range words {
		if givesAway(word, a.target.key) {
			words[i] = hiddenKey
		}
	}
	return strings.Join(words, " ")
}

func givesAway(word, key string) bool {
	if key == "" {
		return false
	}
	size := min(keyFragment, len(key))
	for i := 0; i+size <= len(word); i++ {
		if strings.Contains(key, word[i:i+size]) {
			return true
		}
	}
	return strings.Contains(word, "***") // OpenAI quotes a wrong key's two ends around asterisks
}

func (a *Answer) explain(err error, what, remedy string) error {
	if a.ctx.Err() != nil {
		return context.Cause(a.ctx)
	}
	var withURL *url.Error
	if errors.As(err, &withURL) {
		err = withURL.Err
	}
	return a.Errorf("%s (%s)%s", what, a.Quote(err.Error()), remedy)
}
