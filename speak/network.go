package speak

import (
	"context"
	"sync"

	"github.com/voice-mcp/voice-mcp/speak/internal/pace"
)

// model is a loaded Kokoro or Piper.
type model interface{ Close() }

// network is one model file: loaded at its first use, run by one caller at a
// time, since two runs at once are slower than one after the other.
type network struct {
	open func() (model, error)
	// turn is held to load, run or close the model.
	turn  chan struct{}
	model model

	mu   sync.Mutex
	pace pace.Pace
}

// network returns the one network of a path. Guess is its pace until a run has been measured.
func (s *Speaker) network(path string, guess pace.Pace, open func() (model, error)) *network {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.networks[path] == nil {
		s.networks[path] = &network{open: open, turn: make(chan struct{}, 1), pace: guess}
	}
	return s.networks[path]
}

// use calls run with the model, in its turn.
func (n *network) use(ctx context.Context, run func(model) error) error {
	select {
	case n.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if n.model == nil {
		// Loading cannot be stopped, so a caller that leaves lets it finish for the next.
		loaded := make(chan error)
		go n.load(ctx, loaded)
		select {
		case err := <-loaded:
			if err != nil {
				<-n.turn
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer func() { <-n.turn }()
	return run(n.model)
}

// load hands the turn back to its caller, or gives it up if the caller has left.
func (n *network) load(ctx context.Context, loaded chan<- error) {
	model, err := n.open()
	if err == nil {
		n.model = model
	}
	select {
	case loaded <- err:
	case <-ctx.Done():
		<-n.turn
	}
}

func (n *network) close() {
	n.turn <- struct{}{}
	defer func() { <-n.turn }()
	if n.model != nil {
		n.model.Close()
		n.model = nil
	}
}

func (n *network) measured() pace.Pace {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.pace
}

func (n *network) observe(run pace.Run) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.pace.Observe(run)
}
