package audio

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// drainMargin covers the delay of a sound server, which PortAudio does not report.
const drainMargin = 60 * time.Millisecond

// Speaker is an open output device. It plays what is queued, and silence when
// nothing is. One goroutine may Write and Drain; the other methods are for any.
type Speaker struct {
	stream stream
	tap    func(samples []float32, rate int)
	played chan struct{}

	mu    sync.Mutex
	queue []float32
	taken int // samples of the queue that have gone to the device
	held  bool
}

// OpenSpeaker starts the named device, or the system's. If tap is not nil it
// sees everything that goes to the device, silence too; it must not block.
func OpenSpeaker(name string, tap func(samples []float32, rate int)) (*Speaker, error) {
	s := &Speaker{tap: tap, played: make(chan struct{}, 1)}
	if err := s.stream.open(output, name, s.fill); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Speaker) fill(interleaved []float32) {
	mono := make([]float32, len(interleaved)/s.stream.channels)
	s.mu.Lock()
	if !s.held {
		count := copy(mono, s.queue)
		s.queue = s.queue[count:]
		s.taken += count
	}
	s.mu.Unlock()
	for i := range interleaved {
		interleaved[i] = clip(mono[i/s.stream.channels])
	}
	if s.tap != nil {
		s.tap(mono, s.stream.rate)
	}
	signal(s.played)
}

// Device is the name of the device in use.
func (s *Speaker) Device() string { return s.stream.device }

// Rate is the rate that Write expects.
func (s *Speaker) Rate() int { return s.stream.rate }

// Write queues samples, and returns at once.
func (s *Speaker) Write(samples []float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, samples...)
}

// Hold pauses the queue, or lets it go on.
func (s *Speaker) Hold(held bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = held
}

// Position is how much of what was written has gone to the device.
func (s *Speaker) Position() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Duration(s.taken, s.stream.rate)
}

// WaitUntil returns when no more than the given length is still queued.
func (s *Speaker) WaitUntil(ctx context.Context, queued time.Duration) error {
	for {
		s.mu.Lock()
		left := len(s.queue)
		s.mu.Unlock()
		if left <= Count(queued, s.stream.rate) {
			return nil
		}
		select {
		case <-s.played:
		case <-time.After(stallLimit):
			return fmt.Errorf("the speaker %q stopped taking audio, as if it were unplugged; reconnect it and try again", s.stream.device)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Drain returns when all that was written has been heard.
func (s *Speaker) Drain(ctx context.Context) error {
	if err := s.WaitUntil(ctx, 0); err != nil {
		return err
	}
	select {
	case <-time.After(s.stream.latency + drainMargin):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close cuts the sound and frees the device. It may be called more than once.
func (s *Speaker) Close() { s.stream.close() }
