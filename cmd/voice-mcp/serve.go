package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/httpapi"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/internal/mcpserver"
)

func init() { register(newServeCommand) }

func newServeCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the MCP server, for an agent to start",
		Example: "  claude mcp add --scope user voice -- voice-mcp serve\n  voice-mcp serve --http 8765",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log.SetFlags(0)
			log.SetPrefix("voice-mcp: ")
			if cmd.Flags().Changed("http") {
				return serveMCPOverHTTP(cmd, address)
			}
			return serveMCPOverStdio(cmd)
		},
	}
	cmd.Flags().StringVar(&address, "http", "", "serve Streamable HTTP at `ADDR` (PORT or HOST:PORT), in place of stdio")
	return cmd
}

func newMCPServer() *mcpserver.Server {
	dir, _ := os.Getwd() // without one, the client's name stands in for the project's
	return mcpserver.New(mcpserver.Options{
		Version: version,
		Dir:     cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), dir),
		Keys:    keys.FromEnvironment(),
		Load:    config.Load,
		Connect: connect,
		Voices:  local.New().Voices,
	})
}

func closeMCPServer(server *mcpserver.Server) {
	if err := server.Close(); err != nil {
		log.Print(err)
	}
}

func serveMCPOverStdio(cmd *cobra.Command) error {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		log.Print("waiting for an MCP client on standard input; `voice-mcp install` adds this server to your agent")
	}
	protocol, err := reserveStdout()
	if err != nil {
		return fmt.Errorf("reserving standard output: %w", err)
	}
	server := newMCPServer()
	defer closeMCPServer(server)
	return server.ServeStream(cmd.Context(), os.Stdin, protocol)
}

// reserveStdout returns the real standard output, and sends whatever else
// writes there, native libraries and child programs included, to standard error.
func reserveStdout() (*os.File, error) {
	fd, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "standard output"), unix.Dup2(unix.Stderr, unix.Stdout)
}

func serveMCPOverHTTP(cmd *cobra.Command, address string) error {
	listener, err := httpapi.Listen(address)
	if errors.Is(err, httpapi.ErrAddress) {
		return usageError("--http: %w", err)
	} else if err != nil {
		return err
	}
	server := newMCPServer()
	defer closeMCPServer(server)
	log.Printf("serving MCP at %s/mcp; `voice-mcp key token` prints the bearer token", listener.URL())
	return listener.Serve(cmd.Context(), server.Handler(cmd.Context()), httpapi.Options{AlwaysToken: true})
}
