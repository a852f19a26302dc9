package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/audio"
)

func init() { register(newDevicesCommand) }

func newDevicesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "List the microphones and speakers",
		Example: "  voice-mcp devices\n  voice-mcp config set input_device \"USB Microphone\"",
		Args:    cobra.NoArgs,
		RunE:    listDevices,
	}
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func listDevices(cmd *cobra.Command, _ []string) error {
	devices, err := audio.Devices()
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, append([]audio.Device{}, devices...))
	}
	if len(devices) == 0 {
		cmd.PrintErrln("No microphone or speaker was found. Connect one, or run `voice-mcp doctor`.")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tMICROPHONE\tSPEAKER\tRATE") // Flush reports a failure
	for _, d := range devices {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%.0f Hz\n", d.Name, deviceRole(d.Inputs, d.DefaultInput), deviceRole(d.Outputs, d.DefaultOutput), d.Rate)
	}
	return table.Flush()
}

func deviceRole(channels int, isDefault bool) string {
	switch {
	case channels == 0:
		return "-"
	case isDefault:
		return "default"
	}
	return "yes"
}
