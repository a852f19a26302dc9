package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const testProgram = "/opt/voice/bin/voice-mcp"

var everything = Options{AllowTools: true, Summaries: true}

// home is a user's home folder, with an Installer for it.
type home struct {
	*Installer
	t *testing.T
}

func newHome(t *testing.T, files map[string]string) home {
	h := home{&Installer{home: t.TempDir(), program: testProgram, system: "linux", getenv: func(string) string { return "" }}, t}
	for name, text := range files {
		h.write(name, text)
	}
	return h
}

func (h home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h home) path(name string) string { return filepath.Join(h.home, name) }

func (h home) write(name, text string) {
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.must(os.WriteFile(h.path(name), []byte(text), 0o644))
}

func (h home) files() map[string]string {
	files := map[string]string{}
	h.must(fs.WalkDir(os.DirFS(h.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(h.path(name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (h home) get(name string, path ...string) any {
	h.t.Helper()
	parse := parseJSON
	if strings.HasSuffix(name, ".toml") {
		parse = parseTOML
	}
	doc, err := parse(strings.TrimPrefix(h.files()[name], byteOrderMark))
	h.must(err)
	return doc.Get(path...)
}

func (h home) install(name string, options Options) Report {
	h.t.Helper()
	report, err := h.Install(name, options)
	h.must(err)
	return report
}

func (h home) uninstall(name string) Report {
	h.t.Helper()
	report, err := h.Uninstall(name, false)
	h.must(err)
	return report
}

func (h home) status(name string) Status {
	return h.List()[slices.Index(Names(), name)]
}

func (h home) wantFiles(want map[string]string) {
	h.t.Helper()
	if got := h.files(); !maps.Equal(got, want) {
		h.t.Errorf("files are\n%q\nwant\n%q", got, want)
	}
}

func TestEachClientGetsItsEntry(t *testing.T) {
	type entry = map[string]any
	serve := []any{"serve"}
	plain := entry{"command": testProgram, "args": serve}
	with := func(more entry) entry { maps.Copy(more, plain); return more }
	cases := map[string]struct {
		file, list string
		want       entry
	}{
		"claude-code": {".claude.json", "mcpServers", with(entry{"type": "stdio", "alwaysLoad": true, "timeout": 4.5e6})},
		"codex": {".codex/config.toml", "mcp_servers", with(entry{"tool_timeout_sec": int64(4500), "omit_tools_from": []any{"deferred", "code_mode"},
			"env_vars": []any{"XDG_RUNTIME_DIR", "PULSE_SERVER", "DBUS_SESSION_BUS_ADDRESS", "VOICE_MODELS_DIR", "VOICE_ONNXRUNTIME", "OPENAI_API_KEY", "ELEVENLABS_API_KEY", "VOICE_SPEED"}})},
		"opencode":       {".config/opencode/opencode.json", "mcp", entry{"type": "local", "command": []any{testProgram, "serve"}, "timeout": 4.5e6}},
		"cursor":         {".cursor/mcp.json", "mcpServers", plain},
		"vscode":         {".config/Code/User/mcp.json", "servers", with(entry{"type": "stdio"})},
		"windsurf":       {".codeium/windsurf/mcp_config.json", "mcpServers", plain},
		"claude-desktop": {".config/Claude/claude_desktop_config.json", "mcpServers", plain},
		"gemini":         {".gemini/settings.json", "mcpServers", with(entry{"timeout": 6e5})},
		"cline":          {".cline/data/settings/cline_mcp_settings.json", "mcpServers", with(entry{"timeout": 3600.0})},
	}
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			c, h := cases[name], newHome(t, nil)
			h.install(name, Options{DryRun: true})
			h.wantFiles(nil)

			h.install(name, Options{Forward: []string{"VOICE_SPEED"}})
			if got := h.get(c.file, c.list, "voice"); !reflect.DeepEqual(got, c.want) {
				t.Errorf("entry is %v, want %v", got, c.want)
			}
			if s := h.status(name); s.Name != name || !s.Detected || !s.Installed || !s.Current {
				t.Errorf("status is %+v", s)
			}
			installed := h.files()
			h.install(name, Options{})
			h.wantFiles(installed)

			h.uninstall(name)
			h.wantFiles(nil)
		})
	}
}

func TestUninstallGivesTheOriginalBytesBack(t *testing.T) {
	forms := map[string]func(string) string{
		"as written":      func(s string) string { return s },
		"BOM and CRLF":    func(s string) string { return byteOrderMark + strings.ReplaceAll(s, "\n", "\r\n") },
		"no last newline": strings.TrimSpace,
		"empty":           func(string) string { return "" },
		"blank":           func(string) string { return " \n" },
	}
	samples := map[string]string{
		".claude.json":                    "{\n  \"big\": 12345678901234567890,\n  \"mcpServers\": {}\n}\n",
		".claude/settings.json":           "{\n\t\"permissions\": { \"allow\": [] },\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"say <é> && true\"}]}]}\n}\n",
		".claude/CLAUDE.md":               "# Rules\n\nBe brief.\n",
		".codex/config.toml":              "# mine\nmodel = \"x\"\n\n[mcp_servers.db]\ncommand = \"db\" # local\n",
		".config/opencode/opencode.jsonc": "// mine\n{\n  \"mcp\": {\n    \"db\": {}, // local\n  },\n}\n",
	}
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			original := map[string]string{}
			for file, text := range samples {
				original[file] = form(text)
			}
			h := newHome(t, original)
			for _, client := range Names()[:3] {
				h.install(client, Options{})
				h.install(client, everything)
			}
			installed := h.files()
			for file, text := range original {
				if installed[file] == text || installed[file+backupSuffix] != text {
					t.Errorf("%s is %q, and its backup %q", file, installed[file], installed[file+backupSuffix])
				}
				if strings.Contains(text, "\r\n") && strings.Count(installed[file], "\n") != strings.Count(installed[file], "\r\n") {
					t.Errorf("%s has mixed line endings", file)
				}
			}
			for _, client := range Names()[:3] {
				h.uninstall(client)
			}
			h.wantFiles(original)
		})
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	const file = ".claude/settings.json"
	h := newHome(t, map[string]string{file: "{\n  \"model\": \"a\"\n}\n"})
	h.install("claude-code", everything)
	edited := strings.NewReplacer(`"a"`, `"b"`, `"mcp__voice"`, `"Read", "mcp__voice"`).Replace(h.files()[file])
	h.write(file, edited)
	h.uninstall("claude-code")
	want := map[string]any{"model": "b", "permissions": map[string]any{"allow": []any{"Read"}}}
	if got := h.get(file); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInstallUpdatesOurEntryAndKeepsTheUsersAdditions(t *testing.T) {
	const file = ".cline/data/settings/cline_mcp_settings.json"
	text := `{"mcpServers": {"voice": {"command": "/old/voice-mcp", "args": ["serve", "-x"], /* mine */ "env": {"A": "1"}, "timeout": 90}}}`
	h := newHome(t, map[string]string{file: text})
	if s := h.status("cline"); !s.Installed || s.Current {
		t.Errorf("status is %+v", s)
	}
	h.install("cline", Options{})
	if got, want := h.files()[file], strings.Replace(text, "/old/voice-mcp", testProgram, 1); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if notes := h.uninstall("cline").Notes; len(notes) != 1 || !strings.Contains(notes[0], "env") {
		t.Errorf("notes are %q", notes)
	}
}

func TestAnotherServerNamedVoiceIsLeftAlone(t *testing.T) {
	original := map[string]string{
		".claude.json":          `{"mcpServers": {"voice": {"command": "uvx", "args": ["voice-mcp", "serve"]}}}`,
		".claude/settings.json": `{"permissions": {"allow": ["mcp__voice"]}}`,
	}
	h := newHome(t, original)
	if _, err := h.Install("claude-code", everything); err == nil || !strings.Contains(err.Error(), "rename or remove it") {
		t.Errorf("got %v", err)
	}
	if notes := h.uninstall("claude-code").Notes; len(notes) != 1 || !strings.Contains(notes[0], "not ours") {
		t.Errorf("notes are %q", notes)
	}
	if s := h.status("claude-code"); s.Installed || s.Problem == "" {
		t.Errorf("status is %+v", s)
	}
	h.wantFiles(original)
}

func TestAFileThatCannotBeChangedIsUntouched(t *testing.T) {
	for name, c := range map[string]struct{ client, file, text, cause string }{
		"broken JSON":    {"cursor", ".cursor/mcp.json", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		"broken TOML":    {"codex", ".codex/config.toml", "a = 1\n[b\n", "line 2"},
		"a list":         {"cursor", ".cursor/mcp.json", "[]", "not an object"},
		"servers a list": {"cursor", ".cursor/mcp.json", `{"mcpServers": []}`, `"mcpServers" is not an object`},
		"UTF-16":         {"cursor", ".cursor/mcp.json", "\xff\xfe{\x00}\x00", "UTF-8"},
		"lone marker":    {"codex", ".codex/AGENTS.md", blockBegin + "\nmine\n", blockEnd},
		"their plugin":   {"opencode", ".config/opencode/plugins/voice-mcp.js", "// mine\n", "not written by"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, map[string]string{c.file: c.text})
			report, err := h.Install(c.client, everything)
			if err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), c.file) {
				t.Errorf("got %v, want it to name %q", err, c.cause)
			}
			if !slices.ContainsFunc(report.Changes, func(c Change) bool { return c.Action == Failed && strings.Contains(c.Entry, "voice") }) {
				t.Errorf("no entry to add in %+v", report)
			}
			if got := h.files()[c.file]; got != c.text {
				t.Errorf("the file became %q", got)
			}
		})
	}
}

func TestLinksAndModesSurvive(t *testing.T) {
	h := newHome(t, map[string]string{"dotfiles/claude": "{}"})
	h.must(os.Chmod(h.path("dotfiles/claude"), 0o666))
	h.must(os.Symlink("dotfiles/claude", h.path(".claude.json")))
	h.install("claude-code", Options{NoHooks: true})
	if h.get("dotfiles/claude", "mcpServers", "voice") == nil {
		t.Error("the link's target has no entry")
	}
	h.uninstall("claude-code")
	h.wantFiles(map[string]string{"dotfiles/claude": "{}", ".claude.json": "{}"})
	info, err := os.Stat(h.path("dotfiles/claude"))
	if _, linkErr := os.Readlink(h.path(".claude.json")); errors.Join(err, linkErr) != nil || info.Mode() != 0o666 {
		t.Errorf("got %v, %v, %v", info.Mode(), err, linkErr)
	}

	h.must(os.Chmod(h.path("dotfiles/claude"), 0o444))
	if _, err := h.Install("claude-code", Options{}); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("got %v", err)
	}
}

func TestHookCommandsKeepAnOddPathAsText(t *testing.T) {
	h := newHome(t, nil)
	name := "it's $HOME \"a\" `b`; \\é/voice-mcp"
	h.write(name, "#!/bin/sh\necho ran \"$@\"\n")
	h.must(os.Chmod(h.path(name), 0o700))
	h.install("codex", Options{})
	h.program = program(h.path(name))
	if h.status("codex").Current {
		t.Error("another copy of the program counts as current")
	}
	h.install("codex", Options{})

	if got := h.get(".codex/config.toml", "mcp_servers", "voice", "command"); got != h.path(name) {
		t.Errorf("the server's command is %q", got)
	}
	if groups, _ := h.get(".codex/hooks.json", "hooks", "Stop").([]any); len(groups) != 1 {
		t.Errorf("hooks are %v", groups)
	}
	command, _ := h.get(".codex/hooks.json", "hooks", "Stop", "0", "hooks", "0", "command").(string)
	if out, err := exec.Command("sh", "-c", command).CombinedOutput(); string(out) != "ran hook\n" {
		t.Errorf("%s gave %q, %v", command, out, err)
	}
	h.install("codex", Options{NoHooks: true})
	if s := h.status("codex"); s.Hooks || !s.Current {
		t.Errorf("status is %+v", s)
	}
}

func TestUninstallKeepsTheUsersOwnHooks(t *testing.T) {
	const theirs = `{"command": "beep; /bin/voice-mcp hook"}`
	h := newHome(t, map[string]string{".codex/hooks.json": `{"hooks": {"Stop": [{"hooks": [` + theirs + `,{"command": "voice-mcp hook"}]}]}}`})
	h.uninstall("codex")
	h.wantFiles(map[string]string{".codex/hooks.json": `{"hooks": {"Stop": [{"hooks": [` + theirs + `]}]}}`})
}

func TestFilesFollowTheSystemAndTheClientsVariables(t *testing.T) {
	const olderCline = "Library/Application Support/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"
	h := newHome(t, map[string]string{olderCline: "{}"})
	h.system, h.getenv = "darwin", h.path
	for name, want := range map[string]string{
		"claude-code":    "CLAUDE_CONFIG_DIR/.claude.json",
		"codex":          "CODEX_HOME/config.toml",
		"opencode":       "XDG_CONFIG_HOME/opencode/opencode.json",
		"claude-desktop": "Library/Application Support/Claude/claude_desktop_config.json",
		"cline":          olderCline,
	} {
		if got := h.status(name).Path; got != h.path(want) {
			t.Errorf("%s uses %s, want %s", name, got, want)
		}
	}
}
