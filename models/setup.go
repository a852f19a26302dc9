package models

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/voice-mcp/voice-mcp/models/internal/fetch"
)

// SetupOptions chooses what Setup installs besides Silero, Kokoro and the Mandarin dictionary.
type SetupOptions struct {
	Whisper []string // of WhisperSizes
	Piper   []string // voices of rhasspy/piper-voices
	// From, if set, is a copy of another machine's models folder, used in place of the network.
	From string
	// Progress, if set, gets bars where it is a terminal, and otherwise plain lines.
	Progress io.Writer
}

// Check reports a name that Setup would refuse.
func (f Folder) Check(options SetupOptions) error {
	for _, size := range options.Whisper {
		if !slices.Contains(WhisperSizes(), size) {
			return fmt.Errorf("there is no Whisper size %q; choose from %s", size, strings.Join(WhisperSizes(), ", "))
		}
	}
	for _, voice := range options.Piper {
		_, onHub := piperHubFolder(voice)
		inCopy := options.From != "" && slices.Contains(Folder(options.From).PiperVoices(), voice)
		if !onHub && !inCopy && !slices.Contains(f.PiperVoices(), voice) {
			return badPiperName(voice)
		}
	}
	return nil
}

// Setup installs Silero, Kokoro and the chosen models, and repairs any other
// model that is damaged. It is safe to interrupt and to repeat: downloads
// resume, and a file gets its name only once it is verified. A second Setup of
// the same folder waits for the first. One model's failure does not stop the others.
func (f Folder) Setup(ctx context.Context, options SetupOptions) error {
	if err := f.Check(options); err != nil {
		return err
	}
	wanted := []model{silero(), kokoro()}
	for _, size := range options.Whisper {
		wanted = append(wanted, whisper(size))
	}
	for _, voice := range options.Piper {
		wanted = append(wanted, piper(voice))
	}
	installer := newInstaller(f, options)
	defer installer.client.Close()
	return installer.run(ctx, slices.Concat(wanted, []model{pinyin()}, f.recorded()))
}

// recorded lists the models that Setup installed and that have not been deleted since.
func (f Folder) recorded() []model {
	sums := f.checksums()
	return slices.DeleteFunc(f.catalogue(), func(m model) bool {
		return f.state(m.files, sums) == Missing || !sums[m.files[0].path].Known()
	})
}

type installer struct {
	folder    Folder
	from      Folder
	out       io.Writer
	client    *fetch.Client
	freeSpace func(path string) (int64, error)
	failures  []error
	remedies  []string
}

func newInstaller(folder Folder, options SetupOptions) *installer {
	in := &installer{folder: folder, from: Folder(options.From), out: options.Progress, client: fetch.NewClient(), freeSpace: freeSpace}
	if in.out == nil {
		in.out = io.Discard
	}
	return in
}

func (in *installer) run(ctx context.Context, wanted []model) error {
	if in.folder == "" {
		return errors.New("no models folder is set; set models_dir")
	}
	if in.from != "" {
		if _, err := os.ReadDir(string(in.from)); err != nil {
			return fmt.Errorf("read the folder to copy from: %w", err)
		}
	}
	// A folder that is in order needs no lock, so it may be read-only.
	wanted = slices.DeleteFunc(unique(wanted), func(m model) bool { return len(in.stale(ctx, m)) == 0 })
	if len(wanted) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	lock, err := in.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	jobs := in.plan(ctx, wanted)
	if err := in.checkSpace(jobs); err != nil {
		return err
	}
	for _, job := range jobs {
		if err := in.install(ctx, job); err != nil {
			in.fail(ctx, job.model, err)
		}
	}
	if ctx.Err() != nil {
		return fmt.Errorf("interrupted (%w); run the same command again to resume", ctx.Err())
	}
	_ = os.Remove(in.folder.path(partialPath)) // stays if it holds a download to resume
	if len(in.failures) > 0 {
		return fmt.Errorf("%w\n%s", errors.Join(in.failures...), strings.Join(in.remedies, "\n"))
	}
	return nil
}

func unique(all []model) []model {
	var kept []model
	for _, m := range all {
		if !slices.ContainsFunc(kept, func(other model) bool { return other.name == m.name }) {
			kept = append(kept, m)
		}
	}
	return kept
}

// stale lists the files of a model that are absent, wrong, or cannot be vouched for.
func (in *installer) stale(ctx context.Context, m model) []file {
	sums := in.folder.checksums()
	return slices.DeleteFunc(slices.Clone(m.files), func(f file) bool {
		if want := sums.expected(f); want.Known() {
			return want.Matches(ctx, in.folder.path(f.path))
		}
		return m.open && in.folder.state([]file{f}, sums) == Installed
	})
}

// lock holds the folder until it is closed or this process dies.
func (in *installer) lock(ctx context.Context) (*flock.Flock, error) {
	lock, held := flock.New(in.folder.path(".lock")), false
	err := os.MkdirAll(string(in.folder), 0o755)
	if err == nil {
		held, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("the models folder cannot be written: %w; set models_dir to one that can", err)
	}
	if !held {
		fmt.Fprintf(in.out, "Waiting for another setup-models to finish with %s\n", in.folder)
		if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
			return nil, fmt.Errorf("wait for another setup-models: %w", err)
		}
	}
	return lock, nil
}

// fail keeps a model's failure with its remedy, or only warns if the model is optional.
func (in *installer) fail(ctx context.Context, m model, err error) {
	if ctx.Err() != nil {
		return
	}
	if m.without != "" {
		fmt.Fprintf(in.out, "Warning: %s was not installed: %v\n%s\n", m.name, err, m.without)
		return
	}
	remedy := "Run the same command again to resume. Without access to the hub, set HF_ENDPOINT or HTTPS_PROXY, or use --from with a copy of another machine's models folder."
	switch {
	case isDiskFull(err):
		remedy = "Free some space, or set models_dir to a folder on another disk."
	case in.from != "":
		remedy = fmt.Sprintf("Run `%s` on the other machine, and copy its whole models folder again.", m.command())
	case m.open && errors.Is(err, fetch.ErrNotFound):
		remedy = "Check the voice's name at huggingface.co/rhasspy/piper-voices."
	}
	in.failures = append(in.failures, fmt.Errorf("install %s: %w", m.name, err))
	if !slices.Contains(in.remedies, remedy) {
		in.remedies = append(in.remedies, remedy)
	}
}
