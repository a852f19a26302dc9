package fetch

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// ErrNotFound is wrapped by the error for a file that the hub does not have.
var ErrNotFound = errors.New("not found")

// Hub is a file on Hugging Face, or on the mirror that HF_ENDPOINT names.
type Hub struct {
	Repository, Revision, Path string
	// Want pins the content. Without it, the content must be what the hub states.
	Want Digest
}

func (f Hub) String() string { return "the hub's " + f.Repository }

func (f Hub) digest(ctx context.Context, c *Client) (Digest, error) {
	if f.Want.Known() {
		return f.Want, nil
	}
	return c.hub.stated(ctx, f)
}

func (f Hub) open(ctx context.Context, c *Client, offset int64) (io.ReadCloser, int64, error) {
	header := http.Header{}
	if offset > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := c.hub.send(ctx, http.MethodGet, f, header, nil)
	if err != nil {
		return nil, 0, err
	}
	if response.StatusCode != http.StatusPartialContent {
		offset = 0
	}
	return response.Body, offset, nil
}

type hub struct {
	endpoint  string
	patience  time.Duration // the longest wait for the next byte
	transport *http.Transport
	digests   map[Hub]Digest
}

func newHub() *hub {
	h := &hub{
		endpoint:  cmp.Or(strings.TrimSpace(os.Getenv("HF_ENDPOINT")), "https://huggingface.co"),
		patience:  time.Minute,
		transport: http.DefaultTransport.(*http.Transport).Clone(),
		digests:   map[Hub]Digest{},
	}
	// Sizes, ranges and checksums are those of the file itself.
	h.transport.DisableCompression = true
	if patience, err := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s"); err == nil && patience > 0 {
		h.patience = patience
	}
	return h
}

// stated asks the hub for a file's size and checksum.
func (h *hub) stated(ctx context.Context, f Hub) (Digest, error) {
	if digest, ok := h.digests[f]; ok {
		return digest, nil
	}
	// A large file's answer redirects to a store, whose own ETag is no checksum of ours.
	stopAtStore := func(next *http.Request, via []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Size") != "" || len(via) >= 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}
	response, err := h.send(ctx, http.MethodHead, f, http.Header{}, stopAtStore)
	if err != nil {
		return Digest{}, err
	}
	defer response.Body.Close()
	digest, err := digestIn(response.Header)
	if err == nil {
		h.digests[f] = digest
	}
	return digest, err
}

func digestIn(header http.Header) (Digest, error) {
	tag := cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag"))
	sum, sumErr := hex.DecodeString(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`))
	size, sizeErr := strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	if sumErr == nil && sizeErr == nil {
		switch len(sum) {
		case sha256.Size:
			return Digest{Size: size, SHA256: hex.EncodeToString(sum)}, nil
		case sha1.Size:
			return Digest{Size: size, gitBlob: hex.EncodeToString(sum)}, nil
		}
	}
	return Digest{}, errors.New("it states no size and checksum, so the file cannot be verified")
}

// send makes a request that fails, rather than hangs, when the line goes quiet.
func (h *hub) send(ctx context.Context, method string, f Hub, header http.Header, redirect func(*http.Request, []*http.Request) error) (*http.Response, error) {
	base, err := url.Parse(h.endpoint)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("HF_ENDPOINT must be an address that starts with https:// or http://")
	}
	address := base.JoinPath(f.Repository, "resolve", f.Revision, f.Path)
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header = header
	ctx, cancel := context.WithCancelCause(ctx)
	watchdog := time.AfterFunc(h.patience, func() { cancel(fmt.Errorf("nothing arrived for %s", h.patience)) })
	body := &watchedBody{watchdog: watchdog, patience: h.patience, cancel: cancel, body: http.NoBody}
	client := http.Client{Transport: h.transport, CheckRedirect: redirect}
	response, err := client.Do(request.WithContext(ctx))
	if err != nil {
		return nil, errors.Join(transient{err}, body.Close())
	}
	body.body, response.Body = response.Body, body
	if response.StatusCode < http.StatusBadRequest {
		return response, nil
	}
	err = fmt.Errorf("%s answered %s", address.Redacted(), response.Status)
	switch {
	case response.StatusCode == http.StatusNotFound:
		err = fmt.Errorf("%w: %s", ErrNotFound, address.Redacted())
	case response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests:
		err = transient{err}
	}
	return nil, errors.Join(err, body.Close())
}

// watchedBody puts the watchdog back whenever bytes arrive.
type watchedBody struct {
	body     io.ReadCloser
	watchdog *time.Timer
	patience time.Duration
	cancel   context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(b.patience)
	n, err := b.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = transient{err}
	}
	return n, err
}

func (b *watchedBody) Close() error {
	b.watchdog.Stop()
	defer b.cancel(nil)
	return b.body.Close()
}
