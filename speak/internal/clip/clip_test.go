package clip

import (
	"slices"
	"strconv"
	"testing"
	"time"
)

// The rate is 1 kHz, so that a sample is a millisecond.
func level(value float32, milliseconds int) []float32 {
	return slices.Repeat([]float32{value}, milliseconds)
}

func TestTrimKeepsEverySoundAndShortPauses(t *testing.T) {
	breath, word := level(0.01, 50), level(0.5, 100)
	made := slices.Concat(level(0, 400), breath, word, level(0, 200), word, level(0, 900), word, level(0, 500))
	want := slices.Concat(level(0, 30), breath, word, level(0, 200), word, level(0, 300), word, level(0, 60))
	if got := Trim(made, 1000, 300*time.Millisecond); !slices.Equal(got, want) {
		t.Errorf("got %d ms, want %d", len(got), len(want))
	}
	if got := Trim(level(0, 100), 1000, time.Second); len(got) != 0 {
		t.Errorf("silence left %d ms", len(got))
	}
}

func TestScaleLimits(t *testing.T) {
	if got := Scale([]float32{0.25, 0.75, -3}, 2); !slices.Equal(got, []float32{0.5, 1, -1}) {
		t.Errorf("got %v", got)
	}
}

func TestTheCacheIsBoundedAndKeepsWhatIsUsed(t *testing.T) {
	for _, size := range []int{1, longestCached} {
		var cache Cache
		clip := make([]float32, size)
		for i := range 2 * cacheClips {
			cache.Put(strconv.Itoa(i), clip)
			if cache.Get("0") == nil {
				t.Fatalf("the clip in use went after %d others", i)
			}
		}
		cache.Put("long", make([]float32, longestCached+1))
		if cache.Get("1") != nil || cache.Get("long") != nil || cache.samples > cacheSamples {
			t.Errorf("%d clips hold %d samples", len(cache.entries), cache.samples)
		}
	}
}
