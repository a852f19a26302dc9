package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/install"
	"github.com/voice-mcp/voice-mcp/internal/onnx"
	"github.com/voice-mcp/voice-mcp/models"
)

const setupModels = "run `voice-mcp setup-models`"

func (d Doctor) settings() Check {
	path, err := config.Path()
	if err != nil {
		return failed(err, "set HOME")
	}
	if d.SettingsErr != nil {
		return Check{State: Fail, Detail: d.SettingsErr.Error(), Remedy: "correct it in the environment or in " + path}
	}
	if d.Caller.Settings.Mute {
		return Check{State: Warn, Detail: "mute is on, so nothing is spoken", Remedy: "run `voice-mcp config unset mute`, and unset VOICE_MUTE"}
	}
	return passed("%s", path)
}

// libraries has only ONNX Runtime to load: without the others, this program would not have started.
func libraries() Check {
	version, err := onnx.Start()
	if err != nil {
		return failed(err, "run `make install` again")
	}
	return passed("ONNX Runtime %s, PortAudio", version)
}

func (d Doctor) models(ctx context.Context) Check {
	settings := d.Caller.Settings
	folder := models.Folder(settings.ModelsDir)
	items, err := folder.Verify(ctx)
	if err != nil {
		return failed(err, setupModels)
	}
	var installed []string
	for _, item := range items {
		switch item.State {
		case models.Damaged:
			return Check{State: Fail, Detail: fmt.Sprintf("%s in %s is damaged", item.Name, folder), Remedy: "run `" + item.Command + "`"}
		case models.Installed:
			installed = append(installed, item.Name)
		}
	}
	if _, err := folder.Silero(); err != nil {
		return failed(err, setupModels)
	}
	check := passed("%s in %s", strings.Join(installed, ", "), folder)
	if settings.ListenEngine == "openai" {
		return check
	}
	english := len(settings.ListenLanguage) > 0 && !slices.ContainsFunc(settings.ListenLanguage, func(tag string) bool { return !isEnglish(tag) })
	if _, err := folder.Whisper(settings.WhisperModel, english); err != nil {
		return failed(err, setupModels)
	}
	return check
}

func isEnglish(tag string) bool { return tag == "en" || strings.HasPrefix(tag, "en-") }

// espeak only warns, as some engines do without it; the round trip fails if it is needed.
func espeak(ctx context.Context, p place) Check {
	// Speech looks in the same places, since a desktop client has a short PATH.
	for _, folder := range []string{"", "/opt/homebrew/bin/", "/usr/local/bin/", "/usr/bin/"} {
		if out, err := exec.CommandContext(ctx, folder+"espeak-ng", "--version").Output(); err == nil {
			version, _, _ := strings.Cut(string(out), "Data at")
			return passed("%s", strings.TrimSpace(version))
		}
	}
	remedy := "install it, as with `sudo apt install espeak-ng`"
	if p.mac {
		remedy = "run `brew install espeak-ng`"
	}
	return Check{State: Warn, Detail: "not found, and Kokoro and Piper need it", Remedy: remedy}
}

func (d Doctor) voice() Check {
	const remedy = "choose another from `voice-mcp voices`"
	if _, err := d.Engines.Script(d.Caller, "1, 2, 3."); err != nil {
		return failed(err, remedy)
	}
	current, err := d.Engines.Voices(d.Caller, "")
	if err != nil {
		return failed(err, remedy)
	}
	check := passed("%s (%s)", strings.TrimSpace(current.Engine+" "+current.Voice), current.Language)
	if len(current.Notes) > 0 {
		return Check{State: Warn, Detail: check.Detail + ": " + strings.Join(current.Notes, " "), Remedy: remedy}
	}
	return check
}

func (d Doctor) host(ctx context.Context) (Check, conversation.Muted) {
	description, muted, err := d.Host(ctx)
	switch {
	case err != nil:
		return failed(err, "run `voice-mcp host --stop`, and try again"), muted
	case muted.Speaker:
		return Check{State: Warn, Detail: description + "; the speaker is muted", Remedy: "run `voice-mcp unmute speaker`"}, muted
	}
	return passed("%s", description), muted
}

func clients() Check {
	installer, err := install.New()
	if err != nil {
		return failed(err, "set HOME")
	}
	return judgeClients(installer.List())
}

// judgeClients never fails, since the server may be set up in a way that we do not see.
func judgeClients(list []install.Status) Check {
	var detected, current, stale []string
	for _, c := range list {
		switch {
		case c.Problem != "":
			return Check{State: Warn, Detail: c.Problem, Remedy: "repair that, then run `voice-mcp install " + c.Name + "`"}
		case c.Current:
			current = append(current, c.Name)
		case c.Installed:
			stale = append(stale, c.Name)
		case c.Detected:
			detected = append(detected, c.Name)
		}
	}
	command := func(names []string) string { return "run `voice-mcp install " + strings.Join(names, " ") + "`" }
	switch {
	case len(stale) > 0:
		return Check{State: Warn, Detail: "the entry runs another copy of this program, or lacks a key, in " + strings.Join(stale, ", "), Remedy: command(stale)}
	case len(current) > 0:
		return passed("installed in %s", strings.Join(current, ", "))
	case len(detected) == 0:
		detected = []string{"CLIENT"}
	}
	return Check{State: Warn, Detail: "no client's own settings have the server", Remedy: "unless you use the plugin, " + command(detected)}
}
