package japanese

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func english(word string) (string, error) {
	phonemes, known := map[string]string{"socket": "sˈɑkɪt", "stack": "stˈæk", "computer": "kəmpjˈuTəɹ", "session": "sˈɛʃən"}[word]
	if !known {
		return "", errors.New("no phonemes for " + word)
	}
	return phonemes, nil
}

func TestPhonemes(t *testing.T) {
	for text, want := range map[string]string{
		"新聞を読んだ。":    "ɕimbɯɴ o jonda.",
		"ちょっと待って":    "ʨoʔto maʔte",
		"私は東京へ":      "βataɕi βa toːkʲoː e",
		"先生":         "seɴseː",
		"「ファイル」ですか？": "“ɸaiɾɯ” desɨ ka?",
		"ﾋﾞﾙﾄﾞ、完了！":  "bʲiɾɯdo, kanɾʲoː!",
	} {
		if got, err := Phonemes(text, english); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func kanaOf(t *testing.T, text string) string {
	t.Helper()
	r := reader{english: english}
	if err := r.read(text); err != nil {
		t.Fatal(err)
	}
	return strings.Join(r.words, "")
}

func TestReadings(t *testing.T) {
	for text, want := range pairs(`
		0 ゼロ 300 サンビャク 600 ロッピャク 400 ヨンヒャク 3000 サンゼン 8000 ハッセン 1000 セン 10000 イチマン 007 ゼロゼロナナ
		11000 イチマンイッセン 1000000000000 イッチョー 5万 ゴマン 三百 サンビャク 二十五 ニジューゴ 3.14 サンテンイチヨン 0.5 レーテンゴ 1.5秒 イッテンゴビョー
		1本 イッポン 一本 イッポン 3本 サンボン 4本 ヨンホン 六匹 ロッピキ 何本 ナンボン 1分 イップン 3分 サンプン 4分 ヨンプン 5分 ゴフン 30分 サンジュップン
		1個 イッコ 6回 ロッカイ 100件 ヒャッケン 3か月 サンカゲツ 8週間 ハッシューカン 20歳 ハタチ 3階 サンガイ 3回 サンカイ
		1人 ヒトリ 二人 フタリ 4人 ヨニン 四時 ヨジ 9時 クジ 7時間 ナナジカン 4円 ヨエン 3つ ミッツ 2つ目 フタツメ 42行目 ヨンジューニギョーメ
		4月1日 シガツツイタチ 1日 イチニチ 3日間 ミッカカン 20日 ハツカ 2024年 ニセンニジューヨネン 4分の3 ヨンブンノサン 5分の休憩 ゴフンノキューケー
		10パーセント ジュッパーセント 使用量 シヨーリョー 値を返す アタイヲカエス 最大値 サイダイチ 引数 ヒキスー 何ですか ナンデスカ 何を ナニヲ 日本人 ニホンジン
		この行を コノギョーヲ 空の配列 カラノハイレツ 処理を行った ショリヲオコナッタ 十分です ジューブンデス
		GitHubのAPI ギットハブノエーピーアイ npm エヌピーエム socket ソキット stack スタック computer カンピューター session セション`)() {
		if got := kanaOf(t, text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestSpacedDigitsAreSeparateNumbers(t *testing.T) {
	if got := kanaOf(t, "1 2. 3"); got != "イチニ.サン" {
		t.Errorf("got %s", got)
	}
}

func TestNoCharacterIsDroppedSilently(t *testing.T) {
	if got := Unreadable("曖と𠮷と한"); got != "𠮷한" {
		t.Errorf("got %q", got)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		for _, text := range []string{string(rune(0x4E00 + random.IntN(0x5000))), string('ぁ' + rune(random.IntN(86))), strconv.FormatUint(random.Uint64()>>random.IntN(64), 10)} {
			if got, err := Phonemes(text, english); got == "" || err != nil {
				t.Fatalf("%s: got %q, %v", text, got, err)
			}
		}
	}
}

func TestAFaultInEnglishIsReported(t *testing.T) {
	if _, err := Phonemes("これはunknownです", english); err == nil {
		t.Error("got no error")
	}
}
