package main

import (
	"fmt"
	"os"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/host"
	"github.com/voice-mcp/voice-mcp/internal/paths"
)

// connect returns the host's client.
func connect(config.Settings) (conversation.Voice, error) {
	client, err := hostClient()
	if err != nil {
		return nil, err
	}
	return client, nil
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
