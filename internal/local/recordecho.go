package local

import (
	"context"
	"errors"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/listen"
)

// RecordEcho says text aloud, and returns what the microphone heard meanwhile,
// as it came and with the echo cancelled.
func (d *Devices) RecordEcho(ctx context.Context, caller conversation.Caller, text string) (heard, cleaned []float32, err error) {
	if len(caller.Settings.Player) > 0 {
		return nil, nil, errors.New("an echo cannot be measured through a player command; unset player")
	}
	utterance, err := d.Prepare(caller, text, true)
	if err != nil {
		return nil, nil, err
	}
	microphone, err := audio.OpenMicrophone(caller.Settings.InputDevice, listen.Rate)
	if err != nil {
		return nil, nil, err
	}
	defer microphone.Close()
	canceller, giveBack := d.air.borrowCanceller()
	defer giveBack()

	playing, cancel := context.WithCancel(ctx)
	defer cancel()
	outcome := make(chan error, 1)
	d.background.Go(func() {
		defer cancel()
		played, err := utterance.Render(playing, "").Play(func() {})
		if played.Declined != "" {
			err = errors.New("nothing was played, because " + played.Declined)
		}
		outcome <- err
	})
	for {
		samples, err := microphone.Read(playing)
		switch {
		case playing.Err() != nil:
			return heard, cleaned, errors.Join(<-outcome, ctx.Err())
		case err != nil:
			return nil, nil, err
		}
		if speech, _ := d.air.sounding(); speech != nil {
			heard, cleaned = append(heard, samples...), append(cleaned, canceller.Process(samples)...)
		} else {
			canceller.Process(samples)
		}
	}
}
