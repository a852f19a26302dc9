package conversation

import (
	"context"
	"time"
)

// call is a Speak or a Listen that is waiting for its answer. It gets one at most.
type call struct {
	agent   string
	answers chan answer
	// limit is when the client would give up on the call; zero is never.
	limit time.Time
}

type answer struct {
	result Result
	err    error
}

func newCall(agent string, patience time.Duration) *call {
	k := &call{agent: agent, answers: make(chan answer, 1)}
	if patience > 0 {
		k.limit = time.Now().Add(patience)
	}
	return k
}

func (c *Conversation) outOfPatience(k *call) bool {
	return !k.limit.IsZero() && c.due(k.limit)
}

// answer ends a call. A result also carries whatever was kept for the agent,
// unless a listen of its own is about to take the words as its turn.
func (c *Conversation) answer(k *call, result Result, err error) {
	if a := c.agents[k.agent]; a != nil && err == nil {
		if c.listenerOf(k.agent) == nil {
			added := a.takeWords(func(words) bool { return true })
			result.UserAdded = added.Text
			result.Notes = append(result.Notes, added.Notes...)
		}
		result.Notes = append(result.Notes, a.notes...)
		a.notes = nil
	}
	k.answers <- answer{result, err}
}

// await returns the call's answer. If ctx ends first, or at the same moment, the
// user's words are kept for the agent's next call and abandon runs under the lock.
func (c *Conversation) await(ctx context.Context, k *call, abandon func()) (Result, error) {
	select {
	case a := <-k.answers:
		if ctx.Err() == nil {
			return a.result, a.err
		}
		k.answers <- a
	case <-ctx.Done():
	}
	c.update(func() {
		select {
		case a := <-k.answers:
			c.giveBack(k.agent, a.result, c.now)
		default:
		}
		abandon()
	})
	return Result{}, ctx.Err()
}
