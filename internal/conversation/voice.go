// Package conversation decides who has the floor: it queues agents' speech,
// gives the microphone to one listener at a time, and routes each turn to the
// agent that asked.
package conversation

import (
	"context"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
)

// Voice is all that a front end sees. The in-process conversation and the
// host's client both satisfy it, and its methods are safe to call concurrently.
// An error names its cause and remedy; every other outcome is a Result.
type Voice interface {
	// Speak queues speech. Once accepted without Wait, it outlives ctx.
	Speak(ctx context.Context, caller Caller, speech Speech) (Result, error)
	// Listen returns one turn. Cancelling ctx frees the microphone and the floor.
	// A Result that comes with an error holds the Partial text.
	Listen(ctx context.Context, caller Caller, listening Listening) (Result, error)
	// Warm loads the caller's models, so that its first call is quick.
	Warm(ctx context.Context, caller Caller) error
	Status(ctx context.Context) (Status, error)
	// Watch reports the status now and at every change, until ctx ends.
	Watch(ctx context.Context, changed func(Status)) error
	// Stop cuts speech, empties the queue and ends every listen.
	Stop(ctx context.Context) error
	// SetMute mutes or unmutes the chosen devices. It outlasts the process.
	SetMute(ctx context.Context, devices Muted, muted bool) error
	// Leave says that an agent is gone: what was held for it is released at once.
	Leave(ctx context.Context, agent string) error
	// Close leaves for every agent that called through this Voice, and frees it.
	Close() error
}

// Caller says who is calling, and how they want to speak and listen.
type Caller struct {
	// Agent is unique to one MCP connection or one run of a command.
	Agent string `json:"agent"`
	// Project is the name that the user knows the agent by; empty for a person at the terminal.
	Project string `json:"project"`
	// Dir is the agent's working directory, whose names bias the decoder.
	Dir string `json:"dir"`
	// Settings has the call's arguments and set_language already applied.
	Settings config.Settings `json:"settings"`
	// Keys holds API keys from the caller's environment, by variable name. Never log it.
	Keys map[string]string `json:"keys,omitempty"`
}

// Kind sets a message's place in the queue and the manners that apply to it.
type Kind string

// The kinds of message.
const (
	KindReply      Kind = "reply"
	KindCompletion Kind = "completion"
	KindStatus     Kind = "status"
	KindQuestion   Kind = "question"
	KindAlert      Kind = "alert"
)

// Speech is one message to say.
type Speech struct {
	Text string `json:"text"`
	Kind Kind   `json:"kind"`
	// Details go to the history, and are not spoken.
	Details string `json:"details,omitempty"`
	// Wait holds the call until the message has been played.
	Wait bool `json:"wait,omitempty"`
	// Patience is how long the client lets a call last; zero is for ever.
	Patience time.Duration `json:"patience,omitempty"`
	// UnlessSpokeWithin drops the message when the caller's project has spoken,
	// is speaking or has listened within this time. Hooks use it.
	UnlessSpokeWithin time.Duration `json:"unless_spoke_within,omitempty"`
	// Detach returns Queued as soon as the message is received, before any check
	// that needs a model. It is for hooks, which weed out their own duplicates: the
	// message is never a repeat, and does not count for UnlessSpokeWithin.
	Detach bool `json:"detach,omitempty"`
	// Continues marks the next part of the caller's last message. It follows that
	// message directly, is not counted against the queue's limits, and returns
	// Queued at once. It is not spoken if the user has cut the message short.
	Continues bool `json:"continues,omitempty"`
}

// Listening asks for one turn.
type Listening struct {
	// Say is spoken first, with nobody else between it and the turn.
	Say string `json:"say,omitempty"`
	// Timeout is how long to wait for speech to begin.
	Timeout time.Duration `json:"timeout"`
	// Fixed records exactly this long, in place of waiting for a turn.
	Fixed time.Duration `json:"fixed,omitempty"`
	// Patience is how long the client lets a call last; zero is for ever.
	Patience time.Duration `json:"patience,omitempty"`
}

// Outcome is what a result's first line says.
type Outcome string

// The outcomes of a call.
const (
	UserSaid       Outcome = "user_said"
	NoSpeech       Outcome = "no_speech"
	StillListening Outcome = "still_listening"
	Stopped        Outcome = "stopped"
	NotListening   Outcome = "not_listening"
	Speaking       Outcome = "speaking"
	Queued         Outcome = "queued"
	Spoken         Outcome = "spoken"
	Interrupted    Outcome = "interrupted"
	NotSpoken      Outcome = "not_spoken"
)

// Result is what happened in one call.
type Result struct {
	Outcome Outcome `json:"outcome"`
	// Text is the transcript with UserSaid, and the reason with NotListening and NotSpoken.
	Text string `json:"text,omitempty"`
	// UserAdded holds late words, begun just after an earlier turn ended.
	UserAdded string `json:"user_added,omitempty"`
	// HeardUpTo is the part of the agent's text that played before it was cut.
	HeardUpTo string `json:"heard_up_to,omitempty"`
	// Partial is what had been said of a turn that could not finish.
	Partial string `json:"partial,omitempty"`
	// NotSpoken is why Listening.Say was not said.
	NotSpoken string   `json:"not_spoken,omitempty"`
	Notes     []string `json:"notes,omitempty"`
}

// Muted names the speaker, the microphone or both.
type Muted struct {
	Speaker bool `json:"speaker"`
	Mic     bool `json:"mic"`
}

// Activity is what the devices are doing.
type Activity string

// The activities.
const (
	ActivityIdle         Activity = "idle"
	ActivityListening    Activity = "listening"
	ActivityTranscribing Activity = "transcribing"
	ActivitySpeaking     Activity = "speaking"
)

// Status is a snapshot of the conversation.
type Status struct {
	Activity Activity `json:"activity"`
	// Project and Kind describe whoever has the floor.
	Project string `json:"project,omitempty"`
	Kind    Kind   `json:"kind,omitempty"`
	// Caption is the latest thing said. Only Watch fills it, and only while it is fresh.
	Caption *Caption  `json:"caption,omitempty"`
	Queue   []Waiting `json:"queue"`
	// Listeners names the projects that want the microphone, the current one first.
	Listeners []string `json:"listeners"`
	Muted     Muted    `json:"muted"`
	// Counters counts each outcome since the start: "spoken", "throttled", "turns" and so on.
	Counters map[string]int `json:"counters"`
}

// Caption is one line of the conversation. Its text is redacted when an agent said it.
type Caption struct {
	// Serial grows with each new line; a line that is still growing keeps its own.
	Serial  int    `json:"serial"`
	Project string `json:"project"`
	User    bool   `json:"user"`
	Text    string `json:"text"`
}

// Waiting is a message in the queue. Only Watch fills Text.
type Waiting struct {
	Project string `json:"project"`
	Kind    Kind   `json:"kind"`
	Text    string `json:"text,omitempty"`
}
