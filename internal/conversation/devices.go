package conversation

import (
	"context"
	"time"
)

// Devices is the speaker, the microphone and the models behind them. It holds
// no policy, and its methods are safe to call concurrently.
type Devices interface {
	// Prepare cleans and redacts the text and checks the voice and its model,
	// with no sound and no inference. With whole, mode = "short" does not apply.
	Prepare(caller Caller, text string, whole bool) (Utterance, error)
	// OpenEar opens the microphone. Only one Ear may be open at a time.
	OpenEar(ctx context.Context, caller Caller, hearing Hearing) (Ear, error)
	// Warm loads the caller's models.
	Warm(ctx context.Context, caller Caller) error
}

// Utterance is text that is ready to be said.
type Utterance interface {
	// Text is what will be said, redacted; empty when there is nothing to say.
	Text() string
	// Notes tell the agent where the speech differs from what it asked for.
	Notes() []string
	// Render starts synthesis, with intro (a project's name, or empty) said first.
	// Cancelling ctx ends the synthesis and cuts the sound; always cancel it in the end.
	Render(ctx context.Context, intro string) Playback
}

// Playback is speech that is being synthesised. It makes no sound before Play.
type Playback interface {
	// Play calls started at the first sound, and returns when the last has been
	// heard or the sound has been cut. A cut is no error. One plays at a time.
	Play(started func()) (Played, error)
}

// Played is how a playback went.
type Played struct {
	Cut       bool
	HeardUpTo string // with Cut
	// Declined is why no engine could say it, where that is no fault.
	Declined string
	Notes    []string
}

// Hearing says how an Ear listens.
type Hearing struct {
	// Fixed makes the Ear record exactly this long after Prompt, and report it as
	// one EarTurn, whose text is empty when it held no speech.
	Fixed time.Duration
	// BargeIn keeps the Ear listening while speech plays, as the caller's
	// barge_in setting says. Otherwise the Ear is deaf while speech plays.
	BargeIn bool
	// Names are words to listen out for, besides the caller's vocabulary.
	Names []string
}

// Ear is an open microphone. It reports turn after turn until it is closed, and
// never reports our own speech or tones.
type Ear interface {
	// Events never drops or reorders. It ends after EarFailed or Close.
	Events() <-chan EarEvent
	// Prompt beeps, once frames are flowing and if the settings say so. It does not block.
	Prompt()
	// Acknowledge sounds the tone of an accepted turn, likewise.
	Acknowledge()
	// Dead returns an error if the device has given nothing but exact zeros
	// since it was opened. Ask before reporting that nobody spoke.
	Dead() error
	// Close frees the microphone at once, and drops any turn under way.
	Close()
}

// EarEventKind says what an Ear noticed.
type EarEventKind int

// Each EarBegan is followed by one EarTurn, EarDismissed or EarFailed, and by
// any number of the other kinds before that.
const (
	// EarBegan: something that sounds like speech has begun.
	EarBegan EarEventKind = iota
	// EarWords: Text is the turn so far. It proves that someone is speaking, so it is what barges in.
	EarWords
	// EarPaused: the speaker has paused, and the words are being worked out.
	EarPaused
	// EarResumed: they went on.
	EarResumed
	// EarDismissed: it was only noise.
	EarDismissed
	// EarTurn: Text is a whole turn.
	EarTurn
	// EarFailed: Err is a fault, and Text what had been heard of the turn.
	EarFailed
)

// EarEvent is one thing that an Ear noticed.
type EarEvent struct {
	Kind  EarEventKind
	Text  string
	Notes []string
	Err   error
}
