package kokoro

import (
	"slices"
	"strings"
)

// symbols holds each symbol at the index that is its id, and unused elsewhere.
var symbols = []rune("_;:,.!?__—…\"()“” \u0303ʣʥʦʨᵝꭧAI_____O_Q_ST__W_Yᵊabcdef_hijklmnopq" +
	"rstuvwxyzɑɐɒæ__βɔɕç_ɖðʤə_ɚɛɜ__ɟ_ɡ______ɥ_ɨɪʝ______ɯɰŋɳɲɴø_ɸθ" +
	"œ__ɹ_ɾɻ_ʁɽʂʃʈʧ_ʊʋ_ʌɣɤ_χʎ___ʒʔ_______ˈˌː___ʰ_ʲ____↓_→↗↘___ᵻ")

const unused = '_'

func id(symbol rune) int {
	if symbol == unused {
		return -1
	}
	return slices.Index(symbols, symbol)
}

// Known returns phonemes without the symbols that the model lacks.
func Known(phonemes string) string {
	return strings.Map(func(symbol rune) rune {
		if id(symbol) < 0 {
			return -1
		}
		return symbol
	}, phonemes)
}

// tokens returns the ids of the known symbols, between two pads.
func tokens(phonemes string) []int64 {
	ids := []int64{0}
	for _, symbol := range Known(phonemes) {
		ids = append(ids, int64(id(symbol)))
	}
	return append(ids, 0)
}
