package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// noise is joined to each prefix here, so that secret scanners leave this file alone.
const noise = "Zx81Qm4Lp0Rt7Yw2Kd9Vb3Nc6Hs5Jf8Ga1Ue"

const (
	keyHead = "-----BEGIN RSA PRIVATE" + " KEY-----\n"
	keyFoot = "\n-----END RSA PRIVATE" + " KEY-----"
)

// secrets has each text with its secret between « and ».
var secrets = map[string]string{
	"private key":             "Here: «" + keyHead + noise + "\nAb==" + keyFoot + "» Keep it?",
	"private key, cut off":    "«" + keyHead + noise + "\n" + noise + "»\nDo not share it.",
	"OpenAI":                  "Use «sk-proj-" + noise + "».",
	"OpenAI, only letters":    "«sk-" + strings.Repeat("abcdef", 4) + "»",
	"Anthropic":               "_«sk-ant-api03-" + noise + "»",
	"GitHub":                  "(«ghp_" + noise + "»)",
	"GitHub, fine-grained":    "«github_pat_" + noise + "_" + noise + "»",
	"Slack":                   "«xoxb-" + "1234-5678-" + noise + "»",
	"Slack webhook":           "https://hooks.slack.com/services/«T0/B0/" + noise + "»",
	"Google":                  "キーは«AIza" + noise + "»です",
	"AWS":                     "«AKIA" + "Q3EGRZ7XK2M4N6PB»",
	"AWS secret":              "aws_secret_access_key = «" + noise + "/a+b»",
	"Stripe":                  "«sk_live_" + noise + "»",
	"JWT":                     "«eyJ" + noise + ".eyJ" + noise + "." + noise + "».",
	"split by emphasis":       "«ghp_" + noise + "**" + noise + "»**",
	"bearer":                  "Send Bearer «abc123def» along.",
	"authorization":           "Authorization: Basic «dXNlcjpwYXNz»",
	"short bearer":            "Authorization: Bearer «abc»",
	"URL password":            "redis://:«p@ss»@localhost:6379/0",
	"URL password, slash":     "https://me:«a/b»@example.com/x",
	"variable":                "Set DB_PASSWORD=«swordfish», then run it.",
	"any key variable":        "STRIPE_KEY=«swordfish»",
	"query":                   "https://example.com/?token=«abc»",
	"quoted":                  `password = «"correct horse"» is weak`,
	"JSON":                    `{"apiKey": «"abc"», "port": 80}`,
	"YAML":                    "password: «swordfish»\nuser: me",
	"bold label":              "**Password:** «hunter2» for now",
	"within a harmless value": `key: "try token=«abc»"`,
	"flag":                    "login --password «hunter2» now",
	"in a sentence":           "The password is «hunter2».",
	"Japanese label":          "パスワード：«hunter2»です",
	"e-mail":                  "Ask «josé.o'neil+ci@mail.example.co.uk».",
	"e-mail amid Japanese":    "連絡は«me@example.jp»まで",
	"random value of a key":   "key=«" + noise + "»",
}

var ordinary = []string{
	"The password is wrong, and the token has expired.",
	"Reset your password: it expires today.",
	"Password: required",
	"Unexpected token: comma",
	"The secret is well-known, and the token is 256-bit.",
	"Send a bearer token, or use Bearer authentication.",
	"Set max_tokens=400, token_count=7 and sort_key=name.",
	"The key: don't merge yet.",
	"if password == input or token != nil",
	"API_KEY=$OPENAI_API_KEY and TOKEN=<your token>",
	"use_token=false",
	"token = getToken()",
	"The task-based-scheduler-design is sk-learn-compatible-estimators.",
	"Install react@18.2.0 from git@github.com:me/app.git, with icon@2x.png.",
	"Open http://localhost:3000/@me now.",
	"PWD=/home/me",
	"パスワード：変更してください",
}

func TestSecretsAreMasked(t *testing.T) {
	for name, marked := range secrets {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := Secrets(before+secret+after), before+Mask+after; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestOrdinaryTextIsUntouched(t *testing.T) {
	for _, text := range ordinary {
		if got := Secrets(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestRedactingTwiceChangesNothing(t *testing.T) {
	parts := append(strings.Fields(`password token key Bearer = : " ' @ :// / . * \ _ - a 1 a@b.co sk- eyJ`), " ", "\n", Mask, noise, keyHead, keyFoot, "AKIA"+strings.Repeat("Q", 16))
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(16) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		if once := Secrets(text.String()); Secrets(once) != once {
			t.Fatalf("%q became %q, then %q", text.String(), once, Secrets(once))
		}
	}
}
