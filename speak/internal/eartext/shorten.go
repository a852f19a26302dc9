package eartext

import (
	"strings"
	"unicode"
)

const hashCharacters = 4

var (
	urlPattern = lazy(`<?\b(?:([a-zA-Z][a-zA-Z0-9+]{1,15})://|www\.)([!#-&*-;=?-Z^-z~` + mentionSecret + `\[\]\p{Latin}]|\([\w-]*\))+>?`)
	pathLike   = lazy(`(?:\b[A-Za-z]:)?[\w\p{Latin}.~@$+*-]*(?:[/\\]+[\w\p{Latin}.~@+*-]+)+[/\\]?`)
	fileName   = lazy(`\.[a-z][a-z0-9]{0,6}$|^(?:Makefile|Dockerfile|README|LICENSE)$`)
	hashLike   = lazy(`\b(?:0x)?([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-f]{7,}|[0-9A-F]{12,})\b`)
	notHash    = lazy(`^(?:\d+|[a-fA-F]+|\d+e\d{1,2}|ed25519)$`)
)

// shorten turns a URL into its host, a path into its file name, and a hash into its first characters.
func shorten(text string) string {
	if strings.ContainsAny(text, `/\`) || strings.Contains(text, "www.") {
		text = replace(text, urlPattern(), host)
		text = replace(text, pathLike(), baseName)
	}
	return replace(text, hashLike(), func(m match) string {
		if notHash().MatchString(m.group[1]) {
			return m.text()
		}
		return spaced(strings.ToUpper(m.group[1][:hashCharacters]))
	})
}

func host(m match) string {
	address := strings.TrimRight(m.text(), ".,;:!?*]")
	punctuation := m.text()[len(address):]
	address = strings.Trim(address, "<>")
	if m.group[1] != "" {
		address = strings.TrimPrefix(address, m.group[1]+"://")
	}
	if m.group[1] == "file" {
		return address + punctuation
	}
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndex(address, "@")+1:]
	return strings.TrimPrefix(address, "www.") + punctuation
}

// baseName leaves alone what merely has slashes: and/or, 3/4, read/write/delete, Vue.js/React.js.
func baseName(m match) string {
	path := strings.TrimRight(m.text(), ".")
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) < 2 {
		return m.text()
	}
	first, name := parts[0], parts[len(parts)-1]
	isRooted := path[0] == '/' && !isAlphanumeric(m.previous()) || strings.HasPrefix(path, `\\`) ||
		among(first, ". .. ~ $HOME") || strings.HasSuffix(first, ":") ||
		path[0] == '/' && isUnspaced(m.previous())
	isPair := len(parts) == 2 && first[0] != '.' && fileName().MatchString(first)
	isTree := len(parts) > 2 && (strings.HasSuffix(path, "/") || strings.Contains(first, ".") && unicode.IsLetter(firstRune(first)) ||
		among(first, "src lib internal cmd pkg app packages docs tests node_modules"))
	if !strings.ContainsFunc(name, isAlphanumeric) || strings.Contains(path, "*") && name[0] != '*' {
		return m.text()
	}
	if isRooted || isTree || fileName().MatchString(name) && !isPair {
		return name + m.text()[len(path):]
	}
	return m.text()
}

// spaced puts a space between characters, so that they are read one by one.
func spaced(text string) string { return strings.Join(strings.Split(text, ""), " ") }
