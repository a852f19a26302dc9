// Package scripts holds the shell scripts behind the Makefile, and their tests.
package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// shell runs bash in an empty folder whose name has a space, with $scripts set to this one.
func shell(t *testing.T, script string) (output string, err error) {
	t.Helper()
	scripts, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "bash", "-euc", script)
	command.Dir = filepath.Join(t.TempDir(), "my folder")
	if err := os.Mkdir(command.Dir, 0o755); err != nil {
		t.Fatal(err)
	}
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + command.Dir, "scripts=" + scripts}
	combined, err := command.CombinedOutput()
	return string(combined), err
}

const unpack = `mkdir -p archive/bin archive/libexec; cp "$scripts/archive/launcher" archive/bin/voice-mcp` + "\n"

func TestTheLauncherWorksThroughLinksWithNoEnvironment(t *testing.T) {
	got, err := shell(t, unpack+`
		printf '#!/bin/sh\nread -r line; echo "$# $2 $line"\n' > archive/libexec/voice-mcp
		chmod +x archive/libexec/voice-mcp
		mkdir links; ln -s ../archive/bin/voice-mcp links/near; ln -s "$PWD/links/near" far
		cd /; echo input | env -i "$HOME/far" speak "two words"`)
	if want := "2 two words input\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestTheLauncherNamesTheLibraryThatTheLoaderMisses(t *testing.T) {
	for library, want := range map[string]string{"portaudio": "needs PortAudio", "speexdsp": "needs speexdsp", "sndfile": "needs libsndfile", "other": "cannot start"} {
		got, err := shell(t, unpack+`
			library=$PWD/lib`+library+`.so.99
			echo 'int f(void) { return 0; }' | cc -x c -shared -fPIC -o "$library" -
			echo 'int f(void); int main(void) { return f(); }' > main.c
			cc -o archive/libexec/voice-mcp main.c "$library"
			rm "$library"; archive/bin/voice-mcp serve 2>&1 >/dev/null`)
		if err == nil || !strings.Contains(got, want) {
			t.Errorf("without %s: got %q, %v; want %q", library, got, err, want)
		}
	}
}

func TestInstallingLeavesOpenFilesAloneAndDropsOldLibraries(t *testing.T) {
	got, err := shell(t, `
		. "$scripts/lib/build.sh"; cd "$HOME"
		mkdir -p {new,prefix}/{bin,lib/voice-mcp}
		echo old | tee prefix/bin/voice-mcp prefix/lib/voice-mcp/{kept,dropped} prefix/lib/theirs >/dev/null
		echo new | tee new/bin/voice-mcp new/lib/voice-mcp/kept >/dev/null
		exec 3<prefix/bin/voice-mcp 4<prefix/lib/voice-mcp/kept
		place "$PWD/new" "$PWD/prefix"
		cat <&3; cat <&4; grep -r . prefix | sort`)
	want := "old\nold\nprefix/bin/voice-mcp:new\nprefix/lib/theirs:old\nprefix/lib/voice-mcp/kept:new\n"
	if got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestPrefixIsReadAsTyped(t *testing.T) {
	got, err := shell(t, `
		. "$scripts/lib/common.sh"; HOME=/home/ada started_in=/clone
		for PREFIX in '~/my opt' '~' out/ /opt/voice/; do install_prefix; done`)
	if want := "/home/ada/my opt\n/home/ada\n/clone/out\n/opt/voice\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAPackageThatCannotBeInstalledGetsItsCommand(t *testing.T) {
	for manager, want := range map[string]string{
		"apt-get": "sudo apt-get install portaudio19-dev libsndfile1-dev espeak-ng",
		"dnf":     "sudo dnf install portaudio-devel libsndfile-devel espeak-ng",
		"pacman":  "sudo pacman -S portaudio libsndfile espeak-ng",
		"brew":    "brew install portaudio libsndfile espeak-ng",
	} {
		got, err := shell(t, `
			. "$scripts/lib/build.sh"
			package_manager() { echo `+manager+`; }
			is_present() { [ "$1" = speexdsp ]; }
			install_packages() { false; }
			need portaudio speexdsp sndfile espeak-ng`)
		if err == nil || !strings.HasSuffix(got, want+"\n") {
			t.Errorf("got %q, %v; want it to end with %q", got, err, want)
		}
	}
}

func TestAWrongWhisperPrefixIsNamed(t *testing.T) {
	got, err := shell(t, `
		. "$scripts/lib/build.sh"
		mkdir "$HOME"/{include,lib}; touch "$HOME"/{include/whisper.h,lib/libwhisper.a}
		use_own_whisper "$HOME"`)
	if err == nil || !strings.Contains(got, "WHISPER_PREFIX has no lib/libwhisper") || !strings.Contains(got, "BUILD_SHARED_LIBS=ON") {
		t.Errorf("got %q, %v", got, err)
	}
}
