package install

import (
	"fmt"
	"os/exec"
)

// Status is how one client stands.
type Status struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Path is the file that lists the client's servers.
	Path string `json:"path"`
	// Detected means that the client's folder or program is on this machine.
	Detected bool `json:"detected"`
	// Installed means that Path has our server.
	Installed bool `json:"installed"`
	// Current means that the server and any hooks run this very program, with every key they need.
	Current bool `json:"current"`
	Hooks   bool `json:"hooks"`
	// Problem is why Install would fail.
	Problem string `json:"problem,omitempty"`
}

// List reports on every client. It changes nothing.
func (in *Installer) List() []Status {
	var list []Status
	for _, c := range in.clients() {
		list = append(list, c.status())
	}
	return list
}

func (c client) status() Status {
	status := Status{Name: c.name, Title: c.title, Path: c.server.path, Detected: c.detected()}
	switch c.server.owner() {
	case another:
		status.Problem = fmt.Sprintf("%s has another server named %q", c.server.path, serverName)
		return status
	case us:
		status.Installed = true
	}
	installed, current, err := c.server.part(Options{}).inspect()
	if err != nil {
		status.Problem = err.Error()
	}
	status.Current = installed && current
	if c.hooks != nil {
		status.Hooks, current, err = c.hooks.inspect()
		status.Current = status.Current && (current || !status.Hooks)
		if err != nil && status.Problem == "" {
			status.Problem = err.Error()
		}
	}
	return status
}

func (c client) detected() bool {
	_, err := exec.LookPath(c.command)
	return err == nil || exists(c.folder) || exists(c.server.path)
}
