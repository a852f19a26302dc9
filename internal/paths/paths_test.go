package paths

import (
	"os/user"
	"testing"
)

func TestFoldersFollowHomeAlone(t *testing.T) {
	t.Setenv("HOME", "/home/ada")
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, "/elsewhere")
	}
	for want, folder := range map[string]func() (string, error){
		"/home/ada/.config/voice-mcp":      Config,
		"/home/ada/.local/share/voice-mcp": Data,
		"/home/ada/.local/state/voice-mcp": State,
	} {
		if got, err := folder(); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestHomeWithAnEmptyEnvironment(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", "")
	if got, err := Home(); got != account.HomeDir || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, account.HomeDir)
	}
}
