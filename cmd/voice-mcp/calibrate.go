package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/calibrate"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/vad"
)

const echoSentence = "Please stay quiet while I listen to my own voice. This shows how much of it comes back through the microphone, and how well it can be removed."

func runCalibration(cmd *cobra.Command, caller conversation.Caller, file string, asJSON bool) error {
	gather := func(instruction string, length time.Duration) (readings []vad.Reading, err error) {
		if file == "" {
			cmd.PrintErrln(instruction)
		}
		err = readGate(cmd.Context(), caller.Settings, file, length, func(_ time.Duration, r vad.Reading) { readings = append(readings, r) })
		if err == nil {
			err = cmd.Context().Err()
		}
		return readings, err
	}
	var quiet, speaking []vad.Reading
	var err error
	if file != "" {
		speaking, err = gather("", 0)
		quiet = calibrate.Pauses(speaking)
	} else if quiet, err = gather("Stay quiet for 3 seconds.", 3*time.Second); err == nil {
		speaking, err = gather("Now talk as you would to your agent, for 5 seconds.", 5*time.Second)
	}
	if err != nil {
		return err
	}
	report, err := calibrate.Levels(quiet, speaking)
	if err != nil {
		return err
	}
	if file == "" {
		cmd.PrintErrln("Stay quiet again while the speaker plays.")
		if err := measureEcho(cmd, caller, &report); cmd.Context().Err() != nil {
			return cmd.Context().Err()
		} else if err != nil {
			report.Advice = append(report.Advice, fmt.Sprintf("The echo was not measured: %v.", err))
		}
	}
	if asJSON {
		return printJSON(cmd, report)
	}
	printCalibration(cmd.OutOrStdout(), report)
	return nil
}

func measureEcho(cmd *cobra.Command, caller conversation.Caller, report *calibrate.Report) error {
	devices := local.New()
	defer devices.Close()
	heard, cleaned, err := devices.RecordEcho(cmd.Context(), caller, echoSentence)
	if err != nil {
		return err
	}
	if report.AddEcho(heard, cleaned); report.BargeIn == "headphones" {
		return local.RememberHeadphones(cmd.Context(), caller.Settings)
	}
	return nil
}

func printCalibration(out io.Writer, report calibrate.Report) {
	fmt.Fprintf(out, "Room:  %.0f dBFS\nVoice: %.0f dBFS\n", report.Room, report.Voice)
	if report.Echo != nil {
		fmt.Fprintf(out, "Echo:  %.0f dBFS\n", *report.Echo)
	}
	for _, advice := range report.Advice {
		fmt.Fprintln(out, advice)
	}
	fmt.Fprintf(out, "\nThe default thresholds follow the room. To fix them for this one:\n"+
		"  voice-mcp config set vad_threshold %g\n  voice-mcp config set rms_threshold %g\n", report.VADThreshold, report.RMSThreshold)
	if report.BargeIn != "" {
		fmt.Fprintf(out, "\nThe barge-in mode that suits these devices:\n  voice-mcp config set barge_in %s\n", report.BargeIn)
	}
}
