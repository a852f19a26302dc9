package voicelist

import "testing"

func TestFitting(t *testing.T) {
	voices := []Voice{
		{Name: "australian", Language: "en-AU", Gender: "f"},
		{Name: "british", Language: "en_GB", Gender: "m"},
		{Name: "american", Language: "en-us", Gender: "f"},
		{Name: "konkani", Language: "kok"},
		{Name: "cantonese", Language: "zh-HK"},
		{Name: "mandarin", Language: "cmn"},
		{Name: "norwegian", Language: "nb-NO"},
	}
	for _, c := range [][3]string{
		{"en", "", "american"}, {"en", "m", "british"}, {"en-GB", "f", "british"}, {"en-NZ", "f", "american"},
		{"zh", "", "mandarin"}, {"zh-TW", "m", "mandarin"}, {"no", "", "norwegian"}, {"ko", "", ""},
	} {
		if got, found := Fitting(voices, c[0], c[1]); got.Name != c[2] || found != (c[2] != "") {
			t.Errorf("%s %q got %q, want %q", c[0], c[1], got.Name, c[2])
		}
	}
}
