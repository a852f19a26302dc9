package remote

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/voice-mcp/voice-mcp/internal/suggest"
	"github.com/voice-mcp/voice-mcp/internal/voicelist"
	"github.com/voice-mcp/voice-mcp/speak"
)

const (
	// elevenLabsMaxInput is under the limit of each of its models.
	elevenLabsMaxInput = 3000
	elevenLabsSlowest  = 0.7
	elevenLabsFastest  = 1.2
	elevenLabsIDLength = 20
)

var elevenLabsLists voicelist.Cache

type elevenLabs struct {
	server Server
	model  string
}

func (e elevenLabs) Speak(ctx context.Context, r speak.Request, sink func(speak.Chunk) error) error {
	id, err := e.voiceID(ctx, withoutLocalVoice(r))
	if err != nil {
		return err
	}
	body := map[string]any{"model_id": e.model}
	if language := baseOf(languageOf(r)); language != "" && !strings.Contains(e.model, "multilingual") {
		body["language_code"] = language
	}
	if speed := cmp.Or(r.Speed, 1); speed != 1 { // otherwise the voice keeps its stored settings
		body["voice_settings"] = map[string]float64{"speed": min(max(speed, elevenLabsSlowest), elevenLabsFastest)}
	}
	for _, piece := range split(r.Text, elevenLabsMaxInput) {
		body["text"] = piece
		call, err := JSONCall("v1/text-to-speech/"+id+"/stream", body, maxAudio)
		if err != nil {
			return err
		}
		call.Query = url.Values{"output_format": {fmt.Sprintf("pcm_%d", pcmRate)}}
		if err := streamPCM(ctx, e.server, call, sink); err != nil {
			return err
		}
	}
	return nil
}

// voiceID looks in the account's own list, since ElevenLabs retires its stock voices.
func (e elevenLabs) voiceID(ctx context.Context, r speak.Request) (string, error) {
	if isElevenLabsID(r.Voice) {
		return r.Voice, nil
	}
	account := fmt.Sprint(e.server.URL, e.server.Environment)
	voices, err := elevenLabsLists.Get(account, func() ([]voicelist.Voice, error) { return e.list(ctx) })
	if err != nil {
		return "", err
	}
	if r.Voice != "" {
		voice, err := named(voices, r.Voice, "ElevenLabs")
		return voice.ID, err
	}
	// Every voice speaks every language of the model, though best its own.
	if voice, found := voicelist.Fitting(voices, r.Language, r.Gender); found && (r.Gender == "" || voice.Gender == r.Gender) {
		return voice.ID, nil
	}
	for _, voice := range voices {
		if voice.Gender == r.Gender {
			return voice.ID, nil
		}
	}
	return voices[0].ID, nil
}

func (e elevenLabs) list(ctx context.Context) ([]voicelist.Voice, error) {
	var page struct {
		Voices []struct {
			ID     string `json:"voice_id"`
			Name   string
			Labels struct{ Gender, Language string }
		}
	}
	if err := e.server.Get(ctx, "v2/voices", url.Values{"page_size": {"100"}}, &page); err != nil {
		return nil, fmt.Errorf("cannot list the voices: %w", err)
	}
	var voices []voicelist.Voice
	for _, v := range page.Voices {
		name, _, _ := strings.Cut(v.Name, " - ") // a description may follow
		voices = append(voices, voicelist.Voice{Name: name, ID: v.ID, Language: v.Labels.Language, Gender: voicelist.Gender(v.Labels.Gender)})
	}
	if len(voices) == 0 {
		return nil, fmt.Errorf("the ElevenLabs account lists no voices; set name to a voice's ID")
	}
	return voices, nil
}

func isElevenLabsID(voice string) bool {
	return len(voice) == elevenLabsIDLength && !strings.ContainsFunc(voice, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// named finds a voice by name, or says which is nearest.
func named(voices []voicelist.Voice, name, owner string) (voicelist.Voice, error) {
	if voice, found := voicelist.Named(voices, name); found {
		return voice, nil
	}
	var names []string
	for _, voice := range voices {
		names = append(names, voice.Name)
	}
	if nearest := suggest.Nearest(name, names); nearest != "" {
		return voicelist.Voice{}, fmt.Errorf("%s has no voice %q; the nearest is %s", owner, name, nearest)
	}
	return voicelist.Voice{}, fmt.Errorf("%s has no voice %q; name another, or none", owner, name)
}
