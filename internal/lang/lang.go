// Package lang reads language names and locales, however they are written.
package lang

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/voice-mcp/voice-mcp/internal/suggest"
)

// Tag is a language with an optional region. The zero value means "auto".
// Base is Whisper's code wherever Whisper has the language.
type Tag struct{ Base, Region string }

// Parse accepts codes ("en", "en-GB", "eng"), locales ("en_US.UTF-8"), names
// ("English", "British English", "日本語") and "auto". A script stands for its
// usual region, so "zh-Hant" is zh-TW.
func Parse(written string) (Tag, error) {
	name := strings.TrimSpace(written)
	if end := strings.IndexAny(name, ".@"); end > 0 {
		name = name[:end]
	}
	words := strings.Fields(fold(name[:min(len(name), 100)]))
	switch strings.Join(words, " ") {
	case "auto", "automatic", "detect", "c", "posix":
		return Tag{}, nil
	}
	if tag, ok := fromWords(words); ok || name == "" {
		return tag, nil
	}
	hint := `write a code or a name, such as "en", "en-GB" or "Japanese"`
	if near := suggest.Likely(name, languages().all); near != "" {
		hint = fmt.Sprintf("did you mean %q?", near)
	}
	return Tag{}, fmt.Errorf("%.40q is not a language; %s", written, hint)
}

// fromWords tries each split into a language and a variant, in either order.
func fromWords(words []string) (Tag, bool) {
	for i := len(words); i > 0; i-- {
		if tag, ok := combine(words[:i], words[i:]); ok {
			return tag, true
		}
	}
	for i := 1; i < len(words); i++ {
		if tag, ok := combine(words[i:], words[:i]); ok && len(words[i]) > 3 {
			return tag, true
		}
	}
	return Tag{}, false
}

func combine(baseWords, variantWords []string) (Tag, bool) {
	base, isBase := parseBase(strings.Join(baseWords, " "))
	region, isRegion := parseRegion(variantWords)
	return Tag{base, region}, isBase && isRegion
}

func parseBase(written string) (string, bool) {
	if code, ok := languages().codes[written]; ok {
		return code, true
	}
	if len(written) > 3 {
		return "", false
	}
	tag, err := language.All.Parse(written)
	base, _, _ := tag.Raw()
	if code, ok := languages().codes[base.String()]; ok && err == nil {
		return code, true
	}
	// Nearly any three letters are some language's code, and far more often a slip.
	return base.String(), err == nil && len(base.String()) == 2
}

func parseRegion(words []string) (string, bool) {
	written := strings.Join(words, " ")
	if code, ok := variants().codes[written]; ok || written == "" {
		return code, true
	}
	if region, err := language.ParseRegion(written); err == nil {
		return region.String(), region.IsCountry() || region.IsGroup()
	}
	if _, err := language.ParseScript(words[0]); err != nil {
		return "", false
	}
	region, ok := parseRegion(words[1:])
	// The script decides between Simplified and Traditional, whatever the region.
	traditional := region == "TW" || region == "HK" || region == "MO"
	if script := variants().codes[words[0]]; script != "" && traditional != (script == "TW") {
		region = script
	}
	return region, ok
}

// fold drops case, Latin accents and punctuation.
func fold(written string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f:
			return -1
		case unicode.IsPunct(r):
			return ' '
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(written))
}

// String is the canonical form: "en", "en-GB" or "auto".
func (t Tag) String() string {
	if t.Region == "" {
		return cmp.Or(t.Base, "auto")
	}
	return t.Base + "-" + t.Region
}

// Name is the language's English name, without the region; failing that, its code.
func (t Tag) Name() string {
	return cmp.Or(languages().names[t.Base], t.Base, "auto")
}

// Transcribable reports whether Whisper hears the language.
func (t Tag) Transcribable() bool {
	_, ok := languages().names[t.Base]
	return ok
}

// System is the language of the user's locale, and zero under C or none.
func System() Tag {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	tag, _ := Parse(locale) // an unreadable locale counts as none
	return tag
}
