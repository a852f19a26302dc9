package eartext

import (
	"strings"
	"sync"
	"unicode"
)

// abbreviations are written out in English only.
var abbreviations = definitions(`e.g. for example, i.e. that is, etc. et cetera, vs. versus, vs versus, approx. approximately,
	dr. Doctor, mr. Mister, mrs. Missus, prof. Professor, w/o without, w/ with, n/a not applicable, and/or and or,
	tl;dr in short, a.k.a. also known as, aka also known as`)

// punctuatedNames hold signs that are said, or skipped, in their own way.
var punctuatedNames = definitions(`c++ C plus plus, c# C sharp, f# F sharp, .net dot net, i/o IO, ci/cd CI CD, tcp/ip TCP IP,
	node.js node JS, next.js next JS, vue.js view JS, k8s kubernetes, i18n internationalization, a11y accessibility, e2e end to end`)

// compounds are split into English words, which every language borrows.
var compounds = definitions(`kubectl kube control, systemctl system control, journalctl journal control, stdout standard out,
	stdin standard in, stderr standard error, stdio standard IO, stdlib standard lib, localhost local host, eslint ES lint,
	tsconfig TS config, gitignore git ignore, dockerfile docker file, makefile make file, mysql my SQL, postgresql postgres QL,
	graphql graph QL, sqlite SQ lite, nosql no SQL, oauth O auth, grpc GRPC, macos mac OS, ios IOS, printf print F, gofmt go format,
	fmt format, mkdir make dir, cli CLI, api API, url URL, uri URI, uuid UUID, ui UI, ci CI, cpu CPU, gpu GPU, aws AWS, ide IDE, io IO,
	yml yaml, jpg jpeg`)

// respellings make an English phonemiser say what developers say.
var respellings = definitions(`cli C L I, async eh-sink, nginx engine X, json jason, redis reddiss, postgres post gress, postgresql post gress QL,
	kubernetes koober netties, k8s koober netties, kubectl kube control, pytest pie test, numpy num pie, scipy sigh pie, mypy my pie,
	pypi pie P I, py pie, jupyter jupiter, vite veet, deno deeno, regex redge-ex, enum ee-num, enums ee-nums, sudo soo-doo,
	chmod change mod, chown change own, goroutine go routine, goroutines go routines, todo to-do, todos to-dos, readme read me,
	idempotent eye-dem potent, favicon fav icon, vue view, cors kors, src source, tmp temp, pkg package, cmd command, ctrl control, ii two, iii three`)

// definitions builds a table, on first use, from "written said, written said, …".
func definitions(list string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		table := map[string]string{}
		for entry := range strings.SplitSeq(list, ",") {
			written, said, _ := strings.Cut(strings.TrimSpace(entry), " ")
			table[written] = said
		}
		return table
	})
}

var (
	spelledHash = lazy(`\b[0-9A-F](?: [0-9A-F]){3}\b`)
	variableA   = lazy(`\ba( (?:[<>=+*/]|[<>!=]=) [\w-])`)
	typeArgs    = lazy(`<([/&']?[A-Za-z_?][\w.\[\]*&?:=" ,|'/-]{0,80})>`)
	place       = lazy(`\b(localhost|\d+(?:\.\d+){3}|[\w-]+\.([A-Za-z]{1,6})):(\d+)(?::\d+)?\b`)
	identifier  = lazy(`[\p{Latin}\d_]+(?:'\p{Latin}+)?`)
	wordPart    = lazy(`\p{Lu}{2,}s\b|\p{Lu}*\p{Lu}\p{Ll}+(?:'\pL+)?|\p{Ll}+(?:'\pL+)?|\p{Lu}+(?:'\pL+)?|\d+|[^_]`)
	numberWord  = lazy(`^\d+(?:st|nd|rd|th|'?s|e|er|ère|re|ème|º|ª)?$`)
)

// letters keeps the A of a shortened hash, or of "a < b", from being read as the article.
func (l locale) letters(text string) string {
	if !l.isEnglish() {
		return text
	}
	text = variableA().ReplaceAllString(text, "eh$1")
	return replace(text, spelledHash(), func(m match) string { return strings.ReplaceAll(m.text(), "A", "eh") })
}

func (l locale) names(text string) string {
	text = Pronounce(text, punctuatedNames())
	if !l.isEnglish() {
		return text
	}
	endsSentence := strings.HasSuffix(text, "etc.")
	return Pronounce(text, abbreviations()) + pick(endsSentence, ".", "")
}

// brackets reads List<String> as "List of String", and <div> as "div". Other angles are comparisons.
func (l locale) brackets(text string) string {
	const deepest = 4
	for range deepest {
		text = replace(text, typeArgs(), func(m match) string {
			inner, isGeneric := m.group[1], isWordRune(m.previous()) && m.group[1][0] != '/'
			if strings.HasSuffix(inner, " ") || strings.Contains(inner, "&&") || strings.HasSuffix(inner, "-") || isGeneric && (isWordRune(m.next()) || m.next() == '=') {
				return m.text()
			}
			return pick(isGeneric && l.isEnglish(), " of ", " ") + strings.Trim(inner, "/&'") + pick(m.next() == '>', "", " ")
		})
	}
	return text
}

// places reads main.go:42 and localhost:8080.
func (l locale) places(text string) string {
	return replace(text, place(), func(m match) string {
		isHost := m.group[2] == "" || among(m.group[2], "com org net io dev local app")
		return m.group[1] + l.word(pick(isHost, "port", "line"), m.group[3])
	})
}

// identifiers splits getUserID and snake_case into words.
func (l locale) identifiers(text string) string {
	return replace(text, identifier(), func(m match) string {
		if numberWord().MatchString(m.text()) {
			return m.text()
		}
		if said, known := l.developerWord(m.text()); known {
			return said
		}
		if m.text() == "A" && l.isEnglish() && m.previousWord() != "" {
			return "eh" // plan A
		}
		parts := splitIdentifier(m.text())
		isCode := len(parts) > 1 || m.previousWord() == l.say("dot")
		for i, part := range parts {
			parts[i] = l.identifierPart(part, isCode)
		}
		return strings.Join(parts, " ")
	})
}

func splitIdentifier(name string) []string {
	var parts []string
	for _, part := range wordPart().FindAllString(name, -1) {
		// In HTTPServer, the last capital begins the next word.
		capitals := len(part) - len(strings.TrimLeftFunc(part, unicode.IsUpper))
		if split := capitals - len(string(lastRune(part[:capitals]))); split > 0 && capitals < len(part) && !among(part[capitals:], "s 's") && part[capitals] != '\'' {
			parts, part = append(parts, part[:split]), part[split:]
		}
		parts = append(parts, part)
	}
	return parts
}

func (l locale) developerWord(word string) (string, bool) {
	lower := strings.ToLower(word)
	if said, known := respellings()[lower]; known && (l.isEnglish() || l.base == "zh") {
		return said, true
	}
	// Short ones, such as "ci" and "io", are words of their own in other languages.
	said, known := compounds()[lower]
	if known && (len(word) > 3 || !l.isRomance()) {
		return said, true
	}
	return word, among(lower, "github gitlab javascript typescript youtube")
}

func (l locale) identifierPart(part string, isCode bool) string {
	if said, known := l.developerWord(part); known {
		return said
	}
	lower := strings.ToLower(part)
	isShouted := part == strings.ToUpper(part) && (len(part) > 4 || among(lower, "not no do all max min get set put post key new old add and or is on off the user name path home file port host mode size time true null fail pass done stop note warn info never"))
	switch {
	case !l.isEnglish() && !isCode:
		return part
	case lower == "id" || isCode && len(part) > 1 && !strings.ContainsAny(lower, "aeiouy") || isCode && among(lower, "os"):
		return strings.ToUpper(part)
	case isShouted && strings.ContainsAny(lower, "aeiou") && !among(lower, "ascii"):
		return lower // or it might be spelled
	case isCode && part == "A" && l.isEnglish():
		return "eh"
	}
	return part
}
