package chat

import "strings"

// thoughts drops what a streamed answer holds between <think> and </think>, however the stream splits the tags.
type thoughts struct {
	held     string // may be the start of a tag
	thinking bool
	quoted   bool // the last character let through was a backtick, so a tag here is being talked about
}

func (t *thoughts) filter(text string) string {
	var spoken strings.Builder
	for _, r := range text {
		t.held += string(r)
		tag := "<think>"
		if t.thinking {
			tag = "</think>"
		}
		for t.held != "" && (t.quoted || !strings.HasPrefix(tag, t.held)) {
			if !t.thinking {
				spoken.WriteByte(t.held[0])
				t.quoted = t.held[0] == '`'
			}
			t.held = t.held[1:]
		}
		if t.held == tag {
			t.held, t.thinking = "", !t.thinking
		}
	}
	return spoken.String()
}

// rest is what was held back for a tag that never came.
func (t *thoughts) rest() string {
	if t.thinking {
		return ""
	}
	return t.held
}
