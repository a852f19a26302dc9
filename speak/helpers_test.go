package speak

import (
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/listen"
)

// The tests share their models, which take seconds to load.
var (
	shared   = New()
	listener listen.Listener
)

func TestMain(m *testing.M) {
	m.Run()
	shared.Close()
	listener.Close()
}

func prepare(t *testing.T, text string, o Options) *Script {
	t.Helper()
	script, err := shared.Prepare(text, installed(o))
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func installed(o Options) Options {
	if o.ModelsDir == "" {
		o.ModelsDir = os.Getenv("VOICE_MODELS_DIR")
	}
	return o
}

func lines(t *testing.T, script *Script) []Line {
	t.Helper()
	lines, err := script.Lines(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

type rendering struct {
	chunks []Chunk
	notes  string
	err    error
}

func render(t *testing.T, script *Script) rendering {
	t.Helper()
	var r rendering
	notes, err := script.Render(t.Context(), func(chunk Chunk) error {
		r.chunks = append(r.chunks, chunk)
		return nil
	})
	r.notes, r.err = strings.Join(notes, " "), err
	return r
}

func (r rendering) text() string {
	var texts []string
	for _, chunk := range r.chunks {
		texts = append(texts, chunk.Text)
	}
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}

// heard returns what Whisper makes of the speech, as plain words.
func (r rendering) heard(t *testing.T, language string) string {
	t.Helper()
	if r.err != nil {
		t.Fatal(r.err)
	}
	var samples []float32
	for _, chunk := range r.chunks {
		samples = append(samples, audio.Resample(chunk.Samples, chunk.Rate, listen.Rate)...)
	}
	text, err := listener.Transcribe(t.Context(), samples, listen.Options{
		ModelsDir: os.Getenv("VOICE_MODELS_DIR"), Engine: "onnx", Model: "base", Languages: []string{language}, VADThreshold: 0.5,
	})
	if err != nil {
		t.Fatal(err)
	}
	return plain(text)
}

func plain(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }), " ")
}
