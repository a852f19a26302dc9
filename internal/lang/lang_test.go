package lang

import (
	"strings"
	"testing"
)

func TestParseTakesLanguagesAsPeopleWriteThem(t *testing.T) {
	for want, spellings := range map[string]string{
		"auto":   "auto|AUTO||C|C.UTF-8|POSIX",
		"en":     "en|EN|eng| English |english",
		"en-GB":  "en-GB|en_gb|en-UK|en_GB.UTF-8|British English|English (UK)|UK English|English (United Kingdom)",
		"en-US":  "en_US.UTF-8|en_US.utf8|American English|US English|en-Latn-US",
		"de-DE":  "de_DE@euro|de_DE.ISO-8859-15@euro",
		"pt-BR":  "pt_BR|Brazilian Portuguese|Português (Brasil)|portugues-br",
		"es":     "Español|espanol|spa",
		"es-419": "es-419|Latin American Spanish",
		"ja":     "ja|jp|jpn|Japanese|日本語",
		"ko":     "ko|한국어|Korean|kor",
		"zh":     "zh|Mandarin|中文|cmn|Mandarin Chinese",
		"zh-TW":  "zh-Hant|zh_TW.UTF-8|zh-Hant-TW|Traditional Chinese|Chinese (Traditional)|zh-Hant-CN",
		"zh-CN":  "zh-Hans|zh-Hans-CN|zh-Hans-HK|Simplified Chinese",
		"zh-HK":  "zh-Hant-HK|zh_HK",
		"no-NO":  "nb_NO.UTF-8",
		"he":     "iw|he|Hebrew",
		"hi":     "hi|हिन्दी",
		"uk":     "uk|Ukrainian",
		"sr":     "sr-Latn|Serbian",
		"yue":    "Cantonese|yue",
		"eo":     "eo",
	} {
		for written := range strings.SplitSeq(spellings, "|") {
			if got, err := Parse(written); err != nil || got.String() != want {
				t.Errorf("Parse(%q) = %v, %v; want %s", written, got, err, want)
			}
		}
	}
}

func TestParseRefusesWhatIsNoLanguage(t *testing.T) {
	for written, hint := range map[string]string{
		"Englsh": `"English"`, "japnese": `"Japanese"`, "Klingon": "en-GB", "xx": "en-GB", "enn": "", "en-Narnia": "", "12": "", "en,ko": "", "en-ZZ": "",
		"---": "", strings.Repeat("a ", 1<<20): "",
	} {
		if got, err := Parse(written); err == nil || !strings.Contains(err.Error(), hint) || len(err.Error()) > 200 {
			t.Errorf("Parse(%.20q) = %v, %.200v; want a short error with %s", written, got, err, hint)
		}
	}
}

func TestEveryWhisperLanguageParsesByCodeAndName(t *testing.T) {
	if got := len(languages().names); got != 100 {
		t.Errorf("%d languages; Whisper has 100", got)
	}
	for code, name := range languages().names {
		for _, written := range []string{code, name} {
			if tag, err := Parse(written); err != nil || tag != (Tag{Base: code}) || tag.Name() != name || !tag.Transcribable() {
				t.Errorf("Parse(%q) = %v, %v", written, tag, err)
			}
		}
	}
}

func TestSystemFollowsTheLocale(t *testing.T) {
	for _, c := range []struct{ all, messages, lang, want string }{
		{"", "", "", "auto"},
		{"", "", "ko_KR.UTF-8", "ko-KR"},
		{"", "fr_FR", "ko_KR.UTF-8", "fr-FR"},
		{"C", "fr_FR", "ko_KR.UTF-8", "auto"},
		{"", "", "UTF-8", "auto"},
	} {
		t.Setenv("LC_ALL", c.all)
		t.Setenv("LC_MESSAGES", c.messages)
		t.Setenv("LANG", c.lang)
		if got := System().String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
