package mandarin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/voice-mcp/voice-mcp/models"
)

func dictionaryPath(t *testing.T) string {
	t.Helper()
	path, err := models.Folder(os.Getenv("VOICE_MODELS_DIR")).Pinyin()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func english(words string) (string, error) { return "<" + words + ">", nil }

func TestPhonemes(t *testing.T) {
	for text, want := range map[string]string{
		"你好，中国。":           "ni↓xau↓, ꭧʊ→ŋkwo↗.",
		"我们学习":             "wo↓mən ɕɥe↗ɕi↗",
		"《银行》？":            "“i↗nxa↗ŋ”?",
		"女儿":               "ny↓ɚ↗",
		"日志":               "ɻɨ↘ꭧɨ↘",
		"用 pull request 吧": "jʊ↘ŋ <pull request> pa",
	} {
		if got, err := Phonemes(text, dictionaryPath(t), english); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestReadings(t *testing.T) {
	const readings = `银行 yín háng, 行走 xíng zǒu, 重新 chóng xīn, 重要 zhòng yào, 长度 cháng dù, 成长 chéng zhǎng,
		命令行 mìng lìng háng, 重构 chóng gòu, 调试 tiáo shì, 调用 diào yòng, 还钱 huán qián, 音乐 yīn yuè,
		銀行 yín háng, 重構這個函數 chóng gòu zhè ge hán shù, 第42行 dì sì shí èr háng, 3 行代码 sān háng dài mǎ,
		这样也行 zhè yàng yě xíng, 只改了它 zhǐ gǎi le tā, 跑得很快 pǎo de hěn kuài, 我得走 wǒ děi zǒu, 值为空 zhí wéi kōng,
		什么 shén me, 看著 kàn zhe, 不删 bù shān, 不卸载 bú xiè zài, 1个 yí gè, 第1个 dì yī gè, 1.5 yī diǎn wǔ`
	for row := range strings.SplitSeq(readings, ",") {
		row = strings.TrimSpace(row)
		split := strings.IndexFunc(row, func(r rune) bool { return r >= 'a' && r <= 'z' })
		words, err := read(row[:split], dictionaryPath(t))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, w := range words {
			got = append(got, w.syllables...)
		}
		if strings.Join(got, " ") != row[split:] {
			t.Errorf("%s: got %v", row, words)
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range pairs(`0 零 10 十 15 十五 110 一百一十 105 一百零五 1005 一千零五 2200 两千二百 20000 两万 100000 十万
		100010 十万零一十 120000003 一亿两千万零三 3.14 三点一四 2个 两个 第2个 第二个 12个 十二个 2月 二月 2024年 二零二四年
		2点4点1 二点四点一 2点40分 两点四十分 端口8080 端口八零八零 13800138000 幺三八零零幺三八零零零 14点05分 十四点零五分`)() {
		if got := spellNumbers(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestEverySyllableOfTheDictionaryHasSymbols(t *testing.T) {
	d, err := open(dictionaryPath(t))
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for text, e := range d.entries {
		syllables := strings.Fields(e.pinyin)
		if len(syllables) != len([]rune(text)) {
			t.Fatalf("%s is read %s", text, e.pinyin)
		}
		for _, syllable := range syllables {
			if !seen[syllable] && !strings.ContainsAny(syllableSymbols(syllable), "aeiouyɤəɨɛʊɔɚ→↗↓↘") {
				t.Errorf("%s in %s has no vowel", syllable, text)
			}
			seen[syllable] = true
		}
	}
}

func TestNoCharacterIsDroppedSilently(t *testing.T) {
	if got, err := Unreadable("好𪚥한, ok", dictionaryPath(t)); got != "𪚥한" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if got, _ := Phonemes("𪚥", dictionaryPath(t), english); got != "mou↓" {
		t.Errorf("got %q", got)
	}
}

func TestADamagedDictionaryNamesTheRemedy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pinyin.json")
	if err := os.WriteFile(path, []byte(`{"一": ["yī", 1]`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Phonemes("一", path, english); err == nil || !strings.Contains(err.Error(), "setup-models") {
		t.Errorf("got %v", err)
	}
}
