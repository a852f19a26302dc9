package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/child"
	"github.com/voice-mcp/voice-mcp/internal/voicelist"
	"github.com/voice-mcp/voice-mcp/speak"
)

const edgeProgram = "edge-tts"

var edgeLists voicelist.Cache

// edge speaks with Microsoft's online voices, through the edge-tts program.
type edge struct{}

func (edge) Speak(ctx context.Context, r speak.Request, sink func(speak.Chunk) error) error {
	path, err := exec.LookPath(edgeProgram)
	if err != nil {
		return errors.New("edge-tts is not on the PATH; run `pipx install edge-tts`")
	}
	voice, err := edgeVoice(ctx, path, withoutLocalVoice(r))
	if err != nil {
		return err
	}
	// Joined with "=", a value that starts with "-" is not taken for an option.
	args := []string{"--voice=" + voice.Name, fmt.Sprintf("--rate=%+.0f%%", 100*(cmp.Or(r.Speed, 1)-1)), "--file=/dev/stdin"}
	for _, piece := range split(r.Text, clipLength) {
		mp3, err := child.Run(ctx, clipPatience, []byte(piece), path, args...)
		if err != nil {
			return err
		}
		samples, err := audio.Decode(bytes.NewReader(mp3), pcmRate)
		if err != nil || len(samples) == 0 {
			return errors.New("edge-tts gave no usable audio; check the network, or run `pipx upgrade edge-tts`")
		}
		if err := sink(speak.Chunk{Samples: samples, Rate: pcmRate}); err != nil {
			return err
		}
	}
	return nil
}

func edgeVoice(ctx context.Context, path string, r speak.Request) (voicelist.Voice, error) {
	voices, err := edgeLists.Get(path, func() ([]voicelist.Voice, error) { return listEdge(ctx, path) })
	if err != nil {
		return voicelist.Voice{}, err
	}
	if r.Voice != "" {
		return named(voices, r.Voice, edgeProgram)
	}
	language := cmp.Or(languageOf(r), "en")
	voice, found := voicelist.Fitting(voices, language, r.Gender)
	if !found {
		return voice, fmt.Errorf("edge-tts has no voice for %s: %w", language, speak.ErrNoVoice)
	}
	return voice, nil
}

// listEdge reads rows such as "af-ZA-AdriNeural  Female  General  Friendly, Positive".
// Voices that are cartoons or children come last.
func listEdge(ctx context.Context, path string) ([]voicelist.Voice, error) {
	table, err := child.Run(ctx, streamPatience, nil, path, "--list-voices")
	if err != nil {
		return nil, err
	}
	var plain, cartoons []voicelist.Voice
	for line := range strings.Lines(string(table)) {
		row := strings.Fields(line)
		if len(row) < 2 || !strings.HasSuffix(row[0], "Neural") || !strings.Contains(row[0], "-") {
			continue
		}
		voice := voicelist.Voice{Name: row[0], ID: row[0], Language: row[0][:strings.LastIndex(row[0], "-")], Gender: voicelist.Gender(row[1])}
		if strings.Contains(line, "Cartoon") || strings.Contains(line, "Cute") {
			cartoons = append(cartoons, voice)
		} else {
			plain = append(plain, voice)
		}
	}
	if len(plain) == 0 {
		return nil, errors.New("edge-tts listed no voices; version 7 or later is needed, so run `pipx upgrade edge-tts`")
	}
	return append(plain, cartoons...), nil
}
