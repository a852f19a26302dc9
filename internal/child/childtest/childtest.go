// Package childtest puts stand-ins for other programs on a test's PATH.
package childtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Fake is a shell script that records how it was last called.
type Fake struct{ path string }

// Install puts a script first on the PATH under a name. The script finds each of
// the files as "$0.NAME", its input as "$0.input", and its last argument as "$last".
func Install(t *testing.T, name, script string, files map[string][]byte) Fake {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	path := filepath.Join(folder, name)
	write := func(path string, data []byte) {
		if err := os.WriteFile(path, data, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	write(path, []byte("#!/bin/sh\n"+`printf '%s\n' "$@" >"$0.args"; cat >"$0.input"; for last; do :; done`+"\n"+script+"\n"))
	for suffix, data := range files {
		write(path+"."+suffix, data)
	}
	return Fake{path}
}

// File is the content of "$0.NAME", or empty.
func (f Fake) File(name string) string {
	data, _ := os.ReadFile(f.path + "." + name)
	return string(data)
}

// Args are the arguments of the last call, joined by spaces.
func (f Fake) Args() string { return strings.Join(strings.Fields(f.File("args")), " ") }

// Input is what the last call was given to read.
func (f Fake) Input() string { return f.File("input") }
