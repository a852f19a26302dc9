package eartext

import (
	"strings"
	"testing"
)

// expansions has a row for each rule: language, rule, text, words.
const expansions = `
en | integer | 1,204,017 rows | one million two hundred four thousand seventeen rows
en | leading zero | 007 | zero zero seven
en | list of numbers | 1,2,3 | one, two, three
en | decimal | 3.14 and .5 | three point one four and point five
en | ordinal | 1st, 22nd, 30th | first, twenty second, thirtieth
en | negative | -5 or (−0.5) | minus five or (minus zero point five)
en | subtraction | n-1 and 10 - 3 = 7 | n minus one and ten minus three equals seven
en | range | 3-5 files, 10–20%, 5ms-9ms | three to five files, ten to twenty percent, five milliseconds to nine milliseconds
en | hyphen | UTF-8 is read-only - yes | UTF eight is read-only, yes
en | flags | rm -f --force | rm dash f dash dash force
en | money | $3.50, £0.01, €1, 20 USD | three dollars and fifty cents, one penny, one euro, twenty dollars
en | large money | $2.5M or $3 billion | two point five million dollars or three billion dollars
en | money range and debt | $5-10, -$4 | five to ten dollars, minus four dollars
en | year | in 1990, since 2005, 2019-2021 | in nineteen ninety, since two thousand five, twenty nineteen to twenty twenty one
en | not a year | 1990 files | one thousand nine hundred ninety files
en | decade | the 1990s | the nineteen nineties
en | ISO date | 2024-03-15T10:30:00Z | March fifteenth, twenty twenty four, ten thirty UTC
en | named date | Mar 3, 2025 | March third, twenty twenty five
en-US | US date | 3/4/2024 | March fourth, twenty twenty four
en-GB | UK date | 3/4/2024 | the third of April twenty twenty four
en | time | 3:05 pm, 14:30, 9:00, 5am | three oh five PM, fourteen thirty, nine o'clock, five AM
en | units | 10ms, 1 s, 5GB, -5°C | ten milliseconds, one second, five gigabytes, minus five degrees Celsius
en | unit as adjective | a 30s timeout | a thirty second timeout
en | duration | 2h30m | two hours thirty minutes
en | rate | 100MB/s, $5/month | one hundred megabytes per second, five dollars per month
en | scale | 50k rows, 3x faster, ~5 min | fifty thousand rows, three times faster, about five minutes
en | fraction | 1/2 of it | one half of it
en | tally | 3/4 tests passed | three out of four tests passed
en | product and power | 2*3, 2^8, 10², 4x3 | two times three, two to the power of eight, ten to the power of two, four by three
en | ratio | 16:9 | sixteen to nine
en | version | v1.2.3 on Python 3.12 | version one point two point three on Python three point twelve
en | address | 10.0.0.1:8080 | ten dot zero dot zero dot one port eighty eighty
en | status | HTTP 503 | HTTP five oh three
en | line | main.go:42 | main dot go line forty two
en | number sign | #7 and PR #8 | number seven and PR eight
en | comparison | x != y, i <= n, x<y and y>z | x is not equal to y, i less than or equal to n, x less than y and y greater than z
en | bound | <5 s, > 90% | less than five seconds, more than ninety percent
en | negation | if !ready && ok | if not ready and ok
en | exclamation | Done! Next | Done! Next
en | arrow | 3 -> 5 → 8 | three to five to eight
en | generic type | Map<String, List<Integer>> | Map of String, List of Integer
en | tag | the <div> tag | the div tag
en | glob | *.go | star dot go
en | camel case | getUserID() and HTTPServer | get User ID and HTTP Server
en | snake case | user_id and MAX_RETRIES | user ID and max retries
en | plural initials | URLs | URLs
en | shouting | do NOT merge | do not merge
en | apostrophe | don’t, DON'T | don't, don't
en | developer words | kubectl stdout async nginx | kube control standard out eh-sink engine X
en | names with signs | C++, C#, .NET | C plus plus, C sharp, dot net
en | abbreviations | e.g. Dr. Lee vs. us, etc. | for example Doctor Lee versus us, et cetera.
en | letter A | A plan A is a < b | A plan eh is eh less than b
en | serial number | CVE-12-34 | CVE, twelve, thirty four
en | signs in code | x = -y, i--, n << 2 | x equals minus y, i minus minus, n shifted left by two
en | borrowed type | Option<&str> | Option of str
en | mixed number | 1½ cups | one and one half cups
en | bare cents | $.50 | fifty cents
en | month and a count | In May 5 users left on Oct. 3 | In May five users left on October third
en | time ends a sentence | at 5 p.m. We go | at five PM. We go
es | ordinal | el 1.º | el 1º
en | hash | commit A 1 B 2 | commit eh one B two
es | grouping | 1.234.567 filas y 3,5 | 1234567 filas y 3 coma 5
es-MX | Mexican grouping | 1,200 filas | 1200 filas
es | version | v1.2.3 | versión 1 punto 2 punto 3
es | money | 3,50 € y $2M | 3 euros con 50 centavos y 2 millones de dólares
es | gender | 1 archivo, 21 pruebas, 1 h | un archivo, veintiuna pruebas, una hora
es | signs | -3, 3-5 días, <5 s | menos 3, 3 a 5 días, menos de 5 segundos
es | loanwords | 1 MB de JSON | un megabait de yéison
es | date | 2024-03-15 | 15 de marzo de 2024
fr | grouping | 1 234 lignes, 2,5 Go | 1234 lignes, 2 virgule 5 gigaoctets
fr | time | 14h30 | 14 heures 30
fr | ordinal | le 2e essai | le 2ème essai
fr | date | 2024-03-01 | premier mars 2024
fr | comparison | x < 5 | x inférieur à 5
fr | elision and hyphen | l’erreur est-elle là | l'erreur est-elle là
it | units | 1 €, 10ms, 10k | un euro, 10 millisecondi, 10000
it | own words | ci sono io | ci sono io
pt | money | R$ 1.234,56 | 1234 reais e 56 centavos
pt | gender | 2 linhas | duas linhas
hi | lakh | ₹1,50,000 | 150000 रुपये
hi | digits and bound | १२ और <5 ms | 12 और 5 मिलीसेकंड से कम
ja | money and units | 1,200円、$3.50、１０ms | 1200円、3.50ドル、10ミリ秒
ja | signs | -5℃、3〜5件、3/4 | マイナス5度、3から5件、4分の3
ja | date and time | 2024-03-01 14:30 | 2024年3月1日 14時30分
ja | bound | 遅延は<5msです | 遅延は5ミリ秒未満です
zh | percent | -3.5% | 负百分之3.5
zh | version and comparison | v1.2，x>5 | 版本1点2，x大于5
ko | left to its engine | 3.5GB 남음 | 3.5GB 남음`

func TestExpand(t *testing.T) {
	for row := range strings.SplitSeq(strings.TrimSpace(expansions), "\n") {
		cells := strings.Split(row, " | ")
		t.Run(cells[0]+" "+cells[1], func(t *testing.T) {
			if got := Expand(cells[2], cells[0], nil); got != cells[3] {
				t.Errorf("got %q, want %q", got, cells[3])
			}
		})
	}
}

func TestPronunciations(t *testing.T) {
	own := map[string]string{"nginx": "en jinx", "Go": "go lang", "go vet": "vet", "C++": "see 2", "a": "b", "b": "c", "東海林": "しょうじ", "": "x"}
	for text, want := range map[string]string{
		"NGINX is up":   "en jinx is up",
		"going to go":   "going to go lang",
		"go vetting":    "go lang vetting",
		"run go vet":    "run vet",
		"C++ code":      "see two code",
		"a b":           "b c",
		"東海林さんのnginxです": "しょうじさんのen jinxです",
	} {
		if got := Expand(text, "en", own); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestEveryPhraseIsInEveryLanguage(t *testing.T) {
	for word, spellings := range loanwordSpellings() {
		if len(spellings) != len(strings.Fields("es fr it pt")) {
			t.Errorf("%q has %d spellings", word, len(spellings))
		}
	}
	for _, book := range []phrasebook{signWords, unitWords} {
		for key, words := range book() {
			if len(words) != len(strings.Fields(phraseLanguages)) {
				t.Errorf("%q has %d translations", key, len(words))
			}
		}
	}
}
