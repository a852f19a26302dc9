package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/speak"
)

// exitNotSpoken is EX_TEMPFAIL: nothing is broken, but nothing was said.
const exitNotSpoken = 75

func init() { register(newSpeakCommand) }

type speakFlags struct {
	kind, out    string
	dryRun, json bool
}

func newSpeakCommand() *cobra.Command {
	var flags speakFlags
	cmd := &cobra.Command{
		Use:   "speak [TEXT]",
		Short: "Say a text, or write it to a WAV file",
		Long: "Say TEXT, or standard input without it, and return when it has been played.\n" +
			"The exit code is 75 when it was not spoken: muted, in quiet hours, or with nothing to say.",
		Example: `  voice-mcp speak "All tests pass."
  git log -1 --format=%s | voice-mcp speak --voice bf_emma
  voice-mcp speak --dry-run 'getUserID takes 10ms'`,
		RunE: func(cmd *cobra.Command, args []string) error { return runSpeak(cmd, args, flags) },
	}
	cmd.Flags().String("voice", "", "a voice's name, or a blend such as af_heart:2+af_bella:1")
	cmd.Flags().String("speed", "", "from 0.5 to 2")
	cmd.Flags().String("language", "", "the text's language, or auto")
	cmd.Flags().StringVar(&flags.kind, "kind", "reply", "reply, completion, status, question or alert")
	cmd.Flags().StringVar(&flags.out, "out", "", "write this WAV file (- for standard output) and play nothing")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the words and phonemes and play nothing")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the result as JSON")
	cmd.MarkFlagsMutuallyExclusive("out", "dry-run")
	cmd.MarkFlagsMutuallyExclusive("out", "json")
	return cmd
}

func runSpeak(cmd *cobra.Command, args []string, flags speakFlags) error {
	kind, err := conversation.ParseKind(flags.kind)
	if err != nil {
		return usageError("--kind: %w", err)
	}
	if cmd.Flags().Changed("out") && flags.out == "" {
		return usageError("--out needs the name of a file")
	}
	caller, err := newCaller(cmd, map[string]string{"voice": "name", "speed": "speed", "language": "language"})
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("language") && !cmd.Flags().Changed("voice") && caller.Settings.Language != "auto" {
		caller.Settings.Name = "" // an argument outranks a setting
	}
	text, err := textToSpeak(cmd, args)
	if err != nil {
		return err
	}
	if flags.out == "" && !flags.dryRun {
		return play(cmd, caller, conversation.Speech{Text: text, Kind: kind, Wait: true}, flags.json)
	}
	devices := local.New()
	defer devices.Close()
	script, err := devices.Script(caller, text)
	if err != nil {
		return err
	}
	if flags.dryRun {
		return printLines(cmd, script, flags.json)
	}
	return record(cmd, script, flags.out)
}

func textToSpeak(cmd *cobra.Command, args []string) (string, error) {
	if len(args) > 0 && (len(args) > 1 || args[0] != "-") {
		return strings.Join(args, " "), nil
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		cmd.PrintErrln("Type the text, then Ctrl-D.")
	}
	var text []byte
	read := make(chan error, 1)
	go func() { // a read cannot be interrupted, but Ctrl-C must end the command
		var err error
		decoded := transform.NewReader(cmd.InOrStdin(), unicode.BOMOverride(transform.Nop))
		text, err = io.ReadAll(io.LimitReader(decoded, speak.MaxTextBytes+1))
		read <- err
	}()
	select {
	case <-cmd.Context().Done():
		return "", cmd.Context().Err()
	case err := <-read:
		switch {
		case err != nil:
			return "", fmt.Errorf("read standard input: %w", err)
		case len(text) > speak.MaxTextBytes:
			return "", errors.New("standard input is over the limit of 1 MB; send a shorter text")
		case !utf8.Valid(text):
			return "", errors.New("standard input is not UTF-8 text; convert it with iconv")
		}
		return string(text), nil
	}
}

// play says the speech through the conversation, and waits for its end.
func play(cmd *cobra.Command, caller conversation.Caller, speech conversation.Speech, asJSON bool) error {
	voice, err := connect(caller.Settings)
	if err != nil {
		return err
	}
	defer func() { _ = voice.Close() }() // the speech has ended, whatever this says
	result, err := voice.Speak(cmd.Context(), caller, speech)
	if err != nil {
		return err
	}
	if asJSON {
		err = printJSON(cmd, result)
	} else if result.Outcome == conversation.Spoken {
		printNotes(cmd, result.Notes)
	} else {
		cmd.PrintErrln(result)
	}
	if err == nil && result.Outcome == conversation.NotSpoken {
		return exitCode(exitNotSpoken, nil)
	}
	return err
}

func record(cmd *cobra.Command, script *speak.Script, path string) error {
	printNotes(cmd, script.Notes())
	if script.Text() == "" {
		return notSpoken(cmd, "nothing to say")
	}
	speech, notes, err := script.Record(cmd.Context())
	printNotes(cmd, notes)
	if errors.Is(err, speak.ErrNoVoice) {
		return notSpoken(cmd, err.Error())
	}
	if err != nil {
		return err
	}
	if path == "-" {
		return audio.WriteWAV(cmd.OutOrStdout(), speech.Samples, speech.Rate)
	}
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, speech.Samples, speech.Rate); err != nil {
		return err
	}
	return os.WriteFile(path, wav.Bytes(), 0o666)
}

func printLines(cmd *cobra.Command, script *speak.Script, asJSON bool) error {
	lines, err := script.Lines(cmd.Context())
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd, map[string]any{"text": script.Text(), "sentences": lines, "notes": append([]string{}, script.Notes()...)})
	}
	printNotes(cmd, script.Notes())
	if len(lines) == 0 {
		return notSpoken(cmd, "nothing to say")
	}
	var out strings.Builder
	var voice string
	for _, line := range lines {
		if next := fmt.Sprintf("%s (%s)", strings.TrimSpace(line.Engine+" "+line.Voice), line.Language); next != voice {
			voice = next
			fmt.Fprintln(&out, "Voice:", voice)
		}
		fmt.Fprintln(&out, "Words:", line.Words)
		if line.Phonemes != "" {
			fmt.Fprintln(&out, "Phonemes:", line.Phonemes)
		}
	}
	_, err = io.WriteString(cmd.OutOrStdout(), out.String())
	return err
}

func notSpoken(cmd *cobra.Command, reason string) error {
	cmd.PrintErrln(conversation.Result{Outcome: conversation.NotSpoken, Text: reason})
	return exitCode(exitNotSpoken, nil)
}

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		cmd.PrintErrln("Note:", note)
	}
}
