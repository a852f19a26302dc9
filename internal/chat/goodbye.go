package chat

import (
	"slices"
	"strings"
	"unicode"
)

const (
	farewells = "goodbye|good bye|bye|bye bye|bye for now|goodbye for now|good night|goodnight|see you|see you later|" +
		"adiós|hasta luego|au revoir|arrivederci|tchau|adeus|tschüss|auf wiedersehen|до свидания|अलविदा|" +
		"さようなら|さよなら|バイバイ|またね|再见|再見|拜拜|안녕히 계세요|안녕히 가세요|잘 가|잘 있어"
	// pleasantries may stand before or after a farewell with no comma between.
	pleasantries = "ok okay alright well so then and thanks thank you"
)

// farewell returns the goodbye with which a turn ends, or "". One that is only
// mentioned ("How do I say goodbye?", "Don't say goodbye.") does not count.
func farewell(turn string) string {
	if strings.ContainsAny(turn, "?？\"“「") {
		return ""
	}
	phrases := strings.FieldsFunc(strings.ToLower(turn), func(r rune) bool { return strings.ContainsRune(",.!¡。、，！।", r) })
	for _, phrase := range slices.Backward(phrases) {
		words := strings.FieldsFunc(phrase, func(r rune) bool { return unicode.IsSpace(r) || r == '-' })
		for goodbye := range strings.SplitSeq(farewells, "|") {
			before, after, found := strings.Cut(" "+strings.Join(words, " ")+" ", " "+goodbye+" ")
			if found && onlyPleasantries(strings.Fields(before+" "+after)) {
				return goodbye
			}
		}
		if !onlyPleasantries(words) {
			break
		}
	}
	return ""
}

func onlyPleasantries(words []string) bool {
	known := strings.Fields(pleasantries)
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(known, word) })
}
