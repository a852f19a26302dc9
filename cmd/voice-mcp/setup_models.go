package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/models"
)

func init() { register(newSetupModelsCommand) }

// defaultPiperVoice is for settings that ask for Piper and name none of its voices.
const defaultPiperVoice = "en_US-ljspeech-medium"

func newSetupModelsCommand() *cobra.Command {
	var options models.SetupOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "setup-models",
		Short: "Download, verify and repair the speech models",
		Long: `Installs Silero, Kokoro with its voices, and the size of Whisper that the settings
need. Every installed file is checked, and a damaged one is replaced. An
interrupted download resumes. HF_ENDPOINT and HTTPS_PROXY are honoured.`,
		Example: `  voice-mcp setup-models
  voice-mcp setup-models --whisper large-v3-turbo
  voice-mcp setup-models --piper de_DE-thorsten-medium
  voice-mcp setup-models --from /media/stick/models`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return setupModels(cmd, options, asJSON) },
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Whisper, "whisper", nil, "Whisper `sizes` to install: "+strings.Join(models.WhisperSizes(), ", "))
	flags.StringSliceVar(&options.Piper, "piper", nil, "Piper `voices` to install, such as "+defaultPiperVoice)
	flags.StringVar(&options.From, "from", "", "copy from another machine's models `folder`, with no network")
	flags.BoolVar(&asJSON, "json", false, "list the installed models as JSON")
	cobra.CheckErr(cmd.MarkFlagDirname("from"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("whisper", cobra.FixedCompletions(models.WhisperSizes(), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func setupModels(cmd *cobra.Command, asked models.SetupOptions, asJSON bool) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	folder := models.Folder(settings.ModelsDir)
	options := completeSetup(asked, settings)
	options.Progress = cmd.ErrOrStderr()
	if err := folder.Check(options); err != nil {
		return usageError("%w", err)
	}
	if err := folder.Setup(cmd.Context(), options); err != nil {
		return err
	}
	used, err := folder.Whisper(settings.WhisperModel, listensInEnglish(settings))
	if err != nil {
		cmd.PrintErrln("Warning: listening will not work yet:", err)
	} else if len(asked.Whisper) == 1 && options.Whisper[0] != used.Name {
		cmd.PrintErrf("Listening still uses %s. To change that: voice-mcp config set whisper_model %s\n", used.Name, options.Whisper[0])
	}
	present := slices.DeleteFunc(folder.Inventory(), func(item models.Item) bool { return item.State == models.Missing })
	if asJSON {
		return printJSON(cmd, present)
	}
	cmd.PrintErrf("Models in %s:\n", folder)
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, item := range present {
		fmt.Fprintf(table, "%s\t%5.0f MB\t%s\n", item.Name, float64(item.Size)/1e6, item.State)
	}
	return table.Flush()
}

// completeSetup fills in what the flags leave open: all that the --from folder
// holds, or else what the settings need.
func completeSetup(options models.SetupOptions, settings config.Settings) models.SetupOptions {
	options.Whisper = slices.Clone(options.Whisper)
	for i, size := range options.Whisper {
		options.Whisper[i] = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(size)), "whisper-")
		if options.Whisper[i] == "auto" {
			options.Whisper[i] = models.DefaultWhisper(listensInEnglish(settings))
		}
	}
	if from := models.Folder(options.From); from != "" {
		if len(options.Whisper) == 0 {
			options.Whisper = whisperSizesIn(from)
		}
		if len(options.Piper) == 0 {
			options.Piper = from.PiperVoices()
		}
		return options
	}
	if len(options.Whisper) == 0 {
		options.Whisper = neededWhisper(settings)
	}
	if len(options.Piper) == 0 {
		options.Piper = neededPiper(settings)
	}
	return options
}

func whisperSizesIn(folder models.Folder) (sizes []string) {
	for _, item := range folder.Inventory() {
		if size, ok := strings.CutPrefix(item.Name, "whisper-"); ok && item.State != models.Missing {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

func neededWhisper(settings config.Settings) []string {
	switch {
	case settings.WhisperModel == "auto":
		return []string{models.DefaultWhisper(listensInEnglish(settings))}
	case slices.Contains(models.WhisperSizes(), settings.WhisperModel):
		return []string{settings.WhisperModel}
	}
	return nil // the user's own ggml file
}

func neededPiper(settings config.Settings) []string {
	if !slices.Contains(settings.Engine, "piper") {
		return nil
	}
	folder, named := models.Folder(settings.ModelsDir), []string{settings.Name}
	if folder.Check(models.SetupOptions{Piper: named}) == nil {
		return named
	}
	if len(folder.PiperVoices()) == 0 {
		return []string{defaultPiperVoice}
	}
	return nil
}

func listensInEnglish(settings config.Settings) bool {
	return len(settings.ListenLanguage) > 0 && !slices.ContainsFunc(settings.ListenLanguage, func(language string) bool {
		return language != "en" && !strings.HasPrefix(language, "en-")
	})
}
