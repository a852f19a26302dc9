// Package models downloads, verifies, converts and locates the speech models.
//
// Only Setup uses the network or writes. The look-ups compare sizes and hash
// nothing, so they are cheap enough for every request.
//
// The folder's layout is a stored format, which every later release opens:
//
//	checksums.json     size and SHA-256 of each file as it was installed
//	silero/silero_vad.onnx
//	kokoro/model.onnx
//	kokoro/voices/NAME.bin
//	pinyin/complete.json
//	piper/VOICE.onnx, VOICE.onnx.json
//	whisper/SIZE.vN.{ggml.bin,encoder.onnx,decoder.onnx,rules.json}
//	.partial/          unfinished downloads, safe to delete
//
// N is the version of the converter.
package models

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrMissing is wrapped by the error for a model that is absent or damaged.
// The error's text names the command that installs it.
var ErrMissing = errors.New("missing model")

// Folder is the path of a models folder.
type Folder string

// Silero returns the path of the voice activity model.
func (f Folder) Silero() (string, error) {
	m := silero()
	return f.first(m, m.files)
}

// Kokoro returns the path of Kokoro's network.
func (f Folder) Kokoro() (string, error) {
	m := kokoro()
	return f.first(m, m.files[:1])
}

// KokoroVoice returns the path of one of Kokoro's voices, such as af_heart.
func (f Folder) KokoroVoice(name string) (string, error) {
	m := kokoro()
	i := slices.IndexFunc(m.files, func(voice file) bool { return voice.path == "kokoro/voices/"+name+".bin" })
	if i < 0 {
		return "", fmt.Errorf("there is no Kokoro voice %q; `voice-mcp voices` lists them", name)
	}
	return f.first(m, m.files[i:i+1])
}

// Pinyin returns the path of the dictionary of Mandarin readings.
func (f Folder) Pinyin() (string, error) {
	m := pinyin()
	return f.first(m, m.files)
}

// Piper returns the paths of a Piper voice's network and configuration.
func (f Folder) Piper(voice string) (model, config string, err error) {
	if voice == "" || strings.ContainsAny(voice, `/\`) {
		return "", "", badPiperName(voice)
	}
	m := piper(voice)
	if model, err = f.first(m, m.files); err != nil {
		return "", "", err
	}
	return model, f.path(m.files[1].path), nil
}

// PiperVoices lists the usable Piper voices in order of name, with any that
// the user has put in the folder.
func (f Folder) PiperVoices() []string {
	sums := f.checksums()
	return slices.DeleteFunc(f.piperNames(), func(voice string) bool {
		return f.state(piper(voice).files, sums) != Installed
	})
}

// piperNames lists the voices of which there is any file.
func (f Folder) piperNames() []string {
	entries, _ := os.ReadDir(f.path("piper")) // no folder, no voices
	var names []string
	for _, entry := range entries {
		name, ok := strings.CutSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".onnx")
		if ok && !strings.HasPrefix(entry.Name(), ".") { // macOS leaves ._NAME in copies
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func badPiperName(voice string) error {
	return fmt.Errorf("%q is not the name of a Piper voice; they look like en_US-ljspeech-medium, and huggingface.co/rhasspy/piper-voices lists them", voice)
}

// WhisperFiles locates one size of Whisper, for both engines.
type WhisperFiles struct {
	Name                    string
	GGML                    string // for whisper.cpp
	Encoder, Decoder, Rules string // for ONNX Runtime; empty for the user's own ggml file
}

// DefaultWhisper returns the size that "auto" prefers.
func DefaultWhisper(english bool) string {
	if english {
		return "base"
	}
	return "small"
}

// Whisper locates a size of Whisper, or checks the path of a ggml file. The
// name "auto" means DefaultWhisper, or without it the best size that is installed.
func (f Folder) Whisper(name string, english bool) (WhisperFiles, error) {
	if name == "" || name == "auto" {
		name = f.autoWhisper(english)
	}
	if !slices.Contains(WhisperSizes(), name) {
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			return WhisperFiles{}, fmt.Errorf("whisper_model %q is not a ggml file, nor one of auto, %s", name, strings.Join(WhisperSizes(), ", "))
		}
		return WhisperFiles{Name: filepath.Base(name), GGML: name}, nil
	}
	m := whisper(name)
	ggml, err := f.first(m, m.files)
	if err != nil {
		return WhisperFiles{}, err
	}
	return WhisperFiles{Name: name, GGML: ggml, Encoder: f.path(m.files[1].path), Decoder: f.path(m.files[2].path), Rules: f.path(m.files[3].path)}, nil
}

// autoWhisper keeps to a damaged default, so that the damage is reported and
// not hidden behind worse transcripts.
func (f Folder) autoWhisper(english bool) string {
	preferred, sums := DefaultWhisper(english), f.checksums()
	if f.state(whisper(preferred).files, sums) != Missing {
		return preferred
	}
	for _, size := range slices.Backward(WhisperSizes()) {
		if f.state(whisper(size).files, sums) == Installed {
			return size
		}
	}
	return preferred
}

// first checks some of a model's files, and returns the path of the first.
func (f Folder) first(m model, files []file) (string, error) {
	if state := f.state(files, f.checksums()); state != Installed {
		return "", missingError{f, m, state}
	}
	return f.path(files[0].path), nil
}

func (f Folder) path(inside string) string {
	return filepath.Join(string(f), filepath.FromSlash(inside))
}

type missingError struct {
	folder Folder
	model  model
	state  State
}

func (e missingError) Error() string {
	problem := "is missing from"
	if e.state == Damaged {
		problem = "is damaged in"
	}
	return fmt.Sprintf("the model %s %s %s; run `%s`%s", e.model.name, problem, e.folder, e.model.command(), whereabouts())
}

// whereabouts locates a program that cannot be run by name, such as one in a client's bundle.
func whereabouts() string {
	program, err := os.Executable()
	if err != nil || filepath.Base(program) != "voice-mcp" {
		return ""
	}
	if _, err := exec.LookPath("voice-mcp"); err == nil {
		return ""
	}
	return " (the program is " + program + ")"
}

func (missingError) Unwrap() error { return ErrMissing }

func (m model) command() string { return strings.TrimSpace("voice-mcp setup-models " + m.flags) }
