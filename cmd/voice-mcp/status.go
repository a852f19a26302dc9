package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/host"
)

func init() {
	register(newStatusCommand, newStopCommand,
		func() *cobra.Command {
			return newMuteCommand("mute", "Mute the speaker, the microphone or both, for all agents", true)
		},
		func() *cobra.Command { return newMuteCommand("unmute", "Undo mute", false) })
}

// statusReport is what `status` prints. Host is nil when none is running.
type statusReport struct {
	Running bool       `json:"running"`
	Host    *host.Info `json:"host"`
	conversation.Status
}

func newStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show who is speaking, listening and waiting",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := hostClient()
			if err != nil {
				return err
			}
			var report statusReport
			if info, err := client.Info(cmd.Context()); err == nil {
				report.Running, report.Host = true, &info
			} else if !errors.Is(err, host.ErrNotRunning) {
				return err
			}
			if report.Status, err = client.Status(cmd.Context()); err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, report)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), report)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (r statusReport) String() string {
	var text strings.Builder
	row := func(label string, values ...string) {
		if len(values) > 0 {
			fmt.Fprintf(&text, "%-11s%s\n", label+":", strings.Join(values, ", "))
		}
	}
	who := func(project string) string { return cmp.Or(project, "the terminal") }

	if r.Host == nil {
		row("Host", "not running; the next call starts it")
	} else {
		row("Host", "running", fmt.Sprint("process ", r.Host.PID), "version "+r.Host.Version)
		row("Serving", strings.Fields(r.Host.HTTP)...)
	}
	if r.Activity == conversation.ActivityIdle {
		row("Activity", string(r.Activity))
	} else {
		row("Activity", fmt.Sprintf("%s for %s", r.Activity, who(r.Project)))
	}
	row("Muted", describeMuted(r.Muted))
	var listeners, queue, counters []string
	for _, project := range r.Listeners {
		listeners = append(listeners, who(project))
	}
	for _, waiting := range r.Queue {
		queue = append(queue, fmt.Sprintf("%s (%s)", who(waiting.Project), waiting.Kind))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Counters)) {
		counters = append(counters, fmt.Sprint(name, " ", r.Counters[name]))
	}
	row("Listeners", listeners...)
	row("Queue", queue...)
	row("Counters", counters...)
	return text.String()
}

func describeMuted(muted conversation.Muted) string {
	switch {
	case muted.Speaker && muted.Mic:
		return "speaker and microphone"
	case muted.Speaker:
		return "speaker"
	case muted.Mic:
		return "microphone"
	}
	return "nothing"
}

func newStopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Cut speech, empty the queue and end every listen",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := hostClient()
			if err != nil {
				return err
			}
			return client.Stop(cmd.Context())
		},
	}
}

func newMuteCommand(name, summary string, muted bool) *cobra.Command {
	return &cobra.Command{
		Use:       name + " [speaker|mic]",
		Short:     summary,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: []string{"speaker", "mic"},
		RunE: func(cmd *cobra.Command, args []string) error {
			var devices conversation.Muted
			switch strings.ToLower(strings.Join(args, "")) {
			case "", "both":
				devices = conversation.Muted{Speaker: true, Mic: true}
			case "speaker", "speakers":
				devices.Speaker = true
			case "mic", "microphone":
				devices.Mic = true
			default:
				return usageError("cannot %s %q: name speaker or mic, or neither for both", name, args[0])
			}
			client, err := hostClient()
			if err != nil {
				return err
			}
			if err := client.SetMute(cmd.Context(), devices, muted); err != nil {
				return err
			}
			status, err := client.Status(cmd.Context())
			if err == nil {
				cmd.PrintErrf("Muted: %s.\n", describeMuted(status.Muted))
			}
			return err
		},
	}
}
