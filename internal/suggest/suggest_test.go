package suggest

import (
	"strings"
	"testing"
)

func TestSuggestions(t *testing.T) {
	valid := []string{"af_heart", "af_bella", "am_adam", "speed"}
	for _, c := range []struct{ typed, nearest, likely string }{
		{"af_hart", "af_heart", "af_heart"},
		{"AF_BELLA", "af_bella", "af_bella"},
		{"adam", "am_adam", "am_adam"},
		{"sepde", "speed", ""},
		{strings.Repeat("speed", 1<<20), "speed", ""},
	} {
		if nearest, likely := Nearest(c.typed, valid), Likely(c.typed, valid); nearest != c.nearest || likely != c.likely {
			t.Errorf("%.20q: nearest %q and likely %q, want %q and %q", c.typed, nearest, likely, c.nearest, c.likely)
		}
	}
	if got := Nearest("word", nil); got != "" {
		t.Errorf("with nothing valid: %q", got)
	}
}
