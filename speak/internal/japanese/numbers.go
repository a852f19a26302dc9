package japanese

import (
	"slices"
	"strconv"
	"strings"
)

const (
	kanjiDigits = "〇一二三四五六七八九"
	maxDigits   = 16 // up to 兆; longer runs are read digit by digit
)

var digitNames = [...]string{"ゼロ", "イチ", "ニ", "サン", "ヨン", "ゴ", "ロク", "ナナ", "ハチ", "キュー"}

var counters = pairs(`
	本 ホン 杯 ハイ 匹 ヒキ 分 フン 分間 フンカン 分後 フンゴ 分前 フンマエ 発 ハツ 泊 ハク 歩 ホ 版 ハン 編 ヘン
	個 コ 回 カイ 回目 カイメ 件 ケン 階 カイ 巻 カン 曲 キョク 項目 コーモク 桁 ケタ 課 カ
	か月 カゲツ ヶ月 カゲツ ヵ月 カゲツ カ月 カゲツ ケ月 カゲツ 箇月 カゲツ か所 カショ 箇所 カショ ヶ所 カショ カ所 カショ
	歳 サイ 才 サイ 冊 サツ 週 シュー 週間 シューカン 点 テン 通 ツー 章 ショー 種類 シュルイ 社 シャ 世代 セダイ 対 タイ
	兆 チョー 万 マン 億 オク 千 セン 百 ヒャク パーセント パーセント ページ ページ セント セント
	人 ニン 名 メー 時 ジ 時間 ジカン 時半 ジハン 月 ガツ 年 ネン 年間 ネンカン 円 エン 日 ニチ 日間 ニチカン 日目 ニチメ 日後 ニチゴ 日前 ニチマエ
	つ ツ つ目 ツメ 行 ギョー 行目 ギョーメ 列 レツ 秒 ビョー 度 ド 倍 バイ 台 ダイ 枚 マイ 番 バン 文字 モジ 割 ワリ 分の ブンノ`)

// irregular holds whole readings of a number with its counter.
var irregular = pairs(`
	1ニン ヒトリ 2ニン フタリ 20サイ ハタチ 4ガツ シガツ 7ガツ シチガツ 9ガツ クガツ 0ジ レージ 1ケタ ヒトケタ 2ケタ フタケタ 3カイ階 サンガイ
	2ニチ フツカ 3ニチ ミッカ 4ニチ ヨッカ 5ニチ イツカ 6ニチ ムイカ 7ニチ ナノカ 8ニチ ヨーカ 9ニチ ココノカ 10ニチ トーカ
	14ニチ ジューヨッカ 20ニチ ハツカ 24ニチ ニジューヨッカ
	1ツ ヒトツ 2ツ フタツ 3ツ ミッツ 4ツ ヨッツ 5ツ イツツ 6ツ ムッツ 7ツ ナナツ 8ツ ヤッツ 9ツ ココノツ`)

// readNumber reads a number and its counter from the start of tokens, if they begin with one.
func readNumber(previous token, tokens []token) (kana string, used int) {
	digits, used := leadingNumber(tokens)
	switch {
	case used > 0:
		kana = integer(digits)
	case tokens[0].surface == "何":
		kana, used = "ナン", 1
	default:
		return "", 0
	}
	if rest := tokens[used:]; len(rest) > 1 && rest[0].surface == "." && isDigits(rest[1].surface) && rest[1].offset == rest[0].offset+1 {
		kana = withCounter(pick(digits == "0", "レー", kana), "テン") + oneByOne(rest[1].surface)
		digits, used = "", used+2
	}
	counter, length := longestMatch(counters(), tokens[used:])
	if length == 0 {
		return kana, pick(tokens[0].surface == "何", 0, used)
	}
	if counter == "ブンノ" && !startsWithNumber(tokens[used+length:]) {
		return withCounter(kana, "フン") + "ノ", used + length // 5分の休憩, not the fraction 5分の1
	}
	return count(previous, digits, kana, counter, tokens[used].surface), used + length
}

func startsWithNumber(tokens []token) bool {
	_, used := leadingNumber(tokens)
	return used > 0
}

// count joins a number to its counter.
func count(previous token, digits, kana, counter, written string) string {
	if digits == "1" && counter == "ニチ" && strings.HasSuffix(previous.surface, "月") {
		return "ツイタチ"
	}
	if whole, ok := irregular()[digits+counter+written]; ok {
		return whole
	}
	stem, suffix := counter, ""
	if rest, ok := strings.CutPrefix(counter, "ニチ"); ok {
		stem, suffix = "ニチ", rest
	} else if counter == "ツメ" {
		stem, suffix = "ツ", "メ"
	}
	if whole, ok := irregular()[digits+stem]; ok {
		return whole + suffix
	}
	return withCounter(kana, counter)
}

// leadingNumber returns the digits of a number written in digits or kanji.
func leadingNumber(tokens []token) (digits string, used int) {
	if len(tokens) > 0 && isDigits(tokens[0].surface) {
		return tokens[0].surface, 1
	}
	written := ""
	for used < min(len(tokens), maxDigits) && tokens[used].is("名詞", "数") && strings.Trim(tokens[used].surface, kanjiDigits+"十百千") == "" {
		written += tokens[used].surface
		used++
	}
	total, pending := 0, 0
	for _, c := range written {
		if place := slices.Index([]rune("十百千"), c); place >= 0 {
			total += max(pending, 1) * [...]int{10, 100, 1000}[place]
			pending = 0
		} else {
			pending = pending*10 + slices.Index([]rune(kanjiDigits), c)
		}
	}
	return strconv.Itoa(total + pending), used
}

func integer(digits string) string {
	if digits[0] == '0' || len(digits) > maxDigits {
		return oneByOne(digits)
	}
	kana := ""
	for group := (len(digits) - 1) / 4; group >= 0; group-- {
		end := len(digits) - 4*group
		n, _ := strconv.Atoi(digits[max(0, end-4):end])
		if n > 0 {
			kana += withCounter(belowTenThousand(n, len(digits) > 4), [...]string{"", "マン", "オク", "チョー"}[group])
		}
	}
	return kana
}

func belowTenThousand(n int, inLargerNumber bool) string {
	kana := ""
	for i, size := range [...]int{1000, 100, 10} {
		place := [...]string{"セン", "ヒャク", "ジュー"}[i]
		switch digit := n / size % 10; {
		case digit == 1 && (size != 1000 || !inLargerNumber):
			kana += place
		case digit > 0:
			kana += withCounter(digitNames[digit], place)
		}
	}
	if n%10 > 0 {
		kana += digitNames[n%10]
	}
	return kana
}

func oneByOne(digits string) string {
	var kana strings.Builder
	for _, digit := range digits {
		kana.WriteString(digitNames[digit-'0'])
	}
	return kana.String()
}

// withCounter applies the sound changes between a number and what follows it.
func withCounter(number, counter string) string {
	if counter == "" {
		return number
	}
	first, rest := []rune(counter)[0], string([]rune(counter)[1:])
	isH := strings.ContainsRune("ハヒフヘホ", first)
	switch {
	case slices.Contains([]string{"ジ", "ジカン", "ジハン"}, counter):
		number, _ = changeEnd(number, "ヨン", "ヨ", "ナナ", pick(counter == "ジカン", "ナナ", "シチ"), "キュー", "ク")
	case slices.Contains([]string{"ニン", "ネン", "ネンカン", "エン"}, counter):
		number, _ = changeEnd(number, "ヨン", "ヨ")
	case counter == "ニチ":
		number, _ = changeEnd(number, "ナナ", "シチ", "キュー", "ク")
	case counter == "セン" && number == "サン":
		return "サンゼン"
	case strings.ContainsRune("サシスセソタチツテト", first):
		number, _ = changeEnd(number, "イチ", "イッ", "ハチ", "ハッ", "ジュー", "ジュッ")
	case strings.ContainsRune("パペ", first):
		number, _ = changeEnd(number, "ジュー", "ジュッ")
	case isH || strings.ContainsRune("カキクケコ", first):
		var doubled bool
		number, doubled = changeEnd(number, "イチ", "イッ", "ロク", "ロッ", "ハチ", "ハッ", "ジュー", "ジュッ", "ャク", "ャッ")
		voices := slices.Contains([]string{"ホン", "ハイ", "ヒキ", "ヒャク"}, counter)
		// In Unicode each H kana is followed by its B form, then its P form.
		if nasal := strings.HasSuffix(number, "ン"); isH && (doubled || nasal && !voices) {
			first += 2
		} else if voices && nasal && !strings.HasSuffix(number, "ヨン") {
			first++
		}
	}
	return number + string(first) + rest
}

// changeEnd replaces the first of the old, new pairs that text ends with.
func changeEnd(text string, changes ...string) (string, bool) {
	for change := range slices.Chunk(changes, 2) {
		if stem, found := strings.CutSuffix(text, change[0]); found {
			return stem + change[1], true
		}
	}
	return text, false
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
