// Package config defines every setting once, and loads them from the
// environment and the settings file.
package config

import "time"

// Settings holds one value for each key. Its JSON form travels to the host with
// every request, so fields may be added but never renamed.
//
// Languages are canonical: "en", "en-GB", "zh-TW", or "auto".
type Settings struct {
	// Speaking.
	Language       string            `json:"language"`        // empty: the system's, if an engine speaks it
	SystemLanguage string            `json:"system_language"` // not a key: the caller's locale, empty under C or none
	Name           string            `json:"name"`
	Gender         string            `json:"gender"` // "f", "m" or empty
	Speed          float64           `json:"speed"`
	Volume         float64           `json:"volume"` // a factor
	Engine         []string          `json:"engine"` // tried in order
	Mute           bool              `json:"mute"`
	Redact         bool              `json:"redact"`
	Mode           string            `json:"mode"`
	MaxWords       int               `json:"max_words"`
	Pronunciations map[string]string `json:"pronunciations"`

	// Listening.
	ListenLanguage  []string      `json:"listen_language"` // empty: auto
	ListenEngine    string        `json:"listen_engine"`
	WhisperModel    string        `json:"whisper_model"`
	Vocabulary      []string      `json:"vocabulary"`
	VADThreshold    float64       `json:"vad_threshold"`
	RMSThreshold    *float64      `json:"rms_threshold"`    // nil: auto
	SilenceDuration time.Duration `json:"silence_duration"` // zero: auto
	MaxTurn         time.Duration `json:"max_turn"`
	Beep            bool          `json:"beep"`
	BargeIn         string        `json:"barge_in"`

	// This machine.
	InputDevice  string   `json:"input_device"`
	OutputDevice string   `json:"output_device"`
	Player       []string `json:"player"` // a command and its arguments
	ModelsDir    string   `json:"models_dir"`
	Shared       bool     `json:"shared"`

	// Agents.
	Tools              []string      `json:"tools"`
	CallLimit          time.Duration `json:"call_limit"` // zero: by the client's name
	ParagraphThreshold int           `json:"paragraph_threshold"`
	CodeLineThreshold  int           `json:"code_line_threshold"`
	HookFinished       string        `json:"hook_finished"` // "phrase", "message" or "off"

	// Other machines.
	OpenAIURL         string `json:"openai_url"`
	OpenAIModel       string `json:"openai_model"`
	OpenAIListenURL   string `json:"openai_listen_url"` // empty: OpenAIURL
	OpenAIListenModel string `json:"openai_listen_model"`
	ElevenLabsURL     string `json:"elevenlabs_url"`
	ElevenLabsModel   string `json:"elevenlabs_model"`
	BridgeURL         string `json:"bridge_url"`
	ChatURL           string `json:"chat_url"`
	ChatModel         string `json:"chat_model"`

	// Manners never travel: whoever owns the queue reads its own.
	Manners Manners `json:"-"`
}

// Manners are the settings that all agents share.
type Manners struct {
	QueueSize      int
	RateLimit      int // messages a minute; zero: no limit
	SkipRepeats    bool
	StaleAfter     time.Duration
	StatusInterval time.Duration
	QuietHours     QuietHours
	MutedKinds     []string
	History        bool
	HostIdle       time.Duration
}

// QuietHours is a daily span of local time, as offsets from midnight. It may
// cross midnight, and is empty when both ends are equal.
type QuietHours struct{ From, To time.Duration }

// Contains reports whether the clock time of t lies in the span.
func (q QuietHours) Contains(t time.Time) bool {
	now := time.Duration(t.Hour())*time.Hour + time.Duration(t.Minute())*time.Minute
	if q.From <= q.To {
		return q.From <= now && now < q.To
	}
	return q.From <= now || now < q.To
}
