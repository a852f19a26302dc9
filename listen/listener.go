package listen

import (
	"context"
	"fmt"
	"sync"

	"github.com/voice-mcp/voice-mcp/internal/lang"
	"github.com/voice-mcp/voice-mcp/listen/internal/whisper"
	"github.com/voice-mcp/voice-mcp/listen/internal/whispercpp"
	"github.com/voice-mcp/voice-mcp/listen/internal/whisperonnx"
	"github.com/voice-mcp/voice-mcp/models"
	"github.com/voice-mcp/voice-mcp/vad"
)

// The local engines.
const (
	engineONNX = "onnx"
	engineCPP  = "whisper.cpp"
)

// AutoEngine is the engine that "auto" means on this machine.
func AutoEngine() string {
	if whispercpp.HasGPU() {
		return engineCPP
	}
	return engineONNX
}

// Listener loads each model when it is first needed, and keeps it. Its zero
// value is ready, and it is safe for concurrent use.
type Listener struct {
	silero  loaded[*vad.Model]
	whisper loaded[*whisper.Decoder]
}

// Close frees the models. No call may be under way.
func (l *Listener) Close() {
	l.silero.close()
	l.whisper.close()
}

// Check reports a missing model or a bad option, and loads only Silero.
func (l *Listener) Check(o Options) error {
	if _, err := l.recogniser(o); err != nil {
		return err
	}
	_, err := l.voiceModel(o)
	return err
}

// Warm loads the models, so that the first turn is as quick as any.
func (l *Listener) Warm(ctx context.Context, o Options) error {
	r, err := l.recogniser(o)
	if err != nil {
		return err
	}
	if _, err := l.voiceModel(o); err != nil {
		return err
	}
	return r.warm(ctx)
}

func (l *Listener) voiceModel(o Options) (*vad.Model, error) {
	path, err := models.Folder(o.ModelsDir).Silero()
	if err != nil {
		return nil, err
	}
	return l.silero.get(path, func() (*vad.Model, error) { return vad.Open(path) })
}

func (l *Listener) recogniser(o Options) (*recogniser, error) {
	r := &recogniser{transcriber: o.Transcriber, glossary: newGlossary(o.Vocabulary), filter: o.Filter}
	for _, written := range o.Languages {
		tag, err := lang.Parse(written)
		if err != nil {
			return nil, err
		}
		if tag.Base != "" {
			r.languages = append(r.languages, tag)
		}
	}
	if r.transcriber != nil {
		return r, nil
	}
	english := len(r.languages) > 0
	for _, tag := range r.languages {
		english = english && tag.Base == "en"
	}
	files, err := models.Folder(o.ModelsDir).Whisper(o.Model, english)
	if err != nil {
		return nil, err
	}
	engine := o.Engine
	if files.Encoder == "" {
		engine = engineCPP
	} else if engine == "auto" || engine == "" {
		engine = AutoEngine()
	}
	local := localWhisper{decoders: &l.whisper}
	switch engine {
	case engineONNX:
		local.path, r.quick = files.Encoder, true
		local.open = func() (whisper.Network, error) { return whisperonnx.Open(files.Encoder, files.Decoder, files.Rules) }
	case engineCPP:
		local.path, r.quick, err = files.GGML, whispercpp.HasGPU(), whispercpp.Available()
		local.open = func() (whisper.Network, error) { return whispercpp.Open(files.GGML) }
	default:
		err = fmt.Errorf("there is no listening engine %q; use auto, %s or %s", engine, engineONNX, engineCPP)
	}
	r.transcriber = local
	return r, err
}

// localWhisper is the Transcriber for both local engines.
type localWhisper struct {
	decoders *loaded[*whisper.Decoder]
	path     string
	open     func() (whisper.Network, error)
}

func (w localWhisper) load() (*whisper.Decoder, error) {
	return w.decoders.get(w.path, func() (*whisper.Decoder, error) {
		network, err := w.open()
		if err != nil {
			return nil, err
		}
		return whisper.NewDecoder(network), nil
	})
}

func (w localWhisper) Transcribe(ctx context.Context, samples []float32, hints Hints) (Transcript, error) {
	decoder, err := w.load()
	if err != nil {
		return Transcript{}, err
	}
	result, err := decoder.Transcribe(ctx, samples, whisper.Hints(hints))
	segment := Segment{Text: result.Text, Confidence: result.Confidence, NoSpeech: result.NoSpeech, Doubt: 1 - result.Closure, Rivals: result.Rivals}
	return Transcript{Language: result.Language, Segments: []Segment{segment}}, err
}

// loaded keeps models by path. A failure is not kept, so a repair needs no restart.
type loaded[Model interface{ Close() }] struct {
	mu     sync.Mutex
	byPath map[string]Model
}

func (l *loaded[Model]) get(path string, open func() (Model, error)) (Model, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if model, found := l.byPath[path]; found {
		return model, nil
	}
	model, err := open()
	if err == nil {
		if l.byPath == nil {
			l.byPath = map[string]Model{}
		}
		l.byPath[path] = model
	}
	return model, err
}

func (l *loaded[Model]) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, model := range l.byPath {
		model.Close()
	}
	clear(l.byPath)
}
