package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/install"
)

func init() { register(newInstallCommand, newUninstallCommand) }

func newInstallCommand() *cobra.Command {
	var run clientsRun
	var options install.Options
	cmd := run.command("install", "Add the server and its hooks to MCP clients, or list them", func(in *install.Installer, name string) (install.Report, error) {
		options.DryRun, options.Forward = run.dryRun, settingVariables()
		return in.Install(name, options)
	})
	cmd.Example = "  voice-mcp install\n  voice-mcp install claude-code codex --allow-tools"
	cmd.Flags().BoolVar(&options.AllowTools, "allow-tools", false, "pre-approve the tools, so that the agent may listen without asking")
	cmd.Flags().BoolVar(&options.Summaries, "summaries", false, "ask for spoken summaries in CLAUDE.md, AGENTS.md or GEMINI.md")
	cmd.Flags().BoolVar(&options.NoHooks, "no-hooks", false, "leave out the hooks that announce prompts and finished turns, or remove them")
	return cmd
}

func newUninstallCommand() *cobra.Command {
	var run clientsRun
	return run.command("uninstall", "Remove from MCP clients all that install added", func(in *install.Installer, name string) (install.Report, error) {
		return in.Uninstall(name, run.dryRun)
	})
}

// settingVariables names the settings that this environment holds.
func settingVariables() []string {
	var names []string
	for _, key := range config.Keys() {
		if os.Getenv(key.Variable()) != "" {
			names = append(names, key.Variable())
		}
	}
	return names
}

// clientsRun is what install and uninstall have in common.
type clientsRun struct{ dryRun, asJSON bool }

type clientAction func(in *install.Installer, name string) (install.Report, error)

func (r *clientsRun) command(verb, short string, act clientAction) *cobra.Command {
	cmd := &cobra.Command{
		Use:       verb + " [CLIENT...]",
		Short:     short,
		Long:      short + ".\n\nWith no client it only reports on each one. The clients are:\n  " + strings.Join(install.Names(), ", "),
		ValidArgs: install.Names(),
		Args: func(_ *cobra.Command, names []string) error {
			for _, name := range names {
				if err := install.CheckName(name); err != nil {
					return err
				}
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			installer, err := install.New()
			if err != nil {
				return err
			}
			if len(names) == 0 {
				return r.list(cmd, installer.List())
			}
			return r.each(cmd, installer, names, act)
		},
	}
	cmd.Flags().BoolVar(&r.dryRun, "dry-run", false, "show the changes without making them")
	cmd.Flags().BoolVar(&r.asJSON, "json", false, "print JSON")
	return cmd
}

func (r *clientsRun) list(cmd *cobra.Command, clients []install.Status) error {
	if r.asJSON {
		return printJSON(cmd, clients)
	}
	yesNo := map[bool]string{true: "yes", false: "no"}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CLIENT\tDETECTED\tINSTALLED\tCURRENT\tHOOKS\tFILE")
	for _, c := range clients {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", c.Name, yesNo[c.Detected], yesNo[c.Installed], yesNo[c.Current], yesNo[c.Hooks], c.Path)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, c := range clients {
		if c.Problem != "" {
			cmd.PrintErrf("%s: %s\n", c.Name, c.Problem)
		}
	}
	cmd.PrintErrf("\nNothing was changed. Name a client: %s CLIENT\n", cmd.CommandPath())
	return nil
}

func (r *clientsRun) each(cmd *cobra.Command, installer *install.Installer, names []string, act clientAction) error {
	var reports []install.Report
	var failures error
	for _, name := range names {
		report, err := act(installer, name)
		reports, failures = append(reports, report), errors.Join(failures, err)
		if r.asJSON {
			continue
		}
		if len(report.Changes) == 0 && err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "%s: not installed\n", name)
		}
		r.print(cmd, report)
	}
	if r.asJSON {
		return errors.Join(failures, printJSON(cmd, reports))
	}
	return failures
}

func (r *clientsRun) print(cmd *cobra.Command, report install.Report) {
	out := cmd.OutOrStdout()
	for _, change := range report.Changes {
		line := fmt.Sprintf("%s %s", change.Action, change.Path)
		switch {
		case change.Action == install.Failed:
			line = "could not change " + change.Path
		case change.Action == install.Unchanged:
			line = change.Path + " is up to date"
		case r.dryRun:
			line = "would have " + line
		}
		if len(change.Parts) > 0 {
			line += " (" + strings.Join(change.Parts, ", ") + ")"
		}
		fmt.Fprintf(out, "%s: %s\n", report.Client, line)
		if change.Backup != "" {
			fmt.Fprintf(out, "%s: kept the original as %s\n", report.Client, change.Backup)
		}
		if change.Entry != "" {
			fmt.Fprintf(out, "The entry to add:\n%s", change.Entry)
		}
	}
	for _, note := range report.Notes {
		cmd.PrintErrln(note)
	}
}
