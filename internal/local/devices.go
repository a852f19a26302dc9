// Package local is this machine's ear and mouth: it joins the audio devices to
// listen and speak, and keeps what we play out of what we hear.
package local

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/remote"
	"github.com/voice-mcp/voice-mcp/listen"
	"github.com/voice-mcp/voice-mcp/speak"
	"github.com/voice-mcp/voice-mcp/vad"
)

// Devices implements conversation.Devices.
type Devices struct {
	listener listen.Listener
	speaker  *speak.Speaker
	air      air
	// output is held by whatever is playing, since some devices open only once.
	output sync.Mutex
	// background counts the goroutines that use the models or sound a tone.
	background sync.WaitGroup
}

// New opens no device and loads no model.
func New() *Devices { return &Devices{speaker: speak.New()} }

// Close lets a tone finish, and frees the models. Close every Ear and cancel every Playback first.
func (d *Devices) Close() {
	d.background.Wait()
	d.listener.Close()
	d.speaker.Close()
}

// Acceleration names the engine that listen_engine = "auto" takes here.
func Acceleration() string {
	if engine := listen.AutoEngine(); engine != "onnx" {
		return engine + " on the GPU"
	}
	return "onnx on the CPU"
}

// Warm loads the models for listening, then those for speaking.
func (d *Devices) Warm(ctx context.Context, caller conversation.Caller) error {
	return errors.Join(d.listener.Warm(ctx, listenOptions(caller, nil)), d.speaker.Warm(ctx, speakOptions(caller)))
}

// Transcribe returns the words of a recording at listen.Rate.
func (d *Devices) Transcribe(ctx context.Context, caller conversation.Caller, samples []float32) (string, error) {
	return d.listener.Transcribe(ctx, samples, listenOptions(caller, nil))
}

// Script prepares text for a file or a response. Neither mute nor mode applies.
func (d *Devices) Script(caller conversation.Caller, text string) (*speak.Script, error) {
	return d.speaker.Prepare(text, speakOptions(caller))
}

// Voices describes the caller's voice, and lists those of a language or of all.
func (d *Devices) Voices(caller conversation.Caller, language string) (speak.Catalogue, error) {
	return d.speaker.Voices(speakOptions(caller), language)
}

// Meter reports the gate's verdict on every frame from the microphone, until ctx ends or the device fails.
func Meter(ctx context.Context, settings config.Settings, each func(vad.Reading)) error {
	microphone, err := audio.OpenMicrophone(settings.InputDevice, listen.Rate)
	if err != nil {
		return err
	}
	defer microphone.Close()
	return MeterSource(ctx, settings, microphone, each)
}

// MeterSource is Meter for any audio.
func MeterSource(ctx context.Context, settings config.Settings, source listen.Source, each func(vad.Reading)) error {
	var listener listen.Listener
	defer listener.Close()
	return listener.Meter(ctx, source, listenOptions(conversation.Caller{Settings: settings}, nil), each)
}

func speakOptions(caller conversation.Caller) speak.Options {
	s := caller.Settings
	return speak.Options{
		ModelsDir: s.ModelsDir, Engines: s.Engine, External: remote.Engines(s, caller.Keys),
		Voice: s.Name, Language: s.Language, SystemLanguage: s.SystemLanguage, Gender: s.Gender,
		Speed: s.Speed, Volume: s.Volume, Redact: s.Redact, MaxWords: s.MaxWords,
		Pronunciations: s.Pronunciations, Speaker: caller.Agent,
	}
}

func listenOptions(caller conversation.Caller, names []string) listen.Options {
	s := caller.Settings
	o := listen.Options{
		ModelsDir: s.ModelsDir, Engine: s.ListenEngine, Model: s.WhisperModel,
		Languages: s.ListenLanguage, Vocabulary: s.Vocabulary,
		VADThreshold: s.VADThreshold, RMSThreshold: s.RMSThreshold, Silence: s.SilenceDuration, MaxTurn: s.MaxTurn,
	}
	if s.ListenEngine == "openai" {
		// The user chose to send their voice away, not the names of their files and projects.
		o.Transcriber = remote.Transcriber(s, caller.Keys)
		return o
	}
	o.Vocabulary = slices.Concat(s.Vocabulary, names, projectWords(caller.Dir))
	return o
}
