package models

import (
	"context"
	"errors"
)

const whisperVersion = 1

var whisperSources = []string{"model.safetensors", "config.json", "generation_config.json", "vocab.json"}

func convertWhisper(context.Context, string, []string) error {
	return errors.New("this build has no converter for Whisper")
}
