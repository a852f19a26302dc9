package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/chat"
)

func init() { register(newChatCommand) }

const maxChatTimeout = 3600 // seconds, as for the listen tool

type chatOptions struct {
	prompt  string
	timeout float64
	asJSON  bool
}

func newChatCommand() *cobra.Command {
	var options chatOptions
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Talk with a language model, with no agent",
		Long:  "Talk with a model at Ollama or any OpenAI-compatible URL. Say goodbye, or press Ctrl-C, to end.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runChat(cmd, options) },
	}
	flags := cmd.Flags()
	flags.String("url", "", "the server's base URL (default: the chat_url setting)")
	flags.String("model", "", "the model (default: the chat_model setting, or the first that the server lists)")
	flags.String("voice", "", "the voice that answers")
	flags.String("language", "", "the language of the answers")
	flags.String("listen-language", "", "the language that you speak")
	flags.StringVar(&options.prompt, "system", chat.DefaultPrompt, "the system prompt")
	flags.Float64Var(&options.timeout, "timeout", 300, "the seconds of silence that end the chat")
	flags.BoolVar(&options.asJSON, "json", false, "print each message as a line of JSON")
	return cmd
}

func runChat(cmd *cobra.Command, options chatOptions) error {
	if inRange := options.timeout >= 1 && options.timeout <= maxChatTimeout; !inRange {
		return usageError("--timeout must be from 1 to %d seconds", maxChatTimeout)
	}
	caller, err := newCaller(cmd, map[string]string{
		"url": "chat_url", "model": "chat_model", "voice": "name", "language": "language", "listen-language": "listen_language",
	})
	if err != nil {
		return err
	}
	model, err := chat.FindModel(cmd.Context(), caller)
	if err != nil {
		return err
	}
	voice, err := connect(caller.Settings)
	if err != nil {
		return err
	}
	defer func() { _ = voice.Close() }()
	if err := voice.Warm(cmd.Context(), caller); err != nil {
		return err
	}
	cmd.PrintErrf("Talking with %s. Say goodbye, or press Ctrl-C, to end.\n", withoutControls(model.Name))
	session := chat.Chat{
		Voice: voice, Caller: caller, Model: model, Prompt: options.prompt,
		Timeout: time.Duration(options.timeout * float64(time.Second)),
		Show:    func(message chat.Message) { showMessage(cmd, message, options.asJSON) },
		Note:    func(note string) { cmd.PrintErrln(note) },
	}
	if err := session.Run(cmd.Context()); cmd.Context().Err() == nil {
		return err
	}
	return nil // Ctrl-C is a normal way to end
}

// showMessage lets the talk go on if it cannot be printed.
func showMessage(cmd *cobra.Command, message chat.Message, asJSON bool) {
	if asJSON {
		_ = json.NewEncoder(cmd.OutOrStdout()).Encode(message)
		return
	}
	who := map[string]string{"user": "You", "assistant": "Model"}[message.Role]
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", who, withoutControls(message.Content))
}

// withoutControls keeps a server's text from giving orders to the terminal.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
