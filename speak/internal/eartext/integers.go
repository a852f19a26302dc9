package eartext

import (
	"strconv"
	"strings"
)

const maxDigits = 15 // longer runs are read digit by digit

var (
	englishInteger = lazy(`(\d+)((?:st|nd|rd|th|'?s)\b)?`)
	countedNoun    = lazy(`(\d+) (\pL+)`)
	frenchOrdinal  = lazy(`\b(\d+)(ère|re|ème|e)\b`)
)

func (l locale) integers(text string) string {
	switch {
	case l.isEnglish():
		return replace(text, englishInteger(), spellEnglish)
	case l.base == "fr":
		text = replace(text, frenchOrdinal(), spellFrenchOrdinal)
	}
	if l.isRomance() {
		return replace(text, countedNoun(), l.agree)
	}
	return text
}

func spellEnglish(m match) string {
	digits, suffix := m.group[1], m.group[2]
	said := englishNumber(digits)
	switch {
	case suffix != "" && !among(suffix, "s 's"):
		said = englishOrdinal(digits)
	case isCode(digits, m):
		said = englishCode(digits)
	}
	if among(suffix, "s 's") {
		said = englishPlural(said)
	}
	return pick(isWordRune(m.previous()), " ", "") + said + pick(isWordRune(m.next()), " ", "")
}

// isCode is true of ports and HTTP statuses, which are said in pairs: "eighty eighty", "four oh four".
func isCode(digits string, m match) bool {
	switch previous := m.previousWord(); {
	case digits[0] == '0':
		return false
	case len(digits) == 3:
		return among(previous, "http status code error port sha aes") || among(m.nextWord(), "error response status") ||
			digits == "404" && !isPlural(m.nextWord())
	default:
		return len(digits) == 4 && previous == "port"
	}
}

func englishCode(digits string) string {
	high, low := digits[:len(digits)-2], digits[len(digits)-2:]
	switch {
	case strings.HasSuffix(digits, "000"):
		return englishNumber(digits)
	case low == "00":
		return englishNumber(high) + " hundred"
	case low[0] == '0':
		return englishNumber(high) + " oh " + englishNumber(low[1:])
	}
	return englishNumber(high) + " " + englishNumber(low)
}

func englishYear(year int) string {
	if year < 1100 || year%1000 < 10 {
		return englishNumber(strconv.Itoa(year))
	}
	return englishCode(strconv.Itoa(year))
}

var (
	smallNames = [...]string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	tensNames  = [...]string{2: "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
	scaleNames = [...]string{"thousand", "million", "billion", "trillion"}
)

func englishNumber(digits string) string {
	if digits[0] != '0' && len(digits) <= maxDigits {
		return englishCardinal(atoi(digits))
	}
	words := make([]string, len(digits))
	for i, digit := range digits {
		words[i] = smallNames[digit-'0']
	}
	return strings.Join(words, " ")
}

func englishCardinal(n int) string {
	then := func(rest int) string {
		if rest == 0 {
			return ""
		}
		return " " + englishCardinal(rest)
	}
	switch {
	case n < 20:
		return smallNames[n]
	case n < 100:
		return tensNames[n/10] + then(n%10)
	case n < 1000:
		return smallNames[n/100] + " hundred" + then(n%100)
	}
	size, scale := 1000, 0
	for n/size >= 1000 {
		size, scale = size*1000, scale+1
	}
	return englishCardinal(n/size) + " " + scaleNames[scale] + then(n%size)
}

func englishOrdinal(digits string) string {
	cardinal := englishNumber(pick(len(digits) == 2, strconv.Itoa(atoi(digits)), digits))
	for _, change := range [...][2]string{
		{"one", "first"}, {"two", "second"}, {"three", "third"}, {"five", "fifth"},
		{"eight", "eighth"}, {"nine", "ninth"}, {"twelve", "twelfth"}, {"y", "ieth"},
	} {
		if stem, found := strings.CutSuffix(cardinal, change[0]); found {
			return stem + change[1]
		}
	}
	return cardinal + "th"
}

func englishPlural(number string) string {
	if stem, found := strings.CutSuffix(number, "y"); found {
		return stem + "ies"
	}
	return number + pick(strings.HasSuffix(number, "x"), "es", "s")
}

// spellFrenchOrdinal writes the endings that espeak-ng does not know as one that it does.
func spellFrenchOrdinal(m match) string {
	if m.group[1] == "1" {
		return "première"
	}
	return m.group[1] + "ème"
}

// agree makes one and two agree with the common nouns of agents' talk: espeak-ng says "uno archivo".
func (l locale) agree(m match) string {
	digits, noun := m.group[1], m.group[2]
	isIn := func(nouns string) bool {
		lower := strings.ToLower(noun)
		return among(lower, nouns) || among(strings.TrimSuffix(lower, "s"), nouns) || among(strings.TrimSuffix(lower, "es"), nouns)
	}
	if among(m.previousWord(), l.say(".")+" "+l.say(",")) {
		return m.text()
	}
	forms := agreement(l.base)
	for i, nouns := range [...]string{forms.masculine, forms.feminine} {
		if word := forms.numbers[digits][i]; word != "" && isIn(nouns) {
			return word + " " + noun
		}
	}
	return m.text()
}

type genderedForms struct {
	masculine, feminine string
	numbers             map[string][2]string
}

func agreement(base string) genderedForms {
	switch base {
	case "es":
		return genderedForms{
			"archivo fichero error test cambio fallo aviso caso paquete usuario commit día mes año minuto segundo milisegundo " +
				"byte kilobyte megabyte gigabyte terabyte píxel grado dólar euro centavo millón millones",
			"prueba línea hora semana vez veces advertencia rama tarea función dependencia tabla página libra",
			map[string][2]string{"1": {"un", "una"}, "21": {"veintiún", "veintiuna"}, "31": {"treinta y un", "treinta y una"}, "200": {"", "doscientas"}, "300": {"", "trescientas"}, "500": {"", "quinientas"}},
		}
	case "fr":
		return genderedForms{
			"", "erreur ligne heure minute seconde milliseconde semaine fois branche tâche fonction dépendance table page modification livre",
			map[string][2]string{"1": {"", "une"}, "21": {"", "vingt et une"}, "31": {"", "trente et une"}},
		}
	case "it":
		return genderedForms{
			"file errore test avviso caso pacchetto utente commit giorno mese anno minuto secondo millisecondo " +
				"byte kilobyte megabyte gigabyte terabyte pixel grado dollaro euro centesimo milione miliardo",
			"riga ora settimana volta modifica funzione dipendenza tabella pagina sterlina",
			map[string][2]string{"1": {"un", "una"}},
		}
	}
	return genderedForms{
		"", "linha hora semana vez falha tarefa função funções dependência tabela página alteração alterações mudança libra",
		map[string][2]string{"1": {"", "uma"}, "2": {"", "duas"}, "21": {"", "vinte e uma"}, "22": {"", "vinte e duas"}, "200": {"", "duzentas"}, "300": {"", "trezentas"}, "500": {"", "quinhentas"}},
	}
}
