package remote

import (
	"bytes"
	"context"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/listen"
)

const speechRate = 16000

// Transcriber sends speech to /v1/audio/transcriptions at the URL in the settings.
func Transcriber(s config.Settings, environment map[string]string) listen.Transcriber {
	return transcriber{Server{keys.OpenAIListen, keys.OpenAIListen.URL(s), environment, clipPatience}, s.OpenAIListenModel}
}

type transcriber struct {
	server Server
	model  string
}

// transcription is the answer in the formats json and verbose_json.
type transcription struct {
	Text     *string
	Language string
	Segments []struct {
		Text           string
		LogProbability float64 `json:"avg_logprob"`
		NoSpeech       float64 `json:"no_speech_prob"`
	}
}

func (t transcriber) Transcribe(ctx context.Context, samples []float32, hints listen.Hints) (listen.Transcript, error) {
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, samples, speechRate); err != nil {
		return listen.Transcript{}, err
	}
	transcript, err := t.ask(ctx, wav.Bytes(), hints)
	// Whisper servers take one language or none, so they may detect one that the user does not speak.
	if err == nil && len(hints.Languages) > 1 && transcript.Language != "" && !slices.Contains(hints.Languages, transcript.Language) {
		hints.Languages = hints.Languages[:1]
		return t.ask(ctx, wav.Bytes(), hints)
	}
	return transcript, err
}

func (t transcriber) fields(hints listen.Hints) url.Values {
	fields := url.Values{"model": {t.model}, "response_format": {"json"}}
	if strings.Contains(strings.ToLower(t.model), "whisper") { // other models refuse the format that has confidences
		fields.Set("response_format", "verbose_json")
	}
	if strings.HasPrefix(t.model, "gpt-transcribe") {
		fields["languages[]"] = hints.Languages
	} else if len(hints.Languages) == 1 {
		fields["language"] = hints.Languages
	}
	if hints.Prompt != "" {
		fields.Set("prompt", hints.Prompt)
	}
	return fields
}

func (t transcriber) ask(ctx context.Context, wav []byte, hints listen.Hints) (listen.Transcript, error) {
	call, err := formCall("audio/transcriptions", t.fields(hints), wav, maxJSON)
	if err != nil {
		return listen.Transcript{}, err
	}
	answer, err := t.server.Do(ctx, call)
	if err != nil {
		return listen.Transcript{}, err
	}
	defer answer.Close()
	var heard transcription
	if err := answer.DecodeJSON(&heard); err != nil {
		return listen.Transcript{}, err
	}
	if heard.Text == nil { // a broken server must not look like a quiet user
		return listen.Transcript{}, answer.Errorf("answered without a transcript; check the %s setting", t.server.Service.Setting())
	}
	return heard.transcript(hints, answer.WithoutKey), nil
}

func (heard transcription) transcript(hints listen.Hints, clean func(string) string) listen.Transcript {
	var transcript listen.Transcript
	if tag, err := lang.Parse(heard.Language); err == nil { // "english" from OpenAI, "en" from others
		transcript.Language = tag.Base
	}
	if transcript.Language == "" && len(hints.Languages) == 1 {
		transcript.Language = hints.Languages[0]
	}
	for _, s := range heard.Segments {
		transcript.Segments = append(transcript.Segments, listen.Segment{Text: clean(s.Text), Confidence: math.Exp(min(s.LogProbability, 0)), NoSpeech: s.NoSpeech})
	}
	if len(transcript.Segments) == 0 && *heard.Text != "" {
		transcript.Segments = []listen.Segment{{Text: clean(*heard.Text), Confidence: 1}}
	}
	return transcript
}
