package remote

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/voice-mcp/voice-mcp/speak"
)

const healthPatience = 5 * time.Second

// bridge speaks through a server that answers a form with a WAV file.
type bridge struct{ server Server }

func (b bridge) Speak(ctx context.Context, request speak.Request, sink func(speak.Chunk) error) error {
	if err := b.ready(ctx); err != nil {
		return err
	}
	return speakInOwnVoice(request, clipLength, func(r speak.Request) error {
		fields := url.Values{"text": {r.Text}, "speed": {fmt.Sprint(cmp.Or(r.Speed, 1))}}
		if r.Voice != "" {
			fields.Set("voice", r.Voice)
		}
		if language := languageOf(r); language != "" {
			fields.Set("language", language)
		}
		call, err := formCall("audio/synthesize", fields, nil, maxAudio)
		if err != nil {
			return err
		}
		return fetchClip(ctx, b.server, call, sink)
	})
}

// ready lets the next engine take over at once from a bridge that is still loading its models.
func (b bridge) ready(ctx context.Context) error {
	quick := b.server
	quick.Patience = min(quick.Patience, healthPatience)
	answer, err := quick.Do(ctx, Call{Route: "audio/health", MaxBytes: maxJSON})
	if hasStatus(err, http.StatusNotFound) {
		return nil
	}
	if err == nil {
		answer.Close()
	}
	return err
}
