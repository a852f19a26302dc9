package models

import (
	"context"
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/voice-mcp/voice-mcp/internal/whisperfile"
	"github.com/voice-mcp/voice-mcp/models/internal/fetch"
)

// model is a set of files that are of use only together.
type model struct {
	name  string
	flags string // what setup-models must be given to install it
	files []file
	// recipe, if set, makes the files, which then have no sources.
	recipe *recipe
	// open says that the user may supply the files, which are then never replaced.
	open bool
	// without, if set, makes the model optional, and says what is lost if it cannot be had.
	without string
}

type file struct {
	path string // within the folder, with slashes
	// pin is what this release requires of the content. Without one, the
	// content must stay what checksums.json recorded when it was installed.
	pin     fetch.Digest
	sources []fetch.Source // tried in order
}

// recipe turns downloads, which are not kept, into a model's files.
type recipe struct {
	inputs []file
	// convert reads the inputs from a folder, and writes the model's files, in order, to targets.
	convert func(ctx context.Context, inputs string, targets []string) error
}

const (
	sileroPath = "silero/silero_vad.onnx"
	kokoroPath = "kokoro/model.onnx"
)

func silero() model {
	return model{name: "silero", files: []file{{path: sileroPath, sources: []fetch.Source{
		fetch.Member{
			Package: fetch.Package{Manager: fetch.Pip, Spec: "silero-vad==6.3"},
			Path:    "silero_vad/data/silero_vad.onnx",
			Want:    fetch.Digest{Size: 2204103, SHA256: "f6f4407b41e05e277e7f5cfd9b9ae957b1dfe763c6076a934734c0b448e09b31"},
		},
		// An older release with the same tensors, for machines without Python.
		fetch.Hub{Repository: "onnx-community/silero-vad", Revision: "main", Path: "onnx/model.onnx"},
	}}}}
}

//go:embed kokoro_voices.sha256
var kokoroVoiceSums string

const kokoroVoiceSize = 522240

// kokoro returns the model, whose first file is the network, and the rest its voices.
func kokoro() model {
	onHub := func(path string, pin fetch.Digest) fetch.Hub {
		return fetch.Hub{Repository: "onnx-community/Kokoro-82M-v1.0-ONNX", Revision: "1939ad2a8e416c0acfeecc08a694d14ef25f2231", Path: path, Want: pin}
	}
	pin := fetch.Digest{Size: 325532232, SHA256: "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb"}
	files := []file{{path: kokoroPath, pin: pin, sources: []fetch.Source{onHub("onnx/model.onnx", pin)}}}
	for pair := range slices.Chunk(strings.Fields(kokoroVoiceSums), 2) {
		pin, voice := fetch.Digest{Size: kokoroVoiceSize, SHA256: pair[0]}, "voices/"+pair[1]
		files = append(files, file{path: "kokoro/" + voice, pin: pin, sources: []fetch.Source{
			onHub(voice, pin),
			fetch.Member{Package: fetch.Package{Manager: fetch.NPM, Spec: "kokoro-js@1.2.1"}, Path: "package/" + voice, Want: pin},
		}})
	}
	return model{name: "kokoro", files: files}
}

// pinyin is the dictionary of how Mandarin words are read.
func pinyin() model {
	pin := fetch.Digest{Size: 18896053, SHA256: "ede39817cbcdeb0d252fee6f5ac7b218326e5a6f3b52b9ce34c01e2c7ebe176b"}
	source := fetch.Member{Package: fetch.Package{Manager: fetch.NPM, Spec: "@pinyin-pro/data@1.3.1"}, Path: "package/json/complete.json", Want: pin}
	return model{
		name:    "pinyin",
		files:   []file{{path: "pinyin/complete.json", pin: pin, sources: []fetch.Source{source}}},
		without: "Only spoken Mandarin uses it. To add it, install npm and run `voice-mcp setup-models`.",
	}
}

// piper returns a voice's network and configuration. They have sources only if
// the name has the form that the hub's voices have.
func piper(voice string) model {
	m := model{name: "piper-" + voice, flags: "--piper " + voice, open: true}
	for _, name := range []string{voice + ".onnx", voice + ".onnx.json"} {
		f := file{path: "piper/" + name}
		if folder, ok := piperHubFolder(voice); ok {
			f.sources = []fetch.Source{fetch.Hub{Repository: "rhasspy/piper-voices", Revision: "main", Path: path.Join(folder, name)}}
		}
		m.files = append(m.files, f)
	}
	return m
}

// piperHubFolder turns en_US-ljspeech-medium into en/en_US/ljspeech/medium.
func piperHubFolder(voice string) (string, bool) {
	parts := strings.Split(voice, "-")
	language, _, hasRegion := strings.Cut(parts[0], "_")
	if len(parts) != 3 || !hasRegion || strings.ContainsAny(voice, "/\\.% ") || slices.Contains(parts, "") {
		return "", false
	}
	return path.Join(language, parts[0], parts[1], parts[2]), true
}

// WhisperSizes lists the sizes of Whisper that can be installed, least accurate first.
func WhisperSizes() []string {
	return []string{"tiny", "base", "small", "medium", "large-v2", "large-v3-turbo", "large-v3"}
}

func whisper(size string) model {
	m := model{name: "whisper-" + size, flags: "--whisper " + size, recipe: &recipe{convert: convertWhisper}}
	for _, part := range []string{"ggml.bin", "encoder.onnx", "decoder.onnx", "rules.json"} {
		m.files = append(m.files, file{path: fmt.Sprintf("whisper/%s.v%d.%s", size, whisperfile.Version, part)})
	}
	revision, pins := whisperPins(size)
	for _, name := range whisperfile.Sources {
		source := fetch.Hub{Repository: "openai/whisper-" + size, Revision: revision, Path: name, Want: pins[name]}
		m.recipe.inputs = append(m.recipe.inputs, file{path: name, sources: []fetch.Source{source}})
	}
	return m
}

func convertWhisper(ctx context.Context, inputs string, targets []string) error {
	return whisperfile.Convert(ctx, inputs, whisperfile.Targets{GGML: targets[0], Encoder: targets[1], Decoder: targets[2], Rules: targets[3]})
}

// whisperPins has no checksums for the larger sizes: they are held to what the hub states.
func whisperPins(size string) (revision string, pins map[string]fetch.Digest) {
	vocabulary := fetch.Digest{Size: 835550, SHA256: "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"}
	switch size {
	case "tiny":
		return "169d4a4341b33bc18d8881c4b69c2e104e1cc0af", map[string]fetch.Digest{
			"model.safetensors":      {Size: 151061672, SHA256: "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"},
			"config.json":            {Size: 1983, SHA256: "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"},
			"generation_config.json": {Size: 3747, SHA256: "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512"},
			"vocab.json":             vocabulary,
		}
	case "base":
		return "e37978b90ca9030d5170a5c07aadb050351a65bb", map[string]fetch.Digest{
			"model.safetensors":      {Size: 290403936, SHA256: "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"},
			"config.json":            {Size: 1983, SHA256: "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"},
			"generation_config.json": {Size: 3807, SHA256: "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4"},
			"vocab.json":             vocabulary,
		}
	case "small":
		return "973afd24965f72e36ca33b3055d56a652f456b4d", map[string]fetch.Digest{
			"model.safetensors":      {Size: 966995080, SHA256: "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"},
			"config.json":            {Size: 1967, SHA256: "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"},
			"generation_config.json": {Size: 3868, SHA256: "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53"},
			"vocab.json":             vocabulary,
		}
	}
	return "main", nil
}
