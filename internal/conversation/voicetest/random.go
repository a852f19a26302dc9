package voicetest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

const (
	randomSeeds = 25
	randomSteps = 120
)

// crowd is four agents and a user, all acting at random. The devices check that
// nothing overlaps; the crowd, that each turn reaches the right agent exactly once.
type crowd struct {
	*Stage
	random *rand.Rand
	agents []*Agent
	calls  map[*Call]*Agent
	order  []*Call
	owed   map[string]string // each turn's text, and the agent that the microphone was open for
	serial int
}

func runAtRandom(t *testing.T, reach Reach) {
	for seed := range uint64(randomSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			Play(t, reach, func(s *Stage) {
				c := &crowd{Stage: s, random: rand.New(rand.NewPCG(seed, 0)), calls: map[*Call]*Agent{}, owed: map[string]string{}}
				c.agents = []*Agent{s.Agent("alpha"), s.Agent("beta"), s.Agent("gamma"), s.interruptible("delta")}
				for range randomSteps {
					c.step()
				}
				c.settle()
				c.checkTurns()
			})
		})
	}
}

func (c *crowd) track(a *Agent, call *Call) {
	c.calls[call] = a
	c.order = append(c.order, call)
}

func (c *crowd) seconds(limit int) time.Duration {
	return time.Duration(1+c.random.IntN(limit)) * time.Second
}

func (c *crowd) step() {
	c.serial++
	a := c.agents[c.random.IntN(len(c.agents))]
	text := fmt.Sprint("message number ", c.serial)
	switch roll := c.random.IntN(100); {
	case roll < 12:
		kind := []conversation.Kind{conversation.KindReply, completion, status, question, alert}[c.random.IntN(5)]
		c.track(a, a.Send(conversation.Speech{Text: text, Kind: kind, Wait: roll%2 == 0}))
	case roll < 28:
		listening := conversation.Listening{Timeout: c.seconds(60), Patience: c.seconds(40)}
		if roll%2 == 0 {
			listening.Say = text
		}
		c.track(a, a.ask(listening))
	case roll < 32 && len(c.order) > 0:
		c.order[max(0, len(c.order)-1-c.random.IntN(4))].abandon()
	case roll < 33:
		c.Must(c.Voice.Stop(c.ctx))
	case roll < 70:
		c.userActs()
	default:
		c.Pass(c.random.Float64() * 6)
	}
}

func (c *crowd) userActs() {
	var owner string
	var speaking bool
	c.devices.with(func() {
		if e := c.devices.ear; e != nil {
			owner, speaking = e.caller.Agent, e.speaking
		}
	})
	event := conversation.EarEvent{Kind: began}
	if speaking {
		event.Kind = dismissed
		if c.random.IntN(4) > 0 {
			event = conversation.EarEvent{Kind: turn, Text: fmt.Sprintf("<%d>", c.serial)}
		}
	}
	if c.devices.emit(event) && event.Kind == turn {
		c.owed[event.Text] = owner
	}
	synctest.Wait()
}

// settle lets everything run out by itself, and then collects what was kept.
func (c *crowd) settle() {
	if e := c.ear(); e != nil {
		c.devices.emit(conversation.EarEvent{Kind: dismissed})
	}
	c.Pass(300)
	for call := range c.calls {
		if !call.finished() {
			c.Fatalf("a call never returned; status is %+v", c.status())
		}
	}
	if got := c.status(); got.Activity != conversation.ActivityIdle || len(got.Queue)+len(got.Listeners) > 0 {
		c.Fatalf("status is %+v", got)
	}
	for _, a := range c.agents {
		c.track(a, a.reply("").Wait())
	}
}

func (c *crowd) checkTurns() {
	for call, a := range c.calls {
		said := call.result.UserAdded
		if call.result.Outcome == conversation.UserSaid {
			said += " " + call.result.Text
		}
		for text := range strings.FieldsSeq(said) {
			if c.owed[text] != a.Agent {
				c.Errorf("%s got turn %s, which was owed to %q", a.Agent, text, c.owed[text])
			}
			delete(c.owed, text)
		}
	}
	if len(c.owed) > 0 {
		c.Errorf("lost turns: %v", c.owed)
	}
}
