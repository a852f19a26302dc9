package fetch

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
)

// Digest identifies a file's content.
type Digest struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// gitBlob stands in for SHA256 where the hub states nothing else: for small files.
	gitBlob string
}

// Known reports whether d identifies anything.
func (d Digest) Known() bool { return d.sum() != "" }

func (d Digest) sum() string { return d.SHA256 + d.gitBlob }

// Matches reports whether the file at path can be read and has this content.
func (d Digest) Matches(ctx context.Context, path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != d.Size {
		return false
	}
	hasher := sha256.New()
	if d.gitBlob != "" {
		hasher = sha1.New()
		fmt.Fprintf(hasher, "blob %d\x00", d.Size)
	}
	_, sum, err := hashFile(ctx, hasher, path)
	return err == nil && sum == d.sum()
}

// Measure returns the size and SHA-256 of the file at path.
func Measure(ctx context.Context, path string) (Digest, error) {
	size, sum, err := hashFile(ctx, sha256.New(), path)
	return Digest{Size: size, SHA256: sum}, err
}

func hashFile(ctx context.Context, hasher hash.Hash, path string) (size int64, sum string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, "", err
	}
	defer file.Close()
	size, err = io.Copy(hasher, readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return file.Read(p)
	}))
	return size, hex.EncodeToString(hasher.Sum(nil)), err
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
