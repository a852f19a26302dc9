package models

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestOnlyWhatIsWrongIsFetchedAgain(t *testing.T) {
	hub := newHub(t, map[string]string{"one": "one", "two": "two", "three": "three", "four": "four"})
	folder, m := Folder(t.TempDir()+"/a new/folder"), pinnedModel("m", "one", "two", "three", "four")
	mustRun(t, folder, "", m, m)
	if got := hub.taken(); len(got) != 4 {
		t.Fatalf("the first run fetched %v", got)
	}
	wantAbsent(t, folder, partialPath)

	put(t, folder, "m/one", "0ne")
	put(t, folder, "m/two", "t")
	if err := os.Remove(folder.path("m/three")); err != nil {
		t.Fatal(err)
	}
	mustRun(t, folder, "", m)
	if got, want := hub.taken(), []string{"/a/b/resolve/r/one", "/a/b/resolve/r/two", "/a/b/resolve/r/three"}; !slices.Equal(got, want) {
		t.Errorf("the repair fetched %v, want %v", got, want)
	}
	for name := range hub.files {
		wantContent(t, folder, "m/"+name, name)
	}
	mustRun(t, folder, "", m)
	if got := hub.taken(); got != nil {
		t.Errorf("a folder in order fetched %v", got)
	}
}

func TestABadFileIsNotInstalledAndDoesNotStopOtherModels(t *testing.T) {
	newHub(t, map[string]string{"one": "0ne", "two": "two"})
	folder := Folder(t.TempDir())
	_, err := run(t.Context(), folder, "", pinnedModel("bad", "one"), pinnedModel("good", "two"))
	wantError(t, err, "install bad", "checksum", "--from")
	wantAbsent(t, folder, "bad/one")
	wantContent(t, folder, "good/two", "two")
}

func TestTheDictionaryIsOptional(t *testing.T) {
	newHub(t, nil)
	out, err := run(t.Context(), Folder(t.TempDir()), "", pinyin())
	if err != nil || !strings.Contains(out, "npm is not installed") || !strings.Contains(out, "Mandarin") {
		t.Errorf("got %v after printing %q", err, out)
	}
}

func TestSileroNeedsNoPython(t *testing.T) {
	hub := newHub(t, map[string]string{"model.onnx": "the hub's copy"})
	folder := Folder(t.TempDir())
	mustRun(t, folder, "", silero())
	mustRun(t, folder, "", silero())
	if got, want := hub.taken(), []string{"/onnx-community/silero-vad/resolve/main/onnx/model.onnx"}; !slices.Equal(got, want) {
		t.Errorf("fetched %v, want %v", got, want)
	}
	if _, err := folder.Silero(); err != nil {
		t.Error(err)
	}
}

func TestDamageToAConvertedFileIsNoticedAndRepaired(t *testing.T) {
	newHub(t, checkpoint())
	folder, m := Folder(t.TempDir()), quickWhisper()
	mustRun(t, folder, "", m)
	wantAbsent(t, folder, partialPath)

	put(t, folder, m.files[2].path, "converted wEights")
	items, err := folder.Verify(t.Context())
	if got := stateOf(items, "whisper-medium"); got != Damaged || err != nil {
		t.Errorf("one changed byte gives %s, %v", got, err)
	}
	if found := folder.recorded(); len(found) != 1 || found[0].name != m.name {
		t.Errorf("Setup would check %v without being asked, want only %s", found, m.name)
	}
	mustRun(t, folder, "", m)
	wantContent(t, folder, m.files[2].path, "converted weights")

	put(t, folder, checksumsPath, "{ not JSON")
	put(t, folder, m.files[2].path, "converted wEights")
	mustRun(t, folder, "", m)
	wantContent(t, folder, m.files[2].path, "converted weights")
}

func TestAFailedConversionKeepsTheDownloadAndInstallsNothing(t *testing.T) {
	hub := newHub(t, checkpoint())
	folder, broken := Folder(t.TempDir()), quickWhisper()
	broken.recipe.convert = func(_ context.Context, _ string, targets []string) error {
		return errors.Join(os.WriteFile(targets[0], []byte("half"), 0o644), errors.New("out of memory"))
	}
	_, err := run(t.Context(), folder, "", broken)
	wantError(t, err, "whisper-medium", "out of memory")
	if got := stateOf(folder.Inventory(), "whisper-medium"); got != Missing {
		t.Errorf("the model is %s", got)
	}
	hub.taken()
	mustRun(t, folder, "", quickWhisper())
	if got := hub.taken(); got != nil {
		t.Errorf("fetched %v again", got)
	}
}

func TestPiperVoicesComeFromTheHubByName(t *testing.T) {
	const voice = "pt_PT-tugão-medium"
	hub := newHub(t, map[string]string{voice + ".onnx": "network", voice + ".onnx.json": "{}"})
	folder := Folder(t.TempDir())
	mustRun(t, folder, "", piper(voice))
	if got, want := hub.taken()[0], "/rhasspy/piper-voices/resolve/main/pt/pt_PT/tugão/medium/"+voice+".onnx"; got != want {
		t.Errorf("fetched %s, want %s", got, want)
	}
	if got := folder.PiperVoices(); !slices.Equal(got, []string{voice}) {
		t.Errorf("the voices are %v", got)
	}
	_, err := run(t.Context(), folder, "", piper("en_US-nobody-low"))
	wantError(t, err, "not found", "Check the voice's name")
}

func TestTheUsersOwnPiperVoiceIsNeverReplaced(t *testing.T) {
	const voice = "en_US-amy-low"
	newHub(t, map[string]string{voice + ".onnx": "theirs", voice + ".onnx.json": "{}"})
	folder := Folder(t.TempDir())
	put(t, folder, "piper/"+voice+".onnx", "retrained")
	mustRun(t, folder, "", piper(voice))
	wantContent(t, folder, "piper/"+voice+".onnx", "retrained")
	wantContent(t, folder, "piper/"+voice+".onnx.json", "{}")
}

func TestBadNamesAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	newHub(t, nil)
	folder := Folder(t.TempDir() + "/models")
	wantError(t, folder.Setup(t.Context(), SetupOptions{Whisper: []string{"huge"}}), `"huge"`, "large-v3-turbo")
	for _, voice := range []string{"", "amy", "en-amy-low", "en_US--low", "en_US-../../x-low"} {
		wantError(t, folder.Setup(t.Context(), SetupOptions{Piper: []string{voice}}), "en_US-ljspeech-medium")
	}
	wantError(t, folder.Setup(t.Context(), SetupOptions{From: string(folder) + "-typo"}), "models-typo")
	wantAbsent(t, folder, "")
}

func TestFromCopiesAndVerifiesWithNoNetwork(t *testing.T) {
	files := checkpoint()
	files["one"] = "one"
	hub := newHub(t, files)
	other, converted := Folder(t.TempDir()), quickWhisper()
	mustRun(t, other, "", converted, pinnedModel("m", "one"))
	put(t, other, "piper/mine.onnx", "network")
	put(t, other, "piper/mine.onnx.json", "{}")
	hub.taken()

	folder := Folder(t.TempDir())
	mustRun(t, folder, other, converted, pinnedModel("m", "one"), piper("mine"))
	wantContent(t, folder, converted.files[3].path, "converted weights")
	wantContent(t, folder, "m/one", "one")
	wantContent(t, folder, "piper/mine.onnx", "network")

	put(t, other, converted.files[3].path, "converted wEights")
	folder = Folder(t.TempDir())
	_, err := run(t.Context(), folder, other, converted, whisper("tiny"))
	wantError(t, err, "does not match its checksum", "has no whisper/tiny", "setup-models --whisper tiny` on the other machine")
	wantAbsent(t, folder, "whisper")

	put(t, other, checksumsPath, "")
	_, err = run(t.Context(), folder, other, converted)
	wantError(t, err, "no checksum", checksumsPath)
	if got := hub.taken(); got != nil {
		t.Errorf("fetched %v", got)
	}
}

func TestAFullDiskIsRefusedBeforeDownloading(t *testing.T) {
	files := checkpoint()
	files["model.safetensors"] = strings.Repeat("w", 1e6)
	hub := newHub(t, files)
	in := newInstaller(Folder(t.TempDir()), SetupOptions{})
	defer in.client.Close()
	in.freeSpace = func(string) (int64, error) { return 1.5e6, nil } // the download alone would fit
	wantError(t, in.run(t.Context(), []model{quickWhisper()}), "2.3 MB", "1.5 MB free", "models_dir")
	if got := hub.taken(); got != nil {
		t.Errorf("fetched %v", got)
	}
}

// signalWriter closes its channel at the first write.
type signalWriter struct {
	once    sync.Once
	written chan struct{}
}

func (w *signalWriter) Write(p []byte) (int, error) {
	w.once.Do(func() { close(w.written) })
	return len(p), nil
}

func TestASecondRunWaitsAndFetchesNothing(t *testing.T) {
	hub := newHub(t, map[string]string{"one": "one"})
	folder, m := Folder(t.TempDir()), pinnedModel("m", "one")
	waiting := &signalWriter{written: make(chan struct{})}
	second := newInstaller(folder, SetupOptions{Progress: waiting})
	defer second.client.Close()
	secondDone := make(chan error, 1)
	hub.before = sync.OnceFunc(func() {
		go func() { secondDone <- second.run(t.Context(), []model{m}) }()
		<-waiting.written
	})
	mustRun(t, folder, "", m)
	if err := <-secondDone; err != nil {
		t.Error(err)
	}
	if got := hub.taken(); len(got) != 1 {
		t.Errorf("the two runs fetched %v", got)
	}
}

func TestAnInterruptedRunKeepsWhatItFinished(t *testing.T) {
	hub := newHub(t, map[string]string{"one": "one", "two": "two"})
	folder, m := Folder(t.TempDir()), pinnedModel("m", "one", "two")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	started := 0
	hub.before = func() {
		if started++; started == 2 {
			interrupt()
		}
	}
	if _, err := run(ctx, folder, "", m); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	wantAbsent(t, folder, "m")
	hub.taken()
	mustRun(t, folder, "", m)
	if got := hub.taken(); slices.Contains(got, "/a/b/resolve/r/one") {
		t.Errorf("the second run fetched %v", got)
	}
	wantContent(t, folder, "m/two", "two")
}
