package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/keys"
)

func init() { register(newKeyCommand) }

func newKeyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "key", Short: "Store API keys, and show the token of our own HTTP servers"}
	cmd.AddCommand(newKeySetCommand(), newKeyClearCommand(), newKeyListCommand(), newKeyTokenCommand())
	return cmd
}

func keyNames() []string {
	var names []string
	for _, service := range keys.Services() {
		names = append(names, string(service))
	}
	return names
}

// oneKeyName never repeats a wrong argument, which may be the key itself.
func oneKeyName(_ *cobra.Command, args []string) error {
	switch {
	case len(args) > 1:
		return errors.New("give only the name: a key is read from the terminal or standard input, which keeps it out of the shell's history")
	case len(args) == 0 || !slices.Contains(keyNames(), strings.ToLower(args[0])):
		return fmt.Errorf("name one of %s", strings.Join(keyNames(), ", "))
	}
	return nil
}

func newKeySetCommand() *cobra.Command {
	var address string
	var fileOnly bool
	cmd := &cobra.Command{
		Use:       "set NAME",
		Short:     "Read a key without echo, and store it for one host",
		Long:      "Read a key without echo, and store it for one host. NAME is one of " + strings.Join(keyNames(), ", ") + ".",
		Args:      oneKeyName,
		ValidArgs: keyNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			return setKey(cmd, keys.Service(strings.ToLower(args[0])), address, fileOnly)
		},
	}
	cmd.Flags().StringVar(&address, "url", "", "the server that the key is for (default: the one in the settings)")
	cmd.Flags().BoolVar(&fileOnly, "file", false, "keep it in a private file, even if there is a keyring")
	return cmd
}

func setKey(cmd *cobra.Command, service keys.Service, address string, fileOnly bool) error {
	settings, err := config.Load()
	if err != nil && address == "" {
		return err
	}
	if address = cmp.Or(address, service.URL(settings)); address == "" {
		return usageError("a key belongs to one server: give --url, or set %s first", service.Setting())
	}
	origin, err := keys.Origin(address)
	if err != nil {
		return usageError("--url: %w", err)
	}
	key, err := readKey(cmd, "Key for "+origin+": ")
	if err != nil {
		return err
	}
	stored, err := keys.Set(service, address, strings.TrimSpace(key), fileOnly)
	if err != nil {
		return err
	}
	cmd.PrintErrf("The %s key is in the %s, and goes only to %s.\n", service, stored.Place, stored.Origin)
	return nil
}

// readKey reads one line, and gives the terminal its echo back even after Ctrl-C.
func readKey(cmd *cobra.Command, prompt string) (string, error) {
	read := func() ([]byte, error) {
		return bufio.NewReader(io.LimitReader(cmd.InOrStdin(), keys.MaxLength+1)).ReadBytes('\n')
	}
	stdin := int(os.Stdin.Fd())
	if state, err := term.GetState(stdin); err == nil {
		defer func() { _ = term.Restore(stdin, state); cmd.PrintErrln() }()
		cmd.PrintErr(prompt)
		read = func() ([]byte, error) { return term.ReadPassword(stdin) }
	}
	var line []byte
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case <-cmd.Context().Done():
		return "", context.Cause(cmd.Context())
	case err := <-done:
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		return strings.TrimPrefix(string(line), "\ufeff"), nil
	}
}

func newKeyClearCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "clear NAME",
		Short:     "Remove a stored key",
		Args:      oneKeyName,
		ValidArgs: keyNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.ToLower(args[0])
			had, err := keys.Clear(keys.Service(name))
			switch {
			case err != nil:
				return err
			case had:
				cmd.PrintErrf("Removed the %s key.\n", name)
			default:
				cmd.PrintErrf("No %s key was stored.\n", name)
			}
			return nil
		},
	}
}

func newKeyListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show which host each stored key is for",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stored, err := keys.List()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, stored)
			}
			for _, key := range stored {
				if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%-14s %-8s %s\n", key.Service, key.Place, key.Origin); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newKeyTokenCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Print the bearer token that `serve --http` and `host --http` ask for",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			get := keys.Token
			if replace {
				get = keys.NewToken
			}
			token, err := get()
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), token)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&replace, "new", false, "replace it first, which shuts out every client that has the old one")
	return cmd
}
