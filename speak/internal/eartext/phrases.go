package eartext

import (
	"slices"
	"strings"
	"sync"
)

// phraseLanguages names the columns of the tables below.
const phraseLanguages = "en es fr it pt hi ja zh"

// signs has a row for each sign or link word: its keys, then its words in each language.
const signs = `
.        | point | punto | point | punto | ponto | पॉइंट | テン | 点
,        | comma | coma | virgule | virgola | vírgula | दशमलव | テン | 点
dot      | dot | punto | point | punto | ponto | डॉट | ドット | 点
version  | version | versión | version | versione | versão | वर्ज़न | バージョン | 版本
line     | line # | línea # | ligne # | riga # | linha # | लाइन # | の#行目 | 第#行
port     | port # | puerto # | port # | porta # | porta # | पोर्ट # | ポート# | 端口#
number   | number # | número # | numéro # | numero # | número # | नंबर # | #番 | #号
range    | to | a | à | a | a | से | から | 到
ratio    | # to @ | # a @ | # pour @ | # a @ | # para @ | # अनुपात @ | #対@ | #比@
outof    | # out of @ | # de @ | # sur @ | # su @ | # de @ | @ में से # | @分の# | @分之#
per      | # per @ | # por @ | # par @ | # per @ | # por @ | # प्रति @ | #毎@ | #每@
and      | # and @ | # con @ | # @ | # e @ | # e @ | # @ | #@ | #@
negative | minus | menos | moins | meno | menos | माइनस | マイナス | 负
minus    | minus | menos | moins | meno | menos | माइनस | マイナス | 减
dash     | dash | guion | tiret | trattino | traço | डैश | ハイフン | 杠
+        | plus | más | plus | più | mais | प्लस | プラス | 加
* ×      | times | por | fois | per | vezes | गुणा | かける | 乘
÷        | divided by | entre | divisé par | diviso | dividido por | बटा | わる | 除以
±        | plus or minus | más o menos | plus ou moins | più o meno | mais ou menos | प्लस माइनस | プラスマイナス | 正负
power    | # to the power of @ | # elevado a @ | # puissance @ | # elevato a @ | # elevado a @ | # की घात @ | #の@乗 | #的@次方
= == === | equals | igual a | égale | uguale a | igual a | बराबर | イコール | 等于
!= !== ≠ <> | is not equal to | distinto de | différent de | diverso da | diferente de | नॉट इक्वल टू | ノットイコール | 不等于
<        | less than | menor que | inférieur à | minore di | menor que | लेस दैन | 小なり | 小于
>        | greater than | mayor que | supérieur à | maggiore di | maior que | ग्रेटर दैन | 大なり | 大于
<= ≤     | less than or equal to | menor o igual que | inférieur ou égal à | minore o uguale a | menor ou igual a | लेस दैन या बराबर | 小なりイコール | 小于等于
>= ≥     | greater than or equal to | mayor o igual que | supérieur ou égal à | maggiore o uguale a | maior ou igual a | ग्रेटर दैन या बराबर | 大なりイコール | 大于等于
under    | less than # | menos de # | moins de # | meno di # | menos de # | # से कम | #未満 | 小于#
over     | more than # | más de # | plus de # | più di # | mais de # | # से ज़्यादा | #超 | 大于#
≈ about  | about | aproximadamente | environ | circa | cerca de | लगभग | 約 | 约
=> → ⇒ ⟶ | to | a | vers | a | para | से | から | 到
←        | from | desde | depuis | da | de | फ़्रॉम | 左矢印 | 来自
↑        | up | sube | en hausse | su | sobe | ऊपर | 上昇 | 上升
↓        | down | baja | en baisse | giù | desce | नीचे | 低下 | 下降
not ¬    | not | no | non | non | não | नॉट | ノット | 非
& &&     | and | y | et | e | e | और | アンド | 和
or       | or | o | ou | o | ou | या | または | 或
@        | at | arroba | arobase | chiocciola | arroba | ऐट | アット | at
/        | slash | barra | slash | barra | barra | स्लैश | スラッシュ | 斜杠
star     | star | asterisco | étoile | asterisco | asterisco | स्टार | アスタリスク | 星号
<<       | shifted left by | desplazado a la izquierda | décalé à gauche de | spostato a sinistra di | deslocado à esquerda | लेफ़्ट शिफ़्ट | 左シフト | 左移
>>       | shifted right by | desplazado a la derecha | décalé à droite de | spostato a destra di | deslocado à direita | राइट शिफ़्ट | 右シフト | 右移
√        | the square root of | raíz de | racine de | radice di | raiz de | वर्गमूल | ルート | 根号
∞        | infinity | infinito | infini | infinito | infinito | अनंत | 無限大 | 无穷大
percent  | percent | por ciento | pour cent | per cento | por cento | प्रतिशत | パーセント | 百分号`

// units has the singular and plural between slashes, or an s in brackets. The number goes first, or where # is.
const units = `
%        | percent | por ciento | pour cent | per cento | por cento | प्रतिशत | パーセント | 百分之#
ns       | nanosecond(s) | nanosegundo(s) | nanoseconde(s) | nanosecondo/nanosecondi | nanossegundo(s) | नैनोसेकंड | ナノ秒 | 纳秒
µs μs    | microsecond(s) | microsegundo(s) | microseconde(s) | microsecondo/microsecondi | microssegundo(s) | माइक्रोसेकंड | マイクロ秒 | 微秒
ms       | millisecond(s) | milisegundo(s) | milliseconde(s) | millisecondo/millisecondi | milissegundo(s) | मिलीसेकंड | ミリ秒 | 毫秒
s sec secs | second(s) | segundo(s) | seconde(s) | secondo/secondi | segundo(s) | सेकंड | 秒 | 秒
min mins | minute(s) | minuto(s) | minute(s) | minuto/minuti | minuto(s) | मिनट | 分 | 分钟
h hr hrs | hour(s) | hora(s) | heure(s) | ora/ore | hora(s) | घंटा/घंटे | 時間 | 小时
B        | byte(s) | byte(s) | octet(s) | byte | byte(s) | बाइट | バイト | 字节
KB kB kb KiB Ko | kilobyte(s) | kilobyte(s) | kilo-octet(s) | kilobyte | kilobyte(s) | किलोबाइट | キロバイト | KB
MB mb MiB Mo | megabyte(s) | megabyte(s) | mégaoctet(s) | megabyte | megabyte(s) | मेगाबाइट | メガバイト | 兆
GB gb GiB Go | gigabyte(s) | gigabyte(s) | gigaoctet(s) | gigabyte | gigabyte(s) | गीगाबाइट | ギガバイト | GB
TB tb TiB | terabyte(s) | terabyte(s) | téraoctet(s) | terabyte | terabyte(s) | टेराबाइट | テラバイト | TB
kbps Kbps | kilobit(s) per second | kilobit(s) por segundo | kilobit(s) par seconde | kilobit al secondo | kilobit(s) por segundo | किलोबिट प्रति सेकंड | キロビット毎秒 | 千比特每秒
Mbps     | megabit(s) per second | megabit(s) por segundo | mégabit(s) par seconde | megabit al secondo | megabit(s) por segundo | मेगाबिट प्रति सेकंड | メガビット毎秒 | 兆比特每秒
Gbps     | gigabit(s) per second | gigabit(s) por segundo | gigabit(s) par seconde | gigabit al secondo | gigabit(s) por segundo | गीगाबिट प्रति सेकंड | ギガビット毎秒 | 吉比特每秒
Hz       | hertz | hercio(s) | hertz | hertz | hertz | हर्ट्ज़ | ヘルツ | 赫兹
kHz      | kilohertz | kilohercio(s) | kilohertz | kilohertz | quilohertz | किलोहर्ट्ज़ | キロヘルツ | 千赫兹
MHz      | megahertz | megahercio(s) | mégahertz | megahertz | megahertz | मेगाहर्ट्ज़ | メガヘルツ | 兆赫兹
GHz      | gigahertz | gigahercio(s) | gigahertz | gigahertz | gigahertz | गीगाहर्ट्ज़ | ギガヘルツ | 吉赫兹
dB       | decibel(s) | decibelio(s) | décibel(s) | decibel | decibel/decibéis | डेसिबल | デシベル | 分贝
px       | pixel(s) | píxel/píxeles | pixel(s) | pixel | pixel(s) | पिक्सेल | ピクセル | 像素
fps      | frame(s) per second | fotograma(s) por segundo | image(s) par seconde | fotogrammi al secondo | quadro(s) por segundo | फ़्रेम प्रति सेकंड | フレーム毎秒 | 帧每秒
km       | kilometer(s) | kilómetro(s) | kilomètre(s) | chilometro/chilometri | quilômetro(s) | किलोमीटर | キロメートル | 公里
cm       | centimeter(s) | centímetro(s) | centimètre(s) | centimetro/centimetri | centímetro(s) | सेंटीमीटर | センチメートル | 厘米
mm       | millimeter(s) | milímetro(s) | millimètre(s) | millimetro/millimetri | milímetro(s) | मिलीमीटर | ミリメートル | 毫米
kg       | kilogram(s) | kilo(s) | kilo(s) | chilo/chili | quilo(s) | किलो | キログラム | 公斤
°        | degree(s) | grado(s) | degré(s) | grado/gradi | grau(s) | डिग्री | 度 | 度
°C       | degree(s) Celsius | grado(s) Celsius | degré(s) Celsius | grado/gradi Celsius | grau(s) Celsius | डिग्री सेल्सियस | 度 | 摄氏度
°F       | degree(s) Fahrenheit | grado(s) Fahrenheit | degré(s) Fahrenheit | grado/gradi Fahrenheit | grau(s) Fahrenheit | डिग्री फ़ारेनहाइट | 華氏#度 | 华氏度
x        | times | vez/veces | fois | volta/volte | vez/vezes | गुना | 倍 | 倍
k        | thousand | mil | mille | mila | mil | हज़ार | 千 | 千
M        | million | millón/millones | million(s) | milione/milioni | milhão/milhões | मिलियन | ミリオン | 百万
bn       | billion | mil millones | milliard(s) | miliardo/miliardi | bilhão/bilhões | अरब | ビリオン | 十亿
$ US$ USD | dollar(s) | dólar/dólares | dollar(s) | dollaro/dollari | dólar/dólares | डॉलर | ドル | 美元
€ EUR    | euro(s) | euro(s) | euro(s) | euro | euro(s) | यूरो | ユーロ | 欧元
£ GBP    | pound(s) | libra(s) | livre(s) | sterlina/sterline | libra(s) | पाउंड | ポンド | 英镑
¥ JPY    | yen | yen/yenes | yen(s) | yen | iene(s) | येन | 円 | 元
₹ INR    | rupee(s) | rupia(s) | roupie(s) | rupia/rupie | rupia(s) | रुपया/रुपये | ルピー | 卢比
₩ KRW    | won | won | won(s) | won | won | वॉन | ウォン | 韩元
R$ BRL   | real/reais | real/reales | réal/réaux | real | real/reais | रियाल | レアル | 雷亚尔
¢        | cent(s) | centavo(s) | centime(s) | centesimo/centesimi | centavo(s) | सेंट | セント | 美分
pence    | penny/pence | penique(s) | penny/pence | penny | pêni/pence | पेंस | ペンス | 便士
paise    | paisa/paise | paisa(s) | paisa(s) | paisa | paisa(s) | पैसा/पैसे | パイサ | 派沙`

// calendar's dates have Y, M and D for the year, the month's name and the day.
const calendar = `
date | {M} {D}, {Y} | {D} de {M} de {Y} | {D} {M} {Y} | {D} {M} {Y} | {D} de {M} de {Y} | {D} {M} {Y} | {Y}年{M}月{D}日 | {Y}年{M}月{D}日
1st  | first | uno | premier | primo | primeiro | 1 | 1 | 1
time | # @ | # y @ | # heures @ | # e @ | # e @ | # बजकर @ मिनट | #時@分 | #点@分
hour | # o'clock | # en punto | # heures | # in punto | # horas | # बजे | #時 | #点
am   | # AM | # de la mañana | # du matin | # di mattina | # da manhã | सुबह # | 午前# | 上午#
pm   | # PM | # de la tarde | # de l'après-midi | # del pomeriggio | # da tarde | शाम # | 午後# | 下午#
m1   | January | enero | janvier | gennaio | janeiro | जनवरी | 1 | 1
m2   | February | febrero | février | febbraio | fevereiro | फ़रवरी | 2 | 2
m3   | March | marzo | mars | marzo | março | मार्च | 3 | 3
m4   | April | abril | avril | aprile | abril | अप्रैल | 4 | 4
m5   | May | mayo | mai | maggio | maio | मई | 5 | 5
m6   | June | junio | juin | giugno | junho | जून | 6 | 6
m7   | July | julio | juillet | luglio | julho | जुलाई | 7 | 7
m8   | August | agosto | août | agosto | agosto | अगस्त | 8 | 8
m9   | September | septiembre | septembre | settembre | setembro | सितंबर | 9 | 9
m10  | October | octubre | octobre | ottobre | outubro | अक्टूबर | 10 | 10
m11  | November | noviembre | novembre | novembre | novembro | नवंबर | 11 | 11
m12  | December | diciembre | décembre | dicembre | dezembro | दिसंबर | 12 | 12`

// A phrasebook gives a key's words in each of phraseLanguages.
type phrasebook func() map[string][]string

var (
	signWords = newPhrasebook(signs + calendar)
	unitWords = newPhrasebook(units)
)

func newPhrasebook(table string) phrasebook {
	return sync.OnceValue(func() map[string][]string {
		book := map[string][]string{}
		for row := range strings.SplitSeq(strings.TrimSpace(table), "\n") {
			cells := strings.Split(row, " | ")
			for key := range strings.FieldsSeq(cells[0]) {
				book[key] = cells[1:]
			}
		}
		return book
	})
}

// A locale is a language that Expand has words for.
type locale struct {
	base, region string
	column       int
}

func findLocale(language string) (locale, bool) {
	base, region := splitLanguage(language)
	if base == "" || base == "auto" {
		base = "en"
	}
	column := slices.Index(strings.Fields(phraseLanguages), base)
	return locale{base, region, column}, column >= 0
}

func (l locale) isEnglish() bool  { return l.base == "en" }
func (l locale) isUnspaced() bool { return l.base == "ja" || l.base == "zh" }
func (l locale) isRomance() bool  { return among(l.base, "es fr it pt") }

// gap is what goes between two words.
func (l locale) gap() string { return pick(l.isUnspaced(), "", " ") }

// say returns the words for key, with any values in place of # and @.
func (l locale) say(key string, values ...string) string {
	values = append(values, "", "")
	return strings.NewReplacer("#", values[0], "@", values[1]).Replace(signWords()[key][l.column])
}

// word is say with a gap on either side.
func (l locale) word(key string, values ...string) string {
	return l.gap() + l.say(key, values...) + l.gap()
}

// unitName returns the singular or plural of a unit.
func (l locale) unitName(unit string, plural bool) string {
	words := strings.Fields(unitWords()[unit][l.column])
	if one, many, differs := strings.Cut(words[0], "/"); differs {
		words[0] = pick(plural, many, one)
	}
	return strings.Replace(strings.Join(words, " "), "(s)", pick(plural, "s", ""), 1)
}

// quantity puts a number with its unit.
func (l locale) quantity(number, unit string) string {
	name := l.unitName(unit, number != "1")
	if strings.Contains(name, "#") {
		return strings.Replace(name, "#", number, 1)
	}
	return number + l.gap() + name
}
