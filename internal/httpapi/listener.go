// Package httpapi puts voice-mcp on a TCP port: a guarded listener for any
// handler, and the routes that offer our models to other programs.
package httpapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	headerTimeout = 10 * time.Second
	uploadTimeout = 2 * time.Minute
	idleTimeout   = 2 * time.Minute
	closingGrace  = 2 * time.Second
	maxHeader     = 32 << 10
)

// ErrAddress is wrapped by the error for an address that cannot be understood.
var ErrAddress = errors.New("write PORT or HOST:PORT, such as 8880 or 0.0.0.0:8880")

// Listener is a bound port. Whatever it serves sits behind the guard.
type Listener struct {
	socket   net.Listener
	name     string // the host, as the user wrote it
	loopback bool
}

// Listen binds "PORT", ":PORT" or "HOST:PORT". Without a host it binds the
// loopback address, and port 0 takes any free port.
func Listen(address string) (*Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, fmt.Errorf("%q is not an address: %w", address, ErrAddress)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	socket, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address or port", err)
	}
	return &Listener{socket: socket, name: host, loopback: socket.Addr().(*net.TCPAddr).IP.IsLoopback()}, nil
}

// URL is where the listener is bound, such as "http://127.0.0.1:8880".
func (l *Listener) URL() string { return "http://" + l.socket.Addr().String() }

// Loopback reports whether only this machine can connect.
func (l *Listener) Loopback() bool { return l.loopback }

// Close frees the port of a listener that will not be served.
func (l *Listener) Close() error { return l.socket.Close() }

// Serve answers requests until ctx ends, which also cancels those under way.
// It then frees the port and returns nil.
func (l *Listener) Serve(ctx context.Context, handler http.Handler, options Options) error {
	guarded, err := l.guard(handler, options)
	if err != nil {
		return errors.Join(err, l.Close())
	}
	server := &http.Server{
		Handler:           guarded,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       uploadTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeader,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l.socket) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
