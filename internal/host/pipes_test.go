package host

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// Fake time cannot wait on real sockets, so these tests run the real client and
// server over pipes. The tests in socket_test.go and e2e use the socket itself.

// duplex is a connection whose two directions close separately.
type duplex struct {
	net.Conn // for reading
	out      net.Conn
}

func (d duplex) Write(data []byte) (int, error)     { return d.out.Write(data) }
func (d duplex) SetWriteDeadline(t time.Time) error { return d.out.SetWriteDeadline(t) }
func (d duplex) CloseWrite() error                  { return d.out.Close() }
func (d duplex) Close() error                       { return errors.Join(d.Conn.Close(), d.out.Close()) }

type pipeListener struct {
	incoming chan net.Conn
	closed   chan struct{}
	close    func()
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{} }
func (l *pipeListener) Close() error   { l.close(); return nil }

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.incoming:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// machine stands in for the processes: it runs one host at a time, and starts one on demand.
type machine struct {
	t       *testing.T
	place   Place
	options Options
	newTalk func() *conversation.Conversation

	mu       sync.Mutex
	listener *pipeListener // nil while no host runs
	conns    []net.Conn
	signal   context.CancelFunc
	started  int
}

func newMachine(t *testing.T, newTalk func() *conversation.Conversation) *machine {
	return &machine{t: t, place: Place(t.TempDir()), newTalk: newTalk, options: Options{
		Build: Build{Version: "1.2.0"},
		Idle:  func() time.Duration { return 30 * time.Minute },
		Log:   log.New(io.Discard, "", 0),
	}}
}

// client returns a client of that version, whose hosts have the same.
func (m *machine) client(version string) *Client {
	c := NewClient(ClientOptions{Place: m.place, Build: Build{Version: version}})
	c.dial = m.dial
	c.start = func([]byte) (<-chan error, error) { return m.start(version), nil }
	m.t.Cleanup(func() { _ = c.Close() })
	return c
}

func (m *machine) start(version string) <-chan error {
	m.mu.Lock()
	defer m.mu.Unlock()
	exited := make(chan error, 1)
	if m.listener != nil {
		exited <- nil
		return exited
	}
	l := &pipeListener{incoming: make(chan net.Conn), closed: make(chan struct{})}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	ctx, signal := context.WithCancel(m.t.Context())
	m.listener, m.signal = l, signal
	m.started++
	talk, options := m.newTalk(), m.options
	options.Build.Version = version
	done := make(chan struct{})
	m.t.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		serve(ctx, l, func() bool { return true }, talk, options)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.listener = nil
		exited <- nil
	}()
	return exited
}

func (m *machine) dial() (connection, error) {
	m.mu.Lock()
	l := m.listener
	m.mu.Unlock()
	if l == nil {
		return nil, ErrNotRunning
	}
	clientIn, hostOut := net.Pipe()
	hostIn, clientOut := net.Pipe()
	select {
	case l.incoming <- duplex{hostIn, hostOut}:
	case <-l.closed:
		return nil, ErrNotRunning
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.conns = append(m.conns, duplex{clientIn, clientOut})
	return duplex{clientIn, clientOut}, nil
}

// sever breaks every connection, as the death of either side does.
func (m *machine) sever() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, conn := range m.conns {
		_ = conn.Close()
	}
}

func (m *machine) wantHosts(started int, running bool) {
	m.t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.started != started || (m.listener != nil) != running {
		m.t.Fatalf("%d hosts started and running is %v; want %d and %v", m.started, m.listener != nil, started, running)
	}
}
