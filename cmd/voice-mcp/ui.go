package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/httpapi"
	"github.com/voice-mcp/voice-mcp/internal/ui"
)

func init() { register(newUICommand) }

func newUICommand() *cobra.Command {
	var port uint16
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Open a local page with captions, the queue and the settings",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			caller := func() (conversation.Caller, error) { return newCaller(cmd, nil) }
			first, _ := caller() // the page shows a bad setting, and can repair it
			voice, err := connect(first.Settings)
			if err != nil {
				return err
			}
			defer voice.Close()
			listener, err := httpapi.Listen(strconv.Itoa(int(port)))
			if err != nil {
				return err
			}
			server := ui.New(voice, caller)
			link := server.Link(listener.URL())
			fmt.Fprintln(cmd.OutOrStdout(), link)
			cmd.PrintErrln("The link works once. Ctrl-C closes the page.")
			if !noOpen {
				go openBrowser(cmd, link)
			}
			return listener.Serve(cmd.Context(), server.Handler(), httpapi.Options{MaxBody: 16 << 10})
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "the port on loopback (default: any free one)")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the link")
	return cmd
}

func openBrowser(cmd *cobra.Command, link string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	if err := exec.Command(opener, link).Run(); err != nil {
		cmd.PrintErrf("No browser opened (%s: %v). Paste the link into one.\n", opener, err)
	}
}
