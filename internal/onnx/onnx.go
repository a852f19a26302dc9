// Package onnx is the one owner of ONNX Runtime: it finds the library and makes
// sessions.
package onnx

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// LibraryVariable names the environment variable that selects another build of the library.
const LibraryVariable = "VOICE_ONNXRUNTIME"

// maxThreads is where more threads stop paying for models of this size.
const maxThreads = 4

// Threads is how many threads one inference should use on this machine.
func Threads() int { return min(runtime.GOMAXPROCS(0), maxThreads) }

// Library returns the path of ONNX Runtime: the one that LibraryVariable names,
// else the one in lib/voice-mcp beside the program's own folder.
func Library() (string, error) {
	path := os.Getenv(LibraryVariable)
	if path == "" {
		program, err := os.Executable()
		if err == nil {
			program, err = filepath.EvalSymlinks(program)
		}
		if err != nil {
			return "", fmt.Errorf("find this program's folder: %w", err)
		}
		name := "libonnxruntime.so"
		if runtime.GOOS == "darwin" {
			name = "libonnxruntime.dylib"
		}
		path = filepath.Join(filepath.Dir(program), "..", "lib", "voice-mcp", name)
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("ONNX Runtime is missing (%w); run `make install` again, or set %s to the library's path", err, LibraryVariable)
	}
	return path, nil
}

var starting sync.Mutex

// Start loads the library if it is not loaded yet, and returns its version.
// Open does this too. A failure is not remembered, so a repair needs no restart.
func Start() (version string, err error) {
	starting.Lock()
	defer starting.Unlock()
	if !ort.IsInitialized() {
		path, err := Library()
		if err != nil {
			return "", err
		}
		ort.SetSharedLibraryPath(path)
		if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
			return "", fmt.Errorf("load ONNX Runtime from %s: %w; version 1.24 or newer is needed, which `make install` fetches", path, err)
		}
		if err := ort.DisableTelemetry(); err != nil {
			return "", fmt.Errorf("turn ONNX Runtime's telemetry off: %w", err)
		}
	}
	return ort.GetVersion(), nil
}

// Spec describes a session.
type Spec struct {
	Path string
	// Data, if set, is the model itself, and Path only names it in errors.
	Data            []byte
	Inputs, Outputs []string
	Threads         int
	// Tune, if set, adjusts the options before the session is made.
	Tune func(*ort.SessionOptions) error
}

// Session is a loaded model. Run may be called concurrently.
type Session struct {
	session *ort.DynamicAdvancedSession
	outputs int
}

// Open loads a model. Its threads use no CPU between runs.
func Open(spec Spec) (*Session, error) {
	if _, err := Start(); err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, fmt.Errorf("make session options: %w", err)
	}
	defer Free(options)
	err = errors.Join(
		options.SetIntraOpNumThreads(spec.Threads),
		options.SetInterOpNumThreads(1),
		// Every input has another length, so a remembered plan is never used again.
		options.SetMemPattern(false),
		options.AddSessionConfigEntry("session.force_spinning_stop", "1"),
	)
	if err == nil && spec.Tune != nil {
		err = spec.Tune(options)
	}
	if err != nil {
		return nil, fmt.Errorf("set session options: %w", err)
	}
	var session *ort.DynamicAdvancedSession
	if spec.Data != nil {
		session, err = ort.NewDynamicAdvancedSessionWithONNXData(spec.Data, spec.Inputs, spec.Outputs, options)
	} else {
		session, err = ort.NewDynamicAdvancedSession(spec.Path, spec.Inputs, spec.Outputs, options)
	}
	if err != nil {
		return nil, fmt.Errorf("load %s: %s; run `voice-mcp setup-models` to replace it", spec.Path, strings.TrimSpace(err.Error()))
	}
	return &Session{session: session, outputs: len(spec.Outputs)}, nil
}

// Run returns the model's outputs, which the caller must Free. Cancelling ctx
// stops it at the next operator.
func (s *Session) Run(ctx context.Context, inputs ...ort.Value) ([]ort.Value, error) {
	outputs := make([]ort.Value, s.outputs)
	return outputs, s.RunInto(ctx, inputs, outputs)
}

// RunInto is Run with outputs that the caller may have made already; nil ones are made here.
func (s *Session) RunInto(ctx context.Context, inputs, outputs []ort.Value) error {
	if ctx.Done() == nil {
		return s.session.Run(inputs, outputs)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	options, err := ort.NewRunOptions()
	if err != nil {
		return fmt.Errorf("make run options: %w", err)
	}
	defer Free(options)
	terminated := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(terminated)
		_ = options.Terminate() // a run that ignores it only ends later
	})
	err = s.session.RunWithOptions(inputs, outputs, options)
	if !stop() {
		<-terminated // the options must outlive that call
		if err != nil {
			return ctx.Err()
		}
	}
	return err
}

// Close frees the model. No Run may be under way.
func (s *Session) Close() { Free(s.session) }

// Free releases tensors and other native objects, and skips nil interfaces.
func Free[T interface{ Destroy() error }](objects ...T) {
	for _, object := range objects {
		if any(object) != nil {
			_ = object.Destroy() // fails only for an object that is freed already
		}
	}
}
