package remote

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/listen"
)

func TestTranscriber(t *testing.T) {
	const verbose = `{"text":"Don't.","language":"english","segments":[{"text":" Don't.","avg_logprob":-0.693,"no_speech_prob":0.25}]}`
	for _, c := range []struct {
		model, reply, want string
		hints              listen.Hints
		fields             []string
	}{
		{"whisper-1", verbose, "en [{ Don't. 0.50 0.25}]", listen.Hints{Languages: []string{"en"}, Prompt: "kubectl"},
			[]string{"map[language:[en] model:[whisper-1] prompt:[kubectl] response_format:[verbose_json]]"}},
		{"whisper-1", verbose, "en [{ Don't. 0.50 0.25}]", listen.Hints{Languages: []string{"ko", "ja"}},
			[]string{"map[model:[whisper-1] response_format:[verbose_json]]", "map[language:[ko] model:[whisper-1] response_format:[verbose_json]]"}},
		{"gpt-transcribe", `{"text":"It is ` + testKey + `"}`, " [{It is [key] 1.00 0.00}]", listen.Hints{Languages: []string{"en", "ko"}},
			[]string{"map[languages[]:[en ko] model:[gpt-transcribe] response_format:[json]]"}},
		{"other", `{"text":""}`, " []", listen.Hints{}, []string{"map[model:[other] response_format:[json]]"}},
	} {
		var fields []string
		m := newMock(t, func(w http.ResponseWriter, r *http.Request) {
			file, header, err := r.FormFile("file")
			if err != nil || header.Filename != "speech.wav" || r.URL.Path != "/v1/audio/transcriptions" {
				t.Errorf("%s got %v, %v", r.URL, header, err)
				return
			}
			if samples, err := audio.Decode(file, speechRate); err != nil || len(samples) != toneCount {
				t.Errorf("got %d samples, %v", len(samples), err)
			}
			fields = append(fields, fmt.Sprint(r.MultipartForm.Value))
			answer(w, http.StatusOK, c.reply)
		})
		settings := config.Settings{OpenAIURL: m.url, OpenAIListenModel: c.model}
		transcript, err := Transcriber(settings, m.server(keys.OpenAI).Environment).Transcribe(t.Context(), tone(), c.hints)
		var segments []string
		for _, s := range transcript.Segments {
			segments = append(segments, fmt.Sprintf("{%s %.2f %.2f}", s.Text, s.Confidence, s.NoSpeech))
		}
		if got := fmt.Sprint(transcript.Language, " ", segments); err != nil || got != c.want || !slices.Equal(fields, c.fields) {
			t.Errorf("%s gave %q, %v, after sending %q", c.model, got, err, fields)
		}
	}
}
