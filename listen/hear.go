package listen

import (
	"context"
	"fmt"
	"sync"
)

// Hear reports turn after turn, from the calling goroutine, until ctx ends or the
// source or the recogniser fails. With the error it returns the words of the turn
// that this cut short, if ctx leaves time to work them out.
func (l *Listener) Hear(ctx context.Context, source Source, o Options, emit func(Event)) (partial string, err error) {
	r, err := l.recogniser(o)
	if err != nil {
		return "", err
	}
	framer, err := l.newFramer(o)
	if err != nil {
		return "", err
	}
	defer framer.close()
	h := hearing{recogniser: r, frames: make(chan frame), results: make(chan result)}
	defer h.workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	h.workers.Go(func() { _ = r.warm(ctx) }) // a failure comes again with the first job
	h.workers.Go(func() {
		defer close(h.frames)
		h.sourceErr = guarded(func() error {
			return framer.drain(ctx, source, func(f frame) { send(ctx, h.frames, f) })
		})
	})
	h.taker = turnTaker{silence: o.Silence, maxTurn: o.MaxTurn, quick: r.quick, emit: emit}
	return h.run(ctx)
}

type result struct {
	job   *job
	heard heard
	err   error
}

// hearing drives a turnTaker. Frames never wait for the recogniser.
type hearing struct {
	recogniser *recogniser
	taker      turnTaker
	workers    sync.WaitGroup
	frames     chan frame
	sourceErr  error // set before frames is closed
	results    chan result

	running *job
	abandon context.CancelFunc
}

func (h *hearing) run(ctx context.Context) (partial string, err error) {
	frames := h.frames
	for frames != nil || h.taker.active {
		h.startWanted(ctx)
		select {
		case f, flowing := <-frames:
			if flowing {
				h.taker.push(f)
				continue
			}
			frames = nil
			h.taker.emit = func(event Event) {
				if event.Kind == Turn {
					partial = joinText(partial, event.Text)
				}
			}
		case r := <-h.results:
			if r.job != h.running {
				continue
			}
			if r.err != nil {
				return h.taker.soFar().text, r.err
			}
			h.taker.finished(r.job, r.heard)
		case <-ctx.Done():
			return h.taker.soFar().text, ctx.Err()
		}
		for frames == nil && h.taker.active && !h.taker.ending {
			h.taker.end()
		}
	}
	return partial, h.sourceErr
}

func (h *hearing) startWanted(ctx context.Context) {
	wanted := h.taker.wanted()
	if wanted == h.running {
		return
	}
	if h.running != nil {
		h.abandon()
	}
	if h.running = wanted; wanted == nil {
		return
	}
	ctx, h.abandon = context.WithCancel(ctx)
	audio := wanted.clip
	h.workers.Go(func() {
		r := result{job: wanted}
		r.err = guarded(func() (err error) {
			r.heard, err = h.recogniser.recognise(ctx, audio)
			return err
		})
		if ctx.Err() == nil {
			send(ctx, h.results, r)
		}
	})
}

func send[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}

// guarded turns a panic into an error, so that it fails one call and not the process.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error while listening: %v; try again, and report it if it repeats", cause)
		}
	}()
	return work()
}
