package lang

import (
	"strings"
	"sync"
)

// whisperLanguages lists the languages that Whisper hears, under Whisper's
// codes: the code, the English name, then other ways to write it.
const whisperLanguages = `en,English
zh,Chinese,Mandarin,Mandarin Chinese,中文,汉语,普通话,cn,cmn
es,Spanish,Español,Castellano,Castilian
fr,French,Français
de,German,Deutsch
it,Italian,Italiano
pt,Portuguese,Português
ja,Japanese,日本語,Nihongo,jp
ko,Korean,한국어,kr
hi,Hindi,हिन्दी,हिंदी
ru,Russian,Русский
tr,Turkish,Türkçe
pl,Polish,Polski
nl,Dutch,Nederlands,Flemish
ar,Arabic,العربية
sv,Swedish,Svenska
id,Indonesian,Bahasa Indonesia
fi,Finnish,Suomi
vi,Vietnamese,Tiếng Việt
he,Hebrew,עברית
uk,Ukrainian,Українська,ua
el,Greek,Ελληνικά
cs,Czech,Čeština,cz
ro,Romanian,Română
da,Danish,Dansk,dk
hu,Hungarian,Magyar
no,Norwegian,Norsk,Bokmål,nb
th,Thai,ไทย
fa,Persian,Farsi,فارسی
yue,Cantonese,粵語,廣東話
tl,Tagalog,Filipino,fil
ca,Catalan,Català
bn,Bengali,Bangla,বাংলা
my,Burmese,Myanmar
ht,Haitian Creole,Haitian
jw,Javanese,jv
af,Afrikaans;am,Amharic;as,Assamese;az,Azerbaijani;ba,Bashkir;be,Belarusian;bg,Bulgarian
bo,Tibetan;br,Breton;bs,Bosnian;cy,Welsh;et,Estonian;eu,Basque;fo,Faroese;gl,Galician
gu,Gujarati;ha,Hausa;haw,Hawaiian;hr,Croatian;hy,Armenian;is,Icelandic;ka,Georgian;kk,Kazakh
km,Khmer;kn,Kannada;la,Latin;lb,Luxembourgish;ln,Lingala;lo,Lao;lt,Lithuanian;lv,Latvian
mg,Malagasy;mi,Maori;mk,Macedonian;ml,Malayalam;mn,Mongolian;mr,Marathi;ms,Malay;mt,Maltese
ne,Nepali;nn,Nynorsk;oc,Occitan;pa,Punjabi;ps,Pashto;sa,Sanskrit;sd,Sindhi;si,Sinhala
sk,Slovak;sl,Slovenian;sn,Shona;so,Somali;sq,Albanian;sr,Serbian;su,Sundanese;sw,Swahili
ta,Tamil;te,Telugu;tg,Tajik;tk,Turkmen;tt,Tatar;ur,Urdu;uz,Uzbek;yi,Yiddish;yo,Yoruba`

// variantWords lists the words that pick a region, as in "British English" or "zh-Hant".
const variantWords = `US,American,USA,United States
GB,British,UK,United Kingdom,Britain
AU,Australian,Australia;CA,Canadian,Canada;IN,Indian,India;IE,Irish,Ireland
BR,Brazilian,Brazil,Brasil;PT,Portugal;MX,Mexican,Mexico;ES,Spain;FR,France
419,Latin American,Latin America
TW,Traditional,Hant,Taiwan,Taiwanese;CN,Simplified,Hans,China;HK,Hong Kong`

// vocabulary finds a code by any of its folded spellings.
type vocabulary struct {
	codes map[string]string
	names map[string]string // by code
	all   []string          // the English names, in the table's order
}

var (
	languages = sync.OnceValue(func() vocabulary { return readVocabulary(whisperLanguages) })
	variants  = sync.OnceValue(func() vocabulary { return readVocabulary(variantWords) })
)

func readVocabulary(table string) vocabulary {
	v := vocabulary{codes: map[string]string{}, names: map[string]string{}}
	for row := range strings.FieldsFuncSeq(table, func(r rune) bool { return r == '\n' || r == ';' }) {
		spellings := strings.Split(row, ",")
		v.names[spellings[0]] = spellings[1]
		v.all = append(v.all, spellings[1])
		for _, spelling := range spellings {
			v.codes[fold(spelling)] = spellings[0]
		}
	}
	return v
}
