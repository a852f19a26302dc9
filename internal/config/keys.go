package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/suggest"
)

// Scope says whose value of a setting counts.
type Scope string

const (
	// Call settings travel with each request, so every agent has its own.
	Call Scope = "call"
	// Host settings are shared by all agents, so the host reads them from the file.
	Host Scope = "host"
)

// Key is the one definition of a setting.
type Key struct {
	Name    string
	Scope   Scope
	Default string // as a user would write it
	Help    string
	codec
}

// Variable is the key's name in the environment.
func (k Key) Variable() string { return "VOICE_" + strings.ToUpper(k.Name) }

// Choices lists the words that the key takes, where there is a fixed set.
func (k Key) Choices() []string { return k.choices }

// Value is the key's value in s as the file would hold it: a string, number,
// boolean, list of strings or map of strings.
func (k Key) Value(s Settings) any { return k.get(&s) }

// Keys lists every setting, in the order of the reference page.
func Keys() []Key { return slices.Clone(table()) }

// ErrUnknownKey is wrapped by the error for a name that is no setting.
var ErrUnknownKey = errors.New("unknown setting")

// Find returns the key of that name, in any case and with - or _, or an error
// that names the nearest one.
func Find(name string) (Key, error) {
	wanted := keyName(name)
	var names []string
	for _, key := range table() {
		if key.Name == wanted {
			return key, nil
		}
		names = append(names, key.Name)
	}
	if strings.HasSuffix(wanted, "_key") {
		return Key{}, fmt.Errorf("%w %.40q; API keys are stored by `voice-mcp key set`", ErrUnknownKey, name)
	}
	nearest, ok := map[string]string{"voice": "name", "rate": "speed", "model": "whisper_model", "microphone": "input_device", "speaker": "output_device"}[wanted]
	if !ok {
		nearest = suggest.Nearest(wanted, names)
	}
	return Key{}, fmt.Errorf("%w %.40q; the nearest is %q", ErrUnknownKey, name, nearest)
}

func isKey(name string) bool {
	return slices.ContainsFunc(table(), func(key Key) bool { return key.Name == name })
}

func keyName(written string) string {
	name := strings.Join(strings.FieldsFunc(strings.ToLower(written), func(r rune) bool { return strings.ContainsRune("-_ ", r) }), "_")
	return strings.TrimPrefix(name, "voice_")
}

// DefaultTools are the MCP tools on offer unless the tools setting says otherwise.
func DefaultTools() []string {
	return []string{"listen", "listen_fixed", "speak", "converse", "list_voices", "set_language"}
}

// AllTools adds the tools that keep other servers' agent rules working.
func AllTools() []string {
	return append(DefaultTools(), "speak_summary", "speak_status", "speak_blocker", "speak_text", "speak_existing_summary")
}

var (
	buildTable sync.Once
	builtTable []Key
)

func table() []Key {
	buildTable.Do(func() {
		builtTable = slices.Concat(speakingKeys(), listeningKeys(), machineKeys(), agentKeys(), remoteKeys(), mannersKeys())
	})
	return builtTable
}

func speakingKeys() []Key {
	return []Key{
		{"language", Call, "system", "The language spoken. `system` is the locale's if an engine speaks it, else English; `auto` follows the text.",
			field(func(s *Settings) *string { return &s.Language }, spokenLanguage())},
		{"name", Call, "", "The voice, or a blend such as `af_heart:2+af_bella:1`. Empty picks the language's best.",
			field(func(s *Settings) *string { return &s.Name }, text())},
		{"gender", Call, "any", "The voice's gender: `female` (`f`), `male` (`m`) or `any`.",
			field(func(s *Settings) *string { return &s.Gender }, gender())},
		{"speed", Call, "1", "How fast to speak, 0.5 to 2. Also `120` or `+20%`.",
			field(func(s *Settings) *float64 { return &s.Speed }, factor(0.5, 2))},
		{"volume", Call, "1", "How loud to speak, 0 to 2. A value over 2 is a percentage; also `+20%`.",
			field(func(s *Settings) *float64 { return &s.Volume }, factor(0, 2))},
		{"engine", Call, "kokoro", "Speech engines, tried in order: `kokoro`, `piper`, `system` (`sapi5`), `edge`, `openai`, `elevenlabs`, `bridge`.",
			field(func(s *Settings) *[]string { return &s.Engine }, engines())},
		{"mute", Call, "false", "Say nothing. Listening still works.",
			field(func(s *Settings) *bool { return &s.Mute }, boolean())},
		{"redact", Call, "true", "Replace secrets and e-mail addresses before text is spoken, logged or sent.",
			field(func(s *Settings) *bool { return &s.Redact }, boolean())},
		{"mode", Call, "full", "`full`, or `short` to say only a fixed phrase outside `converse`.",
			field(func(s *Settings) *string { return &s.Mode }, choice("full", "short"))},
		{"max_words", Call, "400", "Longer text is cut at a sentence, keeping its last one.",
			field(func(s *Settings) *int { return &s.MaxWords }, whole(1, 1_000_000))},
		{"pronunciations", Call, "", "Words and how to say them: a table, or `word=sound` pairs.",
			field(func(s *Settings) *map[string]string { return &s.Pronunciations }, pronunciations())},
	}
}

func listeningKeys() []Key {
	return []Key{
		{"listen_language", Call, "system", "The user's language, a list (`en,ko`) or `auto`. `system` is the locale's, and `auto` under `C` or none.",
			field(func(s *Settings) *[]string { return &s.ListenLanguage }, heardLanguages())},
		{"listen_engine", Call, "auto", "`onnx`, `whisper.cpp` or `openai`. `auto` takes whisper.cpp where it has a GPU, else `onnx`.",
			field(func(s *Settings) *string { return &s.ListenEngine }, choice("auto", "onnx", "whisper.cpp", "openai"))},
		{"whisper_model", Call, "auto", "A Whisper size from `tiny` to `large-v3-turbo`, or the path of a ggml file.",
			field(func(s *Settings) *string { return &s.WhisperModel }, whisperModel())},
		{"vocabulary", Call, "", "Names and terms to listen out for.",
			field(func(s *Settings) *[]string { return &s.Vocabulary }, phrases())},
		{"vad_threshold", Call, "0.5", "The speech probability at which a frame counts as speech, 0.01 to 0.99.",
			field(func(s *Settings) *float64 { return &s.VADThreshold }, number(0.01, 0.99))},
		{"rms_threshold", Call, "auto", "The level that speech must pass: linear, 0 to 1, or as `-50 dB`. `auto` follows the room.",
			field(func(s *Settings) **float64 { return &s.RMSThreshold }, level())},
		{"silence_duration", Call, "auto", "The seconds of silence that end a turn, 0.1 to 30. `auto` judges by the words.",
			field(func(s *Settings) *time.Duration { return &s.SilenceDuration }, orAuto(seconds(0.1, 30)))},
		{"max_turn", Call, "600", "The seconds after which a turn is returned with a note.",
			field(func(s *Settings) *time.Duration { return &s.MaxTurn }, seconds(1, 3600))},
		{"beep", Call, "true", "Sound a tone when listening starts and when a turn is accepted.",
			field(func(s *Settings) *bool { return &s.Beep }, boolean())},
		{"barge_in", Call, "off", "Let the user interrupt speech by talking: `off`, `headphones` or `speakers`.",
			field(func(s *Settings) *string { return &s.BargeIn }, choice("off", "headphones", "speakers"))},
	}
}

func machineKeys() []Key {
	return []Key{
		{"input_device", Call, "", "The microphone, as `voice-mcp devices` names it. Empty is the system's.",
			field(func(s *Settings) *string { return &s.InputDevice }, text())},
		{"output_device", Call, "", "The speaker, likewise.",
			field(func(s *Settings) *string { return &s.OutputDevice }, text())},
		{"player", Call, "", "A command to play speech through, in place of PortAudio. It gets a WAV file's path last or in place of `{file}`, or with `-` the WAV on standard input.",
			field(func(s *Settings) *[]string { return &s.Player }, command())},
		{"models_dir", Call, "", "Where the models are. Empty is `~/.local/share/voice-mcp/models`.",
			field(func(s *Settings) *string { return &s.ModelsDir }, modelsFolder())},
		{"shared", Call, "true", "Use the one host that all agents share. `false` keeps everything in the calling process.",
			field(func(s *Settings) *bool { return &s.Shared }, boolean())},
	}
}

func agentKeys() []Key {
	return []Key{
		{"tools", Call, "default", "The MCP tools on offer, read when `serve` starts: their names, `default` for the usual six, or `all`.",
			field(func(s *Settings) *[]string { return &s.Tools }, tools())},
		{"call_limit", Call, "auto", "The seconds after which a call answers `Still listening.`, to stay under the client's own limit. `auto` goes by the client.",
			field(func(s *Settings) *time.Duration { return &s.CallLimit }, orAuto(seconds(1, 7200)))},
		{"paragraph_threshold", Call, "4", "`speak_text` speaks when `paragraph_count` is above this.",
			field(func(s *Settings) *int { return &s.ParagraphThreshold }, whole(0, 1_000_000))},
		{"code_line_threshold", Call, "100", "`speak_text` speaks when `new_code_lines` is above this.",
			field(func(s *Settings) *int { return &s.CodeLineThreshold }, whole(0, 1_000_000))},
		{"hook_finished", Call, "phrase", "What the hook says when an agent finishes: a fixed `phrase`, the agent's `message`, or nothing (`off`).",
			field(func(s *Settings) *string { return &s.HookFinished }, choice("phrase", "message", "off"))},
	}
}

func remoteKeys() []Key {
	return []Key{
		{"openai_url", Call, "https://api.openai.com/v1", "The base URL of the `openai` engines.",
			field(func(s *Settings) *string { return &s.OpenAIURL }, address())},
		{"openai_model", Call, "tts-1", "The model that the `openai` engine speaks with.",
			field(func(s *Settings) *string { return &s.OpenAIModel }, text())},
		{"openai_listen_url", Call, "", "The base URL for transcription. Empty is `openai_url`.",
			field(func(s *Settings) *string { return &s.OpenAIListenURL }, address())},
		{"openai_listen_model", Call, "whisper-1", "The model that the `openai` engine listens with.",
			field(func(s *Settings) *string { return &s.OpenAIListenModel }, text())},
		{"elevenlabs_url", Call, "https://api.elevenlabs.io", "The base URL of the `elevenlabs` engine.",
			field(func(s *Settings) *string { return &s.ElevenLabsURL }, address())},
		{"elevenlabs_model", Call, "eleven_multilingual_v2", "The model of the `elevenlabs` engine.",
			field(func(s *Settings) *string { return &s.ElevenLabsModel }, text())},
		{"bridge_url", Call, "", "The base URL of the `bridge` engine.",
			field(func(s *Settings) *string { return &s.BridgeURL }, address())},
		{"chat_url", Call, "http://127.0.0.1:11434/v1", "The OpenAI-compatible server that `chat` talks to. The default is Ollama's.",
			field(func(s *Settings) *string { return &s.ChatURL }, address())},
		{"chat_model", Call, "", "The model that `chat` asks for. Empty is the first that the server lists.",
			field(func(s *Settings) *string { return &s.ChatModel }, text())},
	}
}

func mannersKeys() []Key {
	const day = 24 * 60 * 60
	return []Key{
		{"queue_size", Host, "20", "How many messages may wait.",
			field(func(s *Settings) *int { return &s.Manners.QueueSize }, whole(1, 1000))},
		{"rate_limit", Host, "30", "Messages a minute; 0 is no limit.",
			field(func(s *Settings) *int { return &s.Manners.RateLimit }, whole(0, 100_000))},
		{"skip_repeats", Host, "true", "Skip a message that repeats the last one.",
			field(func(s *Settings) *bool { return &s.Manners.SkipRepeats }, boolean())},
		{"stale_after", Host, "120", "The seconds after which a waiting `completion` or `status` is dropped.",
			field(func(s *Settings) *time.Duration { return &s.Manners.StaleAfter }, seconds(0.1, day))},
		{"status_interval", Host, "60", "The least seconds between one agent's `status` messages.",
			field(func(s *Settings) *time.Duration { return &s.Manners.StatusInterval }, seconds(0, day))},
		{"quiet_hours", Host, "off", "A daily span, such as `22:00-07:00`, in which only alerts and live conversations are spoken.",
			field(func(s *Settings) *QuietHours { return &s.Manners.QuietHours }, quietHours())},
		{"muted_kinds", Host, "", "Kinds never spoken: `reply`, `completion`, `status`, `question`, `alert`.",
			field(func(s *Settings) *[]string { return &s.Manners.MutedKinds }, kinds())},
		{"history", Host, "false", "Keep a redacted log of what was said.",
			field(func(s *Settings) *bool { return &s.Manners.History }, boolean())},
		{"host_idle", Host, "1800", "The seconds without a call after which the host leaves.",
			field(func(s *Settings) *time.Duration { return &s.Manners.HostIdle }, seconds(0.1, 365*day))},
	}
}
