package ui

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/vad"
)

// meterLimit closes a microphone that the user has forgotten.
const meterLimit = 2 * time.Minute

var (
	errMuted     = errors.New("the microphone is muted")
	errMeterOver = errors.New("the test stops after two minutes")
)

func (s *Server) streamStatus(w http.ResponseWriter, r *http.Request) {
	stream(w, func(send func(any)) error {
		return s.voice.Watch(r.Context(), func(status conversation.Status) { send(status) })
	})
}

// streamMeter holds the microphone open for as long as the page reads, unless it is muted.
func (s *Server) streamMeter(w http.ResponseWriter, r *http.Request) {
	stream(w, func(send func(any)) error {
		ctx, stop := context.WithCancelCause(r.Context())
		defer stop(nil)
		defer time.AfterFunc(meterLimit, func() { stop(errMeterOver) }).Stop()
		switch status, err := s.voice.Status(ctx); {
		case err != nil:
			return err
		case status.Muted.Mic:
			return errMuted
		}
		go func() {
			stop(s.voice.Watch(ctx, func(status conversation.Status) {
				if status.Muted.Mic {
					stop(errMuted)
				}
			}))
		}()
		caller, _ := s.caller() // the page shows a bad setting elsewhere
		stop(local.Meter(ctx, caller.Settings, func(reading vad.Reading) { send(reading) }))
		return context.Cause(ctx)
	})
}

func (s *Server) stop(r *http.Request, _ struct{}) (any, error) {
	return nil, s.voice.Stop(r.Context())
}

type muting struct {
	Devices conversation.Muted
	Muted   bool
}

func (s *Server) mute(r *http.Request, request muting) (any, error) {
	return nil, s.voice.SetMute(r.Context(), request.Devices, request.Muted)
}
