package main

import (
	"bufio"
	"bytes"
	"embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/voice-mcp/voice-mcp/internal/onnx"
	"github.com/voice-mcp/voice-mcp/models"
)

//go:embed peers/*.py peers/requirements.txt
var peerFiles embed.FS

// kokoroVoice is the voice that both sides use.
const kokoroVoice = "af_heart"

// peers is the running peers/server.py, and the folder that holds all the peers.
type peers struct {
	folder, url string
	pid         int
	texts       map[string]string // faster-whisper's transcripts so far, by file
}

func startPeers(s *scope, folder, modelsDir string) (*peers, error) {
	if folder == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; choose a folder with -cache", err)
		}
		folder = filepath.Join(cache, "voice-mcp-bench")
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	p := &peers{folder: folder, texts: map[string]string{}}
	if err := p.install(); err != nil {
		return nil, fmt.Errorf("installing the peers in %s, which needs python3-venv, python3-dev and libasound2-dev: %w", folder, err)
	}
	return p, p.serve(s, models.Folder(modelsDir))
}

func (p *peers) path(inside string) string { return filepath.Join(p.folder, inside) }

func (p *peers) install() error {
	if err := os.MkdirAll(p.path("peers"), 0o700); err != nil {
		return err
	}
	lock := flock.New(p.path("install.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	names, _ := fs.Glob(peerFiles, "peers/*") // the pattern is valid, and the files are embedded
	for _, name := range names {
		content, _ := peerFiles.ReadFile(name)
		if err := renameio.WriteFile(p.path(name), content, 0o600); err != nil {
			return err
		}
	}
	python := p.path("venv/bin/python")
	if err := p.whenChanged("requirements.txt", []string{"python3", "-m", "venv", p.path("venv")},
		[]string{python, "-m", "pip", "install", "--quiet", "-r", p.path("peers/requirements.txt")}); err != nil {
		return err
	}
	return p.whenChanged("prepare.py", []string{python, p.path("peers/prepare.py"), p.path("models")})
}

// whenChanged runs the commands, unless they have succeeded with this version of a file.
func (p *peers) whenChanged(name string, commands ...[]string) error {
	version, _ := peerFiles.ReadFile("peers/" + name)
	stamp := p.path(name + ".done")
	if done, _ := os.ReadFile(stamp); bytes.Equal(done, version) {
		return nil
	}
	for _, args := range commands {
		progress("%s", strings.Join(args, " "))
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), "HF_HUB_DISABLE_TELEMETRY=1")
		cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
		if err := cmd.Run(); err != nil {
			return err
		}
	}
	return os.WriteFile(stamp, version, 0o600)
}

func (p *peers) serve(s *scope, folder models.Folder) error {
	network, err := folder.Kokoro()
	if err != nil {
		return err
	}
	voice, err := folder.KokoroVoice(kokoroVoice)
	if err != nil {
		return err
	}
	cmd := exec.Command(p.path("venv/bin/python"), p.path("peers/server.py"),
		"--models", p.path("models"), "--kokoro", network, "--voice", voice, "--threads", fmt.Sprint(onnx.Threads()))
	cmd.Env, cmd.Stderr = append(os.Environ(), "HF_HUB_OFFLINE=1"), os.Stderr
	if _, err := cmd.StdinPipe(); err != nil { // it lives as long as this pipe
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return fmt.Errorf("the peers' server did not start; delete %s to install it again", p.folder)
	}
	p.url, p.pid = strings.TrimSpace(line), cmd.Process.Pid
	return nil
}

func (p *peers) post(route string, body []byte, answer any) error {
	response, err := http.Post(p.url+route, "application/octet-stream", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	return json.NewDecoder(response.Body).Decode(answer)
}

// transcript is what an engine made of a clip, and how long it took.
type transcript struct {
	Text string        `json:"text"`
	Took time.Duration `json:"nanoseconds"`
}

// fasterWhisper transcribes a clip now, and keeps the text for peerText.
func (t *trial) fasterWhisper(c clip) (result transcript) {
	body, err := binary.Append(nil, binary.LittleEndian, c.samples)
	t.check(err)
	t.check(t.peer().post("/bench/transcribe", body, &result))
	t.peer().texts[c.name] = result.Text
	return result
}

// peerText is faster-whisper's transcript of a recording, made once in a run.
func (t *trial) peerText(c clip) string {
	if text, ok := t.peer().texts[c.name]; ok {
		return text
	}
	return t.fasterWhisper(c).Text
}

// words applies Whisper's normaliser.
func (t *trial) words(text string) (words []string) {
	t.check(t.peer().post("/bench/words", []byte(text), &words))
	return words
}
