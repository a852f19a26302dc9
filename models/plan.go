package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/voice-mcp/voice-mcp/models/internal/fetch"
)

const partialPath = ".partial"

// job is the work of installing one model.
type job struct {
	model    model
	work     string // the folder for what is unfinished
	fetches  []sizedFile
	converts bool // the fetches are the recipe's inputs, not the model's files
}

type sizedFile struct {
	file
	size int64
}

func (j job) size() (total int64) {
	for _, f := range j.fetches {
		total += f.size
	}
	return total
}

// plan looks at the files again, since another run may have held the lock.
func (in *installer) plan(ctx context.Context, wanted []model) (jobs []job) {
	for _, m := range wanted {
		stale := in.stale(ctx, m)
		if len(stale) == 0 {
			continue
		}
		if job, err := in.planOne(ctx, m, stale); err != nil {
			in.fail(ctx, m, err)
		} else {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func (in *installer) planOne(ctx context.Context, m model, files []file) (job, error) {
	j := job{model: m, work: in.folder.path(partialPath + "/" + m.name), converts: m.recipe != nil && in.from == ""}
	if j.converts {
		files = m.recipe.inputs
	}
	for _, f := range files {
		if in.from != "" {
			source, err := in.from.offer(ctx, m, f)
			if err != nil {
				return j, err
			}
			f.sources = []fetch.Source{source}
		}
		if len(f.sources) == 0 {
			return j, fmt.Errorf("%s is the user's own file and cannot be downloaded; put it back, or delete the voice", f.path)
		}
		size, err := in.client.Size(ctx, f.sources)
		if err != nil {
			return j, err
		}
		j.fetches = append(j.fetches, sizedFile{f, size})
	}
	return j, nil
}

// offer makes this folder's copy of a file a source for another folder.
func (f Folder) offer(ctx context.Context, m model, wanted file) (fetch.Source, error) {
	source := fetch.Local{Path: f.path(wanted.path), Want: f.checksums().expected(wanted)}
	_, err := os.Stat(source.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%s has no %s", f, wanted.path)
	case err != nil || source.Want.Known():
	case m.open:
		source.Want, err = fetch.Measure(ctx, source.Path)
	default:
		err = fmt.Errorf("%s has no checksum for %s in %s", f, wanted.path, checksumsPath)
	}
	return source, err
}

// checkSpace refuses at the start what would fill the disk half-way.
func (in *installer) checkSpace(jobs []job) error {
	var kept, discarded int64
	for _, j := range jobs {
		remaining := max(0, j.size()-bytesIn(j.work))
		if j.converts {
			// Two 8-bit copies of 16-bit weights, and some to spare.
			kept += j.size() * 5 / 4
			discarded = max(discarded, remaining)
		} else {
			kept += remaining
		}
	}
	free, err := in.freeSpace(string(in.folder))
	if err != nil {
		return fmt.Errorf("measure the free space in %s: %w", in.folder, err)
	}
	if need := kept + discarded; need > free {
		return fmt.Errorf("the models need up to %s, and %s has %s free; free some space, or set models_dir to a folder on another disk",
			megabytes(need), in.folder, megabytes(free))
	}
	return nil
}

func bytesIn(folder string) (total int64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			total += info.Size()
		}
		return nil // what cannot be read does not count
	})
	return total
}

func freeSpace(path string) (int64, error) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(path, &disk)
	return int64(disk.Bavail * uint64(disk.Bsize)), err
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func megabytes(size int64) string { return fmt.Sprintf("%.1f MB", float64(size)/1e6) }
