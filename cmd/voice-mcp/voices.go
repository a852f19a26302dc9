package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/speak"
)

func init() { register(newVoicesCommand) }

func newVoicesCommand() *cobra.Command {
	var language, preview string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "voices [LANGUAGE]",
		Short: "List the voices, or hear one",
		Example: `  voice-mcp voices Japanese
  voice-mcp voices --preview bf_emma
  voice-mcp config set name bf_emma`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				language = args[0]
			}
			if _, err := lang.Parse(language); err != nil {
				return usageError("%w", err)
			}
			caller, err := newCaller(cmd, map[string]string{"preview": "name"})
			if err != nil {
				return err
			}
			devices := local.New()
			defer devices.Close()
			catalogue, err := devices.Voices(caller, language)
			switch {
			case err != nil:
				return err
			case cmd.Flags().Changed("preview"):
				caller.Settings.Mode = "full"
				return play(cmd, caller, conversation.Speech{Text: catalogue.Sample, Kind: conversation.KindReply, Wait: true}, asJSON)
			case asJSON:
				return printJSON(cmd, catalogue)
			}
			return printCatalogue(cmd, catalogue)
		},
	}
	cmd.Flags().StringVar(&language, "language", "", "list only this language's voices")
	cmd.Flags().StringVar(&preview, "preview", "", "play a sentence in this voice or blend")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printCatalogue(cmd *cobra.Command, catalogue speak.Catalogue) error {
	cmd.PrintErrf("In use: %s (%s)\n", strings.TrimSpace(catalogue.Engine+" "+catalogue.Voice), catalogue.Language)
	printNotes(cmd, catalogue.Notes)
	if len(catalogue.Voices) == 0 {
		cmd.PrintErrln("No installed voice fits.")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "VOICE\tENGINE\tLANGUAGE\tGENDER") // Flush reports a failure
	for _, voice := range catalogue.Voices {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", voice.Name, voice.Engine, voice.Language, cmp.Or(voice.Gender, "-"))
	}
	return table.Flush()
}
