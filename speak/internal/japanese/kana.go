package japanese

import "strings"

var sounds = pairs(`
	ア a イ i ウ ɯ エ e オ o カ ka キ kʲi ク kɯ ケ ke コ ko ガ ɡa ギ ɡʲi グ ɡɯ ゲ ɡe ゴ ɡo
	サ sa シ ɕi ス sɨ セ se ソ so ザ ʣa ジ ʥi ズ zɨ ゼ ʣe ゾ ʣo タ ta チ ʨi ツ ʦɨ テ te ト to ダ da ヂ ʥi ヅ zɨ デ de ド do
	ナ na ニ ɲi ヌ nɯ ネ ne ノ no ハ ha ヒ çi フ ɸɯ ヘ he ホ ho バ ba ビ bʲi ブ bɯ ベ be ボ bo パ pa ピ pʲi プ pɯ ペ pe ポ po
	マ ma ミ mʲi ム mɯ メ me モ mo ヤ ja ユ jɯ ヨ jo ラ ɾa リ ɾʲi ル ɾɯ レ ɾe ロ ɾo ワ βa ヰ i ヱ e ヲ o
	ヷ va ヸ vʲi ヴ vɯ ヹ ve ヺ vo ァ a ィ i ゥ ɯ ェ e ォ o ャ ja ュ jɯ ョ jo ヮ βa ヵ ka ヶ ke ッ ʔ ー ː
	イェ je ウィ βi ウェ βe ウォ βo キェ kʲe キャ kʲa キュ kʲɨ キョ kʲo ギャ ɡʲa ギュ ɡʲɨ ギョ ɡʲo
	クァ kᵝa クィ kᵝi クェ kᵝe クォ kᵝo グァ ɡᵝa グィ ɡᵝi グェ ɡᵝe グォ ɡᵝo
	シェ ɕe シャ ɕa シュ ɕɨ ショ ɕo ジェ ʥe ジャ ʥa ジュ ʥɨ ジョ ʥo チェ ʨe チャ ʨa チュ ʨɨ チョ ʨo ヂャ ʥa ヂュ ʥɨ ヂョ ʥo
	ツァ ʦa ツィ ʦʲi ツェ ʦe ツォ ʦo ティ tʲi テュ tʲɨ ディ dʲi デュ dʲɨ トゥ tɯ ドゥ dɯ
	ニェ ɲe ニャ ɲa ニュ ɲɨ ニョ ɲo ヒェ çe ヒャ ça ヒュ çɨ ヒョ ço ビャ bʲa ビュ bʲɨ ビョ bʲo ピャ pʲa ピュ pʲɨ ピョ pʲo
	ファ ɸa フィ ɸʲi フェ ɸe フォ ɸo フュ ɸʲɨ フョ ɸʲo ミャ mʲa ミュ mʲɨ ミョ mʲo リャ ɾʲa リュ ɾʲɨ リョ ɾʲo
	ヴァ va ヴィ vʲi ヴェ ve ヴォ vo ヴュ bʲɨ ヴョ bʲo`)

var marks = pairs(`。 . . . 、 , , , ? ? ! ! : : ; ; 「 “ 『 “ “ “ 」 ” 』 ” ” ” — — 〜 — … … ( , ) ,`)

// transcribe writes words of katakana and punctuation in Kokoro's symbols.
func transcribe(words []string) string {
	var out strings.Builder
	previous := ""
	for _, word := range words {
		symbols, isMark := marks()[word]
		if !isMark {
			symbols = wordSounds([]rune(toKatakana(word)))
		}
		if symbols == "" || symbols == "," && (previous == "" || previous == ",") {
			continue
		}
		touches := isMark && symbols != "“" || previous == "" || previous == "“" ||
			strings.HasSuffix(previous, "ʔ") || strings.HasPrefix(symbols, "ʔ") || strings.HasPrefix(symbols, "ː")
		if !touches {
			out.WriteByte(' ')
		}
		out.WriteString(symbols)
		previous = symbols
	}
	return strings.NewReplacer(",.", ".", ",?", "?", ",!", "!").Replace(out.String())
}

func wordSounds(kana []rune) string {
	var out strings.Builder
	for len(kana) > 0 {
		sound, length := firstSound(kana)
		if kana[0] == 'ン' {
			next, _ := firstSound(kana[1:])
			sound = nasalBefore(next)
		}
		out.WriteString(sound)
		kana = kana[length:]
	}
	return out.String()
}

func firstSound(kana []rune) (sound string, length int) {
	if len(kana) == 0 {
		return "", 0
	}
	single := []rune(sounds()[string(kana[0])])
	if len(kana) > 1 && len(single) > 1 && strings.ContainsRune("ァィゥェォャュョ", kana[1]) {
		if pair, listed := sounds()[string(kana[:2])]; listed {
			return pair, 2
		}
		return string(single[:len(single)-1]) + sounds()[string(kana[1])], 2
	}
	if pair, listed := sounds()[string(kana[:min(2, len(kana))])]; listed && len(kana) > 1 {
		return pair, 2
	}
	return string(single), 1
}

func nasalBefore(sound string) string {
	for _, rule := range [...][2]string{{"mpb", "m"}, {"kɡ", "ŋ"}, {"ɲʨʥ", "ɲ"}, {"ntdɾz", "n"}} {
		if strings.IndexAny(sound, rule[0]) == 0 {
			return rule[1]
		}
	}
	return "ɴ"
}
