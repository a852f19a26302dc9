package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/suggest"
)

// callLimitSeconds outlasts the longest wait that `listen` accepts and the turn that follows it.
const callLimitSeconds = 4500

// client is where one program keeps its settings, and what it needs in them.
type client struct {
	name, title string
	// command on the PATH, or folder, shows that the client is there.
	command, folder string

	server       server
	hooks        *part
	allowList    string // the file with Claude Code's permissions
	instructions string // the file that the agent reads in every project

	hooksNote    string // shown when the hooks have changed
	allowsAlways bool   // it never asks before it calls a tool
}

// Names lists the clients that can be installed into.
func Names() []string {
	return []string{"claude-code", "codex", "opencode", "cursor", "vscode", "windsurf", "claude-desktop", "gemini", "cline"}
}

// CheckName returns an error that wraps ErrUnknownClient unless name is in Names.
func CheckName(name string) error {
	if slices.Contains(Names(), name) {
		return nil
	}
	hint := ""
	if nearest := suggest.Likely(name, Names()); nearest != "" {
		hint = fmt.Sprintf(" (did you mean %s?)", nearest)
	}
	return fmt.Errorf("%w %q%s; the clients are %s", ErrUnknownClient, name, hint, strings.Join(Names(), ", "))
}

func (in *Installer) client(name string) (client, error) {
	for _, c := range in.clients() {
		if c.name == name {
			return c, nil
		}
	}
	return client{}, CheckName(name)
}

func (in *Installer) clients() []client {
	var (
		cursor   = filepath.Join(in.home, ".cursor")
		vscode   = filepath.Join(in.applications(), "Code")
		windsurf = filepath.Join(in.home, ".codeium", "windsurf")
		desktop  = filepath.Join(in.applications(), "Claude")
	)
	return []client{
		in.claudeCode(),
		in.codex(),
		in.opencode(),
		{name: "cursor", title: "Cursor", command: "cursor", folder: cursor,
			server: in.server(filepath.Join(cursor, "mcp.json"), "mcpServers")},
		{name: "vscode", title: "VS Code", command: "code", folder: vscode,
			server: in.server(filepath.Join(vscode, "User", "mcp.json"), "servers", field{"type", "stdio"})},
		{name: "windsurf", title: "Windsurf", command: "windsurf", folder: windsurf,
			server: in.server(filepath.Join(windsurf, "mcp_config.json"), "mcpServers")},
		{name: "claude-desktop", title: "Claude Desktop", command: "claude-desktop", folder: desktop,
			server: in.server(filepath.Join(desktop, "claude_desktop_config.json"), "mcpServers")},
		in.gemini(),
		in.cline(filepath.Join(vscode, "User", "globalStorage", "saoudrizwan.claude-dev", "settings")),
	}
}

func (in *Installer) claudeCode() client {
	moved := in.getenv("CLAUDE_CONFIG_DIR")
	folder := cmp.Or(moved, filepath.Join(in.home, ".claude"))
	settings := filepath.Join(folder, "settings.json")
	return client{
		name: "claude-code", title: "Claude Code", command: "claude", folder: folder,
		server: in.server(filepath.Join(cmp.Or(moved, in.home), ".claude.json"), "mcpServers",
			field{"type", "stdio"}, field{"alwaysLoad", true}, field{"timeout", callLimitSeconds * 1000}),
		hooks:        hooksPart(settings, in.program, "PermissionRequest", "Notification", "Stop"),
		allowList:    settings,
		instructions: filepath.Join(folder, "CLAUDE.md"),
	}
}

func (in *Installer) codex() client {
	folder := cmp.Or(in.getenv("CODEX_HOME"), filepath.Join(in.home, ".codex"))
	s := in.server(filepath.Join(folder, "config.toml"), "mcp_servers",
		field{"tool_timeout_sec", callLimitSeconds},
		// Otherwise the tools are hidden behind a search, and a call is abandoned after 30 s.
		field{"omit_tools_from", []string{"deferred", "code_mode"}},
		field{"env_vars", codexVariables()})
	s.parse = parseTOML
	s.forwardKey = "env_vars"
	s.approval = []field{{"default_tools_approval_mode", "approve"}}
	return client{
		name: "codex", title: "Codex", command: "codex", folder: folder, server: s,
		hooks:        hooksPart(filepath.Join(folder, "hooks.json"), in.program, "PermissionRequest", "Stop"),
		hooksNote:    "Codex skips new hooks until you trust them: type /hooks there.",
		instructions: filepath.Join(folder, "AGENTS.md"),
	}
}

// codexVariables are those that we need and Codex would strip: the way to the
// sound server and the keyring, the models, and the keys of remote engines.
func codexVariables() []string {
	return []string{
		"XDG_RUNTIME_DIR", "PULSE_SERVER", "DBUS_SESSION_BUS_ADDRESS",
		"VOICE_MODELS_DIR", "VOICE_ONNXRUNTIME", "OPENAI_API_KEY", "ELEVENLABS_API_KEY",
	}
}

func (in *Installer) opencode() client {
	folder := filepath.Join(in.xdgConfig(), "opencode")
	s := in.server("", "mcp", field{"type", "local"}, field{"timeout", callLimitSeconds * 1000})
	s.commandIsList = true
	note := ""
	if !exists(filepath.Join(folder, "node_modules")) {
		note = "With any plugin, opencode waits for a download of its own when it starts. If it has no network, install again with --no-hooks."
	}
	return client{
		name: "opencode", title: "opencode", command: "opencode", folder: folder, hooksNote: note,
		server:       s.inOneOf(filepath.Join(folder, "opencode.json"), filepath.Join(folder, "opencode.jsonc")),
		hooks:        opencodePart(filepath.Join(folder, "plugins", "voice-mcp.js"), in.program),
		instructions: filepath.Join(folder, "AGENTS.md"),
		allowsAlways: true,
	}
}

func (in *Installer) gemini() client {
	folder := filepath.Join(in.home, ".gemini")
	// Its own limit of 600 s is enough, and a longer one would apply to start-up too.
	s := in.server(filepath.Join(folder, "settings.json"), "mcpServers", field{"timeout", 600_000})
	s.approval = []field{{"trust", true}}
	return client{name: "gemini", title: "Gemini CLI", command: "gemini", folder: folder, server: s,
		instructions: filepath.Join(folder, "GEMINI.md")}
}

func (in *Installer) cline(olderFolder string) client {
	const file = "cline_mcp_settings.json"
	folder := filepath.Join(in.home, ".cline")
	s := in.server("", "mcpServers", field{"timeout", 3600}) // the most that it accepts
	s.approval = []field{{"autoApprove", config.AllTools()}}
	return client{name: "cline", title: "Cline", command: "cline", folder: folder,
		server: s.inOneOf(filepath.Join(folder, "data", "settings", file), filepath.Join(olderFolder, file))}
}

func (in *Installer) xdgConfig() string {
	return cmp.Or(in.getenv("XDG_CONFIG_HOME"), filepath.Join(in.home, ".config"))
}

// applications is where desktop programs keep their settings.
func (in *Installer) applications() string {
	if in.system == "darwin" {
		return filepath.Join(in.home, "Library", "Application Support")
	}
	return in.xdgConfig()
}

// targets returns the parts that options ask for, by file.
func (c client) targets(options Options) []target {
	parts := []part{c.server.part(options)}
	if c.hooks != nil {
		hooks := *c.hooks
		hooks.unwanted = options.NoHooks
		parts = append(parts, hooks)
	}
	if options.AllowTools && c.allowList != "" {
		parts = append(parts, allowListPart(c.allowList))
	}
	if options.Summaries && c.instructions != "" {
		parts = append(parts, summariesPart(c.instructions))
	}
	return byFile(parts)
}

func (c client) notes(options Options, changes []Change) []string {
	var notes, changed []string
	for _, change := range changes {
		changed = append(changed, change.Parts...)
	}
	if options.AllowTools && c.allowList == "" && c.server.approval == nil && !c.allowsAlways {
		notes = append(notes, c.title+" has no file for approvals: allow the tools there when it first asks.")
	}
	if options.Summaries && c.instructions == "" {
		notes = append(notes, "No summaries were asked for: add this to the rules in "+c.title+". "+summariesRequest)
	}
	if len(changed) == 0 || options.DryRun {
		return notes
	}
	if slices.Contains(changed, hooksName) && !options.NoHooks && c.hooksNote != "" {
		notes = append(notes, c.hooksNote)
	}
	return append(notes, "Restart "+c.title+", then type: listen")
}
