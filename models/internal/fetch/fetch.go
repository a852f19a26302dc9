// Package fetch brings one verified file from the first source that has it.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Source is one place where a file can be had.
type Source interface {
	fmt.Stringer
	// digest says what the content must be.
	digest(context.Context, *Client) (Digest, error)
	// open returns the content from offset on, or from 0 if it cannot skip.
	open(ctx context.Context, c *Client, offset int64) (body io.ReadCloser, start int64, err error)
}

// Client fetches files, one at a time. Close it to delete the packages that it fetched.
type Client struct {
	// Pause is the wait before a failed transfer is tried again.
	Pause    time.Duration
	hub      *hub
	packages map[Package]archive
}

// NewClient reads HF_ENDPOINT, HF_HUB_DOWNLOAD_TIMEOUT and the proxy variables.
func NewClient() *Client {
	return &Client{Pause: 2 * time.Second, hub: newHub(), packages: map[Package]archive{}}
}

// Close releases connections and temporary files.
func (c *Client) Close() {
	c.hub.transport.CloseIdleConnections()
	for _, archive := range c.packages {
		_ = os.RemoveAll(archive.folder) // a leftover in the temporary folder does no harm
	}
}

// Size returns the size of the file, as the first source that knows it says.
func (c *Client) Size(ctx context.Context, sources []Source) (int64, error) {
	var failures []error
	for _, source := range sources {
		want, err := source.digest(ctx, c)
		if err == nil {
			return want.Size, nil
		}
		failures = append(failures, fmt.Errorf("%s: %w", source, err))
	}
	return 0, errors.Join(failures...)
}

// Fetch puts the file at path, and only once it is verified. It resumes what an
// earlier call left beside path, and tells progress how many bytes are there.
func (c *Client) Fetch(ctx context.Context, sources []Source, path string, progress func(int64)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	var failures []error
	for _, source := range sources {
		err := c.fetchFrom(ctx, source, path, progress)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failures = append(failures, fmt.Errorf("%s: %w", source, err))
	}
	return errors.Join(failures...)
}

var errChecksum = errors.New("the content does not match its checksum")

func (c *Client) fetchFrom(ctx context.Context, source Source, path string, progress func(int64)) error {
	want, err := source.digest(ctx, c)
	if err != nil {
		return err
	}
	if want.Matches(ctx, path) {
		progress(want.Size)
		return nil
	}
	// The checksum in the name keeps bytes of different files from being joined.
	t := transfer{c, source, want, fmt.Sprintf("%s.%.12s.part", path, want.sum()), progress}
	resumed := t.held() > 0
	err = t.run(ctx)
	if resumed && errors.Is(err, errChecksum) {
		err = t.run(ctx) // the fault may have been in the older bytes
	}
	if err != nil {
		return err
	}
	return os.Rename(t.part, path)
}

// transient marks a failure that another try may not meet.
type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// maxStalls is how many tries in a row may bring no new bytes.
const maxStalls = 3

type transfer struct {
	client   *Client
	source   Source
	want     Digest
	part     string
	progress func(int64)
}

func (t transfer) held() int64 {
	info, err := os.Stat(t.part)
	if err != nil {
		return 0
	}
	return info.Size()
}

// run completes the partial file, and deletes it if it turns out wrong.
func (t transfer) run(ctx context.Context) error {
	for stalls, most := 0, t.held(); t.held() < t.want.Size; {
		err := t.extend(ctx)
		if err == nil {
			break
		}
		if stalls++; t.held() > most {
			stalls, most = 0, t.held()
		}
		if !errors.As(err, new(transient)) || stalls == maxStalls {
			return err
		}
		select {
		case <-time.After(t.client.Pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if t.want.Matches(ctx, t.part) {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := os.Remove(t.part); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errChecksum
}

// extend appends what one connection delivers.
func (t transfer) extend(ctx context.Context) (err error) {
	body, held, err := t.source.open(ctx, t.client, t.held())
	if err != nil {
		return err
	}
	defer body.Close()
	file, err := os.OpenFile(t.part, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := file.Truncate(held); err != nil {
		return err
	}
	// One byte too many is enough to fail the check, and an endless answer cannot fill the disk.
	limited := io.LimitReader(body, t.want.Size-held+1)
	_, err = io.Copy(file, readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		n, err := limited.Read(p)
		held += int64(n)
		t.progress(held)
		return n, err
	}))
	return err
}

// Local is a file on this machine.
type Local struct {
	Path string
	Want Digest
}

func (l Local) String() string { return l.Path }

func (l Local) digest(context.Context, *Client) (Digest, error) { return l.Want, nil }

func (l Local) open(context.Context, *Client, int64) (io.ReadCloser, int64, error) {
	file, err := os.Open(l.Path)
	return file, 0, err
}
