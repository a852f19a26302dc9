package eartext

import (
	"strconv"
	"strings"
	"unicode"
)

const monthNames = `Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?`

var (
	yearFirst  = lazy(`\b(\d{4})[-/](\d\d?)[-/](\d\d?)(T|\b)`)
	yearLast   = lazy(`\b(\d\d?)/(\d\d?)/(\d{4})\b`)
	namedDate  = lazy(`\b(?:(\d\d?)(?:st|nd|rd|th)? )?(` + monthNames + `)\b(?: (\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (\d{4})\b)?`)
	shortMonth = lazy(`\b(Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.( \d)`)
	clockTime  = lazy(`\b(\d\d?)(?::([0-5]\d)(?::([0-5]\d)(\.\d+)?)?(Z\b)?)?(?: ?([AaPp])(?:[Mm]\b|\.[Mm]\.))?`)
	hourMark   = lazy(`\b(\d\d?) ?h ?([0-5]\d)\b`)
	year       = lazy(`\b(1[1-9]\d\d|20\d\d)(?:([-–])(1[1-9]\d\d|20\d\d))?('?s)?\b`)
)

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (l locale) isAmerican() bool { return l.isEnglish() && (l.region == "" || l.region == "US") }

func (l locale) dates(text string) string {
	if l.isEnglish() {
		text = replace(shortMonth().ReplaceAllString(text, "$1$2"), namedDate(), l.namedDate)
	}
	text = replace(text, yearFirst(), func(m match) string {
		return l.date(m, m.group[1], atoi(m.group[2]), atoi(m.group[3])) + pick(m.group[4] == "T", ", ", "")
	})
	return replace(text, yearLast(), func(m match) string {
		day, month := atoi(m.group[1]), atoi(m.group[2])
		if month > 12 || l.isAmerican() && day <= 12 {
			day, month = month, day
		}
		return l.date(m, m.group[3], month, day)
	})
}

// date gives the match back if it is no date.
func (l locale) date(m match, year string, month, day int) string {
	if month < 1 || month > 12 || day < 1 || day > 31 {
		return m.text()
	}
	form, dayWords := l.say("date"), pick(day == 1, l.say("1st"), strconv.Itoa(day))
	if l.isEnglish() {
		year, dayWords = englishYear(atoi(year)), englishOrdinal(strconv.Itoa(day))
		if !l.isAmerican() {
			form = pick(m.previousWord() == "the", "", "the ") + "{D} of {M} {Y}"
		}
	}
	return strings.NewReplacer("{Y}", year, "{M}", l.say("m"+strconv.Itoa(month)), "{D}", dayWords).Replace(form)
}

func (l locale) namedDate(m match) string {
	dayBefore, month, dayAfter, year := m.group[1], m.group[2], m.group[3], m.group[4]
	counts := strings.ContainsRune(":%", m.next()) || year == "" && isPlural(m.nextWord()) && isDigit(lastRune(m.text()))
	if dayBefore+dayAfter+year == "" || dayBefore != "" && dayAfter != "" || atoi(dayBefore+dayAfter) > 31 || counts {
		return m.text()
	}
	for i := 1; i <= 12; i++ {
		if name := l.say("m" + strconv.Itoa(i)); strings.HasPrefix(name, month) {
			month = name
		}
	}
	if dayBefore != "" {
		month = pick(m.previousWord() == "the", "", "the ") + englishOrdinal(dayBefore) + " of " + month
	} else if dayAfter != "" {
		month += " " + englishOrdinal(dayAfter) + pick(year != "", ",", "")
	}
	if year != "" {
		month += " " + englishYear(atoi(year))
	}
	return month
}

func (l locale) times(text string) string {
	if l.isRomance() {
		text = hourMark().ReplaceAllString(text, "$1:$2")
	}
	text = timeRange().ReplaceAllString(text, "${1}"+l.word("range")+"${2}")
	return replace(text, clockTime(), func(m match) string {
		hour, minute, second, half := atoi(m.group[1]), m.group[2], m.group[3], strings.ToLower(m.group[6])
		if minute+half == "" || hour > 24 || isDigit(m.next()) || strings.ContainsRune(".:", m.previous()) {
			return m.text()
		}
		said := l.clock(hour, atoi(minute), half != "")
		if atoi(second) > 0 || m.group[4] != "" {
			said = l.say("and", said, l.quantity(strconv.Itoa(atoi(second))+m.group[4], "s"))
		}
		if half != "" {
			said = l.say(half+"m", said)
		}
		endsSentence := strings.HasSuffix(m.text(), ".") && (m.after == "" || unicode.IsUpper(firstRune(m.after[1:])))
		return said + pick(m.group[5] != "", " UTC", "") + pick(endsSentence, ".", "")
	})
}

var timeRange = lazy(`(\d:\d\d|\d ?[ap]m) ?[-–〜~] ?(\d\d?(?::\d\d| ?[ap]m\b))`)

func (l locale) clock(hour, minute int, hasHalf bool) string {
	hours, minutes := strconv.Itoa(hour), strconv.Itoa(minute)
	if hour == 1 && l.isRomance() {
		hours = map[string]string{"es": "una", "fr": "une", "it": "una", "pt": "uma"}[l.base]
	}
	switch {
	case minute == 0 && hasHalf && among(l.base, "en es it pt"):
		return hours
	case minute == 0 && l.isEnglish() && (hour > 12 || hour == 0):
		return hours + " hundred"
	case minute == 0:
		return l.say("hour", hours)
	case minute < 10 && l.isEnglish():
		minutes = "oh " + minutes
	case minute < 10 && l.base == "zh":
		minutes = "0" + minutes
	}
	return l.say("time", hours, minutes)
}

// years reads English years in pairs, where the words around them show that they are no mere counts.
func (l locale) years(text string) string {
	if !l.isEnglish() {
		return text
	}
	return replace(text, year(), func(m match) string {
		first, next := atoi(m.group[1]), m.nextWord()
		isDecimal := m.previous() == '.' || m.next() == '.' && isDigit(firstRune(m.after[1:]))
		counts := isDecimal || strings.ContainsRune("$€£¥#-", m.previous()) || m.next() == '%' || unitWords()[next] != nil ||
			isPlural(next) || among(next, "mb gb kb people")
		isDated := among(m.previousWord(), "in since until year copyright circa early late mid") ||
			first >= 1900 && first < 2040 && !among(m.previousWord(), "port line number is was are")
		switch {
		case m.group[4] != "" && first%10 == 0 && m.previousWord() == "the":
			return englishPlural(englishYear(first))
		case m.group[4] != "" || counts || !isDated:
			return m.text()
		case m.group[3] != "":
			return englishYear(first) + " to " + englishYear(atoi(m.group[3]))
		}
		return englishYear(first)
	})
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !among(word, "is was has as this its does")
}
