package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/suggest"
)

func init() { register(newConfigCommand) }

func newConfigCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config",
		Short:   "Show or change the settings",
		Long:    "Show each setting with where its value came from: the environment, the file or the default.",
		Example: "  voice-mcp config\n  voice-mcp config set listen_language en,ko\n  voice-mcp config unset speed",
		Args:    cobra.NoArgs,
		RunE:    showSettings,
	}
	cmd.PersistentFlags().Bool("json", false, "print JSON")
	set := &cobra.Command{
		Use: "set KEY VALUE...", Short: "Check a value and write it to the file",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: completeSetting, RunE: setSetting,
	}
	set.Flags().SetInterspersed(false) // a value may start with a dash: -20%
	cmd.AddCommand(set, &cobra.Command{
		Use: "show", Aliases: []string{"list"}, Short: "Show every setting", Args: cobra.NoArgs, RunE: showSettings,
	}, &cobra.Command{
		Use: "get KEY", Short: "Print one value", Args: cobra.ExactArgs(1), ValidArgsFunction: completeSetting, RunE: getSetting,
	}, &cobra.Command{
		Use: "unset KEY", Short: "Take a key out of the file", Args: cobra.ExactArgs(1), ValidArgsFunction: completeSetting, RunE: unsetSetting,
	}, &cobra.Command{
		Use: "path", Short: "Print where the file is", Args: cobra.NoArgs, RunE: printSettingsPath,
	})
	return cmd
}

func wantsJSON(cmd *cobra.Command) bool {
	on, _ := cmd.Flags().GetBool("json")
	return on
}

// showSettings shows what could be read even when some of it could not.
func showSettings(cmd *cobra.Command, _ []string) error {
	settings, sources, loadErr := config.Explain()
	warnOfMistypedVariables(cmd)
	type entry struct {
		Value  any          `json:"value"`
		Source string       `json:"source"`
		Scope  config.Scope `json:"scope"`
	}
	entries := map[string]entry{}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, key := range config.Keys() {
		e := entry{key.Value(settings), cmp.Or(sources[key.Name], "default"), key.Scope}
		entries[key.Name] = e
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", key.Name, e.Source, config.Literal(e.Value)) // Flush reports a failure
	}
	if wantsJSON(cmd) {
		return cmp.Or(loadErr, printJSON(cmd, entries))
	}
	return cmp.Or(loadErr, table.Flush())
}

// warnOfMistypedVariables only warns, since other programs use VOICE_ too.
func warnOfMistypedVariables(cmd *cobra.Command) {
	var ours []string
	for _, key := range config.Keys() {
		ours = append(ours, key.Variable())
	}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if !strings.HasPrefix(name, "VOICE_") || slices.Contains(ours, name) || name == "VOICE_RATE" || strings.HasSuffix(name, "_KEY") {
			continue
		}
		if near := suggest.Likely(name, ours); near != "" {
			cmd.PrintErrf("voice-mcp: %s is not a setting; did you mean %s?\n", name, near)
		}
	}
}

func getSetting(cmd *cobra.Command, args []string) error {
	key, err := config.Find(args[0])
	if err != nil {
		return exitCode(exitUsage, err)
	}
	settings, err := config.Load()
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, key.Value(settings))
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), plainValue(key, key.Value(settings)))
	return err
}

// plainValue is in the form that `config set` and the environment take.
func plainValue(key config.Key, value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []string:
		if key.Name != "player" {
			return strings.Join(value, ",")
		}
	case map[string]string:
		var pairs []string
		for _, word := range slices.Sorted(maps.Keys(value)) {
			pairs = append(pairs, word+"="+value[word])
		}
		return strings.Join(pairs, ",")
	}
	return config.Literal(value)
}

func setSetting(cmd *cobra.Command, args []string) error {
	name, value, joined := strings.Cut(args[0], "=")
	if !joined && len(args) == 1 {
		return usageError("give %s a value, or use `config unset`", name)
	}
	value = strings.TrimPrefix(strings.TrimSpace(value+" "+strings.Join(args[1:], " ")), "= ")
	if err := new(config.Settings).Set(name, value); err != nil {
		return exitCode(exitUsage, err)
	}
	if err := config.Save(name, value); err != nil {
		return err
	}
	warnAfterEdit(cmd, name)
	return nil
}

func unsetSetting(cmd *cobra.Command, args []string) error {
	if err := config.Unset(args[0]); errors.Is(err, config.ErrUnknownKey) {
		return exitCode(exitUsage, err)
	} else if err != nil {
		return err
	}
	warnAfterEdit(cmd, args[0])
	return nil
}

// warnAfterEdit says why an edit that succeeded may still have no effect.
func warnAfterEdit(cmd *cobra.Command, name string) {
	_, sources, err := config.Explain()
	if err != nil {
		cmd.PrintErrln("voice-mcp: saved, but this still needs repair:", err)
	}
	if key, err := config.Find(name); err == nil && strings.HasPrefix(sources[key.Name], "VOICE_") {
		cmd.PrintErrf("voice-mcp: saved, but %s is set here and outranks the file\n", sources[key.Name])
	}
}

func printSettingsPath(cmd *cobra.Command, _ []string) error {
	path, err := config.Path()
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, path)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), path)
	return err
}

func completeSetting(cmd *cobra.Command, args []string, _ string) (words []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, key := range config.Keys() {
			words = append(words, cobra.CompletionWithDesc(key.Name, key.Help))
		}
	} else if key, err := config.Find(args[0]); err == nil && cmd.Name() == "set" {
		words = key.Choices()
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
