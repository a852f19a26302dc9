package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/doctor"
	"github.com/voice-mcp/voice-mcp/internal/host"
	"github.com/voice-mcp/voice-mcp/internal/local"
)

func init() { register(newDoctorCommand) }

// diagnosis is what `doctor --json` prints.
type diagnosis struct {
	OK      bool           `json:"ok"`
	Version string         `json:"version"`
	Checks  []doctor.Check `json:"checks"`
}

func newDoctorCommand() *cobra.Command {
	var roundTrip, asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation, and name the remedy for each fault",
		Long: "Check the installation, and name the remedy for each fault.\n\n" +
			"It opens the microphone for a few seconds, makes no sound and changes nothing. It exits 1 if a check fails.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd, roundTrip, asJSON) },
	}
	cmd.Flags().BoolVar(&roundTrip, "round-trip", false, "only speak a sentence to a file and transcribe it, with no device")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func runDoctor(cmd *cobra.Command, roundTrip, asJSON bool) error {
	caller, settingsErr := newCaller(cmd, nil)
	devices := local.New()
	defer devices.Close()
	d := doctor.Doctor{Caller: caller, SettingsErr: settingsErr, Engines: devices, Acceleration: local.Acceleration,
		Host: describeHost}

	examine := d.Examine
	if roundTrip {
		if settingsErr != nil {
			cmd.PrintErrln("Going on without these settings:", settingsErr)
		}
		examine = d.RoundTrip
	}
	found := diagnosis{OK: true, Version: version}
	examine(cmd.Context(), func(check doctor.Check) {
		found.Checks = append(found.Checks, check)
		found.OK = found.OK && check.State != doctor.Fail
		if !asJSON {
			printCheck(cmd.OutOrStdout(), check)
		}
	})
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if asJSON {
		if err := printJSON(cmd, found); err != nil {
			return err
		}
	}
	if !found.OK {
		return errors.New("a check failed; follow its remedy, and run this again")
	}
	return nil
}

// describeHost starts no host.
func describeHost(ctx context.Context) (string, conversation.Muted, error) {
	client, err := hostClient()
	if err != nil {
		return "", conversation.Muted{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	status, err := client.Status(ctx)
	if err != nil {
		return "", status.Muted, fmt.Errorf("it does not answer: %w", err)
	}
	info, err := client.Info(ctx)
	if errors.Is(err, host.ErrNotRunning) {
		return "not running, and the next call starts it", status.Muted, nil
	}
	return fmt.Sprintf("process %d, version %s, %s", info.PID, info.Version, status.Activity), status.Muted, err
}

func printCheck(out io.Writer, check doctor.Check) {
	const row = "%-8s%-14s%s\n"
	fmt.Fprintf(out, row, check.State, check.Name, strings.ReplaceAll(check.Detail, "\n", "\n"+strings.Repeat(" ", 22)))
	if check.Remedy != "" {
		fmt.Fprintf(out, row, "", "", "Remedy: "+check.Remedy)
	}
}
