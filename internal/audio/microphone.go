package audio

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// stallLimit is how long an open device may pass no audio before it counts as gone.
// Bluetooth takes about half of it to wake.
const stallLimit = 3 * time.Second

// ErrOnlyZeros marks a microphone that opens, but gives nothing but exact zeros.
var ErrOnlyZeros = errors.New("the microphone gives only digital silence; unmute it, allow this terminal or editor to use it (on macOS: System Settings, Privacy & Security, Microphone), or choose another with `voice-mcp devices`")

// Microphone is an open input device. Capture never waits for its reader.
type Microphone struct {
	stream    stream
	resampler *Resampler
	arrived   chan struct{}

	mu      sync.Mutex
	pending []float32
}

// OpenMicrophone starts capture from the named device, or the system's, for a reader that wants the given rate.
func OpenMicrophone(name string, rate int) (*Microphone, error) {
	m := &Microphone{arrived: make(chan struct{}, 1)}
	if err := m.stream.open(input, name, m.capture); err != nil {
		return nil, err
	}
	m.resampler = NewResampler(m.stream.rate, rate)
	return m, nil
}

func (m *Microphone) capture(interleaved []float32) {
	m.mu.Lock()
	m.pending = append(m.pending, interleaved...)
	m.mu.Unlock()
	signal(m.arrived)
}

// Read waits for samples, and returns all that came since the last call. One goroutine may read.
func (m *Microphone) Read(ctx context.Context) ([]float32, error) {
	for {
		stalled := false
		select {
		case <-m.arrived:
		case <-time.After(stallLimit):
			stalled = true
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		m.mu.Lock()
		captured := m.pending
		m.pending = nil
		m.mu.Unlock()
		if len(captured) > 0 {
			return m.resampler.Push(mixDown(captured, m.stream.channels)), nil
		}
		if stalled {
			return nil, fmt.Errorf("the microphone %q stopped sending audio, as if it were unplugged; reconnect it and listen again", m.stream.device)
		}
	}
}

// Close frees the device. It may be called more than once, and during Read.
func (m *Microphone) Close() { m.stream.close() }

// signal wakes whoever waits on a channel with room for one, and never blocks.
func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
