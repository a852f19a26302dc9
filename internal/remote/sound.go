package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/keys"
	"github.com/voice-mcp/voice-mcp/speak"
)

const (
	// pcmRate is that of OpenAI's raw format, and is asked of every other server.
	pcmRate = 24000
	// pcmBlock is a fifth of a second.
	pcmBlock = 2 * pcmRate / 5
	// maxAudio is over 20 minutes of it.
	maxAudio = 64 << 20
)

// streamPCM passes raw 16-bit audio on as it arrives.
func streamPCM(ctx context.Context, server Server, call Call, sink func(speak.Chunk) error) error {
	answer, err := server.Do(ctx, call)
	if err != nil {
		return err
	}
	defer answer.Close()
	body := bufio.NewReader(answer)
	start, err := body.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	// Anything else, played as samples, would be loud noise.
	if len(start) < 4 || !isRaw(answer, start) {
		return decodeClip(answer, body, sink)
	}
	for {
		block, readErr := io.ReadAll(io.LimitReader(body, pcmBlock))
		if readErr != nil {
			return readErr
		}
		if len(block)%2 != 0 {
			return answer.Errorf("broke off its answer in the middle of a sample")
		}
		if len(block) == 0 {
			return nil
		}
		if err := sink(speak.Chunk{Samples: audio.FromPCM16(block), Rate: pcmRate}); err != nil {
			return err
		}
	}
}

// isRaw is false where a server has ignored the format that it was asked for.
func isRaw(answer *Answer, start []byte) bool {
	switch answer.MediaType() {
	case "audio/mpeg": // ElevenLabs honours the format, whatever it calls it
		return answer.target.Service == keys.ElevenLabs
	case "", "application/octet-stream", "audio/pcm", "audio/x-pcm", "audio/l16", "audio/raw":
		return string(start) != "RIFF"
	}
	return false
}

// fetchClip passes on an audio file once all of it has come.
func fetchClip(ctx context.Context, server Server, call Call, sink func(speak.Chunk) error) error {
	answer, err := server.Do(ctx, call)
	if err != nil {
		return err
	}
	defer answer.Close()
	return decodeClip(answer, answer, sink)
}

func decodeClip(answer *Answer, body io.Reader, sink func(speak.Chunk) error) error {
	file, err := io.ReadAll(body)
	switch {
	case err != nil:
		return err
	case len(file) == 0:
		return answer.Errorf("sent an empty answer")
	case strings.HasSuffix(answer.MediaType(), "json"):
		return answer.Errorf("sent a message in place of audio (%s)", answer.Quote(Complaint(file)))
	}
	samples, err := audio.Decode(bytes.NewReader(file), pcmRate)
	if err != nil {
		return answer.Errorf("sent no usable audio (%s); check the %s setting", answer.Quote(err.Error()), answer.target.Service.Setting())
	}
	if len(samples) == 0 {
		return answer.Errorf("sent an empty recording")
	}
	return sink(speak.Chunk{Samples: samples, Rate: pcmRate})
}
