package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/keys"
)

// version is set by the linker: -ldflags "-X main.version=1.2.3".
var version = "0.1.0"

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

var commands []func() *cobra.Command

// register adds commands to the root. Each command's file calls it from init.
func register(constructors ...func() *cobra.Command) { commands = append(commands, constructors...) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "voice-mcp",
		Short:         "Talk with your coding agent, on your own machine",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("voice-mcp {{.Version}}\n")
	for _, construct := range commands {
		root.AddCommand(construct())
	}
	root.InitDefaultCompletionCmd()
	classifyErrors(root)
	return root
}

// classifyErrors marks what a command's own code returns as a failure, so that
// whatever else cobra reports is bad usage. A group refuses an unknown subcommand.
func classifyErrors(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.Runnable() {
			cmd.Args = cobra.NoArgs
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				err := run(cmd, args)
				if _, coded := errors.AsType[*exitError](err); err == nil || coded {
					return err
				}
				return exitCode(exitFailed, err)
			}
		}
		classifyErrors(cmd)
	}
}

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string) int {
	root := newRootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))) {
		return exitInterrupted
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{exitUsage, err}
	}
	if exit.err != nil {
		cmd.PrintErrln("voice-mcp:", strings.TrimSpace(err.Error()))
		if exit.code == exitUsage {
			cmd.PrintErrf("Run '%s --help' for usage.\n", cmd.CommandPath())
		}
	}
	return exit.code
}

type exitError struct {
	code int
	err  error
}

func (e *exitError) Unwrap() error { return e.err }

func (e *exitError) Error() string {
	if e.err == nil {
		return fmt.Sprintf("exit status %d", e.code)
	}
	return e.err.Error()
}

// exitCode ends the command with that code. A nil err prints nothing.
func exitCode(code int, err error) error { return &exitError{code, err} }

// usageError ends the command with exit code 2.
func usageError(format string, args ...any) error {
	return exitCode(exitUsage, fmt.Errorf(format, args...))
}

func printJSON(cmd *cobra.Command, v any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// newCaller is a person at the terminal: the settings, with the flags that were
// given applied to the keys that flagToKey names.
func newCaller(cmd *cobra.Command, flagToKey map[string]string) (conversation.Caller, error) {
	settings, loadErr := config.Load()
	for _, name := range slices.Sorted(maps.Keys(flagToKey)) {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), ",")
		}
		if err := settings.Set(flagToKey[name], value); err != nil {
			return conversation.Caller{}, usageError("--%s: %w", name, errors.Unwrap(err))
		}
	}
	dir, _ := os.Getwd() // without one, no names bias the decoder
	return conversation.Caller{Agent: rand.Text(), Dir: dir, Settings: settings, Keys: keys.FromEnvironment()}, loadErr
}
