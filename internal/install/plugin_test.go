package install

import (
	"maps"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/internal/config"
)

func pluginValue(t *testing.T, file string, path ...string) map[string]any {
	t.Helper()
	data, err := os.ReadFile("../../plugin/" + file)
	if err != nil {
		t.Fatal(err)
	}
	value, _ := newHome(t, map[string]string{"file": string(data)}).get("file", path...).(map[string]any)
	return value
}

func TestThePluginAsksForWhatInstallDoes(t *testing.T) {
	h := newHome(t, nil)
	for file, c := range map[string]client{".mcp.json": h.claudeCode(), "codex-mcp.json": h.codex()} {
		c.server.parse = parseJSON
		text, err := c.server.part(Options{}).add("")
		h.must(err)
		h.write("entry", text)
		entry := pluginValue(t, file, "mcpServers", "voice")
		for _, f := range c.server.defaults {
			if want := h.get("entry", c.server.at(f.key)...); f.key != "type" && !reflect.DeepEqual(entry[f.key], want) {
				t.Errorf("%s has %s = %v, want %v", file, f.key, entry[f.key], want)
			}
		}
	}
	h.install("claude-code", Options{})
	hooks, _ := h.get(".claude/settings.json", "hooks").(map[string]any)
	got, want := slices.Sorted(maps.Keys(pluginValue(t, "hooks/hooks.json", "hooks"))), slices.Sorted(maps.Keys(hooks))
	if !slices.Equal(got, want) {
		t.Errorf("the plugin hooks %v, want %v", got, want)
	}
}

func TestTheLaunchersFindTheProgramOrNameTheRemedy(t *testing.T) {
	args, _ := pluginValue(t, "codex-mcp.json", "mcpServers", "voice")["args"].([]any)
	inline, _ := args[1].(string)
	script, err := os.ReadFile("../../plugin/scripts/launch")
	h := newHome(t, map[string]string{"a b/.local/bin/voice-mcp": "#!/bin/sh\necho ran \"$@\"\n"})
	h.must(err)
	h.must(os.Chmod(h.path("a b/.local/bin/voice-mcp"), 0o700))
	run := func(source, home, command string) (string, error) {
		// The machine's own installation must not be found.
		source = strings.ReplaceAll(source, ":/opt/homebrew/bin:/usr/local/bin", "")
		cmd := exec.Command("/bin/sh", "-c", source, "launch", command)
		cmd.Env = []string{"PATH=/nowhere", "HOME=" + h.path(home)}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	for _, source := range []string{string(script), inline} {
		if out, err := run(source, "a b", "serve"); out != "ran serve\n" {
			t.Errorf("installed: %q, %v", out, err)
		}
		if out, err := run(source, "empty", "serve"); err == nil || !strings.Contains(out, "make install") {
			t.Errorf("not installed: %q, %v", out, err)
		}
	}
	if out, err := run(string(script), "empty", "hook"); err != nil {
		t.Errorf("a hook failed: %q, %v", out, err)
	}
}

func TestAllowToolsApprovesEveryTool(t *testing.T) {
	h := newHome(t, nil)
	for _, name := range []string{"claude-code", "codex", "gemini", "cline"} {
		h.install(name, everything)
	}
	var tools []any
	for _, tool := range config.AllTools() {
		tools = append(tools, tool)
	}
	for _, c := range []struct{ got, want any }{
		{h.get(".claude/settings.json", "permissions", "allow"), []any{"mcp__voice"}},
		{h.get(".codex/config.toml", "mcp_servers", "voice", "default_tools_approval_mode"), "approve"},
		{h.get(".gemini/settings.json", "mcpServers", "voice", "trust"), true},
		{h.get(".cline/data/settings/cline_mcp_settings.json", "mcpServers", "voice", "autoApprove"), tools},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}
