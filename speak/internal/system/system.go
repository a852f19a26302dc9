// Package system speaks with the voices that the machine already has: those of
// say on macOS, of Windows under WSL, and of espeak-ng anywhere.
package system

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/child"
	"github.com/voice-mcp/voice-mcp/internal/voicelist"
)

const (
	sampleRate   = 22050
	listTimeout  = 20 * time.Second
	speakTimeout = time.Minute
	// usualPace is the words a minute of say and espeak-ng at speed 1.
	usualPace = 175
)

// ErrNoVoice means that no installed voice has the name or speaks the language.
var ErrNoVoice = errors.New("no system voice fits")

// Voice is an installed voice.
type Voice = voicelist.Voice

// program is one synthesiser. Text reaches it as input, never as an argument.
type program struct {
	name  string
	list  func(ctx context.Context) ([]Voice, error)
	speak func(ctx context.Context, text, voiceID, gender string, speed float64) ([]float32, error)
}

// machine is the programs that a kind of system may have, the best first.
type machine []program

func machineFor(goos string) machine {
	espeak := program{espeakName, listEspeak, speakEspeak}
	if goos == "darwin" { // elsewhere `say` is GNUstep's, which reads its options aloud
		return machine{{sayName, listSay, speakSay}, espeak}
	}
	return machine{{powerShellName, listSAPI, speakSAPI}, espeak}
}

var lists voicelist.Cache

// Voices lists the installed voices, the best program's first. It fails only if no program gave any.
func Voices(ctx context.Context) ([]Voice, error) {
	var all []Voice
	var failures error
	for _, p := range machineFor(runtime.GOOS) {
		voices, err := p.voices(ctx)
		all, failures = append(all, voices...), errors.Join(failures, err)
	}
	if len(all) > 0 {
		return all, nil
	}
	return nil, failures
}

// Speak says text with the named voice, or else with the first that fits the
// language and gender. A name that no voice has, such as one of Kokoro's, is passed over.
func Speak(ctx context.Context, text, voice, language, gender string, speed float64) (samples []float32, rate int, err error) {
	samples, err = machineFor(runtime.GOOS).speak(ctx, text, voice, language, gender, speed)
	return samples, sampleRate, err
}

func (m machine) speak(ctx context.Context, text, name, language, gender string, speed float64) ([]float32, error) {
	if language == "" || language == "auto" {
		language = "en"
	}
	p, voice, err := m.choose(ctx, name, language, gender)
	if err != nil {
		return nil, err
	}
	samples, err := p.speak(ctx, text, voice.ID, gender, cmp.Or(speed, 1))
	if err == nil && len(samples) == 0 {
		err = fmt.Errorf("%s made no sound with the voice %s; choose another", p.name, voice.Name)
	}
	return samples, err
}

func (m machine) choose(ctx context.Context, name, language, gender string) (program, Voice, error) {
	var failures error
	offers := make([][]Voice, len(m))
	for i, p := range m {
		var err error
		offers[i], err = p.voices(ctx)
		failures = errors.Join(failures, err)
		if voice, found := voicelist.Named(offers[i], name); found {
			return p, voice, nil
		}
	}
	for i, p := range m {
		if voice, found := voicelist.Fitting(offers[i], language, gender); found {
			return p, voice, nil
		}
	}
	switch {
	case failures != nil:
		return program{}, Voice{}, failures
	case len(slices.Concat(offers...)) == 0:
		return program{}, Voice{}, fmt.Errorf("%w %s: install espeak-ng", ErrNoVoice, language)
	}
	return program{}, Voice{}, fmt.Errorf("%w %s: add one to the system, or use the edge engine", ErrNoVoice, language)
}

// voices is empty for a program that is not installed.
func (p program) voices(ctx context.Context) ([]Voice, error) {
	path, err := exec.LookPath(p.name)
	if err != nil {
		return nil, nil
	}
	return lists.Get(path, func() ([]Voice, error) { return p.list(ctx) })
}

// record runs a program that writes a WAV file to the path after its last argument.
func record(ctx context.Context, text, program string, args ...string) ([]float32, error) {
	folder, err := os.MkdirTemp("", "voice-mcp-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "speech.wav")
	if _, err := child.Run(ctx, speakTimeout, []byte(text), program, append(args, path)...); err != nil {
		return nil, err
	}
	samples, err := audio.ReadFile(path, sampleRate)
	if err != nil {
		return nil, fmt.Errorf("%s wrote no usable audio: %w", program, err)
	}
	return samples, nil
}

func wordsPerMinute(speed float64) string { return strconv.Itoa(int(usualPace * speed)) }

// withoutCommands parts doubled brackets, between which say reads commands and espeak-ng phonemes.
func withoutCommands(text string) string {
	var plain []rune
	for _, r := range text {
		if r == '[' && len(plain) > 0 && plain[len(plain)-1] == '[' {
			plain = append(plain, ' ')
		}
		plain = append(plain, r)
	}
	return string(plain)
}
