package eartext

import "strings"

// loanwords respells English terms in Spanish, French, Italian and Portuguese, whose own
// spelling rules would turn "megabytes" into "megabits". A dash leaves the word as it is.
const loanwords = `
byte       | bait | baïte | bàit | báite
bytes      | baits | baïte | bàit | báites
kilobyte   | kilobait | kilobaïte | kilobàit | quilobáite
kilobytes  | kilobaits | kilobaïte | kilobàit | quilobáites
megabyte   | megabait | mégabaïte | megabàit | megabáite
megabytes  | megabaits | mégabaïte | megabàit | megabáites
gigabyte   | gigabait | gigabaïte | gigabàit | gigabáite
gigabytes  | gigabaits | gigabaïte | gigabàit | gigabáites
terabyte   | terabait | térabaïte | terabàit | terabáite
terabytes  | terabaits | térabaïte | terabàit | terabáites
api        | - | - | - | á pê i
url        | u erre ele | - | - | u érre éle
json       | yéison | djézonne | gèison | djêison
git        | guit | guite | ghit | guit
github     | guit jab | guite heub | ghit àb | guit râb
gitlab     | guit lab | guite lab | ghit làb | guit léb
docker     | dóquer | dockeur | dòcher | dóquer
python     | páiton | - | - | páiton
javascript | yava script | java script | giàva script | java script
typescript | taip script | taïpe script | tàip script | táip script
commit     | cómit | commite | - | comít
merge      | merch | meurdje | - | mérdji
pull       | pul | - | - | -
request    | ricuést | - | riquèst | riqüést
build      | bild | bilde | bild | bild
deploy     | diplói | diploï | diplòi | deplói
cache      | caché | - | chèsh | quéchi
bug        | bag | - | bàg | bâg
backend    | - | - | bechènd | béquend
frontend   | - | fronte ènde | frontènd | -
release    | rilís | - | rilìs | rilíss
timeout    | taim áut | - | tàim àut | táim áut
async      | eisínc | éssinque | eisìnc | eissínc
file       | - | - | fàil | -`

var loanwordSpellings = newPhrasebook(loanwords)

func (l locale) loanwords(text string) string {
	if !l.isRomance() {
		return text
	}
	return replace(text, latinWord(), func(m match) string {
		// This table has no column for English.
		if spellings := loanwordSpellings()[strings.ToLower(m.text())]; spellings != nil && spellings[l.column-1] != "-" {
			return spellings[l.column-1]
		}
		return m.text()
	})
}

var latinWord = lazy(`\p{Latin}+`)
