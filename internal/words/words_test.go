package words

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"Don’t, 'really' DON'T!": {"don't", "really", "don't"},
		"v2 of git-lfs":          {"v2", "of", "git", "lfs"},
		"请run测试。":                {"请", "run", "测", "试"},
		"테스트를 실행":                {"테스트를", "실행"},
		"हाँ ठीक":                {"हाँ", "ठीक"},
		" … ":                    nil,
	} {
		if got := Split(text); !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDifferences(t *testing.T) {
	got := Differences(Locate("so run cube control now"), Locate("Run kubectl now, please"))
	if want := []Difference{{0, 1, 0, 0}, {2, 4, 1, 2}, {5, 5, 3, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
