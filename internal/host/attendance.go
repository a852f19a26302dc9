package host

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// attendance is what a client holds for an agent that has listened. The host may
// keep the microphone open between that agent's calls, so it has to learn of the
// agent's death at once: a request that stays open tells it.
type attendance struct {
	visit  *visit // nil while no host knows of the agent
	unread []heldWords
}

// visit is one open request to one host.
type visit struct {
	cancel       context.CancelFunc
	begun, ended chan struct{}
	err          error // set before ended is closed
}

// heldWords came back from a host, and are owed to the agent.
type heldWords struct {
	result conversation.Result
	at     time.Time
}

// attend returns once the host is watching the agent.
func (c *Client) attend(ctx context.Context, agent string) error {
	v := c.visitFor(agent)
	select {
	case <-v.begun:
		return nil
	case <-v.ended:
		if _, crashed := errors.AsType[*crashError](v.err); v.err == nil || crashed {
			return ErrNotRunning // The listen itself has not been sent.
		}
		return v.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Client) visitFor(agent string) *visit {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.agents[agent]
	if a == nil {
		a = &attendance{}
		c.agents[agent] = a
	}
	if a.visit == nil {
		ctx, cancel := context.WithCancel(context.Background())
		a.visit = &visit{cancel: cancel, begun: make(chan struct{}), ended: make(chan struct{})}
		go c.stay(ctx, agent, a, a.visit)
	}
	return a.visit
}

func (c *Client) stay(ctx context.Context, agent string, a *attendance, v *visit) {
	defer v.cancel()
	begun := false
	last, err := c.exchange(ctx, opAttend, request{Agent: agent}, func(event) {
		if !begun {
			begun = true
			close(v.begun)
		}
	})
	c.holdUnread(agent, last.Unread)
	c.mu.Lock()
	defer c.mu.Unlock()
	a.visit, v.err = nil, err
	close(v.ended)
}

func (c *Client) holdUnread(agent string, unread conversation.Unread) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if a := c.agents[agent]; a != nil && unread.Result.HasWords() {
		a.unread = append(a.unread, heldWords{unread.Result, time.Now().Add(-unread.Age)})
	}
}

// returnUnread gives the host the words that the agent is owed, newest first,
// since the host puts each ahead of what it has.
func (c *Client) returnUnread(ctx context.Context, agent string) error {
	for {
		held, found := c.takeUnread(agent)
		if !found {
			return nil
		}
		unread := conversation.Unread{Result: held.result, Age: time.Since(held.at)}
		if _, err := c.exchange(ctx, opKeep, request{Agent: agent, Unread: unread}, nil); err != nil {
			c.holdUnread(agent, unread)
			return err
		}
	}
}

func (c *Client) takeUnread(agent string) (held heldWords, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.agents[agent]
	if a == nil || len(a.unread) == 0 {
		return held, false
	}
	held, a.unread = a.unread[len(a.unread)-1], a.unread[:len(a.unread)-1]
	return held, true
}

// Leave implements conversation.Voice.
func (c *Client) Leave(ctx context.Context, agent string) error {
	c.mu.Lock()
	var v *visit
	if a := c.agents[agent]; a != nil {
		v = a.visit
	}
	delete(c.agents, agent)
	c.mu.Unlock()
	if v != nil {
		v.cancel()
		<-v.ended // It waits for the host to confirm, within partingLimit.
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, partingLimit)
	defer cancel()
	_, err := c.exchange(ctx, opLeave, request{Agent: agent}, nil)
	return unlessAbsent(err)
}

// Close implements conversation.Voice. The host goes on to say what it has accepted.
func (c *Client) Close() error {
	c.mu.Lock()
	agents := slices.Collect(maps.Keys(c.agents))
	c.mu.Unlock()
	var err error
	for _, agent := range agents {
		err = errors.Join(err, c.Leave(context.Background(), agent))
	}
	return err
}
