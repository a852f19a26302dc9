package detect

import (
	"strings"
	"unicode"
)

// clues are each language's commonest words, and the letters that give it away.
var clues = []struct{ language, words, letters string }{
	{"en", " the and of to is are was were it that this with for you i a in on not have has be all no my we will can do should what which there now but from at your done ", ""},
	{"es", " el la los las de del que y en un una es son está están con por para no se lo su al como pero más ya he ha hay todo todos todas este esta muy ahora sin qué quieres listo a ", "ñ¿¡"},
	{"fr", " le la les de des du que qui et en un une est sont avec pour pas ne se ce cette dans sur au aux je j l d n c qu il nous vous mais tous tout été ai à a ", "œëîûù"},
	{"it", " il lo la gli le i di del della dei che e è in un una sono con per non si ho ha questo questa nel nella al ma più tutti tutto ora anche stato vuoi fatto a ", "ìò"},
	{"pt", " o a os as de do da dos das que e em um uma é são está estão com por para não se no na ao como mas mais já foi você eu todos todas este esta agora muito quer ", "ãõ"},
	{"de", " der die das und ist sind nicht ein eine ich sie es mit für auf zu den dem von habe alle wurde auch jetzt in ", "ß"},
	{"nl", " de het een en is zijn niet ik je met voor op van dat heb alle ook nu in te er ", ""},
	{"sv", " och är att det en ett inte jag du med för på av har alla som den till nu i ", "å"},
	{"pl", " i w na nie się jest są to że z do jak ale wszystkie czy już teraz ", "łąęśżźń"},
	{"tr", " ve bir bu için ile değil de da mi tüm şimdi var yok çok ", "ğış"},
	{"id", " dan yang ini itu tidak dengan untuk saya anda sudah semua di ke dari ada ", ""},
	{"vi", " và là của không tôi các có cho này những ", "đơưạảấầậếềệịọốồộớờợụủứừữự"},
}

// ByWords returns the language of text in Latin letters, or the usual one where
// the text is too short or too mixed to judge.
func ByWords(text, usual string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '¿' && r != '¡' })
	scores := map[string]int{}
	best := usual
	for _, clue := range clues {
		for _, word := range words {
			if strings.Contains(clue.words, " "+word+" ") {
				scores[clue.language]++
			}
			if strings.ContainsAny(word, clue.letters) {
				scores[clue.language]++
			}
		}
	}
	for _, clue := range clues {
		if scores[clue.language] > scores[best] {
			best = clue.language
		}
	}
	if len(words) < 3 || scores[best] < 2 && (best != "en" || scores[usual] > 0) {
		return usual
	}
	return best
}
