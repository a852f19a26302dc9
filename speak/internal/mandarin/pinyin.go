package mandarin

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

var (
	initials = pairs(`b p p pʰ m m f f d t t tʰ n n l l g k k kʰ h x j ʨ q ʨʰ x ɕ zh ꭧ ch ꭧʰ sh ʂ r ɻ z ʦ c ʦʰ s s`)
	// In finals and wholeSyllables, the tone goes where the star is.
	finals = pairs(`a a* ai ai* an a*n ang a*ŋ ao au* e ɤ* ei ei* en ə*n eng ə*ŋ ong ʊ*ŋ ou ou* o wo*
		i i* ia ja* ian jɛ*n iang ja*ŋ iao jau* ie je* in i*n ing i*ŋ iong jʊ*ŋ iu jou* iou jou* io jɔ*
		u u* ua wa* uai wai* uan wa*n uang wa*ŋ ui wei* uei wei* un wə*n uen wə*n ueng wə*ŋ uo wo*
		ü y* üe ɥe* üan ɥɛ*n ün y*n`)
	wholeSyllables = pairs(`er ɚ* r ɚ* o ɔ* ê ɛ* m m* n n* ng ŋ* hm hm* hng hŋ*`)
	marks          = pairs(`、 , , , 。 . . . ! ! ? ? : : ; ; 《 “ 「 “ 『 “ 【 “ “ “ 》 ” 」 ” 』 ” 】 ” ” ” ( ( ) ) — — … …`)

	// respell undoes pinyin's spelling rules, so that one table of finals serves.
	respell = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("yu", "ü", "yi", "i", "y", "i", "wu", "u", "w", "u", "ju", "jü", "qu", "qü", "xu", "xü")
	})
)

const (
	toneMarks   = "\u0304\u0301\u030c\u0300"
	toneSymbols = "→↗↓↘"
)

// splitTone returns a syllable without its tone mark, and the tone: 1 to 4, or 0 for neutral.
func splitTone(syllable string) (plain string, tone int) {
	plain = strings.Map(func(r rune) rune {
		if i := slices.Index([]rune(toneMarks), r); i >= 0 {
			tone = i + 1
			return -1
		}
		return r
	}, norm.NFD.String(syllable))
	return norm.NFC.String(plain), tone
}

// syllableSymbols writes one syllable of pinyin, such as "háng", in Kokoro's symbols.
func syllableSymbols(syllable string) string {
	plain, tone := splitTone(syllable)
	symbols, isWhole := wholeSyllables()[plain]
	if !isWhole {
		plain = respell().Replace(plain)
		final := strings.TrimLeft(plain, "bpmfdtnlgkhjqxzcsr")
		initial := strings.TrimSuffix(plain, final)
		symbols = initials()[initial] + finals()[final]
		if final == "i" && strings.ContainsAny(initial, "zcsr") {
			symbols = initials()[initial] + "ɨ*"
		}
	}
	if tone == 0 {
		return strings.Replace(symbols, "*", "", 1)
	}
	return strings.Replace(symbols, "*", string([]rune(toneSymbols)[tone-1]), 1)
}

// pairs builds a table, on first use, from "key value key value …".
func pairs(list string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		table := map[string]string{}
		for pair := range slices.Chunk(strings.Fields(list), 2) {
			table[pair[0]] = pair[1]
		}
		return table
	})
}
