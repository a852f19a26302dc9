package room

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// The process's own surroundings, noted before any test enters a room.
var (
	outerEnv      = os.Environ()
	outerCache, _ = os.UserCacheDir()
	outerDir, _   = os.Getwd()
)

// Binary is the path of voice-mcp: VOICE_TEST_BINARY, or else a build made once.
func Binary(t TB) string {
	t.Helper()
	path, err := binaryPath()
	if err != nil {
		t.Fatalf("room: %v", err)
	}
	return path
}

var binaryPath = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("VOICE_TEST_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	key := sha256.Sum256([]byte(outerDir))
	path := filepath.Join(outerCache, "voice-mcp-test", fmt.Sprintf("bin-%x", key[:4]), "voice-mcp")
	build := exec.Command("go", "build", "-o", path, "github.com/voice-mcp/voice-mcp/cmd/voice-mcp")
	build.Env, build.Dir = outerEnv, outerDir
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building voice-mcp: %w\n%s", err, out)
	}
	return path, nil
})

// Program prepares any program to run in the room, with Home as its folder.
func (r *Room) Program(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = r.Env(), r.Home, time.Second
	return cmd
}

// Command prepares voice-mcp to run in the room.
func (r *Room) Command(args ...string) *exec.Cmd {
	r.t.Helper()
	r.usedBinary.Store(true)
	return r.Program(Binary(r.t), args...)
}

// Output is what a finished command left.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// Run runs voice-mcp to its end. An exit code other than zero does not fail the test.
func (r *Room) Run(args ...string) Output {
	r.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := r.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	r.check(cmd.Start())
	limit := time.AfterFunc(Patience, func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait() // the exit code says all
	if !limit.Stop() {
		r.t.Fatalf("room: voice-mcp %v did not end in %v\n%s", args, Patience, &stderr)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Hosts lists the process ids of this room's running hosts.
func (r *Room) Hosts() []int {
	var hosts []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		args := procList(pid, "cmdline")
		isHost := len(args) > 1 && strings.HasPrefix(filepath.Base(args[0]), "voice-mcp") && args[1] == "host" && !slices.Contains(args, "--stop")
		if isHost && slices.Contains(procList(pid, "environ"), "HOME="+r.Home) {
			hosts = append(hosts, pid)
		}
	}
	return hosts
}

// procList reads one of a process's lists. A process that has gone has none.
func procList(pid int, name string) []string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return strings.Split(string(data), "\x00")
}

// stopHost asks the room's host to leave, and kills one that does not.
func (r *Room) stopHost() {
	if r.usedBinary.Load() && len(r.Hosts()) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		stop := exec.CommandContext(ctx, Binary(r.t), "host", "--stop")
		stop.Env = r.Env()
		_ = stop.Run()
	}
	for _, pid := range r.Hosts() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}
