package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Manager is a package manager. Going through it lets the user's mirror apply.
type Manager string

// The managers that Package knows.
const (
	Pip Manager = "pip"
	NPM Manager = "npm"
)

// Package is one release of a package. It is unpacked, never installed or run.
type Package struct {
	Manager Manager
	Spec    string
}

// Member is a file inside a package.
type Member struct {
	Package Package
	Path    string
	Want    Digest
}

func (m Member) String() string { return fmt.Sprintf("%s's %s", m.Package.Manager, m.Package.Spec) }

func (m Member) digest(context.Context, *Client) (Digest, error) { return m.Want, nil }

func (m Member) open(ctx context.Context, c *Client, _ int64) (io.ReadCloser, int64, error) {
	archive, ok := c.packages[m.Package]
	if !ok {
		archive = m.Package.download(ctx)
		c.packages[m.Package] = archive
	}
	if archive.err != nil {
		return nil, 0, archive.err
	}
	file, err := archive.files.Open(m.Path)
	return file, 0, err
}

// archive is the outcome of a download, kept because one package holds many files.
type archive struct {
	folder string
	files  fs.FS
	err    error
}

func (p Package) download(ctx context.Context) (a archive) {
	if a.folder, a.err = os.MkdirTemp("", "voice-mcp-package-"); a.err != nil {
		return a
	}
	if a.err = p.run(ctx, a.folder); a.err != nil {
		return a
	}
	entries, err := os.ReadDir(a.folder)
	if err != nil || len(entries) != 1 {
		a.err = fmt.Errorf("%s did not leave one package", p.Manager)
		return a
	}
	path := filepath.Join(a.folder, entries[0].Name())
	if p.Manager == Pip {
		a.files, a.err = readWheel(path)
	} else {
		a.files, a.err = unpackTarball(path)
	}
	return a
}

// packageLimit ends a package manager that has hung.
const packageLimit = 10 * time.Minute

func (p Package) run(ctx context.Context, folder string) error {
	words := []string{"npm", "pack", "--ignore-scripts", "--loglevel=error", p.Spec}
	if p.Manager == Pip {
		// Only the archive is wanted, so the version of Python that is here does not matter.
		words = []string{"python3", "-m", "pip", "download", "--quiet", "--no-input", "--no-deps",
			"--only-binary=:all:", "--python-version=3.12", "--disable-pip-version-check", p.Spec}
	}
	ctx, cancel := context.WithTimeout(ctx, packageLimit)
	defer cancel()
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.WaitDelay = folder, time.Second
	output, err := command.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not installed", words[0])
	}
	if err != nil {
		return fmt.Errorf("%w: %.400s", err, strings.Join(strings.Fields(string(output)), " "))
	}
	return nil
}

func readWheel(path string) (fs.FS, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}

// unpackTarball writes the tarball's plain files beside it.
func unpackTarball(path string) (fs.FS, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	folder, tarball := filepath.Dir(path), tar.NewReader(unzipped)
	for {
		header, err := tarball.Next()
		if errors.Is(err, io.EOF) {
			return os.DirFS(folder), nil
		}
		if err == nil && header.Typeflag == tar.TypeReg && filepath.IsLocal(header.Name) {
			err = writeFile(filepath.Join(folder, header.Name), tarball)
		}
		if err != nil {
			return nil, err
		}
	}
}

func writeFile(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
