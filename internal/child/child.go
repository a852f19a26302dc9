// Package child runs the programs that speak or play for us.
package child

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	maxOutput    = 128 << 20
	maxComplaint = 64 << 10
	maxQuoted    = 200
)

// Run gives a program its input and returns its output. No shell is involved,
// and the program never sees our standard streams, which may carry MCP. When
// ctx ends or the time is up, it is killed with all that it started.
func Run(ctx context.Context, timeout time.Duration, input []byte, program string, args ...string) ([]byte, error) {
	name := filepath.Base(program)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%s did not finish in %v", name, timeout.Round(time.Second)))
	defer cancel()
	output, complaint := &boundedBuffer{limit: maxOutput}, &boundedBuffer{limit: maxComplaint}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), output, complaint
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("%s failed: %w%s", name, err, lastLine(complaint.kept))
	case output.overflowed:
		return nil, fmt.Errorf("%s wrote more than %d MiB", name, maxOutput>>20)
	}
	return output.kept, nil
}

// lastLine is where programs, Python's among them, say what went wrong.
func lastLine(complaint []byte) string {
	text := strings.TrimSpace(string(complaint))
	if text == "" {
		return ""
	}
	return fmt.Sprintf(" (%.*s)", maxQuoted, text[strings.LastIndexAny(text, "\r\n")+1:])
}

// boundedBuffer drops what is over its limit, so that a talkative program is not blocked.
type boundedBuffer struct {
	kept       []byte
	limit      int
	overflowed bool
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	room := b.limit - len(b.kept)
	b.overflowed = b.overflowed || len(data) > room
	b.kept = append(b.kept, data[:min(len(data), room)]...)
	return len(data), nil
}
