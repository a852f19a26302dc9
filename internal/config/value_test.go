package config

import (
	"reflect"
	"strings"
	"testing"
)

// spellings lists, for a key and the value that it ends up with, the ways to write it.
var spellings = []struct{ key, want, written string }{
	{"speed", "1.2", `1.2|1,2|1.2x|120|120%|120 %|+20%|+20| 1.2 |"1.2"`},
	{"speed", "0.8", "-20%|80|.8|−20%"},
	{"volume", "0.03", "3|3%"},
	{"volume", "2", "2|200|+100%"},
	{"volume", "0", "0|0%|-100%"},
	{"beep", "false", "false|False|no|OFF|0"},
	{"mute", "true", "true|yes|on|1"},
	{"gender", `"female"`, "f|F|Female"},
	{"language", `"en-GB"`, "en_GB.UTF-8|British English"},
	{"language", `"system"`, "system|"},
	{"listen_language", `["en", "ko"]`, `en,ko|English, Korean|en ko|["en", "ko"]|en;ko;en`},
	{"listen_language", `["en", "es"]`, "en es"},
	{"listen_language", `"auto"`, "auto|Auto|system"},
	{"listen_engine", `"whisper.cpp"`, "whisper.cpp|whispercpp|Whisper-CPP"},
	{"engine", `["edge", "system"]`, "edge,sapi5|Edge System"},
	{"whisper_model", `"large-v3-turbo"`, "large-v3-turbo|Large_V3_Turbo"},
	{"vocabulary", `["Claude Code", "kubectl"]`, "Claude Code, kubectl,"},
	{"silence_duration", "0.8", "0.8|0,8|800ms|800 ms|0.8 seconds"},
	{"silence_duration", `"auto"`, "auto"},
	{"host_idle", "1800", "1800|30m|30 min|0.5h"},
	{"rms_threshold", "0.01", "0.01|1e-2|-40dB|-40 dBFS"},
	{"rms_threshold", "0", "0"},
	{"barge_in", `"off"`, "off|false|none"},
	{"quiet_hours", `"22:00-07:30"`, "22:00-07:30|22-7:30|10pm to 7:30am|10 PM – 7.30 AM|2200-0730"},
	{"quiet_hours", `"18:00-00:00"`, "18-24"},
	{"muted_kinds", `["status", "reply"]`, "status,custom"},
	{"tools", `["speak", "list_voices"]`, "speak list-voices"},
	{"player", `["mpv", "--title=a b", "-"]`, `mpv "--title=a b" -|mpv --title='a b'  -|["mpv", "--title=a b", "-"]`},
	{"pronunciations", `{"C#" = "see sharp", "nginx" = "engine x"}`, "nginx=engine x, C# = see sharp"},
	{"openai_url", `"http://127.0.0.1:8880/v1"`, "http://127.0.0.1:8880/v1/"},
	{"input_device", `'Mic "2" (hw:1,0)'`, `Mic "2" (hw:1,0)`},
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	freshHome(t, "")
	for _, c := range spellings {
		key, err := Find(c.key)
		must(t, err)
		for written := range strings.SplitSeq(c.written, "|") {
			s := Defaults()
			if err := s.Set(c.key, written); err != nil || Literal(key.Value(s)) != c.want {
				t.Errorf("%s = %s: got %s, %v; want %s", c.key, written, Literal(key.Value(s)), err, c.want)
			}
		}
	}
}

func TestBadValuesChangeNothing(t *testing.T) {
	freshHome(t, "")
	for key, values := range map[string]string{
		"speed":            "fast|0|3|0.49|201|NaN|Inf|1,200|-1|3x|",
		"volume":           "-1|250|-101%",
		"beep":             "maybe|2",
		"max_words":        "0|1.5|1,000|1e30",
		"vad_threshold":    "50|0",
		"rms_threshold":    "-50|2|3dB",
		"silence_duration": "800|0|soon",
		"listen_language":  "en,auto|en,Klingon|zu",
		"engine":           "|festival",
		"tools":            "|lisen",
		"whisper_model":    "bsae",
		"quiet_hours":      "22|25-7|10-7am|22:00-22:00",
		"player":           `mpv "half`,
		"pronunciations":   `nginx|{"a": "b"}`,
		"bridge_url":       "localhost:8880|ftp://a",
	} {
		for value := range strings.SplitSeq(values, "|") {
			s := Defaults()
			if err := s.Set(key, value); err == nil || !strings.HasPrefix(err.Error(), key+": ") || !reflect.DeepEqual(s, Defaults()) {
				t.Errorf("%s = %s: %v", key, value, err)
			}
		}
	}
}
