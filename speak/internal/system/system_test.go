package system

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/internal/audio"
	"github.com/voice-mcp/voice-mcp/internal/child/childtest"
)

const awkward = `-v 'x' "y" $(z) ` + "`w`; 안녕"

// espeakOnly keeps a developer's own system voices out of a test.
func espeakOnly() machine { return machineFor("linux")[1:] }

func TestEspeak(t *testing.T) {
	say := func(text, voice, language, gender string, speed float64) []float32 {
		t.Helper()
		samples, err := espeakOnly().speak(t.Context(), text, voice, language, gender, speed)
		if err != nil || audio.RMS(samples) < 0.01 {
			t.Fatalf("%q in %s gave %d samples, %v", text, language, len(samples), err)
		}
		return samples
	}
	const korean = "테스트가 모두 통과했습니다."
	plain := say(korean, "", "ko", "", 1)
	if !slices.Equal(plain, say(korean, "af_heart", "ko-KR", "", 1)) || !slices.Equal(plain, say(korean, "korean", "en", "", 1)) {
		t.Error("a Kokoro name was not passed over, or a named voice was")
	}
	if fast := say(korean, "", "ko", "", 2); len(fast) > len(plain)*3/4 {
		t.Errorf("%d samples at speed 2, and %d at 1", len(fast), len(plain))
	}
	if slices.Equal(plain, say(korean, "", "ko", "f", 1)) {
		t.Error("the gender changed nothing")
	}
	if _, voice, err := espeakOnly().choose(t.Context(), "", "zh", ""); voice.Language != "cmn-latn-pinyin" {
		t.Errorf("Mandarin gets %+v, %v", voice, err)
	}
	say("--version", "", "en", "", 1)
	if bracketed, bare := say("[[1234567]]", "", "en", "", 1), say("1234567", "", "en", "", 1); len(bracketed) < len(bare)*3/4 {
		t.Error("text in double brackets was taken for phonemes")
	}
}

func TestNoVoice(t *testing.T) {
	if _, err := espeakOnly().speak(t.Context(), "Bawo ni", "", "yo", "", 1); !errors.Is(err, ErrNoVoice) {
		t.Errorf("a language that espeak-ng lacks gave %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, _, err := Speak(t.Context(), "Hello", "", "en", "", 1); !errors.Is(err, ErrNoVoice) || !strings.Contains(err.Error(), "install espeak-ng") {
		t.Errorf("a machine with no program gave %v", err)
	}
}

func TestSay(t *testing.T) {
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, make([]float32, 500), sampleRate); err != nil {
		t.Fatal(err)
	}
	say := childtest.Install(t, sayName, `if [ "$2" = "?" ]; then cat "$0.list"; else cp "$0.wav" "$last"; fi`, map[string][]byte{
		"wav": wav.Bytes(),
		"list": []byte("Bad News            en_US    # Hello.\nDaniel              en_GB    # Hello.\n" +
			"Eddy (Korean (South Korea)) ko_KR    # 안녕.\nSamantha            en_US    # Hello.\nYuna                ko_KR    # 안녕.\n"),
	})
	for _, c := range [][4]string{
		{"", "en", "", "Samantha"}, {"af_heart", "ko", "", "Yuna"}, {"", "en", "m", "Daniel"},
		{"bad news", "en", "", "Bad News"}, {"Eddy (Korean (South Korea))", "en", "", "Eddy (Korean (South Korea))"},
	} {
		samples, err := machineFor("darwin").speak(t.Context(), awkward+"[[[volm 0]]", c[0], c[1], c[2], 2)
		if err != nil || len(samples) != 500 || !strings.HasPrefix(say.Args(), "-v "+c[3]+" -r 350 -f - ") || say.Input() != awkward+"[ [ [volm 0]]" {
			t.Errorf("%q gave %d samples, %v, by `say %s` reading %q", c, len(samples), err, say.Args(), say.Input())
		}
	}
}

func TestSAPI(t *testing.T) {
	encode := func(data []byte) []byte { return base64.StdEncoding.AppendEncode(nil, data) }
	shell := childtest.Install(t, powerShellName, `case "$last" in *GetInstalledVoices*) cat "$0.list";; *) cat "$0.sound";; esac`, map[string][]byte{
		"list":  encode([]byte("en-US|Male|Microsoft David Desktop\nen-US|Female|Microsoft Zira Desktop")),
		"sound": append(encode(make([]byte, 1000)), "\r\n"...),
	})
	samples, err := machineFor("linux").speak(t.Context(), awkward, "", "en", "f", 2)
	if err != nil || len(samples) != 500 {
		t.Fatalf("got %d samples, %v", len(samples), err)
	}
	var job struct {
		Text, Voice string
		Rate        int
	}
	err = json.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(shell.Input()))).Decode(&job)
	if err != nil || job.Text != awkward || job.Voice != "Microsoft Zira Desktop" || job.Rate != 6 || strings.Contains(shell.Args(), "안녕") {
		t.Errorf("PowerShell got %+v, %v, and the arguments %s", job, err, shell.Args())
	}
	if samples, err := machineFor("linux").speak(t.Context(), "안녕", "", "ko", "", 1); err != nil || audio.RMS(samples) < 0.01 {
		t.Errorf("espeak-ng did not take over a language that Windows lacks: %v", err)
	}
}

func TestABrokenProgramIsPassedOverOrNamed(t *testing.T) {
	childtest.Install(t, powerShellName, `echo "interop is off" >&2; exit 1`, nil)
	if _, err := machineFor("linux").speak(t.Context(), "Hello", "", "en", "", 1); err != nil {
		t.Error(err)
	}
	if _, err := machineFor("linux").speak(t.Context(), "Bawo ni", "", "yo", "", 1); err == nil || !strings.Contains(err.Error(), "interop is off") {
		t.Errorf("got %v", err)
	}
}
