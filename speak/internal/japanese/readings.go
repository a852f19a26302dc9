package japanese

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ikawaha/kagome-dict/ipa"
)

// corrections holds words that the dictionary misreads, or reads in a sense that programmers do not mean.
var corrections = pairs(`
	日本 ニホン 日本人 ニホンジン 引数 ヒキスー 戻り値 モドリチ 返り値 カエリチ 初期値 ショキチ 既定値 キテーチ
	閾値 シキーチ しきい値 シキーチ 文字列 モジレツ 行数 ギョースー 行番号 ギョーバンゴー 空行 クーギョー 行末 ギョーマツ
	行頭 ギョートー 空文字 カラモジ 空文字列 カラモジレツ 空配列 カラハイレツ 型定義 カタテーギ 型推論 カタスイロン
	添字 ソエジ 冪等 ベキトー 脆弱性 ゼージャクセー 重複 チョーフク 相対 ソータイ 非同期 ヒドーキ 正規表現 セーキヒョーゲン
	大文字 オーモジ 小文字 コモジ 一行 イチギョー 一日 イチニチ 一昨日 オトトイ 今日中 キョージュー 一通り ヒトトーリ
	一旦 イッタン 一度 イチド 一時的 イチジテキ 一時停止 イチジテーシ 一時ファイル イチジファイル 一時保存 イチジホゾン
	十分です ジューブンデス 十分な ジューブンナ 十分に ジューブンニ 小なり ショーナリ 大なり ダイナリ 二重 ニジュー
	何か ナニカ 何も ナニモ 何らか ナンラカ 他の ホカノ 他に ホカニ 後で アトデ 後ほど ノチホド`)

// inContext returns the reading of the first token, mending what depends on its neighbours.
func inContext(previous token, tokens []token) string {
	t, following := tokens[0], ""
	if len(tokens) > 1 {
		following = tokens[1].surface
	}
	isSuffix := previous.is("名詞") && strings.ContainsFunc(previous.surface, isJapanese)
	switch {
	case t.surface == "値" && isSuffix:
		return "チ"
	case t.surface == "値":
		return "アタイ"
	case t.surface == "行" && t.is("名詞"):
		return "ギョー"
	case t.surface == "空" && t.is("名詞") && slices.Contains([]string{"の", "です", "だ", "に", "で", "なら"}, following):
		return "カラ"
	case t.surface == "何":
		if slices.Contains([]string{"です", "でしょ", "だ", "の", "と", "で"}, following) {
			return "ナン"
		}
		return "ナニ"
	case t.surface == "方" && !t.is("名詞", "接尾") && slices.Contains([]string{"が", "を"}, following):
		return "ホー"
	case strings.HasPrefix(t.surface, "行っ") && previous.surface == "を":
		return "オコナッ"
	case t.is("名詞") && strings.ContainsFunc(t.surface, func(r rune) bool { return unicode.Is(unicode.Han, r) }):
		return lengthen(t.kana)
	}
	return t.kana
}

// lengthen makes センセイ into センセー and リョウ into リョー, as they are said.
func lengthen(kana string) string {
	runes := []rune(kana)
	for i := 1; i < len(runes); i++ {
		if runes[i] == 'イ' && strings.ContainsRune("エケゲセゼテデネヘベペメレ", runes[i-1]) || runes[i] == 'ウ' && strings.ContainsRune("ョュ", runes[i-1]) {
			runes[i] = 'ー'
		}
	}
	return string(runes)
}

// characterReading returns a reading for a kanji that is in no word of the
// dictionary here, or "" if it has none.
func characterReading(c rune) string {
	tokens, err := tokenise(string(c))
	if err == nil && len(tokens) == 1 && tokens[0].kana != "" {
		return tokens[0].kana
	}
	return compoundReadings()[c]
}

// compoundReadings has readings for kanji that the dictionary lists only within two-kanji words:
// what is left of such a word's reading when the other kanji's is taken away.
var compoundReadings = sync.OnceValue(func() map[rune]string {
	type compound struct {
		kanji []rune
		kana  string
	}
	var compounds []compound
	alone := map[rune][]string{}
	d := ipa.Dict()
	for _, entry := range d.Contents {
		base, sound := ipa.BaseForm-ipa.POSHierarchy, ipa.Pronunciation-ipa.POSHierarchy
		if len(entry) <= sound {
			continue
		}
		switch kanji := []rune(entry[base]); {
		case len(kanji) == 1:
			alone[kanji[0]] = append(alone[kanji[0]], entry[sound])
		case len(kanji) == 2 && unicode.Is(unicode.Han, kanji[0]) && unicode.Is(unicode.Han, kanji[1]):
			compounds = append(compounds, compound{kanji, entry[sound]})
		}
	}
	readings := map[rune]string{}
	learn := func(kanji rune, kana string, found bool) {
		if found && kana != "" && readings[kanji] == "" && !strings.ContainsRune("ーッンャュョ", []rune(kana)[0]) {
			readings[kanji] = kana
		}
	}
	for _, c := range compounds {
		for _, known := range alone[c.kanji[0]] {
			rest, found := strings.CutPrefix(c.kana, known)
			learn(c.kanji[1], rest, found)
		}
		for _, known := range alone[c.kanji[1]] {
			rest, found := strings.CutSuffix(c.kana, known)
			learn(c.kanji[0], rest, found)
		}
	}
	for _, c := range compounds {
		if kana := []rune(c.kana); len(kana) == 4 { // nearly always two and two
			learn(c.kanji[0], string(kana[:2]), true)
			learn(c.kanji[1], string(kana[2:]), true)
		}
	}
	return readings
})
