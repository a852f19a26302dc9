package host

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"
)

const (
	// answerLimit is how long a host may take to acknowledge a request.
	answerLimit = 15 * time.Second
	// partingLimit is how long a cancelled call waits for the host to confirm.
	partingLimit = 200 * time.Millisecond
)

// ErrNotRunning means that no host took the request, so nothing was done.
var ErrNotRunning = errors.New("no host is running")

// connection can be closed for writing alone. That cancels a call on the host,
// while an answer that is already on its way can still be read.
type connection interface {
	net.Conn
	CloseWrite() error
}

func (p Place) dial() (connection, error) {
	if err := p.checkOwner(); errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotRunning
	} else if err != nil {
		return nil, fmt.Errorf("cannot reach the host: %w", err)
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: p.socket(), Net: "unix"})
	switch {
	case err == nil:
		return conn, nil
	case errors.Is(err, syscall.EACCES):
		return nil, fmt.Errorf("cannot reach the host: %w; remove that folder, or set shared = false", err)
	}
	return nil, ErrNotRunning
}

// exchange makes one request on its own connection, passes each event but the
// last to each, and returns the last. It starts no host.
func (c *Client) exchange(ctx context.Context, op string, req request, each func(event)) (event, error) {
	if err := ctx.Err(); err != nil {
		return event{}, err
	}
	post, err := c.encode(op, req)
	if err != nil {
		return event{}, err
	}
	conn, err := c.dial()
	if err != nil {
		return event{}, err
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() {
		_ = conn.CloseWrite()
		if req.Speech.Detach {
			_ = conn.Close()
		}
		time.AfterFunc(partingLimit, func() { _ = conn.Close() })
	})()

	last, err := c.converse(conn, post, each)
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return last, err
}

func (c *Client) encode(op string, req request) (*http.Request, error) {
	body, err := json.Marshal(req)
	if err != nil {
		return nil, err
	}
	if len(body) > maxRequest {
		return nil, fmt.Errorf("the request is over %d MB; send less text", maxRequest>>20)
	}
	post, err := http.NewRequest(http.MethodPost, "http://host/"+op, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Close = true
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set(versionHeader, c.options.Build.header())
	return post, nil
}

func (c *Client) converse(conn connection, post *http.Request, each func(event)) (event, error) {
	_ = conn.SetDeadline(time.Now().Add(answerLimit))
	var response *http.Response
	err := post.Write(conn)
	if err == nil {
		response, err = http.ReadResponse(bufio.NewReader(conn), post)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return event{}, fmt.Errorf("the voice host does not answer; end the `voice-mcp host` process and call again (its log is %s)", c.options.Place.Log())
	} else if err != nil {
		return event{}, ErrNotRunning
	}
	_ = conn.SetDeadline(time.Time{})

	for events := json.NewDecoder(response.Body); ; {
		var e event
		switch err := events.Decode(&e); {
		case err != nil:
			return event{}, &crashError{log: c.options.Place.Log()}
		case e.Error != nil:
			return e, e.Error
		case e.Final:
			return e, nil
		case each != nil:
			each(e)
		}
	}
}

// crashError is a stream that ended without its final event.
type crashError struct{ log string }

func (e *crashError) Error() string {
	return "the voice host ended in the middle of the call; call again, which starts a new one (its log is " + e.log + ")"
}
