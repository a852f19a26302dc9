package japanese

import (
	"fmt"
	"strings"
)

var letterNames = pairs(`a エー b ビー c シー d ディー e イー f エフ g ジー h エイチ i アイ j ジェー k ケー l エル m エム
	n エヌ o オー p ピー q キュー r アール s エス t ティー u ユー v ブイ w ダブリュー x エックス y ワイ z ゼット`)

// loanwords are as programmers say them, which often follows the spelling rather than the English sound.
var loanwords = pairs(`
	ok オーケー git ギット github ギットハブ gitlab ギットラボ hub ハブ docker ドッカー kubernetes クバネティス kube キューブ
	linux リナックス ubuntu ウブントゥ windows ウィンドウズ mac マック android アンドロイド chrome クローム google グーグル
	python パイソン java ジャバ javascript ジャバスクリプト typescript タイプスクリプト script スクリプト rust ラスト ruby ルビー go ゴー
	react リアクト vue ビュー node ノード redis レディス postgres ポストグレス nginx エンジンエックス slack スラック claude クロード
	json ジェイソン yaml ヤムル toml トムル rest レスト cors コルス ascii アスキー ram ラム readme リードミー todo トゥードゥー auth オース
	main メイン master マスター develop デベロップ origin オリジン branch ブランチ commit コミット merge マージ rebase リベース
	push プッシュ pull プル request リクエスト response レスポンス issue イシュー review レビュー diff ディフ stash スタッシュ clone クローン
	build ビルド test テスト tests テスト deploy デプロイ release リリース install インストール update アップデート lint リント debug デバッグ
	error エラー warning ワーニング log ログ bug バグ cache キャッシュ config コンフィグ server サーバー client クライアント host ホスト local ローカル
	null ヌル nil ニル true トゥルー false フォルス undefined アンディファインド string ストリング int イント boolean ブーリアン array アレイ
	async エイシンク await アウェイト function ファンクション class クラス method メソッド module モジュール package パッケージ import インポート
	user ユーザー users ユーザーズ data データ database データベース file ファイル index インデックス token トークン login ログイン id アイディー
	get ゲット set セット post ポスト put プット delete デリート create クリエイト select セレクト status ステータス value バリュー name ネーム
	standard スタンダード in イン out アウト control コントロール app アプリ web ウェブ model モデル image イメージ message メッセージ
	com コム org オルグ example エグザンプル js ジェーエス ts ティーエス py パイ md エムディー env エンブ sudo スードゥー util ユーティル utils ユーティルズ`)

// readLatin returns a Latin word in katakana.
func readLatin(word string, english func(string) (string, error)) (string, error) {
	lower := strings.ToLower(word)
	if kana, known := loanwords()[lower]; known {
		return kana, nil
	}
	isInitials := len(word) == 1 || len(word) <= 4 && word == strings.ToUpper(word) || !strings.ContainsAny(lower, "aeiouy")
	if isInitials && strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz") == "" {
		var kana strings.Builder
		for _, letter := range lower {
			kana.WriteString(letterNames()[string(letter)])
		}
		return kana.String(), nil
	}
	phonemes, err := english(word)
	if err != nil {
		return "", fmt.Errorf("read an English word in Japanese text: %w", err)
	}
	return borrow(phonemes), nil
}

// syllables gives, for each English consonant, its kana before a, i, u, e and o, and before no vowel.
var syllables = pairs(`
	- ア,イ,ウ,エ,オ, k カ,キ,ク,ケ,コ,ク ɡ ガ,ギ,グ,ゲ,ゴ,グ s サ,シ,ス,セ,ソ,ス θ サ,シ,ス,セ,ソ,ス z ザ,ジ,ズ,ゼ,ゾ,ズ ð ザ,ジ,ズ,ゼ,ゾ,ズ
	t タ,ティ,トゥ,テ,ト,ト T タ,ティ,トゥ,テ,ト,ト d ダ,ディ,ドゥ,デ,ド,ド n ナ,ニ,ヌ,ネ,ノ,ン ŋ ンガ,ンギ,ング,ンゲ,ンゴ,ング
	h ハ,ヒ,フ,ヘ,ホ, f ファ,フィ,フ,フェ,フォ,フ b バ,ビ,ブ,ベ,ボ,ブ v バ,ビ,ブ,ベ,ボ,ブ p パ,ピ,プ,ペ,ポ,プ m マ,ミ,ム,メ,モ,ム
	j ヤ,イ,ユ,イェ,ヨ,イ l ラ,リ,ル,レ,ロ,ル ɹ ラ,リ,ル,レ,ロ,ー w ワ,ウィ,ウ,ウェ,ウォ,ウ
	ʃ シャ,シ,シュ,シェ,ショ,シュ ʒ ジャ,ジ,ジュ,ジェ,ジョ,ジュ ʤ ジャ,ジ,ジュ,ジェ,ジョ,ジ ʧ チャ,チ,チュ,チェ,チョ,チ`)

// vowels gives the column of syllables for each English vowel, and any kana that follow.
var vowels = pairs(`æ 0 a 0 ʌ 0 ə 0 ɐ 0 ɜ 0 I 0イ W 0ウ ɪ 1 ᵻ 1 i 1ー ʊ 2 u 2ー ɛ 3 A 3イ ɑ 4 ɒ 4 ɔ 4 O 4ー Q 4ー Y 4イ`)

// borrow fits English phonemes to Japanese syllables, as loanwords do. A Japanese voice knows no other sounds.
func borrow(phonemes string) string {
	simplify := strings.NewReplacer("ˈ", "", "ˌ", "", "ᵊ", "", "ː", "")
	respell := strings.NewReplacer("ɑɹ", "aɹ", "ŋk", "nk", "ŋɡ", "nɡ", "mp", "np", "mb", "nb", "ʃən", "ʃɔn", "ʒən", "ʒɔn")
	symbols := append(strings.Split(respell.Replace(simplify.Replace(phonemes)), ""), "", "")
	var kana strings.Builder
	for i := 0; symbols[i] != ""; i++ {
		row, isConsonant := syllables()[symbols[i]]
		vowel := vowels()[symbols[i+1]]
		if !isConsonant {
			row, vowel = syllables()["-"], vowels()[symbols[i]]
		}
		columns := strings.Split(row, ",")
		switch {
		case isConsonant && symbols[i+1] == "j" && symbols[i+2] == "u":
			kana.WriteString(string([]rune(columns[1])[0]) + "ュー")
			i += 2
		case vowel != "":
			kana.WriteString(columns[vowel[0]-'0'] + vowel[1:])
			i += pick(isConsonant, 1, 0)
		case i > 0 && symbols[i+1] == "" && strings.Contains("æɪɛʌʊɑ", symbols[i-1]) && strings.Contains("ktpdɡʃʧʤ", symbols[i]):
			kana.WriteString("ッ" + columns[5])
		default:
			kana.WriteString(columns[5])
		}
	}
	return kana.String()
}
