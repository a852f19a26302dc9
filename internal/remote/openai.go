package remote

import (
	"cmp"
	"context"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/speak"
)

// openAIMaxInput is the characters that /v1/audio/speech takes at once.
const openAIMaxInput = 4096

// openAI speaks through OpenAI, or any server with the same route.
type openAI struct {
	server Server
	model  string
}

func (o openAI) Speak(ctx context.Context, request speak.Request, sink func(speak.Chunk) error) error {
	origin, _ := keys.Origin(o.server.URL) // the call reports a bad URL
	isOpenAI := keys.Required(origin)
	if isOpenAI {
		request = withoutLocalVoice(request)
	}
	return speakInOwnVoice(request, openAIMaxInput, func(r speak.Request) error {
		body := map[string]any{
			"model": o.model, "input": r.Text, "voice": cmp.Or(r.Voice, o.defaultVoice(r)),
			"response_format": "pcm", "speed": cmp.Or(r.Speed, 1),
		}
		if !isOpenAI {
			body["sample_rate"] = pcmRate // or speaches sends its model's own rate
		}
		call, err := JSONCall("audio/speech", body, maxAudio)
		if err != nil {
			return err
		}
		if language := languageOf(r); language != "" {
			call.Header.Set("Content-Language", language) // the route has no field for it, and another voice-mcp reads this
		}
		return streamPCM(ctx, o.server, call, sink)
	})
}

func (o openAI) defaultVoice(r speak.Request) string {
	pair := [2]string{"nova", "onyx"}
	// A Kokoro server takes the language from the voice.
	if strings.Contains(strings.ToLower(o.model), "kokoro") {
		byLanguage := map[string][2]string{
			"en": {"af_heart", "am_michael"}, "en-GB": {"bf_emma", "bm_george"}, "es": {"ef_dora", "em_alex"},
			"fr": {"ff_siwis", "ff_siwis"}, "hi": {"hf_alpha", "hm_omega"}, "it": {"if_sara", "im_nicola"},
			"ja": {"jf_alpha", "jm_kumo"}, "pt": {"pf_dora", "pm_alex"}, "zh": {"zf_xiaoxiao", "zm_yunxi"},
		}
		pair = cmp.Or(byLanguage[r.Language], byLanguage[baseOf(r.Language)], pair)
	}
	if r.Gender == "m" {
		return pair[1]
	}
	return pair[0]
}
