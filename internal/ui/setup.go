package ui

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/config"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/internal/install"
	"github.com/voice-mcp/voice-mcp/internal/local"
	"github.com/voice-mcp/voice-mcp/internal/paths"
	"github.com/voice-mcp/voice-mcp/models"
	"github.com/voice-mcp/voice-mcp/speak"
)

// editable are the only keys that the page may save. None names a program or a server.
var editable = []string{"name", "language", "speed", "listen_language", "input_device", "output_device", "vad_threshold", "rms_threshold", "barge_in"}

// touredFile, in the state folder, exists once the first-use tour has been taken or skipped.
const touredFile = "ui-toured"

// setup is all that the page's panels show.
type setup struct {
	Settings map[string]any `json:"settings"`
	// Overridden names the variable for each key that the environment sets.
	Overridden map[string]string `json:"overridden"`
	Catalogue  speak.Catalogue   `json:"catalogue"`
	Devices    []audio.Device    `json:"devices"`
	Models     []models.Item     `json:"models"`
	Clients    []install.Status  `json:"clients"`
	FirstUse   bool              `json:"first_use"`
	// Problem is what could not be read. The rest is shown all the same.
	Problem string `json:"problem,omitempty"`
}

func (s *Server) setup(*http.Request, struct{}) (any, error) {
	caller, settingsErr := s.caller()
	state := setup{Settings: map[string]any{}, Overridden: map[string]string{}, Models: models.Folder(caller.Settings.ModelsDir).Inventory()}
	for _, key := range config.Keys() {
		if slices.Contains(editable, key.Name) {
			if state.Settings[key.Name] = key.Value(caller.Settings); os.Getenv(key.Variable()) != "" {
				state.Overridden[key.Name] = key.Variable()
			}
		}
	}
	var voicesErr, devicesErr error
	state.Catalogue, voicesErr = catalogueOf(caller)
	state.Devices, devicesErr = audio.Devices()
	installer, clientsErr := install.New()
	if clientsErr == nil {
		state.Clients = installer.List()
	}
	if folder, err := paths.State(); err == nil {
		_, err = os.Stat(filepath.Join(folder, touredFile))
		state.FirstUse = err != nil
	}
	if err := errors.Join(settingsErr, voicesErr, devicesErr, clientsErr); err != nil {
		state.Problem = err.Error()
	}
	return state, nil
}

func catalogueOf(caller conversation.Caller) (speak.Catalogue, error) {
	devices := local.New()
	defer devices.Close()
	return devices.Voices(caller, "")
}

// setting is a key and its new value. An empty value brings back the default.
type setting struct{ Key, Value string }

func (s *Server) saveSetting(r *http.Request, request setting) (any, error) {
	var err error
	switch {
	case !slices.Contains(editable, request.Key):
		err = fmt.Errorf("%q cannot be changed here; use `voice-mcp config set`", request.Key)
	case request.Value == "":
		err = config.Unset(request.Key)
	default:
		err = config.Save(request.Key, request.Value)
	}
	if err != nil {
		return nil, err
	}
	return s.setup(r, struct{}{})
}

func (s *Server) preview(r *http.Request, request struct{ Voice string }) (any, error) {
	caller, err := s.caller()
	if err != nil {
		return nil, err
	}
	caller.Settings.Name, caller.Settings.Mode = request.Voice, "full"
	catalogue, err := catalogueOf(caller)
	if err != nil {
		return nil, err
	}
	return s.voice.Speak(r.Context(), caller, conversation.Speech{Text: catalogue.Sample, Kind: conversation.KindReply, Wait: true})
}

type clientChange struct {
	Name                string
	Install, AllowTools bool
}

func changeClient(_ *http.Request, request clientChange) (any, error) {
	installer, err := install.New()
	if err != nil {
		return nil, err
	}
	if request.Install {
		return installer.Install(request.Name, install.Options{AllowTools: request.AllowTools})
	}
	return installer.Uninstall(request.Name, false)
}

func endTour(*http.Request, struct{}) (any, error) {
	folder, err := paths.State()
	if err != nil {
		return nil, err
	}
	return nil, errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, touredFile), nil, 0o600))
}
