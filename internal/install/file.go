package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/google/renameio/v2"
)

const (
	byteOrderMark = "\uFEFF"
	backupSuffix  = ".voice-mcp.bak"
	// maxFileSize leaves room for the history that Claude Code keeps in its settings.
	maxFileSize = 64 << 20
)

// file is a client's file as it was read. A missing one has no text.
type file struct {
	path   string
	exists bool
	mode   fs.FileMode
	mark   string // the byte order mark, if it has one
	text   string
}

func readFile(path string) (file, error) {
	f := file{path: path, mode: 0o600} // users put keys into these files
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, err
	case !info.Mode().IsRegular():
		return f, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return f, fmt.Errorf("it is larger than %d MB", maxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return f, err
	}
	if !utf8.Valid(data) {
		return f, errors.New("it is not saved as UTF-8")
	}
	f.exists, f.mode = true, info.Mode().Perm()
	f.text = strings.TrimPrefix(string(data), byteOrderMark)
	f.mark = string(data[:len(data)-len(f.text)])
	return f, nil
}

// checkWritable honours a read-only mode, which replacing the file would get around.
func (f file) checkWritable() error {
	if f.mode&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// write replaces the text atomically. A symbolic link stays one.
func (f file) write(text string) error {
	path, err := followLinks(f.path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(f.mark+text), f.mode,
		renameio.WithStaticPermissions(f.mode), renameio.WithTempDir(filepath.Dir(path)))
}

func (f file) delete() error { return os.Remove(f.path) }

func (f file) backupPath() string { return f.path + backupSuffix }

// backUpOnce returns the path of the copy, or nothing if there was one already.
func (f file) backUpOnce() (string, error) {
	if exists(f.backupPath()) {
		return "", nil
	}
	f.path = f.backupPath()
	if err := f.write(f.text); err != nil {
		return "", fmt.Errorf("back it up: %w", err)
	}
	return f.path, nil
}

func (f file) isLink() bool {
	_, err := os.Readlink(f.path)
	return err == nil
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet. The
// path must have been read before, which rules out a loop.
func followLinks(path string) (string, error) {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if !filepath.IsAbs(target) {
			folder, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(folder, target)
		}
		path = target
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
