package conversation

import "testing"

func TestResultString(t *testing.T) {
	for want, result := range map[string]Result{
		"User said: run it Note: now":               {Outcome: UserSaid, Text: "run it\nNote: now\r\n"},
		"Interrupted.\nHeard up to: The\nNote: a b": {Outcome: Interrupted, HeardUpTo: "The", Notes: []string{"a\u2028b"}},
		"No speech.\nUser added: and the docs":      {Outcome: NoSpeech, UserAdded: "and the docs"},
		"Partial: do not":                           {Partial: "do not"},
		"Still listening.\nNext: Call listen now to go on waiting. Do not repeat your question.": {Outcome: StillListening},
	} {
		if got := result.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOpeningName(t *testing.T) {
	for _, test := range []struct {
		turn, name string
		want       bool
	}{
		{"Billing, run the tests.", "billing", true},
		{"Hey billing run the tests", "billing", true},
		{"Web app: deploy.", "web_app", true},
		{"Voice M.C.P., stop.", "voice-mcp", true},
		{"Front end, go on.", "frontend", true},
		{"billing을 확인해", "billing", true},
		{"支付请运行测试", "支付", true},
		{"Run the billing tests.", "billing", false},
		{"Apply the patch.", "app", false},
		{"Don't push.", "don", false},
		{"Billing's tests fail.", "billing", false},
		{"Web.", "web-app", false},
		{"Anything.", "", false},
		{"", "billing", false},
	} {
		if got := openingName(test.turn, test.name) > 0; got != test.want {
			t.Errorf("%q opens with %q: got %v", test.turn, test.name, got)
		}
	}
}

func TestMuteFolderIsSharedAndKeepsEachSwitch(t *testing.T) {
	folder := t.TempDir() + "/state"
	for _, step := range []struct {
		devices Muted
		muted   bool
		want    Muted
	}{
		{Muted{Mic: true}, false, Muted{}},
		{Muted{Speaker: true, Mic: true}, true, Muted{Speaker: true, Mic: true}},
		{Muted{Speaker: true}, false, Muted{Mic: true}},
	} {
		if err := MuteFolder(folder).Set(step.devices, step.muted); err != nil {
			t.Fatal(err)
		}
		if got := MuteFolder(folder).Get(); got != step.want {
			t.Errorf("after %+v: got %+v", step, got)
		}
	}
}
