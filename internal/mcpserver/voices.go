package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/speak"
)

func voiceTools() []tool {
	return []tool{{
		name:     "list_voices",
		help:     "Show the current voice and language, and the voices on offer.",
		params:   []param{{name: "language", kind: "string"}},
		readOnly: true,
		run:      listVoices,
	}, {
		name: "set_language",
		help: "Change the language and voice that you speak in, not the user's.",
		params: []param{
			{name: "language", kind: "string", key: "language", help: "A code, a name, auto or system"},
			{name: "gender", kind: "string", key: "gender", choices: []string{"f", "female", "m", "male", "any"}},
		},
		run: setLanguage,
	}}
}

func listVoices(ctx context.Context, c *call) (string, error) {
	wanted := c.args.text("language")
	if strings.EqualFold(wanted, "system") {
		wanted = cmp.Or(c.caller.Settings.SystemLanguage, "en")
	}
	catalogue, err := c.server.options.Voices(c.caller, wanted)
	if err != nil {
		return "", err
	}
	return strings.Join(slices.Concat(currentVoice(catalogue), offeredVoices(catalogue.Voices), []string{c.counters(ctx)}), "\n"), nil
}

func currentVoice(catalogue speak.Catalogue) []string {
	lines := []string{"Language: " + describeLanguage(catalogue.Language), "Voice: " + cmp.Or(catalogue.Voice, "the engine's own"), "Engine: " + catalogue.Engine}
	for _, note := range catalogue.Notes {
		lines = append(lines, "Note: "+strings.Join(strings.Fields(note), " "))
	}
	return lines
}

func describeLanguage(code string) string {
	if tag, _ := lang.Parse(code); tag.Name() != tag.String() {
		return fmt.Sprintf("%s (%s)", code, tag.Name())
	}
	return code
}

// offeredVoices gives one line to each engine, language and gender.
func offeredVoices(voices []speak.Voice) (lines []string) {
	if len(voices) == 0 {
		return []string{"Voices: none"}
	}
	var groups []string
	names := map[string][]string{}
	for _, v := range voices {
		group := strings.TrimSpace(v.Engine + " " + v.Language + " " + map[string]string{"f": "female", "m": "male"}[v.Gender])
		if names[group] == nil {
			groups = append(groups, group)
		}
		names[group] = append(names[group], v.Name)
	}
	for _, group := range groups {
		lines = append(lines, fmt.Sprintf("Voices (%s): %s", group, strings.Join(names[group], ", ")))
	}
	return lines
}

func (c *call) counters(ctx context.Context) string {
	var status conversation.Status
	voice, err := c.server.voice(c.caller.Settings)
	if err == nil {
		status, err = voice.Status(ctx)
	}
	if err != nil {
		return "Note: the counters could not be read: " + strings.Join(strings.Fields(err.Error()), " ")
	}
	var counts []string
	for _, name := range slices.Sorted(maps.Keys(status.Counters)) {
		counts = append(counts, fmt.Sprintf("%s %d", name, status.Counters[name]))
	}
	return "Counters: " + cmp.Or(strings.Join(counts, ", "), "none yet")
}

// setLanguage keeps what it is not given, and keeps everything if it fails.
func setLanguage(_ context.Context, c *call) (string, error) {
	chosen := c.agent.choice()
	// A change of gender alone replaces a named voice, but not that voice's language.
	if c.args["gender"] != nil && c.caller.Settings.Name != "" {
		if named, err := c.server.options.Voices(c.caller, ""); err == nil {
			chosen["language"] = named.Language
		}
	}
	for key := range c.args {
		chosen[key] = c.args.text(key)
	}
	if err := chosen.apply(&c.caller.Settings); err != nil {
		return "", err
	}
	catalogue, err := c.server.options.Voices(c.caller, "")
	if err != nil {
		return "", err
	}
	c.agent.choose(chosen)
	return strings.Join(append(currentVoice(catalogue), "Next: Write what you say in "+languageToWrite(catalogue.Language)+"."), "\n"), nil
}

func languageToWrite(code string) string {
	if tag, _ := lang.Parse(code); tag != (lang.Tag{}) {
		return tag.Name()
	}
	return "the user's language"
}

// startingLanguage is for the instructions. An engine may have to run a program
// to name its voice, and the handshake cannot wait for that.
func (s *Server) startingLanguage(settings config.Settings) string {
	found := make(chan string, 1)
	go func() {
		var catalogue speak.Catalogue
		_ = guarded(func() (err error) { // the first call reports a fault
			catalogue, err = s.options.Voices(conversation.Caller{Settings: settings}, "")
			return err
		})
		found <- cmp.Or(catalogue.Language, settings.Language)
	}()
	select {
	case code := <-found:
		return languageToWrite(code)
	case <-time.After(200 * time.Millisecond):
		return languageToWrite(settings.Language)
	}
}
