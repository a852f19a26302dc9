package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/listen"
	"github.com/voice-mcp/voice-mcp/vad"
)

func init() { register(newTestVADCommand) }

func newTestVADCommand() *cobra.Command {
	var file string
	var calibrating, asJSON bool
	var seconds float64
	cmd := &cobra.Command{
		Use:   "test-vad",
		Short: "Show what the microphone hears, and whether it counts as speech",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !(seconds >= 0 && seconds <= time.Hour.Seconds()) {
				return usageError("--duration takes seconds, up to 3600")
			}
			caller, err := newCaller(cmd, nil)
			if err != nil {
				return err
			}
			if calibrating {
				return runCalibration(cmd, caller, file, asJSON)
			}
			show, finish := meterDisplay(cmd.OutOrStdout(), asJSON, file == "")
			defer finish()
			return readGate(cmd.Context(), caller.Settings, file, time.Duration(seconds*float64(time.Second)), show)
		},
	}
	cmd.Flags().StringVar(&file, "file", "", "judge a recording in place of the microphone")
	cmd.Flags().BoolVar(&calibrating, "calibrate", false, "measure the room, your voice and the echo, and offer settings")
	cmd.Flags().Float64Var(&seconds, "duration", 0, "stop after this many seconds (default: at Ctrl-C)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON: a line for each 32 ms frame, or the calibration")
	return cmd
}

// readGate reports each frame of a file, or of the microphone, for up to length if that is not zero.
func readGate(ctx context.Context, settings config.Settings, file string, length time.Duration, each func(time.Duration, vad.Reading)) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	frames, alive := 0, false
	count := func(reading vad.Reading) {
		if at := audio.Duration(frames*vad.FrameSamples, vad.Rate); length == 0 || at < length {
			each(at, reading)
			frames, alive = frames+1, alive || reading.Level > 0
		} else {
			stop()
		}
	}
	if file != "" {
		samples, err := audio.ReadFile(file, listen.Rate)
		if err != nil {
			return err
		}
		if err := local.MeterSource(ctx, settings, &recording{samples}, count); !errors.Is(err, io.EOF) {
			return err
		}
		return nil
	}
	if err := local.Meter(ctx, settings, count); ctx.Err() == nil {
		return err
	}
	if frames > 0 && !alive {
		return audio.ErrOnlyZeros
	}
	return nil
}

// recording is a listen.Source of samples in memory.
type recording struct{ rest []float32 }

func (r *recording) Read(ctx context.Context) ([]float32, error) {
	if len(r.rest) == 0 || ctx.Err() != nil {
		return nil, io.EOF
	}
	next := r.rest[:min(len(r.rest), listen.Rate)]
	r.rest = r.rest[len(next):]
	return next, nil
}

// meterDisplay redraws one line on a terminal. Elsewhere it prints a line four
// times a second, and whenever the verdict changes.
func meterDisplay(out io.Writer, asJSON, live bool) (show func(time.Duration, vad.Reading), finish func()) {
	if asJSON {
		encoder := json.NewEncoder(out)
		return func(at time.Duration, reading vad.Reading) {
			_ = encoder.Encode(struct { // a closed pipe ends the program
				Seconds float64 `json:"seconds"`
				vad.Reading
			}{at.Seconds(), reading})
		}, func() {}
	}
	if terminal, isFile := out.(*os.File); live && isFile && term.IsTerminal(int(terminal.Fd())) {
		fmt.Fprintln(out, "Speak to test the microphone. Ctrl-C stops.")
		return func(at time.Duration, reading vad.Reading) { fmt.Fprint(out, "\r\x1b[K", meterLine(at, reading)) }, func() { fmt.Fprintln(out) }
	}
	var next time.Duration
	var speech bool
	return func(at time.Duration, reading vad.Reading) {
		if at >= next || reading.Speech != speech {
			fmt.Fprintln(out, meterLine(at, reading))
			next, speech = at+time.Second/4, reading.Speech
		}
	}, func() {}
}

func meterLine(at time.Duration, reading vad.Reading) string {
	const width, quietest = 10, -70.0
	bar := func(share float64) string {
		filled := int(max(0, min(1, share))*width + 0.5)
		return strings.Repeat("#", filled) + strings.Repeat(".", width-filled)
	}
	level, verdict := audio.Decibels(reading.Level), "-"
	if reading.Speech {
		verdict = "SPEECH"
	}
	return fmt.Sprintf("%6.2fs  voice %.2f %s  level %4.0f dB %s  gate %4.0f dB  %s",
		at.Seconds(), reading.Probability, bar(reading.Probability), level, bar(1-level/quietest), audio.Decibels(reading.Threshold), verdict)
}
