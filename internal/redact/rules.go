package redact

import (
	"slices"
	"strings"
	"unicode"
)

const (
	wordStart = `(?:\b|_)`
	// tail takes in the rest of a token that Markdown escapes or emphasis have split.
	tail = `(?:(?:\\[_-]|\*+[\w-])[\w-]*)*`
	// marks may close or open emphasis between a name and its value.
	marks = `\*{0,3}`

	secretWord = `pass(?:word|wd|phrase)|[_-]pass|pwd|secret|token|credentials?|[_-]auth|` +
		`(?:api|access|secret|private|signing|encryption|license|account|master)[ _-]?key(?:[_-]base)?|[_-]key|\bkey|` +
		`contraseña|mot de passe|senha|パスワード|密码|密碼|비밀번호`
	// A bare value stops short of closing punctuation, and of Chinese or Japanese text.
	notValue = `\s"'` + "`" + `\p{Han}\p{Hiragana}\p{Katakana}。、，；）！？`
	bare     = `[^=>` + notValue + `](?:[^` + notValue + `]*[^.,;:)}*?` + notValue + `])?`
	value    = `(\\?"(?:[^"\\\n]|\\[^"\n]|\\"\w){1,500}\\?"|'[^'\n]{1,500}'|` + "`[^`\\n]{1,500}`" + `|["']?` + bare + `)`
)

var rules = []rule{
	{
		hints:   []string{"://"},
		pattern: lazy(`://[^\s:/@]*:([^\s/]+|[^\s\d/@][^\s@:]*)@`),
	},
	{
		hints:   []string{"sk-"},
		pattern: lazy(wordStart + `(sk-[\w-]{16,}` + tail + `)`),
		secret:  func(g []string, _ string) bool { return !isHyphenatedPhrase(g[1]) },
	},
	{
		hints: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "xapp-", "aiza", "ya29.", "gocspx-", "k_live_", "k_test_", "whsec_"},
		pattern: lazy(`((?:gh[pousr]_\w{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}|(?:xox[a-z]|xapp)-[\w-]{10,}|` +
			`AIza[\w-]{20,}|ya29\.[\w.-]{19,}[\w-]|GOCSPX-[\w-]{16,}|(?:[sr]k_(?:live|test)|whsec)_\w{12,})` + tail + `)`),
	},
	{
		hints:   []string{"akia", "asia", "hf_", "npm_", "sk_", "pypi-"},
		pattern: lazy(wordStart + `((?:A[KS]IA[A-Z0-9]{16,}|(?:hf|npm|g?sk)_[A-Za-z0-9]{30,}|pypi-[\w-]{40,})` + tail + `)`),
	},
	{
		hints:   []string{"hooks.slack.com"},
		pattern: lazy(`hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]+)`),
	},
	{
		hints:   []string{"eyj"},
		pattern: lazy(`(eyJ[\w-]{6,}\.[\w-]{2,}\.[\w-]*` + tail + `)`),
	},
	{
		hints:   []string{"bearer", "authorization"},
		pattern: lazy(`(?i)(authorization["']?\s?[:=]\s?["']?(?:bearer|basic|token)|\bbearer):?[ \t]+["'` + "`" + `]?([\w.~+/-]*[\w~+/-]=*)`),
		secret: func(g []string, _ string) bool {
			return looksRandom(g[2]) || len(g[1]) > len("bearer") && !isOrdinary(g[2])
		},
	},
	{
		hints:   secretHints,
		pattern: lazy(`(?i)([\w.-]*(?:` + secretWord + `))(\\?["'` + "`" + `]?\]?` + marks + `[ \t]*(?::=|=>|[=:：])` + marks + `[ \t]*)` + value),
		secret:  isAssignedSecret,
	},
	{
		hints:   secretHints,
		pattern: lazy(`(?i)(?:--[\w-]*(?:password|token|secret|api-key)|\b(?:password|passphrase|api key|secret key|secret|token) (?:is|was))[ \t]+` + value),
		secret:  func(g []string, _ string) bool { return looksRandom(unquote(g[1])) && hasDigit(g[1]) },
	},
	{
		hints:   []string{"@"},
		pattern: lazy(`([\p{Latin}\d][\p{Latin}\w.%+'-]*@(?:[\p{Latin}\d-]+\.)+[A-Za-z]{2,})`),
		secret: func(g []string, _ string) bool {
			return !strings.HasPrefix(g[1], "git@") && !scaledImage().MatchString(g[1])
		},
	},
}

var (
	secretHints = []string{"pass", "pwd", "secret", "token", "credential", "auth", "key", "contraseña", "senha", "パスワード", "密码", "密碼", "비밀번호"}
	scaledImage = lazy(`@\dx\.(?:png|jpe?g|webp|gif|svg)$`)
	reference   = lazy(`^(?:\$\{?[A-Z_]+\}?|\$\{\{|<[A-Za-z_ -]+>?|[.*…]+|[\w.]+\(\)?|(?:process\.env|os\.environ|os\.[Gg]etenv)\b.*)$`)
)

// isAssignedSecret tells `password: hunter2` from "One note on the password: it expires".
func isAssignedSecret(groups []string, rest string) bool {
	name, separator, written := groups[1], groups[2], groups[3]
	value, lower := unquote(written), strings.ToLower(name)
	if value == Mask || isOrdinary(value) || reference().MatchString(value) || !strings.ContainsFunc(value, isAlphanumeric) {
		return false
	}
	if isGeneralKey(name) {
		return looksRandom(value) && (len(value) >= 16 || hasDigit(value) && strings.Contains(separator, "="))
	}
	if name == "PWD" || name == "OLDPWD" {
		return !strings.HasPrefix(value, "/")
	}
	if strings.ContainsAny(separator, `="'`) || strings.ContainsAny(name, "_-") || looksRandom(value) {
		return true
	}
	endsLine := rest == "" || rest[0] == '\n' || rest[0] == '\r'
	return !strings.HasSuffix(lower, "token") && (endsLine || value != written || hasDigit(value))
}

// isGeneralKey is true of names like sort_key, which hold a secret only if the value looks like one.
func isGeneralKey(name string) bool {
	lower := strings.ToLower(name)
	stem, isKey := strings.CutSuffix(lower, "key")
	stem = strings.TrimRight(stem, " _-")
	kinds := []string{"api", "access", "secret", "private", "signing", "encryption", "license", "account", "master"}
	isVariable := stem != "" && name == strings.ToUpper(name)
	return isKey && !isVariable && !slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasSuffix(stem, kind) })
}

// isOrdinary is true of words that describe a secret rather than being one.
func isOrdinary(value string) bool {
	const words = " true false null nil none undefined empty missing unset set not no yes ok required optional expired " +
		"valid invalid revoked rotated changed unchanged updated incorrect wrong string str token redacted "
	return strings.Contains(words, " "+strings.ToLower(value)+" ")
}

// looksRandom is true of values that are neither a word nor a small number.
func looksRandom(value string) bool {
	if len(value) < 6 || strings.Contains(value, " ") || strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII }) {
		return false
	}
	if count, unit, found := strings.Cut(value, "-"); found && strings.Trim(count, "0123456789") == "" && isHyphenatedPhrase(unit) {
		return false // "256-bit"
	}
	mixedCase := value[1:] != strings.ToLower(value[1:]) && value != strings.ToUpper(value)
	return hasDigit(value) || strings.ContainsAny(value, "!@#$%^&+=") || mixedCase && len(value) >= 10 ||
		len(value) >= 16 && !isHyphenatedPhrase(value)
}

func isHyphenatedPhrase(text string) bool {
	for word := range strings.SplitSeq(text, "-") {
		if len(word) > 14 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
			return false
		}
	}
	return true
}

func unquote(value string) string { return strings.Trim(value, "\"'`\\") }
func hasDigit(text string) bool   { return strings.ContainsAny(text, "0123456789") }
func isAlphanumeric(r rune) bool  { return unicode.IsLetter(r) || unicode.IsDigit(r) }
