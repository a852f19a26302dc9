package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/history"
	"github.com/voice-mcp/voice-mcp/internal/host"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/internal/paths"
)

// connect returns the host's client or, with shared = false, a conversation of
// this process's own. Neither does any work before its first call.
func connect(settings config.Settings) (conversation.Voice, error) {
	if settings.Shared {
		client, err := hostClient()
		if err != nil {
			return nil, err
		}
		return client, nil
	}
	state, err := paths.State()
	if err != nil {
		return nil, err
	}
	voice := &ownVoice{devices: local.New()}
	options := conversationOptions(state, config.Load)
	options.StopFile = conversation.StopFileIn(state)
	voice.Conversation = conversation.New(voice.devices, options)
	voice.signalled, voice.stopWatching = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return voice, nil
}

// hostClient reaches the host, whatever the shared setting says.
func hostClient() (*host.Client, error) {
	state, err := paths.State()
	if err != nil {
		return nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find this program, to start the host: %w; set shared = false", err)
	}
	return host.NewClient(host.ClientOptions{
		Place:   host.Place(state),
		Build:   thisBuild(),
		Command: []string{program, "host", "--background"},
	}), nil
}

func thisBuild() host.Build {
	build := host.Build{Version: version}
	if program, err := os.Executable(); err == nil {
		if info, err := os.Stat(program); err == nil {
			build.Modified = info.ModTime()
		}
	}
	return build
}

func conversationOptions(state string, load func() (config.Settings, error)) conversation.Options {
	return conversation.Options{
		Manners: func() config.Manners {
			settings, _ := load() // The caller reports a bad setting, and the rest are usable.
			return settings.Manners
		},
		Mutes: conversation.MuteFolder(state),
		Record: func(line conversation.Line) {
			if err := history.Append(state, line); err != nil {
				log.Print(err)
			}
		},
	}
}

// ownVoice is a conversation that ends with this process.
type ownVoice struct {
	*conversation.Conversation
	devices      *local.Devices
	signalled    context.Context
	stopWatching context.CancelFunc
}

// Close lets accepted speech finish, unless a signal has come or comes meanwhile.
func (v *ownVoice) Close() error {
	defer v.stopWatching()
	v.Shutdown(v.signalled)
	closeDevices(v.signalled, v.devices)
	return nil
}

// closeDevices may have to wait for a model to load, which a signal does not.
func closeDevices(ctx context.Context, devices *local.Devices) {
	if ctx.Err() != nil {
		return
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		devices.Close()
	}()
	select {
	case <-closed:
	case <-ctx.Done():
	}
}
