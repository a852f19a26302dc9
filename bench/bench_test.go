package main

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/voice-mcp/voice-mcp/internal/room"
	"github.com/voice-mcp/voice-mcp/internal/testvoice"
)

func TestAlignCountsEachKindOfError(t *testing.T) {
	for _, c := range []struct {
		reference, heard string
		errors, dropped  int
	}{
		{"do not push", "do not push", 0, 0},
		{"do not push", "do push", 1, 1},
		{"do not push", "do not pull it", 2, 0},
		{"do not push", "", 3, 3},
		{"", "thank you", 2, 0},
		{"a b", "b a", 2, 0},
	} {
		got := align(strings.Fields(c.reference), strings.Fields(c.heard))
		if got.errors != c.errors || got.dropped != c.dropped {
			t.Errorf("%q heard as %q: %+v, want %d errors with %d dropped", c.reference, c.heard, got, c.errors, c.dropped)
		}
	}
}

func TestQuantilesInterpolate(t *testing.T) {
	s := series{40, 10, 30, 20}
	if got := s.median(); got != 25 {
		t.Errorf("the median is %v, want 25", got)
	}
	if got := s.quantile(0.95); math.Abs(got-38.5) > 1e-9 {
		t.Errorf("the 95th percentile is %v, want 38.5", got)
	}
}

func TestNoSamplesNeverMeetATarget(t *testing.T) {
	for _, r := range []row{
		race("", nil, series{1}, 1), race("", series{1}, nil, 1), accuracy("", tally{}, tally{}),
		count{}.atLeast("", count{9, 10}), count{}.atMost("", count{1, 27}),
	} {
		if r.Verdict != "not measured" {
			t.Errorf("got %+v", r)
		}
	}
}

func TestManifestAsEditorsSaveIt(t *testing.T) {
	folder := t.TempDir()
	saved := "\ufeffSet\tFile\tText\r\nshort\tno.wav\tno \r\n\r\nnoise\tcough.wav\r\n"
	if err := os.WriteFile(filepath.Join(folder, "manifest.tsv"), []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := readCorpus(folder)
	if want := (corpus{"short": {{name: "no.wav", text: "no"}}, "noise": {{name: "cough.wav"}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for text, cause := range map[string]string{"file,set,text": `no column "file"`, "file\tset\ttext\nno.wav short no": "line 2"} {
		if _, err := parseManifest(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want it to name %s", text, err, cause)
		}
	}
}

func TestClipsAreTrimmedOnlyWhereSilent(t *testing.T) {
	sound, pause := testvoice.Hum(time.Second), room.Silence(time.Second)
	for _, samples := range [][]float32{sound, slices.Concat(pause, sound)} {
		if from, to := room.Voiced(withLead(samples, reaction)); from != room.Samples(reaction) || to-from != len(sound) {
			t.Errorf("the sound runs from %v to %v", room.Duration(from), room.Duration(to))
		}
	}
	if got := room.Duration(len(withoutLongPauses(slices.Concat(sound, pause, sound), 300*time.Millisecond))); got != 2300*time.Millisecond {
		t.Errorf("with its pause shortened it lasts %v, want 2.3s", got)
	}
}

func TestNoiseAroundTheWordsIsNotTimed(t *testing.T) {
	words, pause := room.AtLevel(testvoice.Say(t, "Please open the other window."), room.Normal), room.Silence(time.Second)
	before := slices.Concat(testvoice.Click(), pause)
	from, to := spokenPart(slices.Concat(before, words, pause, testvoice.Click()))
	wantFrom, wantTo := room.Voiced(words)
	if early, late := room.Duration(len(before)+wantFrom-from), room.Duration(to-len(before)-wantTo); max(early.Abs(), late.Abs()) > 80*time.Millisecond {
		t.Errorf("the words began %v early, and ended %v late", early, late)
	}
}

func TestRepliesHaveTenToTwentyFiveWords(t *testing.T) {
	for _, reply := range replies() {
		if words := len(strings.Fields(reply)); words < 10 || words > 25 {
			t.Errorf("%q has %d words", reply, words)
		}
	}
}

func TestSectionsRunInTheirUsualOrder(t *testing.T) {
	chosen, err := chooseSections("gate, files")
	if err != nil || len(chosen) != 2 || chosen[0].name != "files" || chosen[1].name != "gate" {
		t.Errorf("got %v, %v", chosen, err)
	}
	if _, err := chooseSections("turn"); err == nil {
		t.Error("an unknown section was accepted")
	}
}
