package models

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

func second[T any](_ T, err error) error { return err }

func TestEachMissingModelNamesItsCommand(t *testing.T) {
	folder := Folder(t.TempDir() + "/absent")
	_, _, piperErr := folder.Piper("de_DE-thorsten-low")
	for _, each := range []struct {
		err     error
		command string
	}{
		{second(folder.Silero()), "`voice-mcp setup-models`"},
		{second(folder.Kokoro()), "`voice-mcp setup-models`"},
		{second(folder.KokoroVoice("af_heart")), "`voice-mcp setup-models`"},
		{second(folder.Pinyin()), "`voice-mcp setup-models`"},
		{second(folder.Whisper("auto", true)), "`voice-mcp setup-models --whisper base`"},
		{second(folder.Whisper("auto", false)), "`voice-mcp setup-models --whisper small`"},
		{second(folder.Whisper("large-v3", true)), "`voice-mcp setup-models --whisper large-v3`"},
		{piperErr, "`voice-mcp setup-models --piper de_DE-thorsten-low`"},
	} {
		wantError(t, each.err, each.command, string(folder))
		if !errors.Is(each.err, ErrMissing) {
			t.Errorf("%v does not wrap ErrMissing", each.err)
		}
	}
	if err := second(folder.KokoroVoice("../model")); err == nil || errors.Is(err, ErrMissing) {
		t.Errorf("a voice that no download would bring gives %v", err)
	}
}

func folderWithWhisper(t *testing.T, sizes ...string) Folder {
	folder := Folder(t.TempDir())
	for _, size := range sizes {
		for _, f := range whisper(size).files {
			put(t, folder, f.path, size)
		}
	}
	return folder
}

func TestAutoPrefersTheDefaultAndThenTheBest(t *testing.T) {
	for _, each := range []struct {
		installed string
		english   bool
		want      string
	}{
		{"tiny base small large-v3", true, "base"},
		{"tiny base small large-v3", false, "small"},
		{"tiny base", false, "base"},
		{"tiny medium large-v3-turbo", true, "large-v3-turbo"},
	} {
		got, err := folderWithWhisper(t, strings.Fields(each.installed)...).Whisper("auto", each.english)
		if got.Name != each.want || err != nil {
			t.Errorf("%+v: got %q, %v", each, got.Name, err)
		}
	}
}

func TestAutoDoesNotHideADamagedDefault(t *testing.T) {
	folder := folderWithWhisper(t, "tiny", "base")
	put(t, folder, whisper("base").files[1].path, "")
	wantError(t, second(folder.Whisper("auto", true)), "whisper-base is damaged", "--whisper base")
}

func TestTheUsersOwnGGMLFile(t *testing.T) {
	folder := Folder(t.TempDir())
	put(t, folder, "ggml-mine.bin", "lmgg")
	path := folder.path("ggml-mine.bin")
	if got, err := Folder("").Whisper(path, true); got != (WhisperFiles{Name: "ggml-mine.bin", GGML: path}) || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	wantError(t, second(folder.Whisper(path+"x", true)), "whisper_model", "ggml-mine.binx")
}

// The names and the record are spelled out here because they are a stored format.
func TestAFolderOfTheFirstReleaseOpens(t *testing.T) {
	folder := Folder(t.TempDir())
	for _, name := range []string{
		"silero/silero_vad.onnx", "piper/mine.onnx", "piper/mine.onnx.json", "piper/._mine.onnx", "piper/half.onnx",
		"whisper/base.v1.ggml.bin", "whisper/base.v1.encoder.onnx", "whisper/base.v1.decoder.onnx", "whisper/base.v1.rules.json",
	} {
		put(t, folder, name, "abc")
	}
	put(t, folder, "checksums.json", `{"silero/silero_vad.onnx":
		{"size": 3, "sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "later": true}}`)

	stem := string(folder) + "/whisper/base.v1."
	want := WhisperFiles{"base", stem + "ggml.bin", stem + "encoder.onnx", stem + "decoder.onnx", stem + "rules.json"}
	if got, err := folder.Whisper("base", true); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if got := folder.PiperVoices(); !slices.Equal(got, []string{"mine"}) {
		t.Errorf("the Piper voices are %v", got)
	}
	if items, err := folder.Verify(t.Context()); stateOf(items, "silero") != Installed || stateOf(items, "piper-half") != Damaged || err != nil {
		t.Errorf("got %v, %v", items, err)
	}
	put(t, folder, "silero/silero_vad.onnx", "ab")
	wantError(t, second(folder.Silero()), "silero is damaged")
}

func TestTheRealModelsMatchTheManifest(t *testing.T) {
	items, err := Folder(os.Getenv("VOICE_MODELS_DIR")).Verify(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"silero", "kokoro", "pinyin", "whisper-tiny", "whisper-base"} {
		if got := stateOf(items, name); got != Installed {
			t.Errorf("%s is %s; `make test` installs it", name, got)
		}
	}
	if got := len(kokoro().files) - 1; got != 54 {
		t.Errorf("the manifest has %d voices", got)
	}
}
