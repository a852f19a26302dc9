package child

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestFailureQuotesTheLastLine(t *testing.T) {
	_, err := Run(t.Context(), time.Minute, nil, "sh", "-c", "echo Traceback >&2; echo no network >&2; exit 3")
	if err == nil || err.Error() != "sh failed: exit status 3 (no network)" {
		t.Errorf("got %v", err)
	}
}

func TestAStallTimesOut(t *testing.T) {
	if _, err := Run(t.Context(), 50*time.Millisecond, nil, "sleep", "600"); err == nil || !strings.Contains(err.Error(), "sleep did not finish") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsGrandchildren(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() {
		_, err := Run(ctx, time.Minute, nil, "sh", "-c", `sleep 30 >"$0" & wait`, path)
		ended <- err
	}()
	pipe, err := os.Open(path) // returns once the grandchild holds the other end
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pipe.Close() }()
	cancel()
	cancelled := time.Now()
	if _, err := io.ReadAll(pipe); err != nil || time.Since(cancelled) > 20*time.Second {
		t.Errorf("the grandchild lived on: %v", err)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
