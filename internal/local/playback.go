package local

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/words"
	"github.com/voice-mcp/voice-mcp/speak"
)

// queuedAhead bounds the audio that waits in the speaker.
const queuedAhead = 40 * time.Second

// playback is one utterance on its way to the speaker.
type playback struct {
	utterance
	ctx    context.Context
	chunks chan speak.Chunk
	// These two are set before chunks is closed.
	notes     []string
	renderErr error

	mu     sync.Mutex
	output output
	// marks tie the text to the audio: by each mark's time, the text up to its offset has been said.
	marks   []mark
	written time.Duration
}

type mark struct {
	time   time.Duration
	offset int
}

func (p *playback) offer(chunk speak.Chunk) error {
	select {
	case p.chunks <- chunk:
		return nil
	case <-p.ctx.Done():
		return p.ctx.Err()
	}
}

// Play opens the device while the first chunk is still being made.
func (p *playback) Play(started func()) (conversation.Played, error) {
	if p.caller.Settings.Volume == 0 {
		return conversation.Played{Declined: "the volume is 0"}, nil
	}
	p.devices.output.Lock()
	defer p.devices.output.Unlock()
	out, err := openOutput(p.caller.Settings, p.devices.air.tap())
	if err != nil {
		return conversation.Played{}, err
	}
	p.mu.Lock()
	p.output, p.marks = out, []mark{{}}
	p.mu.Unlock()
	err = p.stream(out, started)
	out.close()
	if p.written > 0 {
		p.devices.air.endSpeech()
	}
	switch {
	case p.ctx.Err() != nil && err != nil:
		return conversation.Played{Cut: true, HeardUpTo: p.said(wholeText, 0)}, nil
	case err != nil:
		return conversation.Played{}, err
	case errors.Is(p.renderErr, speak.ErrNoVoice):
		return conversation.Played{Declined: p.renderErr.Error(), Notes: p.notes}, nil
	}
	return conversation.Played{Notes: p.notes}, p.renderErr
}

func (p *playback) stream(out output, started func()) error {
	for {
		select {
		case <-p.ctx.Done():
			return p.ctx.Err()
		case chunk, more := <-p.chunks:
			switch {
			case p.ctx.Err() != nil:
				return p.ctx.Err()
			case !more && p.written == 0:
				return nil
			case !more:
				return out.drain(p.ctx)
			case p.written == 0 && len(chunk.Samples) > 0:
				p.devices.air.beginSpeech(p)
				started()
			}
			p.note(chunk)
			if err := out.write(p.ctx, chunk.Samples, chunk.Rate); err != nil {
				return err
			}
		}
	}
}

func (p *playback) note(chunk speak.Chunk) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.written += audio.Duration(len(chunk.Samples), chunk.Rate)
	from := p.marks[len(p.marks)-1].offset
	if at := strings.Index(p.Text()[from:], chunk.Text); chunk.Text != "" && at >= 0 {
		p.marks = append(p.marks, mark{p.written, from + at + len(chunk.Text)})
	}
}

// hold pauses the sound, or lets it go on.
func (p *playback) hold(held bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output.hold(held)
}

const wholeText = time.Duration(1 << 62)

// said returns the whole words from back before the sound's position to ahead of it.
func (p *playback) said(back, ahead time.Duration) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	position := p.output.position()
	return strings.TrimSpace(p.Text()[p.offsetAt(position-back):p.offsetAt(position+ahead)])
}

// offsetAt returns where the word being said at that time starts. Within a chunk it assumes an even pace.
func (p *playback) offsetAt(at time.Duration) int {
	const bytesPerSecond = 14 // of speech whose text is not known yet
	text := p.Text()
	next := slices.IndexFunc(p.marks, func(m mark) bool { return m.time > at })
	var offset int
	switch last := p.marks[len(p.marks)-1]; next {
	case 0:
		return 0
	case -1:
		offset = last.offset + int((min(at, p.written)-last.time).Seconds()*bytesPerSecond)
	default:
		from, to := p.marks[next-1], p.marks[next]
		offset = from.offset + int(float64(to.offset-from.offset)*float64(at-from.time)/float64(to.time-from.time))
	}
	if offset >= len(text) {
		return len(text)
	}
	start := 0
	for _, word := range words.Locate(text[:min(len(text), offset+len("語"))]) {
		if word.Offset <= offset+1 {
			start = word.Offset
		}
	}
	return start
}
