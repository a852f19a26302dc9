package eartext

import "strings"

// Mentions hold a place until the language is known. They are Unicode
// noncharacters, which are set aside for such use.
const (
	mentionCode   = "\ufdd0"
	mentionTable  = "\ufdd1"
	mentionImage  = "\ufdd2"
	mentionSecret = "\ufdd3"
	mentionDone   = "\ufdd4"
	mentionToDo   = "\ufdd5"
	mentionStruck = "\ufdd6"
)

// mentionWords is in the order of the constants.
func mentionWords(language string) string {
	switch base, _ := splitLanguage(language); base {
	case "es":
		return "un bloque de código|una tabla|una imagen|dato oculto|hecho|pendiente|tachado"
	case "fr":
		return "un bloc de code|un tableau|une image|donnée masquée|fait|à faire|barré"
	case "it":
		return "un blocco di codice|una tabella|un'immagine|dato nascosto|fatto|da fare|barrato"
	case "pt":
		return "um bloco de código|uma tabela|uma imagem|dado oculto|feito|a fazer|riscado"
	case "hi":
		return "एक कोड ब्लॉक|एक तालिका|एक चित्र|गोपनीय|पूरा|बाकी|काटा हुआ"
	case "ja":
		return "コードブロック|テーブル|画像|非公開|完了|未完了|取り消し"
	case "zh":
		return "一段代码|一个表格|一张图片|已隐藏|已完成|未完成|已划掉"
	case "ko":
		return "코드 블록|표|이미지|비공개|완료|미완료|취소됨"
	case "de":
		return "ein Codeblock|eine Tabelle|ein Bild|geschwärzt|erledigt|offen|gestrichen"
	case "ru":
		return "блок кода|таблица|изображение|скрыто|сделано|не сделано|зачёркнуто"
	}
	return "a code block|a table|an image|redacted|done|to do|struck out"
}

func isMention(r rune) bool { return firstRune(mentionCode) <= r && r <= firstRune(mentionStruck) }

func withoutMentions(text string) string {
	return strings.Map(func(r rune) rune {
		if isMention(r) {
			return -1
		}
		return r
	}, text)
}

func writeMentions(text, language string) string {
	words := strings.Split(mentionWords(language), "|")
	var out strings.Builder
	var previous rune
	for _, r := range text {
		if isMention(r) && (isWordRune(previous) || isMention(previous)) || isMention(previous) && isWordRune(r) {
			out.WriteByte(' ')
		}
		if isMention(r) {
			out.WriteString(words[r-firstRune(mentionCode)])
		} else {
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}

func splitLanguage(language string) (base, region string) {
	base, region, _ = strings.Cut(language, "-")
	return strings.ToLower(base), strings.ToUpper(region)
}
