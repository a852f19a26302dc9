// Package host shares one conversation among processes. The host serves it on a
// Unix socket, and a Client, which starts the host when needed, is its Voice.
//
// The wire is HTTP/1.1: a JSON request is posted to /OPERATION, and answered by
// newline-delimited JSON events. The response's header is sent before any work
// is done, so a call that got none may be made again, and no other. A stream
// that ends without its final event is a crash. The wire only gains fields.
package host

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/conversation"
	"github.com/voice-mcp/voice-mcp/models"
)

// The operations.
const (
	opSpeak  = "speak"
	opListen = "listen"
	opWarm   = "warm"
	opStatus = "status"
	opWatch  = "watch"
	opStop   = "stop"
	opMute   = "mute"
	opLeave  = "leave"
	// opAttend stays open for as long as an agent lives, so that its death is noticed between calls.
	opAttend = "attend"
	// opKeep returns words that a client could not deliver.
	opKeep = "keep"
	opInfo = "info"
	// opDrain asks the host to finish its work and leave; opQuit, to leave now.
	opDrain = "drain"
	opQuit  = "quit"
)

const (
	versionHeader = "Voice-Version"
	maxRequest    = 32 << 20
)

type request struct {
	Caller    conversation.Caller    `json:"caller,omitzero"`
	Speech    conversation.Speech    `json:"speech,omitzero"`
	Listening conversation.Listening `json:"listening,omitzero"`
	Agent     string                 `json:"agent,omitempty"`
	Devices   conversation.Muted     `json:"devices,omitzero"`
	Muted     bool                   `json:"muted,omitempty"`
	Unread    conversation.Unread    `json:"unread,omitzero"`
}

type event struct {
	Final  bool                 `json:"final,omitempty"`
	Result conversation.Result  `json:"result,omitzero"`
	Status *conversation.Status `json:"status,omitempty"`
	Unread conversation.Unread  `json:"unread,omitzero"`
	Info   Info                 `json:"info,omitzero"`
	Error  *remoteError         `json:"error,omitempty"`
}

// Info describes a running host.
type Info struct {
	PID     int       `json:"pid"`
	Version string    `json:"version"`
	Started time.Time `json:"started"`
	// HTTP is the URL at which it serves its models, if it does.
	HTTP string `json:"http,omitempty"`
}

// remoteError is an error that has crossed the wire. Its Cause keeps errors.Is working.
type remoteError struct {
	Message string `json:"message"`
	Cause   string `json:"cause,omitempty"`
}

var causes = map[string]error{
	"closed":        conversation.ErrClosed,
	"only_zeros":    audio.ErrOnlyZeros,
	"missing_model": models.ErrMissing,
}

func (e *remoteError) Error() string { return e.Message }
func (e *remoteError) Unwrap() error { return causes[e.Cause] }

func encodeError(err error) *remoteError {
	if err == nil {
		return nil
	}
	encoded := &remoteError{Message: err.Error()}
	for name, cause := range causes {
		if errors.Is(err, cause) {
			encoded.Cause = name
		}
	}
	return encoded
}

// Build identifies a program, so that the newer of two can be told.
type Build struct {
	Version string
	// Modified is the executable's time, which orders builds of one version.
	Modified time.Time
}

func (b Build) header() string { return fmt.Sprintf("%d %s", b.Modified.Unix(), b.Version) }

// olderThan compares the build with a client's version header.
func (b Build) olderThan(header string) bool {
	order := func(header string) []int64 {
		n := make([]int64, 4)
		// Whatever does not parse counts as zero.
		_, _ = fmt.Sscanf(strings.Replace(header, " v", " ", 1), "%d %d.%d.%d", &n[3], &n[0], &n[1], &n[2])
		return n
	}
	return header != "" && slices.Compare(order(b.header()), order(header)) < 0
}
