package local

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/speak"
)

// chunksAhead bounds the audio that is made before there is room to play it.
const chunksAhead = 8

// introPause keeps a project's name from running into its message.
const introPause = 150 * time.Millisecond

// shortPhrases are all that mode = "short" says, by language.
var shortPhrases = map[string]string{
	"en": "You have a message.", "es": "Tienes un mensaje.", "fr": "Vous avez un message.",
	"it": "Hai un messaggio.", "pt": "Você tem uma mensagem.", "hi": "आपके लिए एक संदेश है।",
	"ja": "メッセージがあります。", "zh": "你有一条消息。", "ko": "메시지가 있습니다.", "de": "Du hast eine Nachricht.",
}

type utterance struct {
	devices *Devices
	caller  conversation.Caller
	*speak.Script
	short bool
}

// Prepare implements conversation.Devices.
func (d *Devices) Prepare(caller conversation.Caller, text string, whole bool) (conversation.Utterance, error) {
	script, err := d.Script(caller, text)
	short := err == nil && script.Text() != "" && caller.Settings.Mode == "short" && !whole
	if short {
		script, err = d.Script(caller, d.shortPhrase(caller))
	}
	if err != nil {
		return nil, err
	}
	return utterance{d, caller, script, short}, nil
}

func (d *Devices) shortPhrase(caller conversation.Caller) string {
	catalogue, _ := d.Voices(caller, "en") // a bad voice has failed already
	language, _, _ := strings.Cut(catalogue.Language, "-")
	if phrase, known := shortPhrases[language]; known {
		return phrase
	}
	return shortPhrases["en"]
}

func (u utterance) Notes() []string {
	if u.short {
		return append(u.Script.Notes(), fmt.Sprintf("mode is short, so only %q is said.", u.Text()))
	}
	return u.Script.Notes()
}

func (u utterance) Render(ctx context.Context, intro string) conversation.Playback {
	p := &playback{utterance: u, ctx: ctx, chunks: make(chan speak.Chunk, chunksAhead)}
	u.devices.background.Go(func() {
		defer close(p.chunks)
		defer func() {
			if cause := recover(); cause != nil {
				p.renderErr = fmt.Errorf("internal error while speaking: %v; try again, and report it if it repeats", cause)
			}
		}()
		if u.caller.Settings.Volume == 0 {
			return
		}
		if intro != "" {
			p.introduce(intro)
		}
		p.notes, p.renderErr = u.Script.Render(ctx, p.offer)
	})
	return p
}

// introduce says a label ahead of the message. It reports no fault: the message
// matters more, and shows any lasting one itself.
func (p *playback) introduce(label string) {
	script, err := p.devices.Script(p.caller, label+":")
	if err != nil {
		return
	}
	var rate int
	_, err = script.Render(p.ctx, func(chunk speak.Chunk) error {
		rate = chunk.Rate
		return p.offer(speak.Chunk{Samples: chunk.Samples, Rate: rate})
	})
	if err == nil && rate > 0 {
		_ = p.offer(speak.Chunk{Samples: make([]float32, audio.Count(introPause, rate)), Rate: rate})
	}
}
