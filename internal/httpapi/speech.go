package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/speak"
)

const (
	// These are OpenAI's: the characters in a request, the speeds, and the rate of its raw format.
	maxInput                   = 4096
	slowestAsked, fastestAsked = 0.25, 4.0
	outputRate                 = 24000

	slowest, fastest = 0.5, 2.0
	maxSpeechBody    = 128 << 10
	// writeTimeout frees the models from a client that has stopped reading.
	writeTimeout = time.Minute
)

// order is a request for speech, from either route.
type order struct {
	text, voice, language, format string
	speed                         float64
}

func (s *service) speech(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Input, Voice, Language string
		Speed                  float64
		ResponseFormat         string `json:"response_format"`
		StreamFormat           string `json:"stream_format"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxSpeechBody)).Decode(&body); err != nil {
		return badRequest{fmt.Errorf(`the body must be JSON such as {"input": "Hello.", "voice": "alloy"}: %w`, err)}
	}
	if body.StreamFormat != "" && body.StreamFormat != "audio" {
		return badRequest{fmt.Errorf("stream_format %.20q is not offered; use audio", body.StreamFormat)}
	}
	return s.say(w, r, order{body.Input, body.Voice, cmp.Or(body.Language, r.Header.Get("Content-Language")), cmp.Or(body.ResponseFormat, "wav"), body.Speed})
}

func (s *service) synthesize(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxSpeechBody)
	if err := r.ParseMultipartForm(maxSpeechBody); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return badRequest{fmt.Errorf("the body must be a form with text, and any of voice, language and speed: %w", err)}
	}
	speed, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(r.FormValue("speed")), "1"), 64)
	if err != nil {
		return badRequest{errors.New("speed must be a number, such as 1.2")}
	}
	return s.say(w, r, order{r.FormValue("text"), r.FormValue("voice"), r.FormValue("language"), "wav", speed})
}

func (o order) check() error {
	switch speed := cmp.Or(o.speed, 1); {
	case o.format != "wav" && o.format != "pcm":
		return fmt.Errorf("response_format %.20q is not offered; use wav or pcm", o.format)
	case strings.TrimSpace(o.text) == "":
		return errors.New("there is no text to say")
	case utf8.RuneCountInString(o.text) > maxInput:
		return fmt.Errorf("the text is over the limit of %d characters; send it in parts", maxInput)
	case speed >= slowestAsked && speed <= fastestAsked:
		return nil
	}
	return fmt.Errorf("speed must be from %v to %v", slowestAsked, fastestAsked)
}

// openAIVoice gives the Kokoro voice that stands in for one of OpenAI's, or "".
func openAIVoice(name string) string {
	return map[string]string{
		"alloy": "af_alloy", "ash": "am_michael", "ballad": "bm_george", "cedar": "am_fenrir", "coral": "af_bella",
		"echo": "am_echo", "fable": "bm_fable", "marin": "af_heart", "nova": "af_nova", "onyx": "am_onyx",
		"sage": "af_sarah", "shimmer": "af_nicole", "verse": "am_puck",
	}[strings.ToLower(name)]
}

func (o order) apply(settings *config.Settings) error {
	settings.Speed = min(max(cmp.Or(o.speed, 1), slowest), fastest)
	if o.voice != "" && !strings.EqualFold(o.voice, "default") {
		settings.Name = o.voice
	} else if o.language != "" {
		settings.Name = "" // a named voice would outrank the language
	}
	return settings.Set("language", cmp.Or(o.language, "auto"))
}

// script turns an order into speech that is ready to be rendered.
func (s *service) script(ctx context.Context, o order) (*speak.Script, error) {
	caller, err := s.caller()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(o.check(), o.apply(&caller.Settings)); err != nil {
		return nil, badRequest{err}
	}
	// OpenAI's voices speak any language and Kokoro's one, so outside English only the gender carries over.
	standIn := openAIVoice(o.voice)
	if standIn != "" {
		caller.Settings.Name, caller.Settings.Gender = "", standIn[1:2]
	}
	script, err := s.models.Script(caller, o.text)
	if err != nil {
		return nil, badRequest{err}
	}
	if script.Text() == "" {
		return nil, badRequest{errors.New("the text holds nothing that can be said")}
	}
	if standIn != "" && isEnglish(ctx, script) {
		caller.Settings.Name = standIn
		if named, err := s.models.Script(caller, o.text); err == nil {
			return named, nil
		}
	}
	return script, nil
}

func isEnglish(ctx context.Context, script *speak.Script) bool {
	lines, err := script.Lines(ctx)
	return err == nil && len(lines) > 0 && strings.HasPrefix(lines[0].Language, "en") && lines[0].Engine == "kokoro"
}

func (s *service) say(w http.ResponseWriter, r *http.Request, o order) error {
	script, err := s.script(r.Context(), o)
	if err != nil {
		return err
	}
	if o.format == "pcm" {
		return s.streamPCM(w, r, script)
	}
	// A WAV's header holds its length, so it is sent whole.
	var speech speak.Chunk
	err = s.work(r.Context(), func() (err error) {
		speech, _, err = script.Record(r.Context())
		return err
	})
	if err != nil {
		return err
	}
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, speech.Samples, speech.Rate); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "audio/wav")
	w.Header().Set("Content-Length", strconv.Itoa(wav.Len()))
	_ = send(w, wav.Bytes()) // fails only when the client has gone
	return nil
}

func (s *service) streamPCM(w http.ResponseWriter, r *http.Request, script *speak.Script) error {
	started := false
	err := s.work(r.Context(), func() error {
		_, err := script.Render(r.Context(), func(chunk speak.Chunk) error {
			if !started {
				started = true
				w.Header().Set("Content-Type", "audio/pcm")
			}
			return send(w, audio.PCM16(audio.Resample(chunk.Samples, chunk.Rate, outputRate)))
		})
		return err
	})
	if err != nil && started {
		panic(http.ErrAbortHandler) // cuts the connection, so that part of the speech is not taken for all of it
	}
	return err
}

func send(w http.ResponseWriter, data []byte) error {
	control := http.NewResponseController(w)
	if err := control.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	if _, err := w.Write(data); err != nil {
		return err
	}
	return errors.Join(control.Flush(), control.SetWriteDeadline(time.Time{}))
}
