package main

import (
	"os"
	"os/exec"
)

// roundTrip runs the program in bench/roundtrip, which prints its own table.
func (t *trial) roundTrip() {
	cmd := exec.Command("go", "run", "github.com/voice-mcp/voice-mcp/bench/roundtrip")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if t.json { // its table is not JSON
		cmd.Stdout = os.Stderr
	}
	t.check(cmd.Run())
}
