package conversation

import "slices"

// settleListeners ends each wait that is over, or the call that carries it.
func (c *Conversation) settleListeners() {
	for _, l := range slices.Clone(c.listeners) {
		l.contended = l.contended || len(c.listeners) > 1
		c.startClockBehindOthers(l)
		switch {
		case !l.fixed() && slices.ContainsFunc(l.agent.words, c.fresh):
			c.handOver(l)
		case c.muted.Mic && l.question == nil:
			c.finish(l, Result{Outcome: NotListening, Text: reasonMicMuted}, nil)
		case !l.deadline.IsZero() && !c.speaksTo(l) && c.due(l.deadline):
			c.timeOut(l)
		case c.draining && l.question == nil && !l.fixed() && !c.speaksTo(l):
			c.finish(l, Result{Outcome: StillListening}, nil)
		case l.call == nil && c.due(l.carriedUntil):
			c.expire(l)
		case l.call != nil && c.outOfPatience(l.call):
			c.carryOver(l)
		}
	}
}

// startClockBehindOthers lets a listen time out although another has the microphone.
// Time spent waiting for speech to drain does not count.
func (c *Conversation) startClockBehindOthers(l *listener) {
	if l.deadline.IsZero() && !l.fixed() && c.ready(l) && c.floor != nil && c.floor != l {
		l.deadline = c.now.Add(l.listening.Timeout)
	}
}

// speaksTo reports whether a turn for this listener is under way. It is heard out.
func (c *Conversation) speaksTo(l *listener) bool {
	return c.userSpeaking() && c.mic.owner == l.caller.Agent
}

// handOver answers a listener with the words kept for its agent. Where they cut
// the agent's speech, it waits to learn how much of that was heard.
func (c *Conversation) handOver(l *listener) {
	if m := c.playing; m != nil && m.caller.Agent == l.caller.Agent {
		if m == l.question || l.bargesIn() {
			c.cutPlayback(byUser)
		}
		if m.cut != notCut {
			return
		}
	}
	if l.bargesIn() {
		c.dropReplies(l)
	}
	l.agent.lastTurn = c.now
	c.finish(l, l.agent.takeWords(c.fresh), nil)
	l.agent.heardSoFar = ""
}

func (c *Conversation) timeOut(l *listener) {
	result := Result{Outcome: NoSpeech}
	if !c.hears(l) {
		result.Notes = []string{"Another agent had the microphone."}
	} else if err := c.contain(c.mic.ear.Dead); err != nil {
		c.finish(l, Result{}, err)
		return
	}
	c.finish(l, result, nil)
}

// carryOver returns the call before its client gives up, and goes on listening.
func (c *Conversation) carryOver(l *listener) {
	result := Result{Outcome: StillListening}
	if q := l.question; q != nil && !q.announcement && !q.sounded {
		result.Notes = []string{"Your text is waiting for its turn, and will be spoken."}
	}
	k := l.call
	l.call, l.carriedUntil = nil, c.now.Add(carryFor)
	c.answer(k, result, nil)
	c.unsettled = true
}

// expire ends a listen whose agent did not call again.
func (c *Conversation) expire(l *listener) {
	if c.speaksTo(l) {
		c.keepPartial(l.caller.Agent, c.mic.words)
	}
	if q := l.question; q != nil && q.sounded {
		l.question, q.listener = nil, nil // A long text is said to its end.
	} else if q != nil && !q.announcement {
		c.notify(l.caller.Agent, "An earlier text was not spoken, since no listen came to collect its answer.")
	}
	c.release(l.caller.Agent)
}
