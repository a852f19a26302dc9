// Package espeak turns words into IPA with the espeak-ng program. Starting it
// costs far more than a sentence does, so one process is kept for each voice.
package espeak

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	// A line of input may give any number of lines of output, so each is followed
	// by raw phonemes that no word has.
	endInput, endOutput = "[[zzzpzzz]]", "zzzpzzz"
	// maxLine stays under the 1,000 bytes that espeak-ng reads at a time.
	maxLine = 600
	// maxWord, in bytes, stays under the length at which espeak-ng drops the rest of a word.
	maxWord = 80
	// patience is how long one line may take before the process counts as hung.
	patience = 20 * time.Second
)

// Program returns the path of espeak-ng. Clients may start us with a bare PATH,
// so the package managers' folders are tried too.
func Program() (string, error) {
	for _, folder := range []string{"", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"} {
		if path, err := exec.LookPath(folder + "espeak-ng"); err == nil {
			return path, nil
		}
	}
	return "", errors.New("espeak-ng is missing; install it (`apt install espeak-ng` or `brew install espeak-ng`)")
}

// Pool holds the running processes. The zero value is ready, and safe for
// concurrent use. The processes end with Close, or with this program.
type Pool struct {
	mu      sync.Mutex
	running map[string]*process
}

// Close ends every process. The pool may be used again.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, process := range p.running {
		process.close()
	}
	p.running = nil
}

// words returns the IPA of words that hold no punctuation or control codes.
func (p *Pool) words(ctx context.Context, voice, words string) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var ipa []string
	for _, line := range lines(words) {
		said, err := p.ask(ctx, voice, line)
		if err != nil && ctx.Err() == nil {
			said, err = p.ask(ctx, voice, line) // a kept process may have been ended from outside
		}
		if err != nil {
			return "", err
		}
		ipa = append(ipa, said...)
	}
	return strings.Join(ipa, " "), nil
}

func (p *Pool) ask(ctx context.Context, voice, line string) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if p.running[voice] == nil {
		started, err := start(voice)
		if err != nil {
			return nil, err
		}
		if p.running == nil {
			p.running = map[string]*process{}
		}
		p.running[voice] = started
	}
	said, err := p.running[voice].ask(line)
	if err != nil {
		p.running[voice].close()
		delete(p.running, voice)
		return nil, fmt.Errorf("espeak-ng gave no phonemes for the voice %q (%w); check that `espeak-ng -v %s test` works", voice, err, voice)
	}
	return said, nil
}

// lines packs words into lines that espeak-ng reads whole.
func lines(words string) []string {
	var packed []string
	for word := range strings.FieldsSeq(words) {
		for word != "" {
			end := min(len(word), maxWord)
			for end < len(word) && !utf8.RuneStart(word[end]) {
				end++
			}
			if last := len(packed) - 1; last >= 0 && len(packed[last])+end < maxLine {
				packed[last] += " " + word[:end]
			} else {
				packed = append(packed, word[:end])
			}
			word = word[end:]
		}
	}
	return packed
}

type process struct {
	command *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
}

func start(voice string) (*process, error) {
	program, err := Program()
	if err != nil {
		return nil, err
	}
	// Even when quiet it makes the sound, so its fastest rate halves the work.
	command := exec.Command(program, "-q", "-s", "440", "-b", "1", "-v", voice, "--ipa", "--tie=^")
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err = errors.Join(inErr, outErr); err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("start espeak-ng: %w", err)
	}
	return &process{command: command, in: in, out: bufio.NewReader(out)}, nil
}

func (p *process) ask(line string) ([]string, error) {
	hung := time.AfterFunc(patience, func() { _ = p.command.Process.Kill() })
	defer hung.Stop()
	if _, err := io.WriteString(p.in, line+"\n"+endInput+"\n"); err != nil {
		return nil, err
	}
	var said []string
	for {
		answer, err := p.out.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if strings.Contains(answer, endOutput) {
			return said, nil
		}
		said = append(said, strings.Fields(answer)...)
	}
}

func (p *process) close() {
	_ = p.command.Process.Kill() // it may have ended already
	_ = p.command.Wait()         // reports that it was killed
}
