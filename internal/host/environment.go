package host

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/conversation"
)

// The host outlives the agent that started it and serves others, so it inherits
// only what audio and the programs that it runs need: no keys, and no settings.
var (
	inheritedNames = []string{
		"PATH", "HOME", "USER", "LOGNAME", "LANG", "LANGUAGE", "TZ", "DISPLAY",
		"XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "AUDIODEV",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "WSLENV", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH",
		"CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS", "GOMAXPROCS", "ESPEAK_DATA_PATH", "VOICE_ONNXRUNTIME",
	}
	inheritedPrefixes = []string{"LC_", "PULSE_", "PIPEWIRE_", "ALSA_", "PA_ALSA_", "JACK_", "WSL_", "GGML_"}
	pathNames         = []string{"HOME", "VOICE_ONNXRUNTIME", "SSL_CERT_FILE", "ESPEAK_DATA_PATH"}
)

// environment picks the host's variables from ours.
func environment(ours []string) []string {
	picked := []string{} // Never nil, which would mean all of ours.
	for _, entry := range ours {
		name, value, _ := strings.Cut(entry, "=")
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		if value == "" || !slices.Contains(inheritedNames, name) && !slices.ContainsFunc(inheritedPrefixes, hasPrefix) {
			continue
		}
		if slices.Contains(pathNames, name) {
			value = absolute(value)
		}
		picked = append(picked, name+"="+value)
	}
	// Some clients strip it, and without it the sound server cannot be found.
	if !slices.ContainsFunc(picked, func(entry string) bool { return strings.HasPrefix(entry, "XDG_RUNTIME_DIR=") }) {
		if folder := fmt.Sprintf("/run/user/%d", os.Getuid()); exists(folder) {
			picked = append(picked, "XDG_RUNTIME_DIR="+folder)
		}
	}
	return picked
}

// portable makes the caller's paths mean the same to a host that runs in /.
func portable(caller conversation.Caller) conversation.Caller {
	s := &caller.Settings
	s.ModelsDir = absolute(s.ModelsDir)
	if strings.ContainsRune(s.WhisperModel, '/') || filepath.Ext(s.WhisperModel) == ".bin" {
		s.WhisperModel = absolute(s.WhisperModel)
	}
	if len(s.Player) > 0 {
		s.Player = slices.Clone(s.Player)
		if program, err := exec.LookPath(s.Player[0]); err == nil {
			s.Player[0] = absolute(program)
		}
		for i, argument := range s.Player[1:] {
			if strings.HasPrefix(argument, "./") || strings.HasPrefix(argument, "../") {
				s.Player[i+1] = absolute(argument)
			}
		}
	}
	return caller
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
