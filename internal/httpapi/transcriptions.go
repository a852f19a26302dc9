package httpapi

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
)

const (
	inputRate = 16000
	maxPrompt = 4096
)

func (s *service) transcriptions(w http.ResponseWriter, r *http.Request) error {
	// With room for the whole request, nobody's voice is written to disk.
	if err := r.ParseMultipartForm(maxUpload); err != nil {
		return badRequest{fmt.Errorf("the body must be a multipart form with the recording as file: %w", err)}
	}
	format := cmp.Or(r.FormValue("response_format"), "json")
	if !slices.Contains([]string{"json", "text", "verbose_json"}, format) {
		return badRequest{fmt.Errorf("response_format %.20q is not offered; use json, text or verbose_json", format)}
	}
	file, _, err := r.FormFile("file")
	if err != nil {
		return badRequest{errors.New("the form has no file; send the recording under that name")}
	}
	defer func() { _ = file.Close() }()
	caller, err := s.caller()
	if err != nil {
		return err
	}
	if err := applyHints(r, &caller.Settings); err != nil {
		return badRequest{err}
	}

	var text string
	var seconds float64
	err = s.work(r.Context(), func() error {
		samples, err := audio.Decode(file, inputRate)
		if err != nil {
			return badRequest{fmt.Errorf("file: %w", err)}
		}
		seconds = float64(len(samples)) / inputRate
		text, err = s.models.Transcribe(r.Context(), caller, samples)
		return err
	})
	if err == nil {
		answerTranscript(w, format, text, seconds, caller.Settings.ListenLanguage)
	}
	return err
}

func applyHints(r *http.Request, settings *config.Settings) error {
	if r.FormValue("stream") == "true" {
		return errors.New("transcripts are not streamed; leave out stream")
	}
	prompt := strings.TrimSpace(r.FormValue("prompt"))
	if len(prompt) > maxPrompt {
		return fmt.Errorf("the prompt is over the limit of %d bytes; shorten it", maxPrompt)
	}
	for phrase := range strings.SplitSeq(strings.TrimSuffix(prompt, "."), ",") {
		if phrase = strings.TrimSpace(phrase); phrase != "" {
			settings.Vocabulary = append(settings.Vocabulary, phrase)
		}
	}
	return settings.Set("listen_language", cmp.Or(r.FormValue("language"), strings.Join(r.Form["languages[]"], ","), "auto"))
}

func answerTranscript(w http.ResponseWriter, format, text string, seconds float64, languages []string) {
	switch format {
	case "text":
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, text+"\n") // fails only when the client has gone
	case "verbose_json":
		language := ""
		if len(languages) == 1 {
			language = languages[0]
		}
		answerJSON(w, http.StatusOK, map[string]any{"task": "transcribe", "text": text, "duration": seconds, "language": language})
	default:
		answerJSON(w, http.StatusOK, map[string]string{"text": text})
	}
}
