package audio

/*
#cgo linux LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>

static void say_nothing(void) {}

// ALSA and JACK print dozens of lines about every device that they probe.
static void silence_libraries(void) {
	const char *setters[] = {"snd_lib_error_set_handler", "jack_set_error_function", "jack_set_info_function", "PaUtil_SetDebugPrintFunction"};
	for (unsigned i = 0; i < sizeof setters / sizeof *setters; i++) {
		void (*set)(void (*)(void)) = dlsym(RTLD_DEFAULT, setters[i]);
		if (set) set(say_nothing);
	}
}
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/gordonklaus/portaudio"
)

// controlLimit is how long a sound system may take to open or close a stream.
const controlLimit = 10 * time.Second

var errStuck = errors.New("the sound system does not answer; restart it, or reconnect the device")

// controls feeds the one goroutine that may call PortAudio.
var controls = sync.OnceValue(func() chan<- func() {
	calls := make(chan func())
	go func() {
		runtime.LockOSThread()
		for call := range calls {
			call()
		}
	}()
	return calls
})

// control runs call on PortAudio's goroutine. If that takes too long it gives up
// waiting, and undo follows the call if it ever succeeds.
func control(call func() error, undo func()) error {
	limit, done, abandoned := time.After(controlLimit), make(chan error), make(chan struct{})
	defer close(abandoned)
	select {
	case controls() <- func() {
		err := call()
		select {
		case done <- err:
		case <-abandoned:
			if err == nil {
				undo()
			}
		}
	}:
	case <-limit:
		return errStuck
	}
	select {
	case err := <-done:
		return err
	case <-limit:
		return errStuck
	}
}

// acquire starts PortAudio, which counts its users. It reads the device list
// when the first one comes, so the list is fresh whenever nothing was open.
func acquire() error {
	C.silence_libraries()
	if err := portaudio.Initialize(); err != nil {
		return fmt.Errorf("start PortAudio: %w; run `voice-mcp doctor`", err)
	}
	return nil
}

func release() { _ = portaudio.Terminate() } // fails only without a matching acquire

// stream is an open PortAudio stream in one direction.
type stream struct {
	native         *portaudio.Stream
	device         string
	rate, channels int
	latency        time.Duration
	closing        sync.Once
}

// open starts s on the named device, in the first format that the device takes.
// The callback gets interleaved samples, and may read the format from s.
func (s *stream) open(way direction, name string, callback func([]float32)) error {
	return control(func() error {
		if err := acquire(); err != nil {
			return err
		}
		device, err := way.find(name)
		if err == nil {
			err = s.start(way, device, callback)
		}
		if err != nil {
			release()
		}
		return err
	}, s.stop)
}

func (s *stream) start(way direction, device *portaudio.DeviceInfo, callback func([]float32)) (err error) {
	s.device = device.Name
	for _, s.rate = range []int{int(device.DefaultSampleRate), 48000, 44100, 16000} {
		for _, s.channels = range []int{1, 2, way.channels(device)} {
			if s.native, err = portaudio.OpenStream(way.parameters(device, s.rate, s.channels), callback); err != nil {
				continue
			}
			s.latency = s.native.Info().InputLatency + s.native.Info().OutputLatency
			if err = s.native.Start(); err == nil {
				return nil
			}
			_ = s.native.Close() // Start's error is the one to report
		}
	}
	return fmt.Errorf("cannot open the %s %q: %w; check that it is connected and that no other program holds it, or choose another with `voice-mcp devices`",
		way.noun, device.Name, err)
}

// stop drops whatever the stream still holds. A device that has gone may refuse, and is free all the same.
func (s *stream) stop() {
	_ = s.native.Abort()
	_ = s.native.Close()
	release()
}

func (s *stream) close() {
	s.closing.Do(func() {
		closed := make(chan struct{})
		go func() { controls() <- func() { s.stop(); close(closed) } }()
		select {
		case <-closed:
		case <-time.After(controlLimit): // it stays in line, and the next open reports the fault
		}
	})
}
