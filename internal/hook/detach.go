package hook

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// handOverLimit keeps the client's wait under 100 ms, with this program's own start.
	handOverLimit = 40 * time.Millisecond
	// receiptDescriptor is the pipe that the child closes once it has read the event.
	receiptDescriptor = 3
	maxLogSize        = 64 << 10
)

// LogPath is where detached hooks report, in the state folder.
func LogPath(folder string) string { return filepath.Join(folder, "hook.log") }

// Detach runs this program again with args, on the same input and in a session
// of its own, so that neither a slow start nor the client's exit affects the
// other. It returns once the child has called Received, or after handOverLimit:
// a client may stop writing the event when its hook exits.
func Detach(input io.Reader, folder string, args ...string) error {
	deadline := time.Now().Add(handOverLimit)
	program, err := os.Executable()
	if err != nil {
		return err
	}
	receipt, childEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer receipt.Close()

	child := exec.Command(program, args...)
	child.Stdin, child.ExtraFiles = input, []*os.File{childEnd}
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if log, err := openLog(folder); err == nil { // the announcement matters more than its record
		defer log.Close()
		child.Stderr = log
	}
	err = child.Start()
	_ = childEnd.Close() // nothing was written to it
	if err != nil {
		return err
	}
	if err := receipt.SetReadDeadline(deadline); err != nil {
		return err
	}
	_, _ = receipt.Read(make([]byte, 1)) // ends by the child's close or by the deadline
	return nil
}

// Received lets the parent exit. Only a child of Detach may call it.
func Received() { _ = syscall.Close(receiptDescriptor) }

func openLog(folder string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(LogPath(folder)); err == nil && info.Size() > maxLogSize {
		flags |= os.O_TRUNC
	}
	return os.OpenFile(LogPath(folder), flags, 0o600)
}
