package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/hook"
	"github.com/voice-mcp/voice-mcp/internal/mcpserver"
	"github.com/voice-mcp/voice-mcp/internal/paths"
)

func init() { register(newHookCommand) }

const (
	hookInputLimit = 10 * time.Second
	hookLifeLimit  = 5 * time.Minute
)

// newHookCommand never fails: to a client, exit code 2 means "deny" or "keep working".
func newHookCommand() *cobra.Command {
	var wait, detached bool
	report := func(cmd *cobra.Command, outcome any) error {
		cmd.PrintErrf("%s voice-mcp hook: %v\n", time.Now().Format(time.DateTime), outcome)
		return nil
	}
	cmd := &cobra.Command{
		Use:   "hook [EVENT]",
		Short: "Announce that an agent needs you or has finished",
		Long: "Announce that an agent needs you or has finished.\n\n" +
			"Clients run this with an event in JSON on standard input, or as the argument. It returns at once,\n" +
			"prints nothing to standard output and always exits 0. `voice-mcp install` sets it up.",
		Example: `  echo '{"hook_event_name":"Stop"}' | voice-mcp hook --wait`,
		RunE: func(cmd *cobra.Command, args []string) error {
			input, err := hookInput(args)
			if err != nil {
				return report(cmd, err)
			}
			state, err := paths.State()
			if err != nil {
				return report(cmd, err)
			}
			if !wait && !detached {
				if err := hook.Detach(input, state, "hook", "--detached"); err != nil {
					return report(cmd, err)
				}
				return nil
			}
			event, err := readHookEvent(input)
			if detached {
				hook.Received()
			}
			if err != nil {
				return report(cmd, err)
			}
			outcome, err := announceEvent(cmd, event, state, wait)
			if err != nil {
				return report(cmd, err)
			}
			return report(cmd, outcome)
		},
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return report(cmd, err) })
	cmd.Flags().BoolVar(&wait, "wait", false, "wait until it has been said, and print the outcome to standard error")
	cmd.Flags().BoolVar(&detached, "detached", false, "")
	cmd.Flags().Lookup("detached").Hidden = true
	return cmd
}

func hookInput(args []string) (io.Reader, error) {
	if len(args) > 0 && strings.HasPrefix(args[len(args)-1], "{") {
		return strings.NewReader(args[len(args)-1]), nil
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, errors.New("no event on standard input; see `voice-mcp hook --help`")
	}
	return os.Stdin, nil
}

// readHookEvent gives up on a client that never finishes writing.
func readHookEvent(input io.Reader) (hook.Event, error) {
	var event hook.Event
	done := make(chan error, 1)
	go func() {
		var err error
		event, err = hook.Read(input)
		done <- err
	}()
	select {
	case err := <-done:
		return event, err
	case <-time.After(hookInputLimit):
		return hook.Event{}, fmt.Errorf("no event came within %v", hookInputLimit)
	}
}

func announceEvent(cmd *cobra.Command, event hook.Event, state string, wait bool) (outcome string, err error) {
	ctx, cancel := context.WithTimeout(cmd.Context(), hookLifeLimit)
	defer cancel()
	caller, err := newCaller(cmd, nil)
	if err != nil {
		return "", err // the bad key may be the one that was meant to silence us
	}
	// The event's directory follows the agent's `cd`, and the server's does not.
	caller.Dir = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), event.Dir, caller.Dir)
	caller.Project = mcpserver.ProjectName(caller.Dir)

	isNews, err := event.Claim(ctx, state, time.Now())
	if err != nil {
		return "", err
	}
	announcement, ok := event.Announce(caller.Project, caller.Settings)
	if !isNews || !ok {
		return "Nothing new to announce.", nil
	}
	caller.Settings.Language = cmp.Or(announcement.Language, caller.Settings.Language)

	voice, err := connect(caller.Settings)
	if err != nil {
		return "", err
	}
	defer voice.Close()
	speech := announcement.Speech
	// Without the host, the sound lasts only as long as this process.
	speech.Wait = wait || !caller.Settings.Shared
	speech.Detach = !speech.Wait
	result, err := voice.Speak(ctx, caller, speech)
	return conversation.Result{Outcome: result.Outcome, Text: result.Text}.String(), err
}
