package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

func init() { register(newListenCommand) }

// exitNotListening keeps a muted or stopped microphone from looking like a quiet user.
const exitNotListening = 75

// hearingFlags maps the flags that listen and transcribe share to their settings.
var hearingFlags = map[string]string{"language": "listen_language", "vocabulary": "vocabulary"}

func addHearingFlags(cmd *cobra.Command) {
	cmd.Flags().String("language", "", "the `language` spoken, a list (en,ko) or auto")
	cmd.Flags().StringSlice("vocabulary", nil, "names and `terms` to listen out for")
	cmd.Flags().Bool("json", false, "print JSON")
}

func newListenCommand() *cobra.Command {
	var duration, timeout float64
	cmd := &cobra.Command{
		Use:     "listen",
		Short:   "Print one spoken turn",
		Long:    "Beep, wait for one spoken turn and print it on one line, which is empty if nobody spoke.",
		Example: "  voice-mcp listen\n  git commit -m \"$(voice-mcp listen --duration 10)\"",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("duration") && !inRange(duration, 0.5, 300) {
				return usageError("--duration must be from 0.5 to 300 seconds")
			}
			if !inRange(timeout, 1, 3600) {
				return usageError("--timeout must be from 1 to 3600 seconds")
			}
			second := float64(time.Second)
			return listenOnce(cmd, conversation.Listening{Fixed: time.Duration(duration * second), Timeout: time.Duration(timeout * second)})
		},
	}
	addHearingFlags(cmd)
	cmd.Flags().Float64Var(&duration, "duration", 0, "record exactly this many `seconds`")
	cmd.Flags().Float64Var(&timeout, "timeout", 300, "wait this many `seconds` for speech to begin")
	return cmd
}

func inRange(value, least, most float64) bool { return value >= least && value <= most }

func listenOnce(cmd *cobra.Command, listening conversation.Listening) error {
	caller, err := newCaller(cmd, hearingFlags)
	if err != nil {
		return err
	}
	voice, err := connect(caller.Settings)
	if err != nil {
		return err
	}
	defer func() { _ = voice.Close() }()
	result, err := voice.Listen(cmd.Context(), caller, listening)
	for err == nil && result.Outcome == conversation.StillListening { // a newer host took over
		result, err = voice.Listen(cmd.Context(), caller, listening)
	}
	if result.Partial != "" {
		cmd.PrintErrln("Partial:", result.Partial)
	}
	if err != nil {
		return err
	}
	return cmp.Or(printTurn(cmd, result), whyNotHeard(result))
}

func printTurn(cmd *cobra.Command, result conversation.Result) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, result)
	}
	for _, note := range result.Notes {
		cmd.PrintErrln("Note:", note)
	}
	text := result.UserAdded
	if result.Outcome == conversation.UserSaid {
		text = result.Text + " " + text
	}
	return printTranscript(cmd, text)
}

func printTranscript(cmd *cobra.Command, text string) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(strings.Fields(text), " "))
	return err
}

func whyNotHeard(result conversation.Result) error {
	if result.Outcome != conversation.Stopped && result.Outcome != conversation.NotListening {
		return nil
	}
	firstLine, _, _ := strings.Cut(result.String(), "\n")
	return exitCode(exitNotListening, fmt.Errorf("%s", firstLine))
}
