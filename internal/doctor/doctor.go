// Package doctor checks each part of an installation, and names the remedy for
// whatever is wrong. It changes nothing.
package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/speak"
)

// State is how a check went.
type State string

// Only Fail means that talking will not work.
const (
	OK      State = "ok"
	Warn    State = "warn"
	Fail    State = "fail"
	Skipped State = "skipped"
)

// Check is one finding. A warning or a failure always has a Remedy.
type Check struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Engines speak and transcribe with no device.
type Engines interface {
	Script(caller conversation.Caller, text string) (*speak.Script, error)
	Voices(caller conversation.Caller, language string) (speak.Catalogue, error)
	Transcribe(ctx context.Context, caller conversation.Caller, samples []float32) (string, error)
}

// Doctor examines the installation that Caller would use.
type Doctor struct {
	Caller conversation.Caller
	// SettingsErr is what loading Caller's settings reported.
	SettingsErr error
	Engines     Engines
	// Acceleration describes what runs the models.
	Acceleration func() string
	// Host describes the shared host, and says what is muted.
	Host func(ctx context.Context) (description string, muted conversation.Muted, err error)
}

// Examine runs every check, and reports each finding as soon as it is known.
// It opens the microphone for a few seconds unless that is muted, and makes no sound.
func (d Doctor) Examine(ctx context.Context, report func(Check)) {
	place := locate()
	var muted conversation.Muted
	steps := []struct {
		name string
		run  func() Check
	}{
		{"settings", d.settings},
		{"libraries", libraries},
		{"acceleration", func() Check { return passed("%s", d.Acceleration()) }},
		{"models", func() Check { return d.models(ctx) }},
		{"espeak-ng", func() Check { return espeak(ctx, place) }},
		{"voice", d.voice},
		{"host", func() (check Check) { check, muted = d.host(ctx); return check }},
		{"speaker", func() Check { return d.speaker(place) }},
		{"microphone", func() Check { return d.microphone(ctx, place, muted) }},
		{"bluetooth", func() Check { return d.bluetooth(ctx, place) }},
		{"clients", clients},
	}
	for _, step := range steps {
		check := step.run()
		if ctx.Err() != nil {
			return
		}
		report(check.named(step.name))
	}
	d.RoundTrip(ctx, report)
}

func passed(format string, args ...any) Check {
	return Check{State: OK, Detail: fmt.Sprintf(format, args...)}
}

// failed splits an error at the semicolon that this program puts before a
// remedy. The fallback is for an error that has none.
func failed(err error, fallback string) Check {
	cause, remedy, found := strings.Cut(err.Error(), "; ")
	if !found {
		remedy = fallback
	}
	return Check{State: Fail, Detail: cause, Remedy: remedy}
}

func (c Check) named(name string) Check {
	c.Name = name
	return c
}
