package local

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/remote"
)

// output is a way to the speaker. One goroutine writes and drains; any may hold it or ask its position.
type output interface {
	write(ctx context.Context, samples []float32, rate int) error
	// drain returns when all that was written has been heard.
	drain(ctx context.Context) error
	hold(held bool)
	position() time.Duration
	close()
}

func openOutput(s config.Settings, tap func([]float32, int)) (output, error) {
	if len(s.Player) > 0 {
		return &player{command: s.Player}, nil
	}
	speaker, err := audio.OpenSpeaker(s.OutputDevice, tap)
	if err != nil {
		return nil, err
	}
	return &device{speaker: speaker}, nil
}

// device plays through PortAudio.
type device struct {
	speaker   *audio.Speaker
	resampler *audio.Resampler
	rate      int
}

func (d *device) write(ctx context.Context, samples []float32, rate int) error {
	if rate != d.rate {
		d.flush()
		d.resampler, d.rate = audio.NewResampler(rate, d.speaker.Rate()), rate
	}
	d.speaker.Write(d.resampler.Push(samples))
	return d.speaker.WaitUntil(ctx, queuedAhead)
}

func (d *device) flush() {
	if d.resampler != nil {
		d.speaker.Write(d.resampler.Flush())
	}
}

func (d *device) drain(ctx context.Context) error {
	d.flush()
	return d.speaker.Drain(ctx)
}

func (d *device) hold(held bool)          { d.speaker.Hold(held) }
func (d *device) position() time.Duration { return d.speaker.Position() }
func (d *device) close()                  { d.speaker.Close() }

// player plays through the user's command, which starts anew for each clip. So it
// waits for the whole utterance, rather than leave a gap inside a word.
type player struct {
	command []string
	samples []float32
	rate    int
	began   atomic.Pointer[time.Time]
}

func (p *player) write(_ context.Context, samples []float32, rate int) error {
	if p.rate == 0 {
		p.rate = rate
	}
	p.samples = append(p.samples, audio.Resample(samples, rate, p.rate)...)
	return nil
}

func (p *player) drain(ctx context.Context) error {
	p.began.Store(new(time.Now()))
	return remote.Play(ctx, p.command, p.samples, p.rate)
}

func (p *player) position() time.Duration {
	if began := p.began.Load(); began != nil {
		return time.Since(*began)
	}
	return 0
}

func (p *player) hold(bool) {}
func (p *player) close()    {}
