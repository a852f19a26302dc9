package eartext

import (
	"strings"
	"unicode"
)

var (
	priceRange = lazy(`(` + currency + `)(` + number + `)[-–](\d)`)
	dashChain  = lazy(`\d+(?:-\d+){2,}|[A-Z]-\d+-\d+|\b\d\d[1-9]-\d{3}[1-9]\b`) // serial and telephone numbers
	dash       = lazy(` ?(?:--?|[−–~〜]) ?`)
	lastAmount = lazy(`(` + number + `) ?(%|[A-Za-z]{1,3})?$`)
	nextAmount = lazy(`^(?:` + currency + `)?(` + number + `|\.\d+)`)
	bound      = lazy(`([<>]) ?((?:` + currency + `)?` + number + `(?: ?%|[A-Za-z]+| (?:[mn]?s|min|h|[KMGT]B)\b)?)`)
	operation  = lazy(`(` + number + `|\b[A-Za-z]\b)( ?)(\*\*|[*x^/:]) ?(` + number + `|\b[A-Za-z]\b)`)
	numberSign = lazy(`#(\d+)\b`)
	operator   = lazy(`!==?|===?|<<|>>|<=|>=|<>|=>|&&|\|\||::|:=|\(\)|\[\]|[^\pL\pM\d\s]`)
)

func (m match) nearBefore() string { return m.before[max(0, len(m.before)-contextBytes):] }
func (m match) nearAfter() string  { return m.after[:min(len(m.after), contextBytes)] }

// dashes tells apart the hyphen, the minus sign, the range, the flag and the pause.
func (l locale) dashes(text string) string {
	text = strings.NewReplacer("-->", "→", "->", "→", "<- ", "← ").Replace(text)
	text = priceRange().ReplaceAllString(text, "${2}-${1}${3}")
	text = replace(text, dashChain(), func(m match) string { return strings.ReplaceAll(m.text(), "-", ", ") })
	return replace(text, dash(), func(m match) string {
		sign := strings.TrimSpace(m.text())
		spaceBefore, spaceAfter := m.text()[0] == ' ', strings.HasSuffix(m.text(), " ")
		opens := !spaceAfter && (spaceBefore || !isWordRune(m.previous()) && !strings.ContainsRune("%)]-", m.previous()))
		isTilde := sign == "~" || sign == "〜"
		if right := nextAmount().FindStringSubmatch(m.nearAfter()); right != nil && sign != "--" {
			if key := dashBeforeNumber(m, sign, right[1], opens); key != "" {
				return pick(opens && spaceBefore, " ", "") + l.word(key)
			}
		}
		switch {
		case sign == "−" || sign == "-" && spaceBefore && spaceAfter && isVariable(m.previousWord()) && isVariable(m.nextWord()):
			return l.word("minus")
		case opens && sign == "-" && strings.ContainsRune("=(*<>", lastRune(m.before)) && isVariable(m.nextWord()):
			return l.word("negative")
		case sign == "--" && isWordRune(m.previous()) && !spaceBefore && (spaceAfter || !isWordRune(m.next())):
			return l.word("minus") + l.word("minus") // i--
		case opens && sign[0] == '-' && unicode.Is(unicode.Latin, m.next()) && (spaceBefore || m.previous() != '\''):
			return " " + strings.Repeat(l.word("dash"), len(sign))
		case isTilde || sign == "-" && !spaceBefore && !spaceAfter:
			return pick(sign == "-" && unicode.IsLetter(m.previous()) && unicode.IsLetter(m.next()), "-", " ")
		}
		return ", "
	})
}

func isVariable(word string) bool { return len(word) == 1 && word != "a" && word != "i" }

// dashBeforeNumber returns the key of the word for a dash, or "" if it is only a hyphen or a pause.
func dashBeforeNumber(m match, sign, right string, opens bool) string {
	isTilde := sign == "~" || sign == "〜"
	left := lastAmount().FindStringSubmatch(m.nearBefore())
	isAmount := left != nil && (left[2] == "" || unitWords()[left[2]] != nil)
	switch previous := m.previousWord(); {
	case opens && isTilde:
		counted := isUnspaced(m.previous()) && strings.ContainsAny(m.before[max(0, len(m.before)-7):], "0123456789")
		return pick(counted, "range", "about")
	case opens:
		return "negative"
	case isAmount && (sign == "−" || strings.Contains(m.nearAfter(), "=") && sign == "-"):
		return "minus"
	case isAmount && (isTilde || sign == "–" || left[2] != "" || !isLarger(left[1], right)):
		return "range"
	case isAmount:
		return pick(m.text() == " - ", "minus", "range")
	case sign == "-" && (among(previous, "n x y i j k utc gmt len length size count index") || strings.HasSuffix(m.before, ")") && m.text() == "-"):
		return "minus"
	case sign == "-" && strings.HasSuffix(previous, "e") && isDigit(firstRune(previous)):
		return "minus" // 1e-5
	}
	return ""
}

func isLarger(a, b string) bool {
	whole := func(n string) int { return atoi(n[:len(n)-len(strings.TrimLeft(n, "0123456789"))]) }
	return whole(a) > whole(b)
}

// bounds reads "<5 ms" as "less than 5 ms", which Japanese and Hindi say the other way round.
func (l locale) bounds(text string) string {
	return replace(text, bound(), func(m match) string {
		isOperand := isVariable(m.previousWord()) || isDigit(lastRune(m.previousWord())) || isWordRune(m.previous())
		if isOperand || strings.ContainsRune("-=<>", m.previous()) || l.isUnspaced() && isUnspaced(m.next()) && isDigit(lastRune(m.text())) {
			return m.text()
		}
		return l.word(pick(m.group[1] == "<", "under", "over"), m.group[2])
	})
}

func (l locale) arithmetic(text string) string {
	text = replace(text, numberSign(), func(m match) string {
		isNamed := among(m.previousWord(), "pr issue ticket bug step line "+l.say("number"))
		return pick(isNamed, " "+m.group[1], l.word("number", m.group[1]))
	})
	return replace(text, operation(), func(m match) string {
		left, sign, right := m.group[1], m.group[3], m.group[4]
		areNumbers := isDigit(firstRune(left)) && isDigit(firstRune(right))
		switch {
		case sign == "^" || sign == "**":
			return l.say("power", left, right)
		case sign == "*" || sign == "x" && areNumbers && left != "0":
			return left + pick(sign == "x" && l.isEnglish(), " by ", l.word("*")) + right
		case sign == ":" && areNumbers && !strings.Contains(m.text(), " ") && m.next() != ':':
			return l.say("ratio", left, right)
		case sign == "/" && areNumbers && m.next() != '/':
			return l.fraction(m, left, right)
		}
		return m.text()
	})
}

func (l locale) fraction(m match, top, bottom string) string {
	if m.text() == "24/7" {
		return "24 7"
	}
	if isLarger(top, bottom) {
		return top + l.word(pick(m.group[2] == "", "/", "÷")) + bottom
	}
	name := map[string]string{"1/2": "one half", "1/3": "one third", "2/3": "two thirds", "1/4": "one quarter", "3/4": "three quarters"}[m.text()]
	next := m.nextWord()
	isTally := isPlural(next) || strings.HasSuffix(next, "ed") || among(next, "done pass passing") || among(m.previousWord(), "step page part attempt try retry")
	isMixed := m.previous() == ' ' && isDigit(lastRune(m.previousWord()))
	if l.isEnglish() && name != "" && (isMixed || !isTally) {
		return pick(isMixed, "and ", "") + name
	}
	return l.say("outof", top, bottom)
}

// signs names the signs that carry meaning, and drops the rest.
func (l locale) signs(text string) string {
	return replace(text, operator(), func(m match) string {
		sign, previous, next := m.text(), m.previous(), m.next()
		standsAlone := (m.before == "" || previous == ' ') && (m.after == "" || next == ' ')
		switch sign {
		case "!":
			return pick(!isAlphanumeric(previous) && previous != '!' && (unicode.Is(unicode.Latin, next) || next == '('), l.word("not"), "!")
		case ".":
			return l.dot(m)
		case "/":
			return pick(isUnspaced(previous) && isUnspaced(next), "、", l.word("/"))
		case "*":
			isProduct := standsAlone && m.previousWord() != "" && m.nextWord() != "" && m.previousWord() != "select" || isDigit(next)
			return l.word(pick(isProduct, "*", "star"))
		case "<<", ">>":
			return pick(isDigit(firstRune(m.nextWord())), l.word(sign), " ") // otherwise a stream or a redirection
		case "||":
			return l.word("or")
		case ":=":
			return l.word("=")
		case "%":
			return l.word("percent")
		case "|", "·":
			return ", "
		case "()", "[]":
			return ""
		case "_":
			return sign // identifiers splits at it
		}
		if signWords()[sign] != nil && sign != "," {
			return l.word(sign)
		}
		if unitWords()[sign] != nil && !isWordRune(next) && next != '{' && next != '(' {
			return l.gap() + l.unitName(sign, true) + l.gap()
		}
		return pick(strings.Contains(`,;:?'"()“”«»‘—…¿¡-。、，：；！？（）「」『』《》【】・।`, sign), sign, " ")
	})
}

// dot says the dot of main.go and .env, but not that of a sentence or of U.S.A.
func (l locale) dot(m match) string {
	previous, next := m.previous(), m.next()
	switch {
	case !isWordRune(next) || previous == '.' || l.isUnspaced() && isDigit(previous) && isDigit(next):
		return "."
	case len(m.previousWord()) == 1 && unicode.IsUpper(previous) && unicode.IsUpper(next) && len(m.nextWord()) == 1:
		return " "
	}
	return " " + l.say("dot") + " "
}
