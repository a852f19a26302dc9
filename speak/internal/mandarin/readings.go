package mandarin

import (
	"slices"
	"strings"
)

// corrections are words that the dictionary lacks, misreads, or ranks too low for talk about code.
const corrections = `命令行 mìng lìng háng, 代码行 dài mǎ háng, 行数 háng shù, 行号 háng hào, 行尾 háng wěi, 行首 háng shǒu,
	行内 háng nèi, 换行 huàn háng, 空行 kōng háng, 多行 duō háng, 单行 dān háng, 逐行 zhú háng, 每行 měi háng, 并行 bìng xíng, 串行 chuàn xíng,
	重构 chóng gòu, 重试 chóng shì, 重启 chóng qǐ, 重置 chóng zhì, 重写 chóng xiě, 重载 chóng zài, 重装 chóng zhuāng, 重连 chóng lián,
	重跑 chóng pǎo, 重做 chóng zuò, 重用 chóng yòng, 重名 chóng míng, 重命名 chóng mìng míng, 重定向 chóng dìng xiàng, 去重 qù chóng,
	回调 huí diào, 调优 tiáo yōu, 调参 tiáo cān, 调大 tiáo dà, 调小 tiáo xiǎo, 调高 tiáo gāo, 调低 tiáo dī, 联调 lián tiáo,
	为空 wéi kōng, 改为 gǎi wéi, 设为 shè wéi, 时长 shí cháng, 太长 tài cháng, 过长 guò cháng, 还钱 huán qián, 还原 huán yuán,
	卡住 kǎ zhù, 卡顿 kǎ dùn, 差分 chā fēn, 校验 jiào yàn, 处理 chǔ lǐ, 得到 dé dào, 几处 jǐ chù, 空格 kòng gé, 东西 dōng xi, 地方 dì fang,
	百分之 bǎi fēn zhī, 嗯 èn, 〇 líng, 不 bù, 载 zài, 著 zhe, 妳 nǐ`

const correctionLogChance = -20

const numerals = "零〇一二两三四五六七八九十百千万亿几"

// readInContext chooses the reading of each lone character that has several.
func readInContext(words []word) {
	for i, w := range words {
		var previous, next word
		if i > 0 {
			previous = words[i-1]
		}
		if i+1 < len(words) {
			next = words[i+1]
		}
		if reading := loneReading(previous, w.text, next); reading != "" {
			words[i].syllables = []string{reading}
		}
		if w.text == "一点" && next.startsWith(numerals) { // 1.5, not "a little"
			w.syllables[0] = "yī"
		}
		// The dictionary has 一行 as in "a line" and 三行 as in older senses; after a number it is always a line.
		if stem, isLines := strings.CutSuffix(w.text, "行"); isLines && stem != "" && strings.Trim(stem, numerals+"第") == "" {
			w.syllables[len(w.syllables)-1] = "háng"
		}
	}
}

func loneReading(previous word, character string, next word) string {
	isCounted := previous.endsIn(numerals + "这那每哪某该")
	switch character {
	case "行":
		return pick(isCounted || previous.endsIn("的"), "háng", "xíng")
	case "只":
		return pick(previous.endsIn(numerals+"每"), "zhī", "zhǐ")
	case "处":
		return pick(next.startsWith("在于"), "chǔ", "chù")
	case "得":
		return pick(previous.endsIn("我你您他她它们还就都也能先总") || previous.syllables == nil, "děi", "de")
	case "地":
		return pick(len(previous.syllables) > 1 && next.syllables != nil, "de", "dì")
	case "为":
		equates := next.startsWith(numerals+"空真假负") || previous.endsIn("置名记义换值认改新")
		return pick(equates, "wéi", "wèi")
	case "重":
		return pick(len(next.syllables) == 1 && !previous.endsIn("很太更最不较"), "chóng", "zhòng")
	case "调":
		return pick(next.startsWith("到成整好一"), "tiáo", "diào")
	case "不":
		return pick(next.firstTone() == 4, "bú", "bù")
	case "一":
		if previous.endsIn(numerals+"第点期周") || next.startsWith("零一二三四五六七八九点月号日") || next.syllables == nil {
			return "yī"
		}
		return pick(next.firstTone() == 4, "yí", "yì")
	}
	return ""
}

func (w word) endsIn(characters string) bool {
	return w.text != "" && strings.ContainsRune(characters, []rune(w.text)[len([]rune(w.text))-1])
}

func (w word) startsWith(characters string) bool {
	return w.text != "" && slices.Contains([]rune(characters), []rune(w.text)[0])
}

func (w word) firstTone() int {
	if len(w.syllables) == 0 {
		return 0
	}
	_, tone := splitTone(w.syllables[0])
	return tone
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
