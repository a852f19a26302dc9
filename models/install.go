package models

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/voice-mcp/voice-mcp/models/internal/fetch"
)

// install gathers a model's files in the job's own folder, then moves them into place.
func (in *installer) install(ctx context.Context, j job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := in.download(ctx, j); err != nil {
		return err
	}
	var finished []file
	if j.converts {
		finished = j.model.files
		if err := in.convert(ctx, j); err != nil {
			return fmt.Errorf("convert: %w", err)
		}
	} else {
		for _, f := range j.fetches {
			finished = append(finished, f.file)
		}
	}
	if err := in.commit(ctx, j.work, finished); err != nil {
		return err
	}
	return os.RemoveAll(j.work)
}

func (in *installer) download(ctx context.Context, j job) error {
	verb := "Downloading"
	if in.from != "" {
		verb = "Copying"
	}
	meter := newMeter(in.out, verb+" "+j.model.name, j.size())
	defer meter.close()
	var done int64
	for _, f := range j.fetches {
		report := func(held int64) { meter.set(done + min(held, f.size)) }
		if err := in.client.Fetch(ctx, f.sources, filepath.Join(j.work, f.path), report); err != nil {
			return fmt.Errorf("%s: %w", f.path, err)
		}
		done += f.size
		meter.set(done)
	}
	return nil
}

func (in *installer) convert(ctx context.Context, j job) error {
	fmt.Fprintf(in.out, "Converting %s\n", j.model.name)
	var targets []string
	for _, f := range j.model.files {
		target := filepath.Join(j.work, f.path)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		targets = append(targets, target)
	}
	return j.model.recipe.convert(ctx, j.work, targets)
}

// commit records the files before it names them, so that after a crash every
// file either matches its record or shows as damaged.
func (in *installer) commit(ctx context.Context, work string, files []file) error {
	sums := in.folder.checksums()
	for _, f := range files {
		finished := filepath.Join(work, f.path)
		digest, err := fetch.Measure(ctx, finished)
		if err != nil {
			return err
		}
		if err := errors.Join(flush(finished), os.MkdirAll(filepath.Dir(in.folder.path(f.path)), 0o755)); err != nil {
			return err
		}
		sums[f.path] = digest
	}
	if err := in.folder.saveChecksums(sums); err != nil {
		return err
	}
	for _, f := range files {
		if err := os.Rename(filepath.Join(work, f.path), in.folder.path(f.path)); err != nil {
			return err
		}
	}
	return nil
}

func flush(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
