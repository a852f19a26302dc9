package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/models"
)

func init() { register(newTranscribeCommand) }

const (
	transcribeRate = 16000
	maxPipedAudio  = 256 << 20
)

func newTranscribeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "transcribe FILE...",
		Short: "Print the words in audio files",
		Long: "Print one line for each WAV, FLAC, MP3 or Ogg file; - is standard input.\n" +
			"The line is empty for a file that holds no speech, or that could not be read.",
		Example: "  voice-mcp transcribe memo.mp3\n  voice-mcp transcribe --language ko --json *.wav",
		Args:    cobra.MinimumNArgs(1),
		RunE:    transcribeFiles,
	}
	addHearingFlags(cmd)
	return cmd
}

type fileTranscript struct {
	File  string `json:"file"`
	Text  string `json:"text"`
	Error string `json:"error,omitempty"`
}

// transcribeFiles goes on past a bad file, and keeps each line at its file's position.
func transcribeFiles(cmd *cobra.Command, files []string) error {
	caller, err := newCaller(cmd, hearingFlags)
	if err != nil {
		return err
	}
	devices := local.New()
	defer devices.Close()
	var transcripts []fileTranscript
	var failure error
	for _, file := range files {
		transcript := fileTranscript{File: file}
		samples, err := readRecording(cmd, file)
		if err == nil {
			transcript.Text, err = devices.Transcribe(cmd.Context(), caller, samples)
		}
		if errors.Is(err, models.ErrMissing) || cmd.Context().Err() != nil {
			return cmp.Or(cmd.Context().Err(), err) // the next file would fare no better
		}
		if err != nil {
			transcript.Error, failure = err.Error(), exitCode(exitFailed, nil)
			cmd.PrintErrf("voice-mcp: %s: %s\n", file, strings.TrimPrefix(err.Error(), file+": "))
		}
		if wantsJSON(cmd) {
			transcripts = append(transcripts, transcript)
		} else if err := printTranscript(cmd, transcript.Text); err != nil {
			return err
		}
	}
	if wantsJSON(cmd) {
		return cmp.Or(printJSON(cmd, transcripts), failure)
	}
	return failure
}

func readRecording(cmd *cobra.Command, file string) ([]float32, error) {
	if file != "-" {
		return audio.ReadFile(file, transcribeRate)
	}
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxPipedAudio+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPipedAudio {
		return nil, fmt.Errorf("standard input is over %d MB; give it as a file", maxPipedAudio>>20)
	}
	return audio.Decode(bytes.NewReader(data), transcribeRate)
}
