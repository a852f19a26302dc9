package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/host"
	"github.com/voice-mcp/voice-mcp/internal/httpapi"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/internal/paths"
)

func init() { register(newHostCommand) }

// takeOverLimit is longer than a host takes to drain.
const takeOverLimit = 45 * time.Second

func newHostCommand() *cobra.Command {
	var stop, background bool
	var address string
	cmd := &cobra.Command{
		Use:   "host",
		Short: "Run or stop the process that all agents share",
		Long: `The host owns the microphone, the speaker, the models and the queue. The first
call starts it, and it leaves when idle, so you seldom need this command.

With --http it also serves the models to other programs, takes over from a host
that is already running, and stays until it is stopped.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := hostClient()
			switch {
			case err != nil:
				return err
			case stop:
				return stopHost(cmd, client)
			case background:
				return runBackgroundHost(cmd, client)
			case cmd.Flags().Changed("http"):
				return runHTTPHost(cmd, client, address)
			}
			if err = runHost(cmd, host.Claim, nil); errors.Is(err, host.ErrRunning) {
				cmd.PrintErrln("A host is already running. `voice-mcp host --stop` ends it.")
				return nil
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&stop, "stop", false, "end the running host")
	cmd.Flags().StringVar(&address, "http", "", "also serve the models at `ADDR`, such as 127.0.0.1:8880")
	cmd.Flags().BoolVar(&background, "background", false, "run as a client starts it")
	cmd.Flags().Lookup("background").Hidden = true
	cmd.MarkFlagsMutuallyExclusive("stop", "http")
	return cmd
}

func stopHost(cmd *cobra.Command, client *host.Client) error {
	err := client.Quit(cmd.Context())
	if errors.Is(err, host.ErrNotRunning) {
		cmd.PrintErrln("No host is running.")
		return nil
	}
	return err
}

// runBackgroundHost may be one of several that start at once. Those that do not
// get the lock still deliver the message that they were started with.
func runBackgroundHost(cmd *cobra.Command, client *host.Client) error {
	relayed := make(chan struct{})
	relay := func() {
		defer close(relayed)
		if err := client.Relay(cmd.Context(), cmd.InOrStdin()); err != nil {
			log.Print(err)
		}
	}
	err := runHost(cmd, func(place host.Place) (*host.Host, error) {
		defer func() { go relay() }()
		return host.Claim(place)
	}, nil)
	if errors.Is(err, host.ErrRunning) {
		<-relayed
		return nil
	}
	return err
}

func runHTTPHost(cmd *cobra.Command, client *host.Client, address string) error {
	ctx := cmd.Context()
	if _, err := config.Load(); err != nil {
		return err
	}
	if running, err := client.Info(ctx); err == nil && running.HTTP != "" {
		return alreadyServing(running)
	}
	listener, err := httpapi.Listen(address)
	if errors.Is(err, httpapi.ErrAddress) {
		return usageError("--http: %w", err)
	} else if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	return runHost(cmd, func(place host.Place) (*host.Host, error) { return takeOver(ctx, client, place) }, listener)
}

func alreadyServing(running host.Info) error {
	return fmt.Errorf("a host is already serving at %s; run `voice-mcp host --stop` first", running.HTTP)
}

// takeOver lets the running host finish what it is saying, and then takes its place.
func takeOver(ctx context.Context, client *host.Client, place host.Place) (*host.Host, error) {
	for began := time.Now(); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		claim, err := host.Claim(place)
		if !errors.Is(err, host.ErrRunning) || time.Since(began) > takeOverLimit {
			return claim, err
		}
		if running, err := client.Drain(ctx); err == nil && running.HTTP != "" {
			return nil, alreadyServing(running)
		}
	}
	return nil, ctx.Err()
}

// runHost serves the socket, and the models too if there is a listener for them.
func runHost(cmd *cobra.Command, claim func(host.Place) (*host.Host, error), listener *httpapi.Listener) (err error) {
	state, err := paths.State()
	if err != nil {
		return err
	}
	claimed, err := claim(host.Place(state))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, claimed.Close()) }()
	devices := local.New()
	defer func() {
		ctx, cancel := context.WithTimeout(cmd.Context(), 2*time.Second)
		defer cancel()
		closeDevices(ctx, devices)
	}()

	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	options := host.Options{Build: thisBuild(), Idle: hostIdle, Log: log.New(cmd.ErrOrStderr(), "", log.LstdFlags)}
	served := make(chan error, 1)
	if listener == nil {
		served <- nil
	} else {
		options.HTTP = listener.URL()
		cmd.PrintErrln("Serving the models at", options.HTTP)
		go func() {
			defer cancel()
			served <- listener.ServeModels(ctx, devices, config.Load)
		}()
	}
	surroundings := conversationOptions(state, config.LoadFile)
	surroundings.Log = options.Log
	claimed.Serve(ctx, conversation.New(devices, surroundings), options)
	cancel()
	if err := <-served; !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func hostIdle() time.Duration {
	settings, _ := config.LoadFile() // A bad setting leaves the others usable.
	return settings.Manners.HostIdle
}
