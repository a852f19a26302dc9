package listen

import (
	"context"
	"slices"

	"github.com/voice-mcp/voice-mcp/vad"
)

// Lengths in frames of 32 ms.
const (
	// longestStretch, with its margins, fits Whisper's 30 s.
	longestStretch = 880
	// longestGap is the most silence inside a stretch, since Whisper invents words to fill more.
	longestGap = 80
)

// Transcribe returns the words of a whole recording on one line, or nothing if
// it holds no speech. With an error it returns the words up to there.
func (l *Listener) Transcribe(ctx context.Context, samples []float32, o Options) (string, error) {
	r, err := l.recogniser(o)
	if err != nil {
		return "", err
	}
	frames, err := l.frames(ctx, samples, o)
	if err != nil {
		return "", err
	}
	var said heard
	for _, s := range stretches(frames) {
		c := newJob(frames[s.from:s.to], 0).clip
		c.before = said.text
		h, err := r.recognise(ctx, c)
		if err != nil {
			return said.text, err
		}
		said = said.then(h)
	}
	return said.text, nil
}

func (l *Listener) frames(ctx context.Context, samples []float32, o Options) ([]frame, error) {
	framer, err := l.newFramer(o)
	if err != nil {
		return nil, err
	}
	defer framer.close()
	if o.RMSThreshold == nil {
		samples = normalised(samples) // a file's level says nothing of how near its speaker was
	}
	var frames []frame
	// A file may start and stop on a word, where a microphone would have had a margin.
	margin := make([]float32, beginFrames*vad.FrameSamples)
	for _, part := range slices.Concat([][]float32{margin}, slices.Collect(slices.Chunk(samples, Rate)), [][]float32{margin}) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := framer.push(part, func(f frame) { frames = append(frames, f) }); err != nil {
			return nil, err
		}
	}
	return frames, nil
}

// span is a range of frames.
type span struct{ from, to int }

// stretches returns the speech in pieces that Whisper can take, cut at its
// longest pauses. They have margins, and never overlap.
func stretches(frames []frame) []span {
	var pieces []span
	for runs := speechRuns(frames); len(runs) > 0; {
		count := runsInFirstStretch(runs)
		piece := span{runs[0].from, runs[count-1].to}
		if runs = runs[count:]; piece.to-piece.from > longestStretch {
			cut := piece.from + quietest(frames[piece.from:piece.from+longestStretch], settleSoon)
			runs = slices.Insert(runs, 0, span{cut, piece.to})
			piece.to = cut
		}
		pieces = append(pieces, piece)
	}
	taken := 0
	for i := range pieces {
		limit := len(frames)
		if i+1 < len(pieces) {
			limit = (pieces[i].to + pieces[i+1].from) / 2
		}
		pieces[i] = span{max(taken, pieces[i].from-preRoll), min(limit, pieces[i].to+clearPause)}
		taken = pieces[i].to
	}
	return pieces
}

// speechRuns finds speech by the same rules as a live turn.
func speechRuns(frames []frame) []span {
	var runs []span
	for from := 0; from < len(frames); from++ {
		to := from
		for to < len(frames) && frames[to].Speech {
			to++
		}
		continues := len(runs) > 0 && from-runs[len(runs)-1].to <= longestGap
		if to-from >= beginFrames || continues && to-from >= resumeFrames {
			runs = append(runs, span{from, to})
		}
		from = to
	}
	return runs
}

func runsInFirstStretch(runs []span) int {
	best, widest := 1, 0
	for next := 1; next < len(runs); next++ {
		gap := runs[next].from - runs[next-1].to
		if gap > longestGap {
			return next
		}
		if runs[next-1].to-runs[0].from < settleAfter {
			best = next
		} else if gap >= widest {
			best, widest = next, gap
		}
		if runs[next].to-runs[0].from > longestStretch {
			return best
		}
	}
	return len(runs)
}
