// Package whisperfile turns OpenAI's Whisper checkpoints into the files that our
// two engines load, and describes those files to them.
package whisperfile

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// Version goes into the names of converted files. Raise it whenever what Convert
// writes changes, and keep the engines able to load the earlier versions.
const Version = 1

// The sizes that every Whisper shares.
const (
	// AudioPositions is the encoder's full window: 30 s, at 50 positions a second.
	AudioPositions = 1500
	// TextPositions bounds the prompt and the transcript together.
	TextPositions = 448
	// HeadWidth is the width of one attention head.
	HeadWidth = 64
	// ScoreScale multiplies attention scores. It is one over the root of HeadWidth.
	ScoreScale = 0.125
)

const (
	weightsFile    = "model.safetensors"
	configFile     = "config.json"
	generationFile = "generation_config.json"
	vocabularyFile = "vocab.json"
)

// Sources are the files of a checkpoint that Convert reads.
var Sources = []string{weightsFile, configFile, generationFile, vocabularyFile}

// Targets are the paths that Convert writes.
type Targets struct{ GGML, Encoder, Decoder, Rules string }

// Convert writes the ggml file for whisper.cpp, and the two graphs and their
// rules for ONNX Runtime. The same checkpoint always gives the same bytes.
func Convert(ctx context.Context, sourceDir string, to Targets) error {
	model, err := openCheckpoint(sourceDir)
	if err != nil {
		return err
	}
	defer model.file.Close()
	rules, err := rulesOf(sourceDir, model.shape)
	if err != nil {
		return err
	}
	for _, target := range []struct {
		path  string
		write func(*bufio.Writer) error
	}{
		{to.Rules, func(w *bufio.Writer) error { return json.NewEncoder(w).Encode(rules) }},
		{to.GGML, func(w *bufio.Writer) error { return writeGGML(w, model, rules.Tokens) }},
		{to.Encoder, func(w *bufio.Writer) error { return writeEncoder(w, model) }},
		{to.Decoder, func(w *bufio.Writer) error { return writeDecoder(w, model) }},
	} {
		if err := ctx.Err(); err != nil {
			return err
		}
		file, err := os.Create(target.path)
		if err != nil {
			return err
		}
		// The writers leave their errors to Flush, which reports the first.
		w := bufio.NewWriter(file)
		if err := errors.Join(target.write(w), w.Flush(), file.Close()); err != nil {
			return fmt.Errorf("convert Whisper: %w", err)
		}
	}
	return nil
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}
