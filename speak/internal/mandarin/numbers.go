package mandarin

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const maxDigits = 16 // longer runs are read digit by digit

var (
	numberPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` ?(\d+)(?:\.(\d+))? ?`) })
	// versionRest tells the version 2点4 from the time 2点40分.
	versionRest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^点\d+(?:[^\d分]|$)`) })
	// measureWords take 两 rather than 二.
	measureWords = strings.Fields("个 次 行 条 项 处 种 张 份 位 台 件 天 周 年 秒 分钟 小时 毫秒 倍 遍 步 页 列 组 套 块 元 美元 欧元 人 只 本 段 轮 点 千 万 亿 兆")
	// codeNames come before numbers that are read digit by digit.
	codeNames = strings.Fields("端口 端口号 状态码 错误码 验证码 电话 编号 HTTP")
)

// spellNumbers writes digits as characters.
func spellNumbers(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range numberPattern().FindAllStringSubmatchIndex(text, -1) {
		before, digits, after := text[:at[0]], text[at[2]:at[3]], text[at[1]:]
		out.WriteString(text[done:at[0]])
		if done == at[0] && done > 0 {
			out.WriteByte(' ') // "1 2" is not twelve
		}
		if at[4] >= 0 {
			out.WriteString(cardinal(digits) + "点" + oneByOne(text[at[4]:at[5]]))
		} else {
			out.WriteString(integer(before, digits, after))
		}
		done = at[1]
	}
	return out.String() + text[done:]
}

func integer(before, digits, after string) string {
	follows := func(word string) bool { return strings.HasPrefix(after, word) }
	precedes := func(word string) bool { return strings.HasSuffix(strings.TrimRight(before, "是为: "), word) }
	isCounted := slices.ContainsFunc(measureWords, follows)
	switch {
	case len(digits) == 11 && digits[0] == '1' && !isCounted: // a mobile telephone
		return strings.ReplaceAll(oneByOne(digits), "一", "幺")
	case len(digits) == 4 && follows("年") && digits[0] <= '2',
		len(digits) > 2 && !isCounted && (slices.ContainsFunc(codeNames, precedes) || follows("端口") || follows("错误")):
		return oneByOne(digits)
	case digits == "2" && isCounted && !precedes("第") && !precedes("点") && !versionRest().MatchString(after):
		return "两"
	}
	return cardinal(digits)
}

func oneByOne(digits string) string {
	return strings.Map(func(digit rune) rune { return []rune("零一二三四五六七八九")[digit-'0'] }, digits)
}

func cardinal(digits string) string {
	if digits[0] == '0' || len(digits) > maxDigits {
		return oneByOne(digits)
	}
	spelled := positional(digits)
	if strings.HasPrefix(spelled, "一十") {
		return strings.TrimPrefix(spelled, "一")
	}
	return spelled
}

// positional spells digits that do not begin with zero.
func positional(digits string) string {
	for _, place := range []struct {
		zeros int
		name  string
	}{{8, "亿"}, {4, "万"}, {3, "千"}, {2, "百"}, {1, "十"}} {
		if len(digits) <= place.zeros {
			continue
		}
		high, low := digits[:len(digits)-place.zeros], digits[len(digits)-place.zeros:]
		spelled := pick(high == "2" && place.zeros > 2, "两", positional(high)) + place.name
		if rest := strings.TrimLeft(low, "0"); rest != "" {
			spelled += pick(rest != low, "零", "") + positional(rest)
		}
		return spelled
	}
	return oneByOne(digits)
}
