package listen

import (
	"context"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/vad"
)

// restFrames without speech, about 2.5 s, make Silero start afresh.
const restFrames = 80

// framer cuts a stream into frames, and judges each.
type framer struct {
	scorer  *vad.Scorer
	gate    vad.Gate
	partial []float32
	resting int
}

func (l *Listener) newFramer(o Options) (*framer, error) {
	model, err := l.voiceModel(o)
	if err != nil {
		return nil, err
	}
	scorer, err := model.NewScorer()
	return &framer{scorer: scorer, gate: vad.Gate{Probability: o.VADThreshold, Level: o.RMSThreshold}}, err
}

func (f *framer) close() { f.scorer.Close() }

// push gives each frame that the samples complete to each.
func (f *framer) push(samples []float32, each func(frame)) error {
	f.partial = append(f.partial, samples...)
	for ; len(f.partial) >= vad.FrameSamples; f.partial = f.partial[vad.FrameSamples:] {
		next := f.partial[:vad.FrameSamples]
		probability, err := f.scorer.Score(next)
		if err != nil {
			return err
		}
		reading := f.gate.Judge(probability, audio.RMS(next))
		if f.resting++; reading.Speech {
			f.resting = 0
		} else if f.resting >= restFrames && reading.Level < reading.Threshold {
			f.scorer.Reset()
			f.resting = 0
		}
		each(frame{next, reading})
	}
	return nil
}

// drain pushes a source until it fails, and returns why.
func (f *framer) drain(ctx context.Context, source Source, each func(frame)) error {
	for {
		samples, err := source.Read(ctx)
		if err == nil {
			err = f.push(samples, each)
		}
		if err != nil {
			return err
		}
	}
}

// Meter reports the gate's verdict on every frame, until the source ends. It needs only Silero.
func (l *Listener) Meter(ctx context.Context, source Source, o Options, each func(vad.Reading)) error {
	framer, err := l.newFramer(o)
	if err != nil {
		return err
	}
	defer framer.close()
	return framer.drain(ctx, source, func(f frame) { each(f.Reading) })
}
