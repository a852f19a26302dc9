// Package install adds the server, its hooks and its instructions to the files
// of MCP clients, and takes them out again. All else in those files is kept.
package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/voice-mcp/voice-mcp/internal/paths"
)

const (
	programName = "voice-mcp"
	serverName  = "voice"
)

// ErrUnknownClient is wrapped by the error for a name that is not in Names.
var ErrUnknownClient = errors.New("unknown client")

// Installer edits one user's clients.
type Installer struct {
	home    string
	program program
	system  string // as in runtime.GOOS
	getenv  func(string) string
}

// New returns an Installer of the running program for the current user.
func New() (*Installer, error) {
	home, err := paths.Home()
	if err != nil {
		return nil, err
	}
	path, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	// A link on the PATH outlasts an upgrade that moves its target.
	if link, err := exec.LookPath(programName); err == nil && program(path).isAt(link) {
		path = link
	}
	return &Installer{home: home, program: program(filepath.Clean(path)), system: runtime.GOOS, getenv: os.Getenv}, nil
}

// Options vary an installation. The zero value adds the server and the hooks.
type Options struct {
	// NoHooks leaves the hooks out, and removes ours if they are there.
	NoHooks bool
	// AllowTools pre-approves the tools.
	AllowTools bool
	// Summaries adds a block to the client's instructions that asks for spoken summaries.
	Summaries bool
	// Forward names more variables for a client that strips the environment to pass on.
	Forward []string
	// DryRun reports the changes without making them.
	DryRun bool
}

// Report says what was done to one client.
type Report struct {
	Client  string   `json:"client"`
	Changes []Change `json:"changes"`
	// Notes are what the user should know or do next.
	Notes []string `json:"notes,omitempty"`
}

// Action is what happened to a file.
type Action string

// The actions.
const (
	Created   Action = "created"
	Updated   Action = "updated"
	Deleted   Action = "deleted"
	Unchanged Action = "unchanged"
	Failed    Action = "failed" // the file is untouched
)

// Change is what happened to one file.
type Change struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	// Parts names what changed: "server", "hooks", "approval" or "summaries".
	Parts []string `json:"parts,omitempty"`
	// Backup is the copy that this change made, if it made one.
	Backup string `json:"backup,omitempty"`
	// Entry is our part of the file, to add by hand. It comes with Failed and with a dry run.
	Entry string `json:"entry,omitempty"`
}

// Install adds us to a client, or brings what is there up to date. A file that
// cannot be changed does not stop the others, so the Report counts even with an error.
func (in *Installer) Install(name string, options Options) (Report, error) {
	report := Report{Client: name, Changes: []Change{}}
	c, err := in.client(name)
	if err != nil {
		return report, err
	}
	// Approvals go by the server's name, so none may be given while the name is another's.
	if c.server.owner() == another {
		return report, fmt.Errorf("%s has a server named %q that does not run `%s serve`, so nothing was changed; rename or remove it, then install again",
			c.server.path, serverName, programName)
	}
	for _, t := range c.targets(options) {
		change, failure := t.install(options.DryRun)
		if t.adds() || change.Action != Unchanged {
			report.Changes = append(report.Changes, change)
		}
		err = errors.Join(err, failure)
	}
	if err == nil {
		report.Notes = c.notes(options, report.Changes)
	}
	return report, err
}

// Uninstall removes all that Install can add. Like Install, it goes on past a failure.
func (in *Installer) Uninstall(name string, dryRun bool) (Report, error) {
	report := Report{Client: name, Changes: []Change{}}
	c, err := in.client(name)
	if err != nil {
		return report, err
	}
	if c.server.owner() == another {
		c.allowList = ""
		report.Notes = append(report.Notes, fmt.Sprintf("The server named %q in %s is not ours, and was left alone.", serverName, c.server.path))
	}
	additions := c.server.additions()
	for _, t := range c.targets(Options{AllowTools: true, Summaries: true}) {
		change, failure := t.uninstall(dryRun)
		if change.Action != Unchanged {
			report.Changes = append(report.Changes, change)
		}
		if failure == nil && t.path == c.server.path && additions != "" {
			report.Notes = append(report.Notes, "Your own keys in the server's entry go with it: "+additions+".")
		}
		err = errors.Join(err, failure)
	}
	return report, err
}
