package conversation

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	// freshFor is how long kept words may still stand as the answer to a listen.
	freshFor = 60 * time.Second
	// liveFor is how long after a turn an agent is in a live conversation.
	liveFor = 120 * time.Second
	// forgetAfter clears out agents that went away without saying so.
	forgetAfter = 24 * time.Hour
	maxNotes    = 5
)

// agent is what outlasts one call of one caller.
type agent struct {
	seen       time.Time
	lastTurn   time.Time
	lastStatus time.Time
	// heardSoFar holds the parts of its latest message that have played to their end.
	heardSoFar string
	// cutOff is why further parts of that message are not wanted, if they are not.
	cutOff refusal

	// What its next call will be told.
	words  []words
	notes  []string
	parked *parked
}

// words are a turn that no call has taken yet.
type words struct {
	Result
	at time.Time // zero for words that may only come as User added
}

// parked is how a listen ended between two calls, if not with a turn.
type parked struct {
	answer
	until time.Time
}

// meet returns the caller's record, and makes one at its first call.
func (c *Conversation) meet(id string) *agent {
	a := c.agents[id]
	if a == nil {
		c.forgetOld()
		a = &agent{}
		c.agents[id] = a
	}
	a.seen = c.now
	return a
}

func (c *Conversation) forgetOld() {
	for id, a := range c.agents {
		if c.now.Sub(a.seen) > forgetAfter {
			delete(c.agents, id)
		}
	}
	for project, at := range c.recent.activity {
		if c.now.Sub(at) > forgetAfter {
			delete(c.recent.activity, project)
		}
	}
}

func (c *Conversation) within(span time.Duration, of time.Time) bool {
	return !of.IsZero() && c.now.Sub(of) < span
}

func (c *Conversation) fresh(w words) bool { return c.within(freshFor, w.at) }

// takeWords removes the chosen words and joins them into one turn.
func (a *agent) takeWords(chosen func(words) bool) Result {
	var turn Result
	var texts []string
	a.words = slices.DeleteFunc(a.words, func(w words) bool {
		if !chosen(w) {
			return false
		}
		texts = append(texts, w.Text)
		turn.Outcome = UserSaid
		turn.HeardUpTo = cmp.Or(turn.HeardUpTo, w.HeardUpTo)
		turn.NotSpoken = cmp.Or(turn.NotSpoken, w.NotSpoken)
		turn.Notes = append(turn.Notes, w.Notes...)
		return true
	})
	turn.Text = strings.Join(texts, " ")
	return turn
}

// keepPartial keeps the start of a turn that could not finish. Half a sentence
// may mean the opposite of the whole, so it never stands as an answer.
func (c *Conversation) keepPartial(id, text string) {
	if a := c.agents[id]; a != nil && text != "" {
		note := "The added words are incomplete: listening ended while the user was speaking."
		a.words = append(a.words, words{Result: Result{Text: text, Notes: []string{note}}})
	}
}

// notify tells an agent, in its next result, about something that happened after a call returned.
func (c *Conversation) notify(id, note string) {
	if a := c.agents[id]; a != nil && len(a.notes) < maxNotes && !slices.Contains(a.notes, note) {
		a.notes = append(a.notes, note)
	}
}

// giveBack keeps the words of a result that never reached its agent.
func (c *Conversation) giveBack(id string, result Result, at time.Time) {
	a := c.agents[id]
	if a == nil {
		return
	}
	if result.Outcome == UserSaid {
		a.words = slices.Insert(a.words, 0, words{Result: result, at: at})
	}
	if result.UserAdded != "" {
		a.words = slices.Insert(a.words, 0, words{Result: Result{Text: result.UserAdded}})
	}
	c.keepPartial(id, result.Partial)
}

// Unread is a result that did not reach its agent, and how long ago it was made.
type Unread struct {
	Result Result        `json:"result"`
	Age    time.Duration `json:"age,omitempty"`
}

// HasWords reports whether the result holds anything that the user said.
func (r Result) HasWords() bool {
	return r.Outcome == UserSaid || r.UserAdded != "" || r.Partial != ""
}

// Keep holds the words of an unread result for the agent's next call.
func (c *Conversation) Keep(agent string, unread Unread) {
	c.update(func() {
		c.meet(agent)
		c.giveBack(agent, unread.Result, c.now.Add(-unread.Age))
	})
}

// Surrender gives up the words kept for an agent, so that another process can Keep them.
func (c *Conversation) Surrender(agent string) (unread Unread) {
	c.update(func() {
		a := c.agents[agent]
		if a == nil || len(a.words) == 0 {
			return
		}
		unread.Age = min(c.now.Sub(a.words[len(a.words)-1].at), freshFor)
		unread.Result = a.takeWords(c.fresh)
		unread.Result.UserAdded = a.takeWords(func(words) bool { return true }).Text
	})
	return unread
}

// release frees what is held for an agent: its listen, the floor and the microphone.
func (c *Conversation) release(id string) {
	if l := c.listenerOf(id); l != nil {
		c.dismiss(l)
		if l.call != nil {
			c.answer(l.call, Result{Outcome: NotListening, Text: "the agent has left"}, nil)
		}
	}
	if c.mic != nil && c.mic.owner == id {
		c.closeMicrophone()
	}
	if c.hold.agent == id {
		c.hold = hold{}
	}
}
