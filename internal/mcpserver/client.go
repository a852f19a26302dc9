package mcpserver

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// client is what a request shows of the program that sent it.
type client struct {
	name     string // in lower case
	progress bool   // it asked for progress reports
	remote   bool   // it came over HTTP, so our folder and environment are not its own
}

func identify(request *mcp.CallToolRequest) client {
	c := client{progress: request.Params.GetProgressToken() != nil, remote: request.Extra != nil && request.Extra.Header != nil}
	if info := request.ClientInfo(); info != nil {
		c.name = strings.ToLower(info.Name)
	}
	return c
}

// patience is how long a call may last before the client gives up on it, less a
// margin. Zero is for ever.
func (c client) patience() time.Duration {
	switch {
	case c.name == "claude-code":
		return c.claudeCodePatience()
	case strings.HasPrefix(c.name, "opencode") && c.progress:
		return 0
	case strings.HasPrefix(c.name, "codex"), strings.HasPrefix(c.name, "visual studio code"):
		return 280 * time.Second
	case strings.HasPrefix(c.name, "gemini-cli"):
		return 580 * time.Second
	}
	return 50 * time.Second
}

// claudeCodePatience stays under the point where Claude Code moves a call to
// the background, after which it tells the model that no human spoke.
func (c client) claudeCodePatience() time.Duration {
	limit := c.milliseconds("CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS", 120*time.Second)
	if total := c.milliseconds("MCP_TOOL_TIMEOUT", 0); total > 0 && (limit == 0 || total < limit) {
		limit = total
	}
	return limit - min(10*time.Second, limit/5)
}

func (c client) milliseconds(variable string, otherwise time.Duration) time.Duration {
	count, err := strconv.ParseUint(os.Getenv(variable), 10, 32)
	if err != nil || c.remote {
		return otherwise
	}
	return time.Duration(count) * time.Millisecond
}

// spokenName stands in for the project of an agent that has no folder.
func (c client) spokenName() string {
	name := strings.TrimSuffix(c.name, "-mcp-client")
	return cmp.Or(strings.ReplaceAll(name, "-", " "), "agent")
}
