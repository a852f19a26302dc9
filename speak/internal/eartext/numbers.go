package eartext

import (
	"strconv"
	"strings"
)

// number matches a decimal with either mark; ungroup has by then removed the commas that are no such mark.
const number = `\d+(?:[.,]\d+)?`

const currency = `US\$|R\$|[$€£¥₹₩]`

var (
	version   = lazy(`(\b[vV]|\b[Vv]ersion )?(\d+(?:\.\d+)*)(\.x\b)?`)
	digitRun  = lazy(`\d+(?:(?:[.,\x{202f}]| \d{3}\b)\d*)*`)
	commaRun  = lazy(`^[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3})+(?:\.\d+)?$`)
	dotRun    = lazy(`^[1-9]\d{0,2}(?:[. \x{202f}]\d{3})+(?:,\d+)?$`)
	decimal   = lazy(`(\d*)([.,])(\d+)`)
	bareCents = lazy(`(` + currency + `)(\.\d)`)
	priceLead = lazy(`(` + currency + `) ?(` + number + `)(?:(k|K|M|B|bn)\b| (thousand|million|billion|trillion|mil|millones|millions?|milioni|milhões)\b|(万|億|亿))?`)
	priceTail = lazy(`(` + number + `) ?(?:(k|K|M|B|bn) ?)?(` + currency + `|(?:USD|EUR|GBP|JPY|INR|BRL|KRW)\b)`)
	measure   = lazy(`(` + number + `)([ \x{202f}-]?)(°[CF]?|[%¢]|[A-Za-zμ]+)(?:/(s|sec|min|h|hr|ms)\b)?`)
	rate      = lazy(`([a-z])/(s|sec|min|h|hr|day|month|mo|year|yr)\b`)
	duration  = lazy(`\b(?:(\d+)h ?)?(\d+)m(?: ?(` + number + `)s)?\b`)
)

// products are followed by versions, so that Python 3.12 is "three point twelve".
const products = "python go node java ruby php rust react angular vue ubuntu debian ios macos android kubernetes postgres django typescript"

func (l locale) versions(text string) string {
	return replace(text, version(), func(m match) string {
		parts := strings.Split(m.group[2], ".")
		isMarked := m.group[1] != "" && !isWordRune(m.next()) || m.group[3] != "" || len(parts) > 1 && among(m.previousWord(), products)
		isGrouped := l.isRomance() && len(parts) != 4 && dotRun().MatchString(m.group[2])
		if !isMarked && (len(parts) < 3 || isGrouped) {
			return m.text()
		}
		prefix := m.group[1]
		if len(prefix) == 1 {
			prefix = pick(m.previousWord() == l.say("version") || strings.HasSuffix(m.before, l.say("version")), "", l.word("version"))
		}
		if m.group[3] != "" {
			parts = append(parts, " X")
		}
		return prefix + strings.Join(parts, l.word(pick(len(parts) == 4, "dot", ".")))
	})
}

// ungroup removes the marks that group thousands, and puts a space in lists such as 1,2,3.
func (l locale) ungroup(text string) string {
	usesComma := l.isRomance() && !among(l.region, "MX US")
	return replace(text, digitRun(), func(m match) string {
		digits := strings.TrimRight(m.text(), ".,\u202f")
		rest := m.text()[len(digits):]
		switch commas := strings.Count(digits, ","); {
		case (usesComma || strings.Contains(digits, "\u202f")) && dotRun().MatchString(digits):
			digits = strings.NewReplacer(".", "", " ", "", "\u202f", "").Replace(digits)
		case commaRun().MatchString(digits) && (!usesComma || commas > 1 || strings.Contains(digits, ".")):
			digits = strings.ReplaceAll(digits, ",", "")
		case commas > 1 || !usesComma:
			digits = strings.ReplaceAll(digits, ",", ", ")
		}
		return digits + rest
	})
}

func (l locale) money(text string) string {
	text = bareCents().ReplaceAllString(text, "${1}0${2}")
	text = replace(text, priceLead(), func(m match) string {
		return l.price(m.group[2], m.group[3], m.group[4]+m.group[5], m.group[1])
	})
	return replace(text, priceTail(), func(m match) string { return l.price(m.group[1], m.group[2], "", m.group[3]) })
}

// price reads an amount, which may have a scale as a letter (5k) or as a word (5 million).
func (l locale) price(amount, scaleLetter, scaleWord, sign string) string {
	if scaleLetter+scaleWord != "" {
		if scaleLetter != "" {
			amount = l.scaled(amount, map[string]string{"k": "k", "K": "k", "M": "M", "B": "bn", "bn": "bn"}[scaleLetter])
		} else {
			amount += l.gap() + scaleWord
		}
		if l.isRomance() && !among(scaleLetter+scaleWord, "k K mil") {
			amount += pick(l.base == "it", " di", " de")
		}
		return l.quantity(amount, sign)
	}
	whole, cents, _ := strings.Cut(strings.Replace(amount, ",", ".", 1), ".")
	if len(cents) != 2 || l.isUnspaced() || among(sign, "¥ JPY ₩ KRW") {
		return l.quantity(amount, sign)
	}
	small := "¢"
	if among(sign, "£ GBP ₹ INR") {
		small = pick(among(sign, "£ GBP"), "pence", "paise")
	}
	change := l.quantity(strconv.Itoa(atoi(cents)), small)
	switch {
	case cents == "00":
		return l.quantity(whole, sign)
	case whole == "0":
		return change
	}
	return l.say("and", l.quantity(whole, sign), change)
}

// scaled multiplies out where the language counts in ten thousands, or says 1000 without its "one".
func (l locale) scaled(amount, scale string) string {
	if !l.isUnspaced() && (!l.isRomance() || scale != "k") {
		return l.quantity(amount, scale)
	}
	zeros := map[string]int{"k": 3, "M": 6, "bn": 9}[scale]
	whole, fraction, _ := strings.Cut(strings.Replace(amount, ",", ".", 1), ".")
	if len(fraction) > zeros {
		return l.quantity(amount, scale)
	}
	return pick(whole+fraction == "0", "0", strings.TrimLeft(whole+fraction+strings.Repeat("0", zeros-len(fraction)), "0"))
}

func (l locale) measures(text string) string {
	text = replace(text, duration(), func(m match) string {
		if m.group[1]+m.group[3] == "" {
			return m.text() // 5m may be minutes, metres or millions
		}
		return pick(m.group[1] != "", m.group[1]+"h ", "") + m.group[2] + "min" + pick(m.group[3] != "", " "+m.group[3]+"s", "")
	})
	text = replace(text, measure(), l.measure)
	if !l.isEnglish() {
		return text
	}
	return replace(text, rate(), func(m match) string {
		period := strings.NewReplacer("month", "month", "mo", "month", "yr", "year").Replace(m.group[2])
		if unitWords()[period] != nil {
			period = l.unitName(period, false)
		}
		return l.say("per", m.group[1], period)
	})
}

func (l locale) measure(m match) string {
	amount, gap, unit, period := m.group[1], m.group[2], m.group[3], m.group[4]
	isAmbiguous := gap != "" && (among(unit, "x k M B") || among(unit, "s h") && m.next() == '\'') ||
		among(unit, "Go Mo Ko") && l.base != "fr" || among(unit, "pence paise")
	isDecade := l.isEnglish() && unit == "s" && m.previousWord() == "the" && strings.HasSuffix(amount, "0") && !isWordRune(firstRune(m.nextWord()))
	inName := isWordRune(m.previous()) && unit != "%" || isWordRune(m.next()) && unit != "%"
	switch {
	case unit == "K" && gap == "" && !among(amount, "4 8") && !inName:
		unit = "k"
	case isDecade:
		return englishPlural(englishNumber(amount))
	case unitWords()[unit] == nil || isAmbiguous || inName:
		return m.text()
	}
	said := l.quantity(amount, unit)
	switch {
	case among(unit, "k M bn"):
		said = l.scaled(amount, unit)
	case unit == "B" && among(m.nextWord(), "parameter parameters params model tokens"):
		said = l.scaled(amount, "bn")
	case l.isEnglish() && (gap == "-" || among(m.previousWord(), "a an")):
		said = amount + " " + l.unitName(unit, false) // a 5 second wait
	}
	if period != "" {
		said = l.say("per", said, l.unitName(period, false))
	}
	return said + l.gap()
}

// decimals names the decimal mark. In English and Hindi the digits after it are read one by one.
func (l locale) decimals(text string) string {
	return replace(text, decimal(), func(m match) string {
		whole, mark, fraction := m.group[1], m.group[2], m.group[3]
		switch {
		case whole == "" && (mark == "," || m.before != "" && m.previous() != ' '):
			return m.text()
		case l.isUnspaced():
			return pick(whole == "", "0", whole) + "." + fraction
		case !l.isRomance() || len(fraction) > 3:
			fraction = spaced(fraction)
		}
		return whole + l.word(pick(l.base == "hi", ",", mark)) + fraction
	})
}
