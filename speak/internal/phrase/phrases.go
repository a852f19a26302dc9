package phrase

import (
	"strings"
	"unicode"
)

// Break is how natural a pause is at the end of a phrase.
type Break int

// The breaks, from the weakest.
const (
	// Weak lies between two phrases of a clause, as before "to" or "the".
	Weak Break = iota
	// Conjunction lies between two clauses that no comma parts, as before "because".
	Conjunction
	// Clause lies at a comma or its like.
	Clause
	// Sentence lies at the end.
	Sentence
)

// Phrase is a run of words that must be said in one breath.
type Phrase struct {
	Text string
	End  Break
}

// longestRun is how many words may pass without a break before one is forced.
const longestRun = 24

// Split cuts one sentence into phrases which, joined together, are the sentence
// again. Reading is how text is read aloud: no cut is made that would change it,
// as one inside "3 to 5 ms" or "March 15, 2024" would.
func Split(sentence, language string, reading func(text string) string) []Phrase {
	tokens, words := tokens(sentence), grammarOf(language)
	var phrases []Phrase
	from := 0
	for i := 1; i < len(tokens); i++ {
		end := Clause
		if !strings.ContainsRune(clauseEnds, lastMark(tokens[i-1])) {
			end = Weak
			if i-from < longestRun && !words.parts(tokens[from:i], tokens[i:]) {
				continue
			}
			if has(words.conjunctions, tokens[i]) {
				end = Conjunction
			}
		}
		before, after := strings.Join(tokens[max(from, i-3):i], ""), strings.Join(tokens[i:min(len(tokens), i+3)], "")
		if HasWords(before) && HasWords(after) && (i-from >= 2*longestRun || letters(reading(before)+reading(after)) == letters(reading(before+after))) {
			phrases, from = append(phrases, Phrase{strings.Join(tokens[from:i], ""), end}), i
		}
	}
	return append(phrases, Phrase{strings.Join(tokens[from:], ""), Sentence})
}

// Join makes one phrase of several in a row.
func Join(phrases []Phrase) Phrase {
	var joined Phrase
	for _, phrase := range phrases {
		joined = Phrase{joined.Text + phrase.Text, phrase.End}
	}
	return joined
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if !isWordRune(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// grammar holds a language's function words, each between spaces.
type grammar struct {
	// conjunctions begin a clause, and openers any other phrase.
	conjunctions, openers string
	// leaners, like openers, lean on the next word, so no phrase ends with one.
	leaners string
	// closers end a phrase, in a language with postpositions.
	closers string
}

// parts reports whether a phrase may end between two runs of tokens. A word is
// never left on its own, since the models say lone words badly.
func (g grammar) parts(before, after []string) bool {
	last, next := before[len(before)-1], after[0]
	if strings.ContainsRune("をはがにで", lastMark(last)) {
		return true
	}
	if len(before) < 2 || len(after) < 2 || strings.ContainsRune(clauseEnds+sentenceEnds, lastMark(next)) {
		return false
	}
	opens := func(token string) bool { return has(g.conjunctions, token) || has(g.openers, token) }
	if has(g.closers, last) {
		return !has(g.closers, next) && !has(g.leaners, next)
	}
	return (opens(next) || firstRune(next) == '(') && !opens(last) && !has(g.leaners, last)
}

func has(list, token string) bool { return strings.Contains(list, " "+bare(token)+" ") }

func grammarOf(language string) grammar {
	switch language {
	case "en":
		return grammar{
			conjunctions: " but because although though while when whenever whether if unless until ",
			openers: " and or so where which who why how what since that" +
				" before after to in on at for with without from into by about against across between through during under over inside" +
				" within via behind beside beyond onto towards as than instead is are was were has have had will would can could should must may might does did" +
				" isn't aren't wasn't hasn't won't can't doesn't didn't the a an all every your my our their ",
			leaners: " of not no never don't i you he she it we they me us this these those its his her some any each both be been being" +
				" do am i'm i've i'll i'd it's we're we've we'll you're you'll there there's that's very just also only" +
				" still now such rather more less due going able want need used according ",
		}
	case "es":
		return grammar{
			conjunctions: " pero porque aunque cuando mientras ",
			openers:      " y e o donde que si en con sin para por desde hasta sobre entre antes después es son está están fue ha han el la los las un una ",
			leaners:      " de del a al no se me te le les lo nos he hemos su sus mi tu este esta estos estas todo todos todas muy más ya así ",
		}
	case "fr":
		return grammar{
			conjunctions: " mais parce car quand lorsque ",
			openers:      " et ou pendant où que qui si dans avec sans pour par depuis sur entre avant après est sont a ont le la les un une ",
			leaners:      " de du des à au aux en y ne pas se me te je il elle nous vous ils elles on ce cette ces son sa ses mon votre tous toutes très plus j'ai c'est qu'il ",
		}
	case "it":
		return grammar{
			conjunctions: " ma perché quando mentre ",
			openers:      " e ed o dove che se in nel nella con senza per da su sul tra prima dopo è sono ha hanno il lo la i gli le un una ",
			leaners:      " di del della dei delle a al alla non si mi ti ci ho abbiamo suo sua mio tuo questo questa tutti tutte molto più ",
		}
	case "pt":
		return grammar{
			conjunctions: " mas porque embora quando enquanto ",
			openers:      " e ou onde que se em no na nos nas com sem para por desde até sobre entre antes depois é são está estão foi o a os as um uma ",
			leaners:      " de do da dos das ao não me te eu você seu sua meu este esta esse essa todos todas muito mais já ",
		}
	case "hi":
		return grammar{
			conjunctions: " लेकिन क्योंकि जब अगर ताकि ",
			openers:      " और या कि जो ",
			leaners:      " है हैं था थी थे के की का भी ही नहीं ",
			closers:      " में से को पर ने लिए बाद साथ ",
		}
	}
	return grammar{}
}
