package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// fakeManager is the only program on the PATH. It leaves the archive in its
// working folder, and the function that is returned gives its command lines.
func fakeManager(t *testing.T, program string, archive []byte) func() string {
	bin := t.TempDir()
	script := "#!/bin/sh\necho \"$*\" >> \"$0.log\"\n/bin/cp \"$0.archive\" package.archive\n"
	err := errors.Join(
		os.WriteFile(bin+"/"+program, []byte(script), 0o755),
		os.WriteFile(bin+"/"+program+".archive", archive, 0o644))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	return func() string {
		log, _ := os.ReadFile(bin + "/" + program + ".log")
		return string(log)
	}
}

func members() fstest.MapFS {
	return fstest.MapFS{"package/one": {Data: []byte(content)}, "package/two": {Data: []byte("two")}}
}

func tarball(t *testing.T) []byte {
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	writer := tar.NewWriter(zipped)
	if err := errors.Join(writer.AddFS(members()), writer.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func wheel(t *testing.T) []byte {
	var buffer bytes.Buffer
	writer := zip.NewWriter(&buffer)
	if err := errors.Join(writer.AddFS(members()), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestOnePackageServesAllItsFiles(t *testing.T) {
	for manager, each := range map[Manager]struct {
		program, safeguard string
		archive            []byte
	}{
		NPM: {"npm", "--ignore-scripts", tarball(t)},
		Pip: {"python3", "--only-binary=:all:", wheel(t)},
	} {
		log, scratch := fakeManager(t, each.program, each.archive), t.TempDir()
		t.Setenv("TMPDIR", scratch)
		client := NewClient()
		for name, member := range members() {
			path := t.TempDir() + "/file"
			source := Member{Package{manager, "thing-1.0"}, name, digestOf(string(member.Data))}
			if err := client.Fetch(t.Context(), []Source{source}, path, func(int64) {}); err != nil {
				t.Fatal(err)
			}
			wantOnly(t, path, string(member.Data))
		}
		client.Close()
		if got := log(); strings.Count(got, "thing-1.0") != 1 || !strings.Contains(got, each.safeguard) {
			t.Errorf("%s was run as %q", manager, got)
		}
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("%s left %v", manager, left)
		}
	}
}

func TestSourcesAreTriedInOrder(t *testing.T) {
	log := fakeManager(t, "npm", tarball(t))
	inPackage := Member{Package{NPM, "thing@1"}, "package/one", digestOf(content)}

	serve(t, whole)
	if err := get(t, t.TempDir()+"/file", pinned(), inPackage); err != nil || log() != "" {
		t.Errorf("with the hub working: %v, and npm ran %q", err, log())
	}

	serve(t, status(http.StatusNotFound))
	path := t.TempDir() + "/file"
	if err := get(t, path, pinned(), inPackage); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, content)

	inPackage.Path = "package/two"
	err := get(t, t.TempDir()+"/file", pinned(), inPackage, Member{Package{Pip, "thing==1"}, "x", digestOf(content)})
	for _, cause := range []string{"not found", "npm's thing@1: the content does not match", "python3 is not installed"} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want it to say %q", err, cause)
		}
	}
}
